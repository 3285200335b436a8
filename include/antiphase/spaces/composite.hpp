#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/detail/errors.hpp>
#include <antiphase/detail/strict_double.hpp>
#include <antiphase/detail/tuples.hpp>
#include <antiphase/spaces/composite_store.hpp>
#include <antiphase/spaces/space.hpp>

#include <concepts>
#include <cstddef>
#include <tuple>
#include <utility>

namespace antiphase {

namespace detail {

template <class... Spaces>
concept search_spaces = (search_space<Spaces> && ...);

template <class Space>
concept has_fixed_size = requires(const Space& space) { space.size(); };

template <class Space>
concept has_distance =
    requires(const Space& space, view_t<Space> genome) { space.distance(genome, genome); };

template <class Space>
concept has_settle = requires(const Space& space, genome_range<typename Space::store> genomes,
                              rng& random) { space.settle(genomes, random); };

template <class Space>
concept has_repair = requires(const Space& space, genome_range<typename Space::store> genomes,
                              rng& random) { space.repair(genomes, random); };

/// Returns `action()`, and adds `part_index` to the message of an `invalid_setting` from it.
template <std::invocable Action>
decltype(auto) name_part_in_errors(std::size_t part_index, const Action& action) {
    try {
        return action();
    } catch (const invalid_setting& error) {
        throw_error("in part {} of a composite genome: {}", part_index, error.what());
    }
}

/// The members that a composite has whether or not it is coded.
template <search_space... Parts>
class composite_base {
    static_assert(sizeof...(Parts) > 0, "a composite needs at least one space");

public:
    using value = std::tuple<typename Parts::value...>;
    /// What the fitness function receives.
    using view = std::tuple<view_t<Parts>...>;
    static constexpr std::size_t part_count = sizeof...(Parts);

    explicit composite_base(const Parts&... parts) : parts_{parts...} {}

    /// Returns a `std::tuple` of the spaces of the parts.
    const std::tuple<Parts...>& get_parts() const { return parts_; }

    std::size_t genome_bytes() const {
        return std::apply([](const Parts&... part) { return (part.genome_bytes() + ...); }, parts_);
    }

    /// Converts each part of a genome as its space does.
    /// @param genome A view, a value or a range for each part.
    /// @throws invalid_setting if the conversion would change a gene.
    template <tuple_of_size<sizeof...(Parts)> Genome>
    value own(const Genome& genome) const {
        return map_indices<part_count>([&](auto k) {
            return name_part_in_errors(
                k, [&] { return own_part(std::get<k>(parts_), std::get<k>(genome)); });
        });
    }

    void serialize(serializer auto& archive) {
        archive.setting("composite parts", part_count);
        for_each_index<part_count>([&](auto k) { archive.part(std::get<k>(parts_)); });
    }

protected:
    composite_store<typename Parts::store...> make_part_stores(std::size_t genome_count) const {
        return {map_indices<part_count>(
            [&](auto k) { return std::get<k>(parts_).make_store(genome_count); })};
    }

    std::tuple<Parts...> parts_;

private:
    template <search_space Part, std::destructible Genome>
    static typename Part::value own_part(const Part& part, const Genome& genome) {
        using part_value = typename Part::value;
        if constexpr (requires { part_value(part.own(genome)); }) {
            return part.own(genome);
        } else if constexpr (std::ranges::range<Genome> &&
                             !std::constructible_from<part_value, const Genome&>) {
            return part_value(std::ranges::begin(genome), std::ranges::end(genome));
        } else {
            return part_value(genome);
        }
    }
};

}  // namespace detail

/// The Cartesian product of any spaces. The fitness function receives a `std::tuple` of the views
/// of the parts. It models `genotype_space`, or `coded_space` if a part does.
template <class... Parts>
    requires detail::search_spaces<Parts...>
class composite : public detail::composite_base<Parts...> {
    using base = detail::composite_base<Parts...>;

public:
    using store = composite_store<typename Parts::store...>;
    using base::part_count;

    /// @param parts The space of each part; one may itself be a composite.
    explicit composite(const Parts&... parts) : base{parts...} {}

    /// Returns the number of genes in all parts. It exists only if each has a fixed length.
    std::size_t size() const
        requires(detail::has_fixed_size<Parts> && ...)
    {
        return std::apply([](const Parts&... part) { return (part.size() + ...); }, this->parts_);
    }

    store make_store(std::size_t genome_count) const {
        return this->make_part_stores(genome_count);
    }

    /// Samples each part independently.
    /// @param genomes The genomes to overwrite.
    /// @param random The random number generator.
    void randomize(genome_range<store> genomes, rng& random) const {
        detail::for_each_index<part_count>([&](auto k) {
            std::get<k>(this->parts_).randomize(detail::get_part_range<k>(genomes), random);
        });
    }

    /// Validates a user-supplied genome.
    /// @param genome The genome.
    /// @throws invalid_setting if a part is not in its space.
    void check(const typename base::value& genome) const {
        detail::for_each_index<part_count>([&](auto k) {
            detail::name_part_in_errors(
                k, [&] { std::get<k>(this->parts_).check(std::get<k>(genome)); });
        });
    }

    /// Brings each part of the output of a user-defined operator back into its space.
    /// @param genome The operator's output.
    /// @throws invalid_setting if the space of a part does.
    void conform(const std::tuple<edit_t<Parts>...>& genome) const {
        detail::for_each_index<part_count>([&](auto k) {
            detail::name_part_in_errors(
                k, [&] { std::get<k>(this->parts_).conform(std::get<k>(genome)); });
        });
    }

    /// Applies the limits of each part, and returns the sum of their overflow counts.
    /// @param genomes The output of an operator.
    /// @param random The random number generator.
    std::size_t settle(genome_range<store> genomes, rng& random) const
        requires(detail::has_settle<Parts> || ...)
    {
        std::size_t overflow_count = 0;
        detail::for_each_index<part_count>([&](auto k) {
            overflow_count += detail::settle(std::get<k>(this->parts_),
                                             detail::get_part_range<k>(genomes), random);
        });
        return overflow_count;
    }

    /// Applies the repair function of each part that has one.
    /// @param genomes The genomes to repair in place.
    /// @param random The random number generator.
    void repair(genome_range<store> genomes, rng& random) const
        requires(detail::has_repair<Parts> || ...)
    {
        detail::for_each_index<part_count>([&](auto k) {
            detail::repair(std::get<k>(this->parts_), detail::get_part_range<k>(genomes), random);
        });
    }

    /// Returns the mean of the distances of the parts. It exists only if each part has one.
    /// @param a, b Genomes of this space.
    double distance(const typename base::view& a, const typename base::view& b) const
        requires(detail::has_distance<Parts> && ...)
    {
        detail::strict_double sum;
        detail::for_each_index<part_count>([&](auto k) {
            sum += std::get<k>(this->parts_).distance(std::get<k>(a), std::get<k>(b));
        });
        return sum / part_count;
    }
};

/// With a coded part, operators work on the composite of the parts' genotypes.
template <class... Parts>
    requires detail::search_spaces<Parts...> && (coded_space<Parts> || ...)
class composite<Parts...> : public detail::composite_base<Parts...> {
    using base = detail::composite_base<Parts...>;

public:
    using genotype = composite<genotype_t<Parts>...>;
    using store = detail::decoded_composite_store<Parts...>;
    using base::part_count;

    explicit composite(const Parts&... parts) : base{parts...}, genes_{genes_of(parts)...} {}

    /// Returns the genotype space.
    const genotype& genes() const { return genes_; }

    store make_store(std::size_t genome_count) const {
        store decoded{this->make_part_stores(genome_count), 0};
        detail::for_each_index<part_count>([&](auto k) {
            if constexpr (requires { std::get<k>(decoded.parts).length(); }) {
                decoded.gene_count += std::get<k>(decoded.parts).length();
            } else if constexpr (requires { std::get<k>(genes_.get_parts()).size(); }) {
                decoded.gene_count += std::get<k>(genes_.get_parts()).size();
            }
        });
        return decoded;
    }

    /// Decodes the coded parts of a block of genomes, and copies the others.
    /// @param genomes The genotypes.
    /// @param decoded Receives the genomes in its first `genomes.size()` rows.
    void decode(genome_range<const typename genotype::store> genomes, store& decoded) const {
        detail::for_each_index<part_count>([&](auto k) {
            const auto part_genomes = detail::get_part_range<k>(genomes);
            if constexpr (is_coded<k>) {
                std::get<k>(this->parts_).decode(part_genomes, std::get<k>(decoded.parts));
            } else {
                for (std::size_t i = 0; i < genomes.size(); ++i) {
                    std::get<k>(decoded.parts).assign(i, part_genomes[i]);
                }
            }
        });
    }

    /// Returns the genotype of a user-supplied genome.
    /// @param genome The genome.
    /// @throws invalid_setting if a part is not in its space.
    typename genotype::value encode(const typename base::value& genome) const {
        return detail::map_indices<part_count>([&](auto k) {
            return detail::name_part_in_errors(k, [&] {
                if constexpr (is_coded<k>) {
                    return std::get<k>(this->parts_).encode(std::get<k>(genome));
                } else {
                    std::get<k>(this->parts_).check(std::get<k>(genome));
                    return std::get<k>(genome);
                }
            });
        });
    }

private:
    template <std::size_t Index>
    static constexpr bool is_coded = coded_space<std::tuple_element_t<Index, std::tuple<Parts...>>>;

    genotype genes_;
};

/// A `composite` that operators work on directly, or a space derived from one.
template <class Space>
concept composite_space =
    genotype_space<Space> && requires(const Space& space) { space.get_parts(); };

/// The space of part `Index` of a composite.
template <std::size_t Index, search_space Space>
using part_t =
    std::tuple_element_t<Index,
                         std::remove_cvref_t<decltype(std::declval<const Space&>().get_parts())>>;

}  // namespace antiphase
