#pragma once

// Expression trees for genetic programming, with the core library. It needs only fmt and threads.
#include <antiphase/algorithms/defaults/tree_default.hpp>
#include <antiphase/antiphase.hpp>
#include <antiphase/evaluation/trees/evaluate_tree.hpp>
#include <antiphase/evaluation/trees/regression.hpp>
