#!/usr/bin/env bash
# CPU seconds to compile small programs: the minimum of three repetitions.
set -euo pipefail
cd "$(dirname "$0")/.."
temp_directory=$(mktemp -d)
trap 'rm -rf "$temp_directory"' EXIT
compile=("${CXX:-g++}" -std=c++23 -Wno-cpp -Iinclude)

# print_compile_time LABEL ARGUMENT...
print_compile_time() {
  local TIMEFORMAT='%U %S'
  for _ in 1 2 3; do
    { time "${compile[@]}" "${@:2}" -c -o /dev/null 2>&3; } 3>&2 2>&1
  done | awk -v label="$1" 'NR == 1 || $1 + $2 < min_time { min_time = $1 + $2 } END { printf "%-56s %5.1f s\n", label, min_time }'
}

print_compile_time "the smallest program, -O3" -O3 examples/01_onemax.cpp
print_compile_time "the same for pagmo" -O3 benchmarks/pagmo_smallest.cpp
print_compile_time "parameters, a constraint, a history, a checkpoint, -O2" -O2 benchmarks/tuning_program.cpp
echo '#include <antiphase/precompiled.hpp>' >"$temp_directory/header.hpp"
"${compile[@]}" -O2 -x c++-header "$temp_directory/header.hpp" -o "$temp_directory/header.hpp.gch"
print_compile_time "the same with antiphase::precompiled" -O2 -include "$temp_directory/header.hpp" benchmarks/tuning_program.cpp
print_compile_time "its library, once" -O2 -fPIC cmake/precompiled.cpp
