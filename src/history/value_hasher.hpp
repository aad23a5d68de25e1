#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <varve/diff.hpp>

#include "history/strip.hpp"

namespace varve::detail {

// Two rounds, so that no bit of `word` has a predictable effect that the next word could cancel.
VARVE_INLINE std::uint64_t absorb(std::uint64_t hash, std::uint64_t word) noexcept {
    hash = (hash ^ word) * 0xd6e8feb86659fd93U;
    hash = (hash ^ (hash >> 32U)) * 0xca5a826395121157U;
    return hash ^ (hash >> 29U);
}

VARVE_INLINE std::uint64_t seed_for(std::uint64_t position) noexcept {
    return (position + 1) * 0x9e3779b97f4a7c15U;
}

// Hashes and compares the values of one type, leaving out its padding.
//
// Each row's hash depends on its position in the table, and rows are summed. So a hash can be kept
// block by block, yet does not depend on how the table happens to be cut into pages.
class ValueHasher {
public:
    ValueHasher(const TypeInfo& type, std::pmr::memory_resource* memory);

    // If the type has fields, the result goes by those even where it has a hash function.
    [[nodiscard]] ValueHasher by_fields() const {
        ValueHasher copy = *this;
        copy.own_hash_ = schema_ != nullptr ? nullptr : own_hash_;
        return copy;
    }

    [[nodiscard]] bool can_hash() const noexcept;

    // The sum for one block of `cells`, whose first row is `first_row` of their table. Throws if
    // the type cannot be hashed.
    [[nodiscard]] std::uint64_t hash_block(const Cells& cells, std::uint32_t block,
                                           std::uint32_t first_row) const;

    [[nodiscard]] std::uint64_t hash_one(const void* value) const;

    // Needs `can_hash`.
    [[nodiscard]] bool equal(const void* left, const void* right) const;

private:
    // Whether a function hashes the values, in place of their bytes.
    [[nodiscard]] bool has_function() const noexcept {
        return own_hash_ != nullptr || (schema_ != nullptr && !schema_->is_packed());
    }

    [[nodiscard]] std::uint64_t call_function(const void* value) const {
        return own_hash_ != nullptr ? own_hash_(value, type_->lifecycle.context)
                                    : schema_->hash(value);
    }

    const TypeInfo* type_;
    decltype(Lifecycle::hash) own_hash_ = type_->lifecycle.hash;
    const Schema* schema_;   // Null for a tag.
    Vector<std::byte> mask_; // Zero at the padding. Empty if there is none.
};

// Empty if the values are equal. `alike` tells whether the hasher suits both.
std::optional<Difference::Kind> compare_values(const ValueHasher& hasher, bool alike,
                                               const void* left, const void* right);

// The sum for the generations of one block of slots.
std::uint64_t hash_records(const Record* block, std::uint32_t first_slot) noexcept;

// Puts the sums of a world or a snapshot together.
class Digest {
public:
    // Tables go in their order, and sparse sets and resources in any. Empty ones are left out.
    void add_column(std::string_view name, std::uint64_t sum) noexcept;
    void end_table(std::uint64_t entities) noexcept;
    void end_set(std::uint64_t entities) noexcept;

    [[nodiscard]] std::uint64_t storage_hash(std::uint64_t records) const noexcept;

    static std::uint64_t resource_hash(std::string_view name, std::uint64_t value) noexcept;
    static std::uint64_t state_hash(std::uint64_t storage, std::uint64_t resources,
                                    std::uint64_t links) noexcept;

private:
    std::uint64_t columns_ = 0;
    std::uint64_t tables_ = 0;
    std::uint64_t sets_ = 0;
};

} // namespace varve::detail
