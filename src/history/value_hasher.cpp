#include "history/value_hasher.hpp"

#include <algorithm>
#include <cstring>

#include "base/fail.hpp"

namespace varve::detail {
namespace {

template <class Number>
VARVE_INLINE std::uint64_t load(const std::byte* bytes) noexcept {
    Number number = 0;
    std::memcpy(&number, bytes, sizeof number);
    return number;
}

// Calls `use(read)` for each piece of a value, where `read(bytes)` loads that piece.
template <class Use>
VARVE_INLINE void for_each_piece(std::size_t size, Use use) {
    std::size_t at = 0;
    for (; at + 8 <= size; at += 8) {
        use([at](const std::byte* bytes) { return load<std::uint64_t>(bytes + at); });
    }
    if (at + 4 <= size) {
        use([at](const std::byte* bytes) { return load<std::uint32_t>(bytes + at); });
        at += 4;
    }
    for (; at < size; ++at) {
        use([at](const std::byte* bytes) { return load<std::uint8_t>(bytes + at); });
    }
}

// The same sum as the general code gives, for packed values of a usual size with nothing to mask.
template <std::size_t Size>
std::uint64_t hash_packed(const std::byte* values, std::uint32_t first_row,
                          std::uint32_t count) noexcept {
    std::uint64_t sum = 0;
    for (std::uint64_t row = first_row; count != 0; --count, ++row, values += Size) {
        std::uint64_t hash = seed_for(row);
        for_each_piece(Size,
                       [&](auto read) VARVE_INLINE_LAMBDA { hash = absorb(hash, read(values)); });
        sum += hash;
    }
    return sum;
}

// By a quarter of the size.
constexpr decltype(&hash_packed<4>) packed_hashers[] = {
    &hash_packed<0>,  &hash_packed<4>,  &hash_packed<8>,  &hash_packed<12>, &hash_packed<16>,
    &hash_packed<20>, &hash_packed<24>, &hash_packed<28>, &hash_packed<32>};

} // namespace

ValueHasher::ValueHasher(const TypeInfo& type, std::pmr::memory_resource* memory)
    : type_(&type), schema_(type.size != 0 ? schema_of(type) : nullptr), mask_(memory) {
    if (type.padding.clear == nullptr || schema_ != nullptr) {
        return;
    }
    mask_.assign(type.size + type.alignment, std::byte{0xff});
    const auto address = reinterpret_cast<std::uintptr_t>(mask_.data());
    std::byte* const object = mask_.data() + (round_up(address, type.alignment) - address);
    type.padding.clear(object);
    std::memmove(mask_.data(), object, type.size);
    mask_.resize(type.size);
    if (std::ranges::all_of(mask_, [](std::byte kept) { return kept == std::byte{0xff}; })) {
        release_memory(mask_);
    }
}

bool ValueHasher::can_hash() const noexcept {
    return type_->size == 0 || type_->lifecycle.hash != nullptr || schema_ != nullptr ||
           type_->padding.known;
}

std::uint64_t ValueHasher::hash_block(const Cells& cells, std::uint32_t block,
                                      std::uint32_t first_row) const {
    const std::uint32_t count = rows_in_block(cells.rows, block);
    if (count != 0 && !can_hash()) {
        fail(Errc::invalid_component, "cannot hash ", type_->name,
             ": it is not plain data, or this compiler cannot find its padding. Declare its fields "
             "with VARVE_REFLECT or "
             "std::uint64_t varve_hash(const T&) beside it, or make it transient.");
    }
    const std::uint32_t first = block * block_rows;
    const std::size_t size = type_->size;
    const Word disabled = cells.disabled != nullptr && count != 0 ? cells.disabled[block] : 0;
    if (count != 0 && size % 4 == 0 && size / 4 < std::size(packed_hashers) &&
        cells.stride == size && !cells.boxed && mask_.empty() && !has_function() && disabled == 0) {
        return packed_hashers[size / 4](cells.cell(first), first_row + first, count);
    }
    std::uint64_t hashes[block_rows];
    for (std::uint32_t row = 0; row < count; ++row) {
        hashes[row] = seed_for(first_row + first + row);
    }
    if (has_function()) {
        for (std::uint32_t row = 0; row < count; ++row) {
            hashes[row] = absorb(hashes[row], call_function(cells.value(first + row)));
        }
    } else if (count != 0) {
        // A piece at a time, so that the rows' multiplications overlap.
        const std::byte* const values = cells.cell(first);
        const std::size_t stride = cells.stride;
        for_each_piece(type_->size, [&](auto read) {
            const std::uint64_t mask = mask_.empty() ? all_bits : read(mask_.data());
            for (std::uint32_t row = 0; cells.boxed && row < count; ++row) {
                hashes[row] = absorb(hashes[row], read(cells.value(first + row)) & mask);
            }
            for (std::uint32_t row = 0, end = cells.boxed ? 0 : count; row < end; ++row) {
                hashes[row] = absorb(hashes[row], read(values + row * stride) & mask);
            }
        });
    }
    for_each_bit(disabled, [&](std::uint32_t row) { hashes[row] = absorb(hashes[row], all_bits); });
    std::uint64_t sum = 0;
    for (std::uint32_t row = 0; row < count; ++row) {
        sum += hashes[row];
    }
    return sum;
}

std::uint64_t ValueHasher::hash_one(const void* value) const {
    return hash_block({type_, static_cast<std::byte*>(const_cast<void*>(value)), type_->size, 1}, 0,
                      0);
}

bool ValueHasher::equal(const void* left, const void* right) const {
    if (has_function()) {
        return call_function(left) == call_function(right);
    }
    std::uint64_t difference = 0;
    for_each_piece(type_->size, [&](auto read) {
        difference |= (read(static_cast<const std::byte*>(left)) ^
                       read(static_cast<const std::byte*>(right))) &
                      (mask_.empty() ? all_bits : read(mask_.data()));
    });
    return difference == 0;
}

std::optional<Difference::Kind> compare_values(const ValueHasher& hasher, bool alike,
                                               const void* left, const void* right) {
    if (left == right) {
        return {};
    }
    if (!alike || !hasher.can_hash()) {
        return alike ? Difference::Kind::unknown : Difference::Kind::changed;
    }
    return hasher.equal(left, right) ? std::nullopt : std::optional(Difference::Kind::changed);
}

// A slot that was never used counts for nothing, wherever the high-water mark is.
std::uint64_t hash_records(const Record* block, std::uint32_t first_slot) noexcept {
    std::uint64_t sum = 0;
    for (std::uint32_t at = 0; at < block_rows; ++at) {
        const std::uint32_t generation = block[at].generation;
        sum += generation != 0 ? absorb(seed_for(first_slot + at), generation) : 0;
    }
    return sum;
}

void Digest::add_column(std::string_view name, std::uint64_t sum) noexcept {
    columns_ += absorb(hash_name(name), sum);
}

void Digest::end_table(std::uint64_t entities) noexcept {
    tables_ = absorb(absorb(tables_ + 1, entities), std::exchange(columns_, 0));
}

void Digest::end_set(std::uint64_t entities) noexcept {
    sets_ += absorb(absorb(1, entities), std::exchange(columns_, 0));
}

std::uint64_t Digest::storage_hash(std::uint64_t records) const noexcept {
    return absorb(absorb(absorb(1, tables_), sets_), records);
}

std::uint64_t Digest::resource_hash(std::string_view name, std::uint64_t value) noexcept {
    return absorb(hash_name(name), value);
}

std::uint64_t Digest::state_hash(std::uint64_t storage, std::uint64_t resources,
                                 std::uint64_t links) noexcept {
    return absorb(absorb(1, storage), resources + links);
}

} // namespace varve::detail
