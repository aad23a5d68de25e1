#pragma once

#include <cstddef>
#include <cstdint>

#include "history/strip.hpp"

namespace varve::detail {

// Hashes and compares the values of one type, leaving out its padding.
//
// Each row's hash depends on its position in the table, and rows are summed. So a hash can be kept
// block by block, yet does not depend on how the table happens to be cut into pages.
class ValueHasher {
public:
    ValueHasher(const TypeInfo& type, std::pmr::memory_resource* memory);

    [[nodiscard]] bool can_hash() const noexcept;

    // The sum for one block of `cells`, whose first row is `first_row` of their table. Throws if
    // the type cannot be hashed.
    [[nodiscard]] std::uint64_t hash_block(const Cells& cells, std::uint32_t block,
                                           std::uint32_t first_row) const;

    [[nodiscard]] std::uint64_t hash_one(const void* value) const;

    // Needs `can_hash`.
    [[nodiscard]] bool equal(const void* left, const void* right) const;

private:
    const TypeInfo* type_;
    Vector<std::byte> mask_; // Zero at the padding. Empty if there is none.
};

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
    static std::uint64_t state_hash(std::uint64_t storage, std::uint64_t resources) noexcept;

private:
    std::uint64_t columns_ = 0;
    std::uint64_t tables_ = 0;
    std::uint64_t sets_ = 0;
};

} // namespace varve::detail
