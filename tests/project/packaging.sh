#!/usr/bin/env bash
# A program outside the checkout builds and runs with find_package, pkg-config, add_subdirectory
# and FetchContent.
source "$(dirname "$0")/common.sh"

common_options=(-DCMAKE_CXX_COMPILER="$compiler" -DANTIPHASE_FETCH="$ANTIPHASE_FETCH")

# check_consumer METHOD OPTION...
check_consumer() {
  local build=$temp_directory/$1
  run_quietly cmake -S "$root/tests/project/consumer" -B "$build" "${common_options[@]}" -DMETHOD="$1" "${@:2}" \
    -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
  run_quietly cmake --build "$build"
  check_onemax "$build/consumer"
  # The consumer inherits no compile options, programs or tests.
  if grep -E -- ' -(W|O|march|f[a-z])' "$build/compile_commands.json" | grep consumer.dir; then return 1; fi
  if grep -E '"file".*(/tests/|/lab/|/02_)' "$build/compile_commands.json"; then return 1; fi
  ctest --test-dir "$build" -N | grep -q 'Total Tests: 0'
}

mkdir "$temp_directory/source"
cp -R "$root"/{CMakeLists.txt,LICENSE,cmake,include} "$temp_directory/source"

run_quietly cmake -S "$temp_directory/source" -B "$temp_directory/library" "${common_options[@]}" \
  -DANTIPHASE_BUILD_TESTS=OFF -DANTIPHASE_BUILD_EXAMPLES=OFF
run_quietly cmake --build "$temp_directory/library" --target package
mkdir "$temp_directory/relocated"
tar -xf "$temp_directory"/library/antiphase-*.tar.gz -C "$temp_directory/relocated" --strip-components=1
check_consumer find_package -DCMAKE_PREFIX_PATH="$temp_directory/relocated"

check_pkg_config "$temp_directory/relocated"

check_consumer add_subdirectory -DSOURCE="$root"

git -C "$temp_directory/source" init -q -b main
git -C "$temp_directory/source" add .
git -C "$temp_directory/source" -c user.name=test -c user.email=test@localhost commit -qm "Library"
check_consumer FetchContent -DSOURCE="file://$temp_directory/source"
