# shellcheck shell=bash
# Sourced by each check, whose arguments are the compiler and its include flags.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/../../cmake/bootstrap.sh"
compiler=$1
compile=("$compiler" -std=c++23)
for flag in "${@:2}"; do
  [[ $flag == -I/usr/include ]] || compile+=("$flag")
done
temp_directory=$(mktemp -d)
trap 'rm -rf "$temp_directory"' EXIT

# check_onemax PROGRAM: runs a build of examples/01_onemax.cpp, which must find the optimum.
check_onemax() { "$1" | grep '^fitness  *100$' >/dev/null; }

# check_pkg_config PREFIX: builds and runs a program with only the flags of PREFIX's antiphase.pc.
check_pkg_config() {
  local flags
  read -ra flags <<<"$(pkg-config --with-path="$1/share/pkgconfig" --cflags --libs antiphase)"
  echo 'static_assert(__cplusplus >= 202302L);' >"$temp_directory/standard.hpp"
  "$compiler" -include "$temp_directory/standard.hpp" "$root/examples/01_onemax.cpp" "${flags[@]}" \
    -o "$temp_directory/pkg_config_consumer"
  check_onemax "$temp_directory/pkg_config_consumer"
}
