#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/spaces/exact_conversion.hpp>
#include <antiphase/spaces/object_store.hpp>
#include <antiphase/spaces/space.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace antiphase {

/// A function that returns a random, copyable value when it is called with an `rng&`.
template <class F>
concept generator =
    std::copy_constructible<F> && std::copyable<std::invoke_result_t<const F&, rng&>>;

/// The type that a generator returns.
template <generator F>
using generated_t = std::invoke_result_t<const F&, rng&>;

/// The space of a user-defined genome type, with its default operators. It models `genotype_space`.
template <generator Init, std::copy_constructible Crossover, std::copy_constructible Mutation>
class custom {
public:
    using value = generated_t<Init>;
    using store = object_store<value>;

    /// @param init Returns a random genome: `T(rng&)`.
    /// @param crossover_operator `void(T&, T&, rng&)` or `T(const T&, const T&, rng&)`.
    /// @param mutation_operator `void(T&, rng&)` or `T(const T&, rng&)`.
    custom(Init init, Crossover crossover_operator, Mutation mutation_operator)
        : init_{std::move(init)},
          crossover_{std::move(crossover_operator)},
          mutation_{std::move(mutation_operator)} {}

    static std::size_t genome_bytes() { return std::max<std::size_t>(sizeof(value), 64); }
    static store make_store(std::size_t genome_count) { return store{genome_count}; }
    static value own(const value& genome) { return genome; }

    /// Converts a number to the genome type, if that is numeric too.
    /// @param genome The number.
    /// @throws invalid_setting if the conversion would change it.
    static value own(number auto genome)
        requires number<value>
    {
        return detail::convert_exactly<value>(genome, "a given genome");
    }

    static void check(const value& /*genome*/) {}
    static void conform(value& /*genome*/) {}

    /// Assigns each genome the result of `init`.
    /// @param genomes The genomes to overwrite.
    /// @param random The random number generator.
    void randomize(genome_range<store> genomes, rng& random) const {
        for (std::size_t i = 0; i < genomes.size(); ++i) {
            genomes.store().assign(genomes.first() + i, init_(random));
        }
    }

    /// Returns `a.distance(b)`, for niching. It exists only if the genome type has that member.
    /// @param a, b The genomes.
    static double distance(const value& a, const value& b)
        requires requires { a.distance(b); }
    {
        return static_cast<double>(a.distance(b));
    }

    /// Returns the default crossover.
    const Crossover& crossover() const { return crossover_; }

    /// Returns the default mutation.
    const Mutation& mutation() const { return mutation_; }

    void serialize(serializer auto& archive) {
        archive.setting("bytes in a genome",
                        std::is_trivially_copyable_v<value> ? sizeof(value) : 0);
    }

private:
    Init init_;
    Crossover crossover_;
    Mutation mutation_;
};

}  // namespace antiphase
