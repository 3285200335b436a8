#!/usr/bin/env bash
# With ANTIPHASE_FETCH and no installed fmt, antiphase configures, builds and installs, and consumers
# use the fmt that was installed with it. A stub project around fmt's headers replaces the download.
source "$(dirname "$0")/common.sh"

fmt_header=$("${compile[@]}" -M -x c++ - <<<'#include <fmt/format.h>' | grep -o '[^ ]*/fmt/format\.h' | sort -u)
stub=$temp_directory/fmt
mkdir -p "$stub/include"
cp -R "$(dirname "$fmt_header")" "$stub/include"
# Programs link only if they use both these headers and this library.
printf '#pragma once\nextern int fmt_stub_symbol;\ninline const int fmt_stub_copy = fmt_stub_symbol;\n' \
  >"$stub/include/fmt/stub.h"
sed -i.bak '1s|^|#pragma once\n#define FMT_HEADER_ONLY\n#include "stub.h"\n|' "$stub/include/fmt/format.h"
echo 'int fmt_stub_symbol = 0;' >"$stub/stub.cpp"
cat >"$stub/CMakeLists.txt" <<'CMAKE'
cmake_minimum_required(VERSION 4.4)
project(fmt LANGUAGES CXX)
option(FMT_INSTALL "As in fmt, off in a subproject" OFF)
add_library(fmt STATIC stub.cpp)
add_library(fmt::fmt ALIAS fmt)
target_include_directories(fmt PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
if(FMT_INSTALL)
  install(DIRECTORY include/fmt TYPE INCLUDE)
  install(TARGETS fmt EXPORT fmt-config)
  install(EXPORT fmt-config NAMESPACE fmt:: DESTINATION share/cmake/fmt)
endif()
CMAKE

# The optional dependencies are empty directories, so that nothing is downloaded.
mkdir -p "$temp_directory/empty/include/boost"
touch "$temp_directory/empty/LICENSE"
run_quietly cmake -S "$root" -B "$temp_directory/library" -DCMAKE_CXX_COMPILER="$compiler" \
  -DANTIPHASE_BUILD_{TESTS,EXAMPLES}=OFF -DANTIPHASE_FETCH=ON -DFETCHCONTENT_SOURCE_DIR_FMT="$stub" \
  -DCMAKE_DISABLE_FIND_PACKAGE_{fmt,xsimd,Boost,nlohmann_json,MPI}=ON \
  -DFETCHCONTENT_SOURCE_DIR_{XSIMD,BOOST,NLOHMANN_JSON}="$temp_directory/empty"
run_quietly cmake --build "$temp_directory/library"
run_quietly cmake --install "$temp_directory/library" --prefix "$temp_directory/prefix"
rm -r "$stub" "$temp_directory/library"

mkdir "$temp_directory/consumer"
cat >"$temp_directory/consumer/CMakeLists.txt" <<CMAKE
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)
set(CMAKE_DISABLE_FIND_PACKAGE_Boost ON)
find_package(antiphase REQUIRED COMPONENTS stats)
add_executable(consumer "$root/examples/01_onemax.cpp")
target_compile_options(consumer PRIVATE -include fmt/stub.h)
target_link_libraries(consumer PRIVATE antiphase::antiphase)
CMAKE
run_quietly cmake -S "$temp_directory/consumer" -B "$temp_directory/build" -DCMAKE_CXX_COMPILER="$compiler" \
  -Dantiphase_DIR="$temp_directory/prefix/share/cmake/antiphase"
run_quietly cmake --build "$temp_directory/build"
check_onemax "$temp_directory/build/consumer"
check_pkg_config "$temp_directory/prefix"
