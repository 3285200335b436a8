#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/spaces/bits.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace antiphase {
namespace detail {

/// Adds the number of genomes that have a one at each locus, eight loci to an addition.
inline void accumulate_one_counts(genome_range<const bit_store> genomes, std::span<double> ones) {
    constexpr std::size_t max_byte_count = 255;
    for (std::size_t first = 0; first < genomes.size(); first += max_byte_count) {
        const std::size_t end = std::min(first + max_byte_count, genomes.size());
        for (std::size_t start = 0; start < ones.size(); start += 64) {
            std::uint64_t sums[8] = {};
            for (std::size_t i = first; i < end; ++i) {
                const std::uint64_t word = genomes[i].words()[start / 64];
                for (std::size_t k = 0; k < 8; ++k) {
                    sums[k] += word >> k & 0x0101010101010101;
                }
            }
            for (std::size_t k = 0; k < std::min<std::size_t>(64, ones.size() - start); ++k) {
                ones[start + k] += static_cast<double>(sums[k % 8] >> (k / 8 * 8) & 0xff);
            }
        }
    }
}

}  // namespace detail

/// Returns the frequency of ones at each locus.
/// @param genomes A population.
/// @throws invalid_setting If `genomes` is empty.
inline std::vector<double> shares_of_ones(genome_range<const bit_store> genomes) {
    count{genomes.size()}.checked("the number of genomes", 1);
    std::vector<double> frequencies(genomes[0].size());
    detail::accumulate_one_counts(genomes, frequencies);
    for (double& frequency : frequencies) {
        frequency /= static_cast<double>(genomes.size());
    }
    return frequencies;
}

/// The parity of a generation. At a high mutation rate, odd generations are nearly the complement
/// of even ones, so their combined frequencies would be 0.5.
enum class phase { even, odd };

/// An observer that tracks the majority bit at each locus over consecutive windows of generations.
class consensus {
public:
    /// @param first The generation after which observation starts.
    /// @param last The last observed generation, at least `first + 2`.
    /// @param windows The number of windows, from 1 to min((last - first) / 2, 1000).
    /// @param observed_phase The parity of the observed generations.
    /// @throws invalid_setting If an argument is out of range.
    consensus(count first, count last, count windows = 10, phase observed_phase = phase::even)
        : first_{first.checked("the consensus's first generation", 0, UINT64_MAX / 4096)},
          generation_count_{
              last.checked("the consensus's last generation", first_ + 2, UINT64_MAX / 2048) -
              first_},
          parity_{observed_phase == phase::even ? 0U : 1U},
          genome_counts_(windows.checked("consensus windows", 1,
                                         std::min<std::uint64_t>(generation_count_ / 2, 1000))) {}

    /// Accumulates the current population.
    /// @param state The engine.
    void operator()(const auto& state) {
        const std::uint64_t generation = state.generation();
        if (generation > first_ && generation - first_ <= generation_count_ &&
            generation % 2 == parity_) {
            const genome_range<const bit_store> population = state.genotypes();
            const std::size_t window =
                (generation - first_ - 1) * genome_counts_.size() / generation_count_;
            locus_count_ = population[0].size();
            one_counts_.resize(locus_count_ * genome_counts_.size());
            detail::accumulate_one_counts(population,
                                          {&one_counts_[window * locus_count_], locus_count_});
            genome_counts_[window] += static_cast<double>(population.size());
        }
    }

    /// Returns the frequency of ones at each locus, averaged over the windows.
    /// @throws invalid_setting If the run ended before the last window.
    std::vector<double> shares() const {
        check_complete();
        std::vector<double> mean(locus_count_);
        for (std::size_t i = 0; i < one_counts_.size(); ++i) {
            mean[i % locus_count_] += one_counts_[i] / genome_counts_[i / locus_count_] /
                                      static_cast<double>(genome_counts_.size());
        }
        return mean;
    }

    /// Returns the majority bit at each locus.
    /// @throws invalid_setting If the run ended before the last window.
    bit_string sequence() const {
        const std::vector<double> frequencies = shares();
        bit_string majority_bits{locus_count_};
        for (std::size_t locus = 0; locus < locus_count_; ++locus) {
            majority_bits.set(locus, frequencies[locus] > 0.5);
        }
        return majority_bits;
    }

    /// Returns the number of loci at which the same bit is the majority in every window.
    /// @param majority The minimum frequency of that bit, in [0.5, 1].
    /// @throws invalid_setting If `majority` is out of range, or the run ended before the last
    /// window.
    std::size_t conserved(double majority = 0.6) const {
        detail::check_range("majority", majority, 0.5, 1);
        check_complete();
        std::size_t conserved_count = 0;
        for (std::size_t locus = 0; locus < locus_count_; ++locus) {
            bool one_conserved = true;
            bool zero_conserved = true;
            for (std::size_t window = 0; window < genome_counts_.size(); ++window) {
                const double ones = one_counts_[window * locus_count_ + locus];
                one_conserved &= ones / genome_counts_[window] >= majority;
                zero_conserved &=
                    (genome_counts_[window] - ones) / genome_counts_[window] >= majority;
            }
            conserved_count += one_conserved || zero_conserved ? 1U : 0U;
        }
        return conserved_count;
    }

    /// As an experiment's probe, returns `conserved()` followed by `shares()`.
    /// @throws invalid_setting If the run ended before the last window.
    std::vector<double> measured(const auto& /*state*/) const {
        std::vector<double> values = shares();
        values.insert(values.begin(), static_cast<double>(conserved()));
        return values;
    }

    void serialize(serializer auto& archive) {
        archive.setting("consensus after generation", first_);
        archive.setting("consensus generations", generation_count_);
        archive.setting("consensus windows", genome_counts_.size());
        archive.setting("consensus parity", parity_);
        archive(locus_count_, genome_counts_, one_counts_);
    }

private:
    void check_complete() const {
        if (genome_counts_.back() == 0) {
            detail::throw_error(
                "there is no consensus, since the run ended before its last window, which ends at "
                "generation {}",
                first_ + generation_count_);
        }
    }

    std::uint64_t first_;
    std::uint64_t generation_count_;
    std::uint64_t parity_;
    std::size_t locus_count_ = 0;
    std::vector<double> genome_counts_;  // per window
    std::vector<double> one_counts_;
};

}  // namespace antiphase
