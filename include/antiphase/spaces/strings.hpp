#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/spaces/box.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace antiphase {

/// The space of fixed-length strings over an alphabet. Operators receive indices into the alphabet,
/// as in `integers`, and the fitness function receives a `std::string_view`. It models
/// `coded_space`.
class strings {
public:
    using genotype = integers;
    using value = std::string;

    /// Stores decoded strings.
    struct store : arena<char> {
        using arena::arena;
        std::string_view operator[](std::size_t i) const { return {rows(i, 1).data(), length()}; }
    };

    /// @param length The number of characters, from 1 to 4e9.
    /// @param alphabet One or more distinct ASCII characters.
    /// @throws invalid_setting if either argument is invalid.
    strings(count length, std::string_view alphabet)
        : alphabet_{alphabet},
          genes_{length, 0, count{alphabet.size()}.checked("the alphabet size", 1) - 1} {
        for (std::size_t i = 0; i < alphabet.size(); ++i) {
            if (alphabet.find(alphabet[i]) != i || static_cast<unsigned char>(alphabet[i]) > 127) {
                detail::throw_error(
                    "the alphabet is \"{}\", but must consist of distinct ASCII characters; for "
                    "other symbols use integers",
                    alphabet);
            }
        }
    }

    /// Returns the genotype space.
    const integers& genes() const { return genes_; }
    std::size_t genome_bytes() const { return genes_.size(); }
    store make_store(std::size_t genome_count) const { return {genome_count, genes_.size()}; }
    static value own(std::string_view genome) { return value{genome}; }

    /// Decodes a block of genomes.
    /// @param genomes The alphabet indices.
    /// @param decoded Receives the strings in its first `genomes.size()` rows.
    void decode(genome_range<const integers::store> genomes, store& decoded) const {
        char* output = decoded.rows(0, genomes.size()).data();
        for (const int index : genomes.flat()) {
            *output++ = alphabet_[static_cast<std::size_t>(index)];
        }
    }

    /// Returns the alphabet index of each character.
    /// @param genome The string.
    /// @throws invalid_setting if its length is wrong or a character is not in the alphabet.
    integers::value encode(std::string_view genome) const {
        integers::value indices(genome.size());
        for (std::size_t i = 0; i < genome.size(); ++i) {
            if (!alphabet_.contains(genome[i])) {
                detail::throw_error(
                    "character {} of a given genome is '{}', but must be in the alphabet \"{}\"", i,
                    genome[i], alphabet_);
            }
            indices[i] = static_cast<int>(alphabet_.find(genome[i]));
        }
        genes_.check(indices);
        return indices;
    }

    void serialize(serializer auto& archive) {
        archive.setting("alphabet", alphabet_);
        archive.part(genes_);
    }

private:
    std::string alphabet_;
    integers genes_;
};

}  // namespace antiphase
