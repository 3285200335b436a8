#pragma once

#include <antiphase/algorithms/annealing/loss_model.hpp>
#include <antiphase/random/rng.hpp>
#include <antiphase/spaces/multiset_permutations.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace antiphase::detail {

/// The neighbourhoods of a permutation or a multiset permutation. An arm is a kind of move and a
/// limit on its distance.
template <order_space Genes>
class order_moves {
    using genome_view = std::span<const std::uint32_t>;

    enum move_kind : std::uint32_t {
        reversal,        // for undirected adjacency, as in a route
        segment_move,    // the same; the segment may be reversed
        directed_move,   // for directed adjacency, as with set-up times
        item_insertion,  // for order, as in a schedule
        item_swap,       // for position, as in an assignment
        kind_count
    };
    enum model_index : std::size_t { edge_model, arc_model, order_model, position_model };

public:
    static constexpr const char* method = "adaptive annealing on orders";
    static constexpr std::size_t model_count = 4;

    /// Changes the indices [first, end). Unless it is a reversal or a swap, it exchanges the parts
    /// before and from `middle`.
    struct move {
        std::uint32_t arm;
        std::uint32_t first;
        std::uint32_t middle;
        std::uint32_t end;
        std::uint32_t moves_left_part;
        std::uint32_t is_reversed;
        /// The parent's items before and at `first`, `middle` and `end`, cyclically.
        std::array<std::uint32_t, 6> items;
    };

    explicit order_moves(const Genes& genes)
        : length_{static_cast<std::uint32_t>(genes.size())},
          item_count_{get_item_count(genes)},
          range_count_{std::max(1U, static_cast<unsigned>(std::bit_width(length_)) / range_shift)} {
    }

    std::size_t get_arm_count() const { return std::size_t{kind_count} * range_count_; }
    std::size_t get_gene_count() const { return length_; }
    std::uint64_t get_neighbour_count() const { return std::uint64_t{length_} * length_; }
    std::uint64_t get_sweep_length() const { return length_; }

    std::uint64_t get_feature_count(std::size_t model) const {
        return item_count_ * (model == order_model      ? interval_count
                              : model == position_model ? length_
                                                        : 2 * item_count_);
    }

    static double get_prior_weight(std::size_t arm) {
        const bool moves_segment =
            arm % kind_count == segment_move || arm % kind_count == directed_move;
        return strict_double{moves_segment ? segment_prior : 1} *
               range_priors[std::min(arm / kind_count, range_priors.size() - 1)];
    }

    bool is_valid(const move& step) const {
        return step.arm < get_arm_count() && step.first < step.middle && step.middle < step.end &&
               step.end <= length_;
    }

    static std::size_t get_model_index(const move& step) {
        constexpr std::array models{edge_model, edge_model, arc_model, order_model, position_model};
        return models[step.arm % kind_count];
    }

    move draw_move(std::uint32_t arm, genome_view parent, rng& random) const {
        move step{arm, 0, 0, length_, 0, 0, {}};
        if (length_ < 2) {  // not valid, and changes nothing
            return step;
        }
        const std::uint32_t kind = arm % kind_count;
        std::uint32_t size = 1;
        if (kind == segment_move || kind == directed_move) {
            // The size is roughly log-uniform.
            size +=
                random.below(std::min(length_ - 1, 1U << random.below(std::bit_width(length_))));
            step.is_reversed = kind == segment_move ? random.below(2U) : 0;
        }
        const std::uint32_t start_count = length_ - size + 1;
        const std::uint32_t max_distance =
            std::max(1U, length_ >> (range_shift * (arm / kind_count)));
        const std::uint32_t source = random.below(start_count);
        const std::uint32_t low = source - std::min(source, max_distance);
        std::uint32_t target =
            low + random.below(std::min(start_count - 1, source + max_distance) - low);
        target += target >= source ? 1 : 0;
        step.moves_left_part = source < target ? 1 : 0;
        step.first = std::min(source, target);
        step.end = std::max(source, target) + size;
        step.middle = source < target ? source + size : source;
        step.items = {get_previous(parent, step.first),
                      parent[step.first],
                      parent[step.middle - 1],
                      parent[step.middle],
                      parent[step.end - 1],
                      parent[step.end == length_ ? 0 : step.end]};
        return step;
    }

    static void apply_move(const move& step, std::span<std::uint32_t> genome) {
        std::uint32_t* const first = genome.data() + step.first;
        std::uint32_t* const middle = genome.data() + step.middle;
        std::uint32_t* const end = genome.data() + step.end;
        if (step.arm % kind_count == reversal) {
            std::reverse(first, end);
        } else if (step.arm % kind_count == item_swap) {
            std::swap(*first, end[-1]);
        } else {
            if (step.is_reversed != 0) {
                step.moves_left_part != 0 ? std::reverse(first, middle) : std::reverse(middle, end);
            }
            std::rotate(first, middle, end);
        }
    }

    /// Applies a move that was drawn for an ancestor of `genome`, at the present indices of its
    /// items. Returns false, and changes nothing, if it no longer applies.
    bool reapply_move(move step, std::span<std::uint32_t> genome) const {
        const auto [before, left_front, left_back, right_front, right_back, after] = step.items;
        const std::uint32_t kind = step.arm % kind_count;
        step.first = find_nearest(genome, left_front, step.first);
        step.end = find_nearest(genome, right_back, step.end - 1) + 1;
        if (kind == segment_move || kind == directed_move) {
            step.middle = find_nearest(genome, right_front, step.middle);
        } else {
            step.middle = step.moves_left_part != 0 ? step.first + 1 : step.end - 1;
        }
        if (!is_valid(step)) {
            return false;
        }
        const bool has_same_edges = get_previous(genome, step.first) == before &&
                                    genome[step.end % length_] == after &&
                                    (kind == reversal || genome[step.middle - 1] == left_back);
        if (!has_same_edges && kind != item_insertion && kind != item_swap) {
            return false;
        }
        apply_move(step, genome);
        return true;
    }

    feature_changes get_features(const move& step) const {
        auto [before, left_front, left_back, right_front, right_back, after] = step.items;
        const std::uint32_t kind = step.arm % kind_count;
        feature_changes features;
        const auto add_pair = [&](std::uint64_t item, std::uint64_t other, double amount) {
            features.add(other * item_count_ + item, amount);
        };
        if (kind == item_swap) {
            add_pair(left_front, step.first, -1);
            add_pair(right_back, step.end - 1, -1);
            add_pair(left_front, step.end - 1, 1);
            add_pair(right_back, step.first, 1);
            return features;
        }
        if (kind == item_insertion) {
            const bool is_forward = step.moves_left_part != 0;
            const std::uint32_t item = is_forward ? left_front : right_back;
            // The weight of an interval is the cost of moving the item forward through it.
            const std::uint64_t from = std::uint64_t{step.first} * interval_count;
            const std::uint64_t to = std::uint64_t{step.end - 1} * interval_count;
            for (std::uint64_t k = from / length_; k * length_ < to; ++k) {
                const std::uint64_t overlap =
                    std::min(to, (k + 1) * length_) - std::max(from, k * length_);
                add_pair(item, k, strict_double{overlap} / length_ * (is_forward ? 1 : -1));
            }
            return features;
        }
        // The last and the first item are adjacent in a tour but not in a path, so that pair has
        // features of its own.
        const auto add_edge = [&](std::uint32_t a, std::uint32_t b, bool wraps, double amount) {
            const bool is_ordered = kind == directed_move || a < b;
            add_pair(is_ordered ? a : b, (is_ordered ? b : a) + (wraps ? item_count_ : 0), amount);
        };
        // A move of the whole genome has one outer edge, between its own ends.
        const bool is_whole = step.end - step.first == length_;
        if (is_whole && kind == reversal) {
            return features;
        }
        add_edge(before, left_front, step.first == 0, -1);
        if (!is_whole) {
            add_edge(right_back, after, step.end == length_, -1);
        }
        if (kind == reversal) {
            add_edge(before, right_back, step.first == 0, 1);
            add_edge(left_front, after, step.end == length_, 1);
            return features;
        }
        add_edge(left_back, right_front, false, -1);
        if (step.is_reversed != 0) {
            step.moves_left_part != 0 ? std::swap(left_front, left_back)
                                      : std::swap(right_front, right_back);
        }
        add_edge(is_whole ? left_back : before, right_front, step.first == 0, 1);
        add_edge(right_back, left_front, false, 1);
        if (!is_whole) {
            add_edge(left_back, after, step.end == length_, 1);
        }
        return features;
    }

private:
    /// The order model divides the indices into as many intervals as a move may have features.
    static constexpr std::uint64_t interval_count = feature_changes::capacity;
    /// Each distance limit is a quarter of the previous one, from the whole length down to between
    /// 2 and 7.
    static constexpr unsigned range_shift = 2;
    /// Short moves are accepted more often but change less, so they need a much higher reward to
    /// be preferred. The last weight applies to all shorter ranges.
    static constexpr std::array<double, 3> range_priors{1, 0.1, 0.01};
    /// Segment moves change three adjacencies, and few problems need them from the start.
    static constexpr double segment_prior = 0.3;

    std::uint32_t get_previous(genome_view genome, std::uint32_t index) const {
        return genome[(index == 0 ? length_ : index) - 1];
    }

    /// Returns the index of the occurrence of `item` that is nearest to `index`.
    std::uint32_t find_nearest(genome_view genome, std::uint32_t item, std::uint32_t index) const {
        for (std::uint32_t distance = 0; distance < length_; ++distance) {
            if (distance <= index && genome[index - distance] == item) {
                return index - distance;
            }
            if (index + distance < length_ && genome[index + distance] == item) {
                return index + distance;
            }
        }
        return index;
    }

    std::uint32_t length_;
    std::uint64_t item_count_;
    std::uint32_t range_count_;
};

}  // namespace antiphase::detail
