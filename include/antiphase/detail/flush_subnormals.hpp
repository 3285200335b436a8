#pragma once

#include <cstdint>

namespace antiphase::detail {

/// While it lives, this thread treats subnormal operands and results as 0. Linking with -ffast-math
/// sets that mode for a whole program, so only code that sets it too gives the same results with
/// and without that flag. Guard calls that are not inlined: arithmetic may be moved across the
/// switch.
class subnormal_flush_guard {
public:
    subnormal_flush_guard() : saved_mode_{read_mode()} {
        if (needs_switch()) {
            write_mode(saved_mode_ | flush_bits);
        }
    }
    subnormal_flush_guard(const subnormal_flush_guard&) = delete;
    subnormal_flush_guard& operator=(const subnormal_flush_guard&) = delete;
    ~subnormal_flush_guard() {
        if (needs_switch()) {
            write_mode(saved_mode_);
        }
    }

private:
#ifdef __x86_64__
    using mode = std::uint32_t;
    static constexpr mode flush_bits = 0x8040;  // FTZ and DAZ of MXCSR

    static mode read_mode() {
        mode value = 0;
        asm volatile("stmxcsr %0" : "=m"(value) : : "memory");
        return value;
    }
    static void write_mode(mode value) { asm volatile("ldmxcsr %0" : : "m"(value) : "memory"); }
#elifdef __aarch64__
    using mode = std::uint64_t;
    static constexpr mode flush_bits = mode{1} << 24;  // FZ of FPCR

    static mode read_mode() {
        mode value = 0;
        asm volatile("mrs %0, fpcr" : "=r"(value) : : "memory");
        return value;
    }
    static void write_mode(mode value) { asm volatile("msr fpcr, %0" : : "r"(value) : "memory"); }
#else
    using mode = std::uint32_t;
    static constexpr mode flush_bits = 0;

    static mode read_mode() { return 0; }
    static void write_mode(mode /*value*/) {}
#endif

    bool needs_switch() const { return (saved_mode_ & flush_bits) != flush_bits; }

    mode saved_mode_;
};

}  // namespace antiphase::detail
