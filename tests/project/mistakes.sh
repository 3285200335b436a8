#!/usr/bin/env bash
# Each invalid call in the file $MISTAKES gives exactly one compile error, with the expected message,
# in a program that includes $HEADER.
source "$(dirname "$0")/common.sh"

echo "#include <antiphase/${HEADER:-antiphase.hpp}>" >"$temp_directory/library.hpp"
"${compile[@]}" -x c++-header "$temp_directory/library.hpp" -o "$temp_directory/library.hpp.gch"

status=0
while IFS='|' read -r message code; do
  "${compile[@]}" -include "$temp_directory/library.hpp" -fsyntax-only -x c++ - 2>"$temp_directory/errors" <<CODE || true
namespace ga = antiphase;
int main() {
  const auto ones = [](ga::bit_view g) { return g.count(); };
  const auto recipe = ga::simple_ga(ga::bits{8});
  $code;
}
CODE
  if [[ $(grep -c 'error:' "$temp_directory/errors") != 1 ]] || ! grep -q "error:.*$message" "$temp_directory/errors"; then
    echo "Expected one error with '$message' from: $code"
    cat "$temp_directory/errors"
    status=1
  fi
done <"${MISTAKES:-$root/tests/project/mistakes.txt}"
exit $status
