#pragma once

#include <antiphase/core/settings.hpp>
#include <antiphase/evaluation/changed_genes.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <span>
#include <vector>

namespace antiphase {

/// Which genes each term of an additive function reads, and the reverse.
class term_structure : public std::enable_shared_from_this<term_structure> {
public:
    /// @param gene_indices for each term, a range of the indices of its genes; repeats are allowed
    /// @throws invalid_setting if an index is negative, or there are more than 4 x 10^9 in all
    template <std::ranges::input_range Terms>
    explicit term_structure(const Terms& gene_indices) {
        for (const auto& term : gene_indices) {
            const auto first = static_cast<std::ptrdiff_t>(genes_.size());
            for (const auto index : term) {
                genes_.push_back(static_cast<std::uint32_t>(
                    count{index}.checked("a gene index", 0, detail::max_genes - 1)));
            }
            std::sort(genes_.begin() + first, genes_.end());
            genes_.erase(std::unique(genes_.begin() + first, genes_.end()), genes_.end());
            gene_offsets_.push_back(static_cast<std::uint32_t>(
                count{genes_.size()}.checked("the number of gene indices", 0, detail::max_genes)));
        }
        index_terms();
    }

    /// Returns this structure if a `shared_ptr` owns it, as in an `additive_fitness`, or else a
    /// copy.
    std::shared_ptr<const term_structure> share() const {
        auto owner = weak_from_this().lock();
        return owner ? std::move(owner) : std::make_shared<const term_structure>(*this);
    }

    std::size_t get_term_count() const { return gene_offsets_.size() - 1; }

    /// Returns one more than the greatest gene index.
    std::size_t get_gene_count() const { return term_offsets_.size() - 1; }

    /// @throws invalid_setting if a gene index is not less than `gene_count`
    void check_gene_count(std::size_t gene_count) const {
        if (gene_count < get_gene_count()) {
            detail::throw_error("a term has the gene index {}, but the genome has {} genes",
                                get_gene_count() - 1, gene_count);
        }
    }

    /// Returns the total number of distinct genes over all terms.
    std::size_t get_occurrence_count() const { return genes_.size(); }

    /// Returns the genes of `term`, ascending.
    std::span<const std::uint32_t> get_genes(std::size_t term) const {
        return {genes_.data() + gene_offsets_[term], genes_.data() + gene_offsets_[term + 1]};
    }

    /// Returns the terms that read `gene`, ascending.
    std::span<const std::uint32_t> get_terms(std::size_t gene) const {
        if (gene >= get_gene_count()) {
            return {};
        }
        return {terms_.data() + term_offsets_[gene], terms_.data() + term_offsets_[gene + 1]};
    }

    /// Returns the terms that read any of `genes`, ascending. The span may refer to `scratch`.
    std::span<const std::uint32_t> get_terms(std::span<const std::uint32_t> genes,
                                             detail::gene_index_list& scratch) const {
        return genes.size() == 1 ? get_terms(genes[0]) : merge_terms(genes, scratch);
    }

private:
    ANTIPHASE_COLD void index_terms() {
        term_offsets_.resize(genes_.empty() ? 1 : std::size_t{std::ranges::max(genes_)} + 2);
        for (const std::uint32_t gene : genes_) {
            ++term_offsets_[gene];
        }
        for (std::size_t gene = 1; gene < term_offsets_.size(); ++gene) {
            term_offsets_[gene] += term_offsets_[gene - 1];
        }
        terms_.resize(genes_.size());
        for (std::size_t term = get_term_count(); term-- > 0;) {
            for (const std::uint32_t gene : get_genes(term)) {
                terms_[--term_offsets_[gene]] = static_cast<std::uint32_t>(term);
            }
        }
    }

    ANTIPHASE_NOINLINE std::span<const std::uint32_t> merge_terms(
        std::span<const std::uint32_t> genes, detail::gene_index_list& terms) const {
        terms.clear();
        for (const std::uint32_t gene : genes) {
            terms.insert(terms.end(), get_terms(gene).begin(), get_terms(gene).end());
        }
        std::sort(terms.begin(), terms.end());
        return {terms.begin(), std::unique(terms.begin(), terms.end())};
    }

    // Both directions as compressed sparse rows.
    std::vector<std::uint32_t> genes_;
    std::vector<std::uint32_t> gene_offsets_{0};
    std::vector<std::uint32_t> terms_;
    std::vector<std::uint32_t> term_offsets_;
};

}  // namespace antiphase
