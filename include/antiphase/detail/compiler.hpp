#pragma once

// Forces inlining. A kernel is compiled for the instruction set of the function that inlines it.
#define ANTIPHASE_INLINE __attribute__((always_inline))

// For initialisation and error paths: optimised for size, and never inlined into a hot loop.
#define ANTIPHASE_COLD __attribute__((cold, noinline))

// For functions called once per block: the call overhead is negligible, and a single copy reduces
// compile time.
#define ANTIPHASE_NOINLINE __attribute__((noinline))
