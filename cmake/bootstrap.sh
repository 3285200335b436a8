# shellcheck shell=bash
# Shared by the run scripts: installs missing packages, configures and builds. It prints only to
# standard error, so that standard output has only the output of the program that is run.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
builds=${ANTIPHASE_BUILD_DIR:-$root/.build}

# run_quietly COMMAND...: prints the output of COMMAND only if it fails.
run_quietly() {
  local output
  output=$("$@" 2>&1) || { echo "$output" >&2; return 1; }
}

# install_packages PACKAGE...: on a system with apt, prints and installs those that are missing.
install_packages() {
  command -v apt-get >/dev/null || return 0
  local package missing=() sudo_prefix=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing with apt: ${missing[*]}" >&2
  ((EUID == 0)) || sudo_prefix=(sudo)
  run_quietly "${sudo_prefix[@]}" apt-get update
  run_quietly "${sudo_prefix[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y --no-install-recommends "${missing[@]}" </dev/null
}

# install_basics [PACKAGE...]: installs the dependencies of the examples, and each PACKAGE.
install_basics() {
  install_packages make libfmt-dev libxsimd-dev libcli11-dev nlohmann-json3-dev \
    libboost-dev libcsv-dev libeigen3-dev "$@"
}

# configure NAME OPTION...: configures the build directory NAME. Without apt, CMake downloads
# missing libraries.
configure() {
  local directory=$builds/$1 fetch=ON
  shift
  if command -v apt-get >/dev/null; then fetch=OFF; fi
  run_quietly cmake -S "$root" -B "$directory" -DANTIPHASE_FETCH=$fetch "$@"
}

# By default Clang uses the distribution's standard library, which may be older than that of g++.
get_clang_stdlib_flag() { echo "--gcc-install-dir=$(dirname "$(g++ -print-libgcc-file-name)")"; }

# use_clang: selects Clang for build directories that are configured afterwards.
use_clang() {
  install_packages clang-22 libclang-rt-22-dev
  CXXFLAGS=$(get_clang_stdlib_flag)
  LDFLAGS=-Wl,-rpath,$(dirname "$(realpath "$(g++ -print-file-name=libstdc++.so)")")
  export CXX=clang++-22 CXXFLAGS LDFLAGS
}

get_core_count() { getconf _NPROCESSORS_ONLN; }

# build NAME [TARGET...]: builds each TARGET, or all, in the build directory NAME.
build() {
  local directory=$builds/$1
  shift
  cmake --build "$directory" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(get_core_count)}" --target "${@:-all}" |
    { grep --line-buffered Building || true; } >&2
}
