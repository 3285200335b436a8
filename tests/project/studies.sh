#!/usr/bin/env bash
# Runs each `lab study` at its quick size, and checks that it writes a report: studies.sh LAB_PROGRAM
set -euo pipefail
lab=$1
output_directory=$(mktemp -d)
trap 'rm -rf "$output_directory"' EXIT

IFS=, read -ra names <<<"$("$lab" study --help | sed -n 's/.*NAME[^{]*{\([^}]*\)}.*/\1/p')"
if ((${#names[@]} == 0)); then
  echo "found no study names in the output of 'lab study --help'"
  exit 1
fi
for name in "${names[@]}"; do
  SECONDS=0
  "$lab" study "$name" --out "$output_directory/$name" >/dev/null
  if ! grep -q '<svg\|<table' "$output_directory/$name/report.html"; then
    echo "the report of the study $name has no plot or table"
    exit 1
  fi
  echo "$name: $SECONDS s"
done
