file(GLOB examples CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} [0-9]*.cpp)
if(NOT TARGET antiphase::mpi)
  list(FILTER examples EXCLUDE REGEX _cluster)
endif()
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE antiphase_development antiphase::lanewise)
  if(name MATCHES _cluster)
    target_link_libraries(${name} PRIVATE antiphase::mpi)
  endif()
endforeach()

antiphase_require(CLI11)
antiphase_require(nlohmann_json)

file(GLOB lab_formats CONFIGURE_DEPENDS lab/formats/*.cpp)
add_library(lab_formats STATIC ${lab_formats})
target_include_directories(lab_formats PUBLIC lab)
target_link_libraries(lab_formats PUBLIC antiphase_development)

file(GLOB lab_sources CONFIGURE_DEPENDS lab/*.cpp lab/solve/*.cpp lab/tune/*.cpp)
add_executable(lab ${lab_sources})
target_link_libraries(lab PRIVATE lab_formats CLI11::CLI11 nlohmann_json::nlohmann_json)
# Parsing the command line needs no speed, and CLI11 is slow to optimise.
set_source_files_properties(lab/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
# Each target is otherwise one file to the compiler, since its sources share most of their templates.
set_target_properties(lab lab_formats PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
