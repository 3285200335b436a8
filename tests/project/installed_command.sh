#!/usr/bin/env bash
# The command antiphase runs from a prefix that was moved after the install, also as its own
# supervisor: installed_command.sh COMPILER BUILD_DIRECTORY
source "$(dirname "$0")/common.sh" "$1"

run_quietly cmake --install "$2" --prefix "$temp_directory/prefix"
cd "$temp_directory"
mv prefix relocated
PATH=$temp_directory/relocated/bin:$PATH

printf 'p cnf 2 2\n1 0\n-2 0\n' >formula.cnf
antiphase solve formula.cnf --evaluations 100 --json | grep '"best": *2' >/dev/null
echo 'x integer 3 5' >parameters.txt
antiphase tune parameters.txt --evaluations 3 --json -- echo '{x}' | grep '"best": *3' >/dev/null
