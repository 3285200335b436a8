#include "peers.hpp"

#include "timing.hpp"

int main(int argc, char** argv) {
    register_galib_benchmarks();
    register_pagmo_benchmarks();
    return run_benchmarks(argc, argv);
}
