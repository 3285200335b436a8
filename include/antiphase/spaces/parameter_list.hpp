#pragma once

#include <antiphase/core/settings.hpp>
#include <antiphase/detail/assert.hpp>
#include <antiphase/detail/text_formatter.hpp>
#include <antiphase/spaces/log_scale.hpp>
#include <antiphase/spaces/mixed_genes.hpp>
#include <antiphase/spaces/parameter.hpp>
#include <antiphase/spaces/step_grid.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace antiphase {

namespace detail {

/// Returns `texts` separated by commas.
inline std::string join_texts(std::span<const std::string> texts) {
    std::string joined;
    for (const std::string& text : texts) {
        joined.append(&text == texts.data() ? "" : ", ").append(text);
    }
    return joined;
}

}  // namespace detail

/// The schema of a parameter space: its parameters in declaration order, and the conversion
/// between their values and genes.
template <std::same_as<parameter> Parameter = parameter>
class parameter_list {
public:
    /// Returns the number of parameters.
    std::size_t size() const { return entries_.size(); }

    /// Returns a declaration.
    /// @param index Less than `size()`.
    const Parameter& operator[](std::size_t index) const {
        ANTIPHASE_ASSERT(index < size());
        return entries_[index].declaration;
    }

    /// Appends a parameter.
    /// @param declaration The new parameter.
    /// @throws invalid_setting for invalid bounds, a duplicate name or a choice without options.
    ANTIPHASE_COLD void add(Parameter declaration) {
        if (declaration.type == parameter_type::choice) {
            count{declaration.labels.size()}.checked(
                ("the number of options of " + declaration.name).c_str(), 1);
        }
        declaration.check_bounds();
        if (std::ranges::contains(entries_, declaration.name, &entry::get_name)) {
            detail::throw_error("there are two parameters named {}, but names must be unique",
                                declaration.name);
        }
        auto scale = declaration.type == parameter_type::log_real
                         ? std::make_shared<detail::log_scale>(declaration.bounds.low,
                                                               declaration.bounds.high)
                         : nullptr;
        entries_.push_back({std::move(declaration), std::move(scale)});
    }

    /// Restricts the last parameter to its lower bound plus multiples of `step`.
    /// @param step The distance between values.
    /// @param bounds Replaces the bounds, if it is given.
    /// @throws invalid_setting unless it is a `real` or an `integer`, and `step` suits its bounds.
    ANTIPHASE_COLD void set_step(double step, std::optional<interval> bounds = {}) {
        entry& last = get_last_entry("step");
        Parameter& declaration = last.declaration;
        if (declaration.kind() == gene_kind::label || declaration.is_log_scale()) {
            detail::throw_error(
                "{} has a step, but only a real or an integer on a linear scale can have one",
                declaration.name);
        }
        declaration.bounds = bounds.value_or(declaration.bounds);
        const auto [low, high] = declaration.bounds;
        const bool is_integer = declaration.kind() == gene_kind::whole;
        const double min_step = is_integer ? 1 : 1e-14 * std::max(std::abs(low), std::abs(high));
        if (!detail::is_finite(step) || step <= 0 || step < min_step ||
            (is_integer && step != std::round(step)) ||
            (low < high && detail::step_grid{low, high, step}.get_last_index() < 1)) {
            detail::throw_error(
                "the step of {} is {}, but must be a positive {} from {} to the width of [{}, {}]",
                declaration.name, step, is_integer ? "integer" : "number", min_step, low, high);
        }
        declaration.step = step;
        last.grid.emplace(low, high, step);
    }

    /// Makes the last parameter active only if `parent` is active and has one of `options`.
    /// @param parent The name of an earlier choice or boolean.
    /// @param options Its labels; "false" and "true" for a boolean.
    /// @throws invalid_setting if there is no such parent or option, or the conditions of the
    /// parameter cannot all hold.
    ANTIPHASE_COLD void add_condition(std::string_view parent,
                                      const std::vector<std::string>& options) {
        Parameter& child = get_last_entry("active_if").declaration;
        const auto match = std::ranges::find(entries_, parent, &entry::get_name);
        if (match >= entries_.end() - 1 || match->declaration.kind() != gene_kind::label) {
            detail::throw_error(
                "the condition of {} is on {}, but must be on a choice or a boolean that is "
                "declared before it",
                child.name, parent);
        }
        const auto& labels = match->declaration.labels;
        for (const std::string& option : options) {
            if (!std::ranges::contains(labels, option)) {
                detail::throw_error("the condition of {} has the option {}, but {} has only: {}",
                                    child.name, option, parent, detail::join_texts(labels));
            }
        }
        activation_condition condition{static_cast<std::size_t>(match - entries_.begin()), {}};
        for (std::size_t k = 0; k < labels.size(); ++k) {
            if (std::ranges::contains(options, labels[k])) {
                condition.options.push_back(static_cast<double>(k));
            }
        }
        for (const activation_condition& inherited : match->declaration.conditions) {
            merge_condition(child, inherited);
        }
        merge_condition(child, condition);
    }

    /// Returns the index of a parameter.
    /// @param name The declared name.
    /// @throws invalid_setting if no parameter has that name.
    std::size_t find(std::string_view name) const {
        for (std::size_t i = 0; i < size(); ++i) {
            if (entries_[i].get_name() == name) {
                return i;
            }
        }
        detail::throw_error("there is no parameter named {}; the parameters are: {}", name,
                            join_names());
    }

    /// Returns the genotype space, with one gene per parameter.
    ANTIPHASE_COLD mixed_genes genes() const {
        std::vector<interval> bounds;
        std::vector<gene_kind> kinds;
        std::vector<detail::gene_rule> rules;
        bool has_rules = false;
        for (const auto& [declaration, scale, grid] : entries_) {
            const bool is_log_integer = declaration.type == parameter_type::log_integer;
            bounds.push_back(scale  ? interval{scale->get_low_gene(), scale->get_high_gene()}
                             : grid ? interval{0, grid->get_last_index()}
                             : is_log_integer
                                 ? interval{detail::portable::log(declaration.bounds.low),
                                            detail::portable::log(declaration.bounds.high)}
                                 : declaration.bounds);
            kinds.push_back(grid             ? gene_kind::whole
                            : is_log_integer ? gene_kind::real
                                             : declaration.kind());
            rules.push_back({declaration.conditions, is_log_integer});
            has_rules |= is_log_integer || !declaration.conditions.empty();
        }
        rules.resize(has_rules ? size() : 0);
        return {bounds, kinds, std::move(rules)};
    }

    /// Formats a genome as "rate = 0.5, solver = cg", without its inactive parameters.
    /// @param values One value per parameter.
    /// @param real_format The format string for the value of a real parameter.
    ANTIPHASE_COLD std::string describe(std::span<const double> values,
                                        const char* real_format) const {
        std::vector<std::string> parts;
        for (std::size_t i = 0; i < size(); ++i) {
            if ((*this)[i].is_active(values)) {
                parts.push_back((*this)[i].name + " = " +
                                (*this)[i].format_value(values[i], real_format));
            }
        }
        return detail::join_texts(parts);
    }

    /// Validates a genome. The value of an inactive parameter is ignored.
    /// @param values One value per parameter.
    /// @throws invalid_setting if the length or a value is invalid.
    void check(std::span<const double> values) const {
        check_size(values.size());
        for (std::size_t i = 0; i < size(); ++i) {
            if ((*this)[i].is_active(values)) {
                (*this)[i].check_value(values[i]);
            }
        }
    }

    /// Converts a genome of another schema to this one. Parameters are matched by name, and the
    /// options of a choice by label.
    /// @param source The schema of `source_values`.
    /// @param source_values One value per parameter of `source`.
    /// @throws invalid_setting if the names differ, or a selected option is not in this schema.
    ANTIPHASE_COLD std::vector<double> import_values(const parameter_list& source,
                                                     std::span<const double> source_values) const {
        check_size(source.size());
        std::vector<double> values(size());
        for (std::size_t i = 0; i < size(); ++i) {
            const std::size_t index = &source == this ? i : find(source[i].name);
            const auto& labels = (*this)[index].labels;
            values[index] = source_values[i];
            if (!source[i].is_active(source_values)) {
                values[index] = std::numeric_limits<double>::quiet_NaN();
            } else if (!labels.empty() && labels != source[i].labels) {
                const std::string label = source[i].format_value(source_values[i]);
                const auto match = std::ranges::find(labels, label);
                if (match == labels.end()) {
                    detail::throw_error(
                        "{} is {} in a given genome, but must be one of its options",
                        source[i].name, label);
                }
                values[index] = static_cast<double>(match - labels.begin());
            }
        }
        return values;
    }

    /// Converts values to genes, which this list and all its copies decode to exactly those values.
    /// @param values One value per parameter.
    /// @param space The result of `genes()`.
    /// @throws invalid_setting if `check` fails, or a `log_real` range has no unused gene.
    ANTIPHASE_COLD std::vector<double> encode(std::vector<double> values,
                                              const mixed_genes& space) const {
        check(values);
        for (std::size_t i = 0; i < size(); ++i) {
            const auto& [declaration, scale, grid] = entries_[i];
            const std::optional<double> gene =
                !declaration.is_active(values) ? space.get_inactive_gene(i)
                : scale                        ? scale->encode(values[i])
                : grid
                    ? std::clamp(grid->find_nearest_index(values[i]), 0.0, grid->get_last_index())
                : declaration.is_log_scale() ? detail::portable::log(values[i])
                                             : values[i];
            if (!gene) {
                detail::throw_error(
                    "{} is {} in a given genome, but [{}, {}] is too narrow to represent it on a "
                    "log scale; declare it with real",
                    declaration.name, values[i], declaration.bounds.low, declaration.bounds.high);
            }
            values[i] = *gene;
        }
        return values;
    }

    /// Converts one gene to its value.
    /// @param index The index of the parameter.
    /// @param gene A gene within the bounds of `genes()`.
    double decode(std::size_t index, double gene) const {
        ANTIPHASE_ASSERT(index < size());
        const auto& [declaration, scale, grid] = entries_[index];
        return scale                        ? scale->decode(gene)
               : grid                       ? grid->get_value(gene)
               : declaration.is_log_scale() ? detail::decode_log_integer(gene)
                                            : gene;
    }

    /// Stores or restores the exact values of the `log_real` genes that came from the user.
    void serialize_exact_values(serializer auto& archive) const {
        for (const entry& parameter_entry : entries_) {
            if (parameter_entry.scale) {
                archive(*parameter_entry.scale);
            }
        }
    }

private:
    struct entry {
        Parameter declaration;
        /// Null unless the type is `log_real`. Copies of the list share it, because a recipe
        /// encodes start values with one copy of its space and the engine decodes them with
        /// another.
        std::shared_ptr<detail::log_scale> scale;
        std::optional<detail::step_grid> grid{};

        const std::string& get_name() const { return declaration.name; }
    };

    entry& get_last_entry(const char* modifier) {
        if (entries_.empty()) {
            detail::throw_error("{} must follow the parameter that it applies to", modifier);
        }
        return entries_.back();
    }

    /// Adds `condition`, or intersects it with the one that `child` has on the same parent.
    void merge_condition(Parameter& child, const activation_condition& condition) const {
        auto merged = std::ranges::find(child.conditions, condition.parent_index,
                                        &activation_condition::parent_index);
        if (merged == child.conditions.end()) {
            merged = child.conditions.insert(merged, condition);
        }
        std::erase_if(merged->options, [&](double option) {
            return !std::ranges::contains(condition.options, option);
        });
        if (merged->options.empty()) {
            detail::throw_error("{} can never be active: no option of {} meets its conditions",
                                child.name, (*this)[condition.parent_index].name);
        }
    }

    void check_size(std::size_t value_count) const {
        if (value_count != size()) {
            detail::throw_error("the number of parameters in a given genome is {}, but must be {}",
                                value_count, size());
        }
    }

    ANTIPHASE_COLD std::string join_names() const {
        std::vector<std::string> names(size());
        std::ranges::transform(entries_, names.begin(), &entry::get_name);
        return detail::join_texts(names);
    }

    std::vector<entry> entries_;
};

}  // namespace antiphase
