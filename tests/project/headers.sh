#!/usr/bin/env bash
# Each header compiles alone, and two translation units that include all of them link, with fmt in header-only mode.
source "$(dirname "$0")/common.sh"

cd "$root/include"
mpi_filter=(-not -path 'antiphase/mpi/*' -not -name mpi.hpp)
link_flags=()
if mpicxx --showme:link &>/dev/null; then
  mpi_filter=()
  read -ra link_flags <<<"$(mpicxx --showme:link)"
  read -ra flags <<<"-DOMPI_SKIP_MPICXX $(mpicxx --showme:compile)"
  compile+=("${flags[@]}")
fi
find antiphase -name '*.hpp' "${mpi_filter[@]}" | sort | sed 's/.*/#include <&>/' >"$temp_directory/all.cpp"

# Headers in subdirectories take minutes, so they are compiled only if ANTIPHASE_EVERY_HEADER is set.
while read -r line; do
  if [[ ${ANTIPHASE_EVERY_HEADER:-} || $line != */*/* ]]; then
    "${compile[@]}" -fsyntax-only -x c++ - <<<"$line"
  fi
done <"$temp_directory/all.cpp"

"${compile[@]}" -DFMT_HEADER_ONLY -include "$temp_directory/all.cpp" -pthread -o "$temp_directory/linked" \
  "$temp_directory/all.cpp" "$root/examples/01_onemax.cpp" "${link_flags[@]}"
check_onemax "$temp_directory/linked"
