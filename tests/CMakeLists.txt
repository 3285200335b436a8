antiphase_require(Catch2)

add_library(test_main STATIC support/main.cpp)
target_include_directories(test_main PUBLIC .)
target_link_libraries(test_main PUBLIC antiphase_development Catch2::Catch2)
target_compile_definitions(test_main PUBLIC STORED_FILES="${CMAKE_CURRENT_SOURCE_DIR}/stored")
set_source_files_properties(support/main.cpp PROPERTIES COMPILE_OPTIONS -O0)

# The precompiled header that all suites share.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(test_header OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_libraries(test_header PRIVATE test_main)
target_precompile_headers(test_header PRIVATE support/testing.hpp)
set_target_properties(test_header PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# Makes an unoptimised program call an optimised build of the numeric default.
add_library(optimized_numerics OBJECT support/optimized_numerics.cpp)
target_link_libraries(optimized_numerics PRIVATE antiphase_development)
target_compile_options(optimized_numerics PRIVATE -O2)
function(link_optimized_numerics target)
  target_link_options(${target} PRIVATE $<TARGET_OBJECTS:optimized_numerics>)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS $<TARGET_OBJECTS:optimized_numerics>)
  add_dependencies(${target} optimized_numerics)
endfunction()

# The programs that `tests/run sanitized` builds.
add_custom_target(test_programs)

file(GLOB_RECURSE unassigned_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER unassigned_sources EXCLUDE REGEX "^(fuzz|mpi|programs|project|stored|support)/")

# add_suite(NAME REGEX): builds NAME_tests from the unassigned sources whose paths match REGEX, if
# there are any. They are one translation unit, because they share most template instantiations.
function(add_suite name regex)
  set(sources ${unassigned_sources})
  list(FILTER sources INCLUDE REGEX "^(${regex})$")
  if(NOT sources)
    return()
  endif()
  list(REMOVE_ITEM unassigned_sources ${sources})
  add_executable(${name}_tests ${sources})
  set_target_properties(${name}_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(${name}_tests PRIVATE test_main antiphase::lanewise antiphase::experiment)
  if(name STREQUAL protocols)
    # Its 10^9 evaluations need optimisation in every build type.
    target_compile_options(${name}_tests PRIVATE -O2)
  else()
    add_dependencies(test_programs ${name}_tests)
    if(ANTIPHASE_SANITIZE)
      link_optimized_numerics(${name}_tests)
    endif()
    if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
      target_precompile_headers(${name}_tests REUSE_FROM test_header)
    endif()
  endif()

  list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  string(APPEND suite_registrations
         "antiphase_register_suite(${name} [[$<TARGET_FILE:${name}_tests>]] [[${sources}]])\n")
  return(PROPAGATE unassigned_sources suite_registrations)
endfunction()

set(suite_registrations "")
add_suite(protocols "problems/protocols.cpp")
add_suite(combinations "combinations/.*")
add_suite(lab "lab/.*")
add_suite(basics "(detail|core|random|operators/selection|operators/survival)/.*")
add_suite(operators "operators/.*")
add_suite(engine "(engine|evaluation)/.*")
add_suite(decorators "(algorithms/decorators|control|observers)/.*")
add_suite(threads "parallel/.*")
add_suite(tools "(problems|analysis|runtime)/.*")
add_suite(experiment "(stats|experiment|report)/.*")
# Each other directory is a suite of its own, with its subdirectories.
list(TRANSFORM unassigned_sources REPLACE "[/.].*" "" OUTPUT_VARIABLE directories)
list(REMOVE_DUPLICATES directories)
foreach(directory IN LISTS directories)
  add_suite(${directory} "${directory}[/.].*")
endforeach()

file(GENERATE OUTPUT suites-$<CONFIG>.cmake
     CONTENT "include([[${PROJECT_SOURCE_DIR}/cmake/register_tests.cmake]])\n${suite_registrations}")
if(CMAKE_CONFIGURATION_TYPES)
  set(configuration "\${CTEST_CONFIGURATION_TYPE}")
else()
  set(configuration "${CMAKE_BUILD_TYPE}")
endif()
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/suites-${configuration}.cmake")

if(TARGET combinations_tests)
  # Too large for one translation unit.
  set_target_properties(combinations_tests PROPERTIES UNITY_BUILD OFF)
endif()

target_link_libraries(lab_tests PRIVATE lab_forecast lab_formats)
target_compile_definitions(lab_tests PRIVATE LAB_PROGRAM="$<TARGET_FILE:lab>")
add_dependencies(lab_tests lab)
if(ANTIPHASE_SANITIZE)
  link_optimized_numerics(lab)
endif()
# The lab's tests run these for too long at -O0.
foreach(target lab_solvers lab_formats lab_forecast)
  target_compile_options(${target} PRIVATE $<$<STREQUAL:${CMAKE_CXX_FLAGS_RELEASE},-O0>:-O1>)
endforeach()

add_custom_target(studies_tests)
add_dependencies(studies_tests lab)
add_test(NAME studies COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/project/studies.sh $<TARGET_FILE:lab>)
set_tests_properties(studies PROPERTIES LABELS studies COST 100)

# Open MPI: more ranks than cores, through shared memory alone, and as root in a container.
set(mpi_environment OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_pml=ob1 OMPI_MCA_btl=^tcp,openib,ofi
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 ASAN_OPTIONS=detect_leaks=0)
if(TARGET antiphase::mpi)
  add_custom_target(cluster_tests)
  foreach(program runs experiments failures)
    add_executable(mpi_${program} mpi/${program}.cpp)
    target_link_libraries(mpi_${program} PRIVATE antiphase_development antiphase::mpi antiphase::experiment)
    target_compile_options(mpi_${program} PRIVATE -O0)  # they run for seconds
    link_optimized_numerics(mpi_${program})
    add_dependencies(test_programs mpi_${program})
    add_dependencies(cluster_tests mpi_${program})
    foreach(ranks 2 3 9)
      set(command ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:mpi_${program}>)
      if(program STREQUAL failures)
        list(PREPEND command bash ${CMAKE_CURRENT_SOURCE_DIR}/mpi/failures.sh)
      endif()
      add_test(NAME mpi_${program}_${ranks} COMMAND ${command})
      # A waiting rank yields its time slice, so other tests beside it would slow it tenfold.
      set_tests_properties(mpi_${program}_${ranks} PROPERTIES LABELS cluster PROCESSORS ${ranks} RESOURCE_LOCK cluster TIMEOUT 600
                           ENVIRONMENT "${mpi_environment}")
    endforeach()
  endforeach()
  add_test(NAME mpi_mistakes COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/project/mistakes.sh ${CMAKE_CXX_COMPILER}
    "-I$<JOIN:$<TARGET_PROPERTY:mpi_runs,INCLUDE_DIRECTORIES>,;-I>" COMMAND_EXPAND_LISTS)
  set_tests_properties(mpi_mistakes PROPERTIES LABELS project
    ENVIRONMENT "HEADER=mpi.hpp;MISTAKES=${CMAKE_CURRENT_SOURCE_DIR}/mpi/mistakes.txt")
endif()

# Linked only in a libFuzzer build; otherwise they are targets so that clang-tidy checks them.
foreach(name readers loader)
  if(ANTIPHASE_SANITIZE MATCHES fuzzer)
    add_executable(fuzz_${name} fuzz/${name}.cpp)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT fuzz/${name}.cpp)
    set_target_properties(fuzz_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  target_link_libraries(fuzz_${name} PRIVATE lab_formats)
endforeach()

# Golden runs: programs/PROGRAM.cpp must print programs/PROGRAM.txt with any compile options.
function(add_fingerprint program variant)
  set(name ${program}_${variant})
  add_executable(${name} programs/${program}.cpp)
  target_link_libraries(${name} PRIVATE antiphase_development)
  target_compile_options(${name} PRIVATE ${ARGN})
  if(NOT variant STREQUAL widest)
    set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
  if(ANTIPHASE_SANITIZE)
    link_optimized_numerics(${name})
  endif()
  add_dependencies(test_programs ${name})
  add_dependencies(fingerprints_tests ${name})
  add_test(NAME ${name} COMMAND bash -o pipefail -c [["$0" | diff - "$1"]]
           $<TARGET_FILE:${name}> ${CMAKE_CURRENT_SOURCE_DIR}/programs/${program}.txt)
  set_tests_properties(${name} PROPERTIES LABELS fingerprints)
endfunction()

add_custom_target(fingerprints_tests)
file(GLOB fingerprint_sources CONFIGURE_DEPENDS programs/fingerprint*.cpp)
foreach(source IN LISTS fingerprint_sources)
  cmake_path(GET source STEM program)
  add_fingerprint(${program} widest)
  add_fingerprint(${program} 128 -O0 -DANTIPHASE_VECTOR_BITS=128)
  if(NOT ANTIPHASE_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
    add_fingerprint(${program} 256 -O1 -DANTIPHASE_VECTOR_BITS=256)
    add_fingerprint(${program} native -O3 -march=native -ffast-math)
  endif()
endforeach()

file(GLOB examples RELATIVE ${PROJECT_SOURCE_DIR}/examples ${PROJECT_SOURCE_DIR}/examples/[0-9]*.cpp)
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  if(TARGET ${name})
    add_test(NAME example_${name} COMMAND ${name})
    set_tests_properties(example_${name} PROPERTIES LABELS example ENVIRONMENT "${mpi_environment}")
  endif()
endforeach()

# The code in the README and the manual, as one program.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(OUTPUT manual.cpp DEPENDS project/extract_code.awk ${pages}
  COMMAND awk -f ${CMAKE_CURRENT_SOURCE_DIR}/project/extract_code.awk ${pages} > manual.cpp)
add_executable(manual manual.cpp)
target_link_libraries(manual PRIVATE antiphase_development antiphase::lanewise antiphase::experiment)
target_compile_options(manual PRIVATE -Wno-unused -O0)  # it runs for a second
link_optimized_numerics(manual)
set_target_properties(manual PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
add_test(NAME manual COMMAND manual)
set_tests_properties(manual PROPERTIES LABELS example)

# Checks of the project as a whole, which run the compiler or CMake themselves.
foreach(check layers reference headers mistakes packaging download precompiled)
  add_test(NAME ${check} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/project/${check}.sh
    ${CMAKE_CXX_COMPILER}
    "-I$<JOIN:$<TARGET_PROPERTY:manual,INCLUDE_DIRECTORIES>,;-I>" COMMAND_EXPAND_LISTS)
  set_tests_properties(${check} PROPERTIES LABELS project COST 100 ENVIRONMENT ANTIPHASE_FETCH=${ANTIPHASE_FETCH})
endforeach()

if(ANTIPHASE_INSTALL AND ANTIPHASE_BUILD_LAB)
  add_test(NAME installed_command COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/project/installed_command.sh
           ${CMAKE_CXX_COMPILER} ${PROJECT_BINARY_DIR})
  set_tests_properties(installed_command PROPERTIES LABELS project)
endif()
