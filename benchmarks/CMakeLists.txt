antiphase_require(benchmark)

add_library(timing STATIC timing.cpp)
target_link_libraries(timing PUBLIC antiphase_development antiphase::lanewise benchmark::benchmark)

foreach(name workloads incremental structure rates memory scaling complement)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE timing)
endforeach()

foreach(name composite fronts orders tuning)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE antiphase_development)
endforeach()

add_executable(trees trees.cpp)
target_link_libraries(trees PRIVATE antiphase_development lab_formats)

find_library(GALIB ga)
find_library(PAGMO pagmo)
if(GALIB AND PAGMO)
  add_executable(peers peers.cpp peer_galib.cpp peer_pagmo.cpp)
  target_link_libraries(peers PRIVATE timing ${GALIB} ${PAGMO})
  add_executable(defaults defaults.cpp defaults_pagmo.cpp)
  target_link_libraries(defaults PRIVATE timing lab_formats ${PAGMO})
  file(GLOB breadth_sources CONFIGURE_DEPENDS breadth/*.cpp)
  add_executable(breadth ${breadth_sources})
  set_target_properties(breadth PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  # GAlib defines comparisons for all types.
  set_source_files_properties(breadth/galib.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(breadth PRIVATE timing lab_formats Eigen3::Eigen ${GALIB} ${PAGMO})
  add_library(pagmo_smallest OBJECT pagmo_smallest.cpp)
  target_link_libraries(pagmo_smallest PRIVATE antiphase_development)
  foreach(target peers defaults breadth pagmo_smallest)
    target_compile_options(${target} PRIVATE -Wno-cpp)  # pagmo includes the withdrawn <ciso646>
  endforeach()
else()
  add_custom_target(peers COMMAND ${CMAKE_COMMAND} -E echo "GAlib or pagmo is missing")
endif()

# COCO is the user's own build.
find_path(COCO_INCLUDE_DIR coco.h HINTS $ENV{COCO_ROOT} PATH_SUFFIXES include build/c src)
find_library(COCO_LIBRARY coco HINTS $ENV{COCO_ROOT} PATH_SUFFIXES lib build build/c build/c/build)
if(COCO_INCLUDE_DIR AND COCO_LIBRARY)
  add_executable(coco coco.cpp)
  target_include_directories(coco SYSTEM PRIVATE ${COCO_INCLUDE_DIR} $ENV{COCO_ROOT}/src)
  target_link_libraries(coco PRIVATE antiphase_development ${COCO_LIBRARY})
endif()

if(TARGET antiphase::mpi)
  add_executable(messages messages.cpp)
  target_link_libraries(messages PRIVATE antiphase_development antiphase::mpi)
endif()

get_directory_property(targets BUILDSYSTEM_TARGETS)
add_custom_target(benchmark_programs)
add_dependencies(benchmark_programs ${targets})
