#!/usr/bin/env bash
# A directory includes only itself and the directories before it, and the top level has only umbrella headers.
source "$(dirname "$0")/common.sh"

allowed=
status=0
cd "$root/include/antiphase"
for layer in detail core random control spaces operators evaluation parallel engine algorithms \
  serialization observers mpi problems analysis runtime stats experiment report; do
  allowed+=${allowed:+|}$layer
  pattern="<antiphase/($allowed)/"
  case $layer in
    # Released programs get the core library through these directories' headers.
    problems | analysis | runtime) pattern+="|<antiphase/antiphase.hpp>" ;;
  esac
  if grep -rn '#include <antiphase/' $layer | grep -Ev "$pattern"; then status=1; fi
done
if printf '%s\n' */ | grep -Ev "^($allowed)/"; then
  echo "is missing from the list of layers"
  status=1
fi
if grep -rn '#include <antiphase/spaces/' operators/{selection,survival}; then
  echo "selection and survival must not depend on genomes"
  status=1
fi
if grep -Env '^(#pragma once|#include <.*>|//.*|)$' ./*.hpp; then
  echo "a top-level header must only include others"
  status=1
fi
exit $status
