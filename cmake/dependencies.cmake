# Finds the third-party libraries, and downloads the missing ones if ANTIPHASE_FETCH is on.

# antiphase_declare(NAME TARGET t MIN_VERSION v DEBIAN_PACKAGE p REPOSITORY url REVISION tag_or_commit
#                   [INCLUDE_DIRECTORY d] [INSTALL])
# A download with INCLUDE_DIRECTORY is used without its own CMakeLists.txt. One with INSTALL is a
# dependency of the public headers, and is installed with them.
function(antiphase_declare name)
  set(keywords TARGET MIN_VERSION DEBIAN_PACKAGE REPOSITORY REVISION INCLUDE_DIRECTORY)
  cmake_parse_arguments(PARSE_ARGV 1 argument INSTALL "${keywords}" "")
  foreach(keyword IN LISTS keywords ITEMS INSTALL)
    set(antiphase_${name}_${keyword} "${argument_${keyword}}" PARENT_SCOPE)
  endforeach()
endfunction()

antiphase_declare(fmt TARGET fmt::fmt MIN_VERSION 9.1 DEBIAN_PACKAGE libfmt-dev
  REPOSITORY https://github.com/fmtlib/fmt.git REVISION 12.2.1 INSTALL)
antiphase_declare(xsimd TARGET xsimd MIN_VERSION 8 DEBIAN_PACKAGE libxsimd-dev
  REPOSITORY https://github.com/xtensor-stack/xsimd.git REVISION 14.3.0 INSTALL)
antiphase_declare(nlohmann_json TARGET nlohmann_json::nlohmann_json MIN_VERSION 3.11
  DEBIAN_PACKAGE nlohmann-json3-dev
  REPOSITORY https://github.com/nlohmann/json.git REVISION v3.12.0 INSTALL)
antiphase_declare(Boost TARGET Boost::headers MIN_VERSION 1.74 DEBIAN_PACKAGE libboost-dev
  REPOSITORY https://github.com/boostorg/math.git REVISION boost-1.93.0 INCLUDE_DIRECTORY include INSTALL)
antiphase_declare(CLI11 TARGET CLI11::CLI11 MIN_VERSION 2.1 DEBIAN_PACKAGE libcli11-dev
  REPOSITORY https://github.com/CLIUtils/CLI11.git REVISION v2.7.2)
antiphase_declare(Eigen3 TARGET Eigen3::Eigen MIN_VERSION 3.4 DEBIAN_PACKAGE libeigen3-dev
  REPOSITORY https://gitlab.com/libeigen/eigen.git REVISION 5.0.1 INCLUDE_DIRECTORY .)
antiphase_declare(libcsv TARGET libcsv MIN_VERSION 3 DEBIAN_PACKAGE libcsv-dev
  REPOSITORY https://github.com/rgamble/libcsv.git REVISION b1d5212831842ee5869d99bc208a21837e4037d5
  INCLUDE_DIRECTORY .)
antiphase_declare(Catch2 TARGET Catch2::Catch2 MIN_VERSION 2.13 DEBIAN_PACKAGE catch2
  REPOSITORY https://github.com/catchorg/Catch2.git REVISION v3.16.1)
antiphase_declare(benchmark TARGET benchmark::benchmark MIN_VERSION 1.7 DEBIAN_PACKAGE libbenchmark-dev
  REPOSITORY https://github.com/google/benchmark.git REVISION v1.10.0)

# Boost.Math alone is not a Boost package, so it is installed where it cannot shadow one.
set(antiphase_boost_math_directory ${CMAKE_INSTALL_INCLUDEDIR}/antiphase-boost-math)

# libcsv has no CMake package.
function(antiphase_find_libcsv)
  if(CMAKE_DISABLE_FIND_PACKAGE_libcsv)
    return()
  endif()
  find_library(ANTIPHASE_LIBCSV csv)
  find_path(ANTIPHASE_LIBCSV_HEADERS csv.h)
  if(ANTIPHASE_LIBCSV AND ANTIPHASE_LIBCSV_HEADERS)
    add_library(libcsv INTERFACE IMPORTED GLOBAL)
    target_include_directories(libcsv INTERFACE ${ANTIPHASE_LIBCSV_HEADERS})
    target_link_libraries(libcsv INTERFACE ${ANTIPHASE_LIBCSV})
  endif()
endfunction()

# Downloads the dependency `name`, defines its target, and adds it to the global property
# ANTIPHASE_DOWNLOADS.
function(antiphase_download name)
  set(target ${antiphase_${name}_TARGET})
  set(include_directory ${antiphase_${name}_INCLUDE_DIRECTORY})
  set(options SYSTEM)
  if(NOT ANTIPHASE_INSTALL OR NOT antiphase_${name}_INSTALL)
    list(APPEND options EXCLUDE_FROM_ALL)  # which also disables its install rules
  endif()
  if(include_directory)
    list(APPEND options SOURCE_SUBDIR none)
  endif()
  if(NOT antiphase_${name}_REVISION MATCHES "^[0-9a-f]+$")
    list(APPEND options GIT_SHALLOW ON)  # a shallow clone cannot check out a commit hash
  endif()

  # Options of the downloaded projects.
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)  # option() keeps the values below
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
  set(CMAKE_CXX_STANDARD 23)
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
  set(FMT_MODULE OFF)
  set(FMT_DEBUG_POSTFIX "" CACHE STRING "Empty, since antiphase.pc links -lfmt")
  set(BENCHMARK_ENABLE_TESTING OFF)
  set(BENCHMARK_ENABLE_WERROR OFF)
  if(ANTIPHASE_INSTALL)
    set(FMT_INSTALL ON)
    set(JSON_Install ON)
  endif()

  include(FetchContent)
  FetchContent_Declare(${name} GIT_REPOSITORY ${antiphase_${name}_REPOSITORY}
                       GIT_TAG ${antiphase_${name}_REVISION} ${options})
  FetchContent_MakeAvailable(${name})
  set_property(GLOBAL APPEND PROPERTY ANTIPHASE_DOWNLOADS ${name})
  if(NOT include_directory)
    return()
  endif()

  FetchContent_GetProperties(${name} SOURCE_DIR source_directory)
  add_library(${target} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${target} INTERFACE ${source_directory}/${include_directory})
  if(name STREQUAL Boost)
    target_compile_definitions(${target} INTERFACE BOOST_MATH_STANDALONE)
    if(ANTIPHASE_INSTALL)
      install(DIRECTORY ${source_directory}/include/boost DESTINATION ${antiphase_boost_math_directory})
      install(FILES ${source_directory}/LICENSE DESTINATION ${antiphase_boost_math_directory})
    endif()
  elseif(name STREQUAL libcsv)
    add_library(libcsv_static STATIC EXCLUDE_FROM_ALL ${source_directory}/libcsv.c)
    target_link_libraries(libcsv INTERFACE libcsv_static)
  endif()
endfunction()

# Uses the enclosing project's target if it exists, else an installed package, else a download.
function(antiphase_find name)
  set(target ${antiphase_${name}_TARGET})
  if(NOT TARGET ${target} AND name STREQUAL libcsv)
    antiphase_find_libcsv()
  elseif(NOT TARGET ${target})
    # No version is requested, because some of these packages would reject a newer major version.
    find_package(${name} CONFIG QUIET GLOBAL)
    set(min_version ${antiphase_${name}_MIN_VERSION})
    if(${name}_FOUND AND ${name}_VERSION VERSION_LESS min_version)
      message(WARNING "antiphase needs ${name} ${min_version} or later, but found ${${name}_VERSION}")
    endif()
  endif()
  if(NOT TARGET ${target} AND ANTIPHASE_FETCH)
    antiphase_download(${name})
  endif()
endfunction()

function(antiphase_require name)
  antiphase_find(${name})
  if(NOT TARGET ${antiphase_${name}_TARGET})
    message(FATAL_ERROR "antiphase needs ${name}. Install it (on Debian: ${antiphase_${name}_DEBIAN_PACKAGE}), "
                        "or configure with -DANTIPHASE_FETCH=ON to download it.")
  endif()
endfunction()
