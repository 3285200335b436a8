#pragma once

#include <antiphase/engine/optimizer.hpp>
#include <antiphase/evaluation/changed_genes.hpp>

#include <concepts>
#include <cstddef>
#include <vector>

namespace antiphase::detail {

/// A batch in which candidate i is a change, in place, of a copy of individual i.
struct move_batch {
    struct move {
        gene_index_list changed;  ///< ascending; the genes in which candidate and individual differ
        bool is_accepted = false;
    };

    std::vector<move> moves;                 ///< at least one for each candidate
    std::vector<std::size_t> unscored_rows;  ///< the candidates that need an evaluation
};

/// An optimizer whose step can be a `move_batch`. While `can_move_batch`, the engine may call
/// `start_moves()` once after whole steps, and then in place of each step `generate_moves`, which
/// fills `get_move_candidates()`, and `update_with_moves`. If it cannot score them all, it calls
/// `convert_to_whole_step`, after which the unscored rows, in order, are `get_candidates()`. The
/// run must be that of whole steps.
template <class O>
concept batch_move_optimizer =
    requires(O& algorithm, const step_context& context, move_batch& batch) {
        { algorithm.can_move_batch(context) } -> std::same_as<bool>;
        algorithm.start_moves();
        algorithm.generate_moves(context, batch);
        algorithm.get_move_candidates();
        { algorithm.update_with_moves(context, batch) } -> std::same_as<update_result>;
        algorithm.convert_to_whole_step(batch);
    };

}  // namespace antiphase::detail
