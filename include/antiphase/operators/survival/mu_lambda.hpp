#pragma once

#include <antiphase/core/ranking.hpp>
#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/operators/survival/survival.hpp>

#include <algorithm>
#include <cstddef>

namespace antiphase {
namespace detail {

/// Evolution strategy survival (Schwefel, 1981): the mu best individuals survive, where mu is the
/// population size. A child wins a tie against a parent, so the population can drift on a plateau.
template <bool ParentsCompete>
class mu_lambda_survival {
public:
    /// @param lambda the number of children per generation
    /// @throws invalid_setting if `lambda` is not in [1, 1e9]
    explicit mu_lambda_survival(count lambda)
        : lambda_{lambda.checked("lambda", 1, max_population)} {}

    std::size_t children(std::size_t population_size) const {
        return count{lambda_}.checked("lambda", ParentsCompete ? 1 : population_size,
                                      max_population);
    }

    void reserve(std::size_t population_size) {
        grades_.ensure_capacity(population_size + lambda_);
    }

    void survive(const contest& candidates, succession& survivors, rng& /*random*/) {
        const std::span<const grade> parents = candidates.parents.grades();
        const std::span<const grade> offspring = candidates.children.grades();
        grade* end = std::copy(offspring.begin(), offspring.end(), grades_.data());
        end = ParentsCompete ? std::copy(parents.begin(), parents.end(), end) : end;
        auto [cutoff, tie_count] = find_cutoff({grades_.data(), end}, parents.size());
        auto parent_tie_count = tie_count - std::count(offspring.begin(), offspring.end(), cutoff);

        survivors.keep_parents();
        std::size_t index = 0;
        for (std::size_t child = 0; child < offspring.size(); ++child) {
            if (offspring[child] < cutoff || (offspring[child] == cutoff && tie_count-- > 0)) {
                while (ParentsCompete && (parents[index] < cutoff ||
                                          (parents[index] == cutoff && parent_tie_count-- > 0))) {
                    ++index;
                }
                survivors.replace(index++, child);
            }
        }
    }

    void serialize(serializer auto& archive) {
        archive.setting(ParentsCompete ? "mu + lambda" : "mu, lambda", lambda_);
    }

private:
    std::size_t lambda_;
    buffer<grade> grades_;
};

}  // namespace detail

/// (mu + lambda) survival: the mu best of the parents and the lambda children.
using mu_plus_lambda = detail::mu_lambda_survival<true>;
/// (mu, lambda) survival: the mu best of the lambda children. It requires lambda >= mu.
using mu_comma_lambda = detail::mu_lambda_survival<false>;

}  // namespace antiphase
