cmake_minimum_required(VERSION 4.4)
project(antiphase VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Header-only genetic algorithms with exact, fast mutation at any rate")

option(ANTIPHASE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(ANTIPHASE_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(ANTIPHASE_BUILD_LAB "Build and install the command antiphase" ${ANTIPHASE_BUILD_EXAMPLES})
option(ANTIPHASE_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(ANTIPHASE_INSTALL "Generate install rules" ${PROJECT_IS_TOP_LEVEL})
option(ANTIPHASE_FETCH "Download dependencies that are not installed" OFF)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "antiphase needs GCC 16 or later, but found ${CMAKE_CXX_COMPILER_VERSION}")
endif()

include(GNUInstallDirs)
include(cmake/dependencies.cmake)

find_package(Threads REQUIRED)
antiphase_require(fmt)

add_library(antiphase INTERFACE)
add_library(antiphase::antiphase ALIAS antiphase)
target_compile_features(antiphase INTERFACE cxx_std_23)
target_include_directories(antiphase INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(antiphase INTERFACE fmt::fmt Threads::Threads)

include(cmake/precompiled.cmake)

# A component adds the dependency of one opt-in header, and exists if that is found.
antiphase_find(xsimd)
if(TARGET xsimd)
  add_library(antiphase_lanewise INTERFACE)
  add_library(antiphase::lanewise ALIAS antiphase_lanewise)
  target_link_libraries(antiphase_lanewise INTERFACE antiphase)
  # Only its headers: Debian's xsimd target also links xtl, which does not exist.
  target_include_directories(antiphase_lanewise SYSTEM INTERFACE
                             $<TARGET_PROPERTY:xsimd,INTERFACE_INCLUDE_DIRECTORIES>)
endif()

antiphase_find(Boost)
antiphase_find(nlohmann_json)
if(TARGET Boost::headers)
  add_library(antiphase_stats INTERFACE)
  add_library(antiphase::stats ALIAS antiphase_stats)
  target_link_libraries(antiphase_stats INTERFACE antiphase Boost::headers)
  if(TARGET nlohmann_json::nlohmann_json)
    add_library(antiphase_experiment INTERFACE)
    add_library(antiphase::experiment ALIAS antiphase_experiment)
    target_link_libraries(antiphase_experiment INTERFACE antiphase_stats nlohmann_json::nlohmann_json)
  endif()
endif()

# find_package(MPI) takes seconds, so an enclosing project that needs antiphase::mpi calls it first.
if(PROJECT_IS_TOP_LEVEL)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
if(TARGET MPI::MPI_CXX)
  add_library(antiphase_mpi INTERFACE)
  add_library(antiphase::mpi ALIAS antiphase_mpi)
  target_link_libraries(antiphase_mpi INTERFACE antiphase MPI::MPI_CXX)
endif()

if(ANTIPHASE_INSTALL)
  include(cmake/install.cmake)
endif()

if(ANTIPHASE_BUILD_TESTS OR ANTIPHASE_BUILD_EXAMPLES OR ANTIPHASE_BUILD_LAB OR ANTIPHASE_BUILD_BENCHMARKS)
  antiphase_require(xsimd)
  antiphase_require(Boost)
  antiphase_require(nlohmann_json)
  include(cmake/development.cmake)
  add_subdirectory(examples)
endif()
if(ANTIPHASE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(ANTIPHASE_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
