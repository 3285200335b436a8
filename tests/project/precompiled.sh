#!/usr/bin/env bash
# A program that links the installed antiphase::precompiled does not compile the default for numbers
# again, and gives the golden runs.
source "$(dirname "$0")/common.sh"

cd "$temp_directory"
run_quietly cmake -S "$root" -B library -DCMAKE_CXX_COMPILER="$compiler" -DANTIPHASE_FETCH="$ANTIPHASE_FETCH" \
  -DANTIPHASE_BUILD_{TESTS,EXAMPLES}=OFF
run_quietly cmake --build library
run_quietly cmake --install library --prefix prefix

cat >CMakeLists.txt <<CMAKE
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)
find_package(antiphase REQUIRED COMPONENTS precompiled)
add_executable(consumer "$root/tests/programs/fingerprint_reals.cpp")
target_link_libraries(consumer PRIVATE antiphase::precompiled)
CMAKE
run_quietly cmake -S . -B build -DCMAKE_CXX_COMPILER="$compiler" -DCMAKE_PREFIX_PATH="$PWD/prefix"
run_quietly cmake --build build
nm --demangle --undefined-only "$(find build -name fingerprint_reals.cpp.o)" | grep 'numeric_portfolio>::update_state' >/dev/null
build/consumer | diff - "$root/tests/programs/fingerprint_reals.txt"
