#!/usr/bin/env bash
# Every name that a header declares outside `detail` is in the reference, and the target of every
# link in the manual exists.
source "$(dirname "$0")/common.sh"

cd "$root"
status=0
while read -r name; do
  if ! grep -qw -- "$name" docs/reference.md; then
    echo "$name is not in docs/reference.md"
    status=1
  fi
done < <(find include -name '*.hpp' -exec awk '
  FNR == 1 || /^\}  \/\/ namespace .*detail/ { in_detail = 0 }
  /^namespace .*detail.* \{/ { in_detail = 1 }
  in_detail || !/^[a-zA-Z]/ || /^(template|namespace|private:|public:|protected:)|fmt::|ranges::enable|operator/ { next }
  sub(/^(class|struct|concept|using|enum class) (\[\[nodiscard\]\] )?(detail::)?/, "") { sub(/[^a-z0-9_].*/, ""); print; next }
  sub(/(\(| = ).*/, "") && $NF ~ /^[a-z0-9_]+$/ { print $NF }' {} + | sort -u)

for page in README.md docs/*.md; do
  while IFS='#' read -r file section; do
    target=$(dirname "$page")/${file:-$(basename "$page")}
    if [[ ! -e $target ]] || { [[ $section ]] && ! sed -n 's/^#\+ //p' "$target" |
      tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-' | grep -x -- "$section" >/dev/null; }; then
      echo "$page links to $file#$section, which does not exist"
      status=1
    fi
  done < <(sed '/^```/,/^```/d; s/`[^`]*`//g' "$page" | grep -o '](\([^)]*\))' | sed 's/^](//; s/)$//' | grep -v '://')
done
exit $status
