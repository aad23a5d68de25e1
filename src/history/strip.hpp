#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include <varve/detail/lookup.hpp>

#include "base/bits.hpp"
#include "history/archive.hpp"
#include "storage/table.hpp"

namespace varve::detail {

// Up to a page of values in a live world: a column, a page's entities, records or one resource.
struct Cells {
    static Cells of_entities(Page& page) noexcept;
    static Cells of_column(Page& page, std::size_t column) noexcept;
    static Cells of_records(Record* page) noexcept;

    [[nodiscard]] std::byte* cell(std::uint32_t row) const noexcept { return data + row * stride; }

    [[nodiscard]] std::byte* value(std::uint32_t row) const noexcept {
        return boxed ? *reinterpret_cast<std::byte**>(cell(row)) : cell(row);
    }

    // Whether runs of them can be copied with memcpy.
    [[nodiscard]] bool is_flat() const noexcept {
        return !boxed && stride == type->size && is_mere_bytes(*type);
    }

    const TypeInfo* type = nullptr;
    std::byte* data = nullptr;
    std::size_t stride = 0;
    std::uint32_t rows = 0;
    bool boxed = false;
    Word* disabled = nullptr;
};

// How many of a page's `rows` are in this block.
inline std::uint32_t rows_in_block(std::uint32_t rows, std::uint32_t block) noexcept {
    return std::min(block_rows, rows - std::min(rows, block * block_rows));
}

// Calls `visit(row)` for those of a page's `rows` that are in these blocks.
template <class Visit>
void for_each_row(Word blocks, std::uint32_t rows, Visit visit) {
    for_each_bit(blocks & low_bits(blocks_for(rows)), [&](std::uint32_t block) {
        const std::uint32_t end = block * block_rows + rows_in_block(rows, block);
        for (std::uint32_t row = block * block_rows; row < end; ++row) {
            visit(row);
        }
    });
}

// Every block of a tag points here. A tag has no bytes, so the address only has to be aligned.
inline const std::byte* tag_address(const TypeInfo& type) noexcept {
    return reinterpret_cast<const std::byte*>(std::max<std::uintptr_t>(type.alignment, 4096));
}

class Chunk;

// A copy of some Cells, as a pointer to each block of 64 values.
//
// The blocks that one snapshot copied lie together in a chunk, and the others stay in the chunks of
// earlier snapshots. Counting references by chunk keeps sharing cheap. A chunk that is down to a
// quarter of its blocks has them copied afresh, which bounds the memory that dead blocks hold.
class Strip : public Node<Strip> {
public:
    // Shares the blocks that are not dirty with `base`, which may be null. Throws if a value has
    // to be copied and cannot be.
    static Shared<Strip> capture(Archive& archive, const Cells& cells, const Strip* base,
                                 Word dirty);

    Strip(std::uint32_t block_count, std::uint32_t owner_count, bool toggled) noexcept;
    ~Strip();

    // Null past the last block.
    [[nodiscard]] const std::byte* block(std::uint32_t index) const noexcept {
        return index < block_count_ ? blocks()[index] : nullptr;
    }

    // For a row that it has. A tag's value is a mere address.
    [[nodiscard]] const std::byte* value(std::uint32_t row, std::size_t size) const noexcept {
        return blocks()[row / block_rows] + row % block_rows * size;
    }

    [[nodiscard]] Word disabled(std::uint32_t block) const noexcept {
        return toggled_ && block < block_count_ ? disabled_words()[block] : 0;
    }

    // The blocks whose values or enabled bits may differ. Either strip may be null.
    static Word differences(const Strip* left, const Strip* right) noexcept;

    // The bytes that `strip` holds and `other` does not. Either may be null.
    static std::size_t bytes_beyond(const Strip* strip, const Strip* other) noexcept;

    // Zero until it has been worked out. A strip is only ever shared for the same rows of a table.
    mutable std::atomic<std::uint64_t> known_hash{0};

private:
    struct Owner {
        const Chunk* chunk;
        Word blocks;
        std::uint32_t block_count; // Of the whole chunk.
    };

    // Three arrays follow in memory.
    [[nodiscard]] const std::byte** blocks() const noexcept {
        return reinterpret_cast<const std::byte**>(owners().data() + owner_count_);
    }

    [[nodiscard]] std::span<Owner> owners() const noexcept {
        return {reinterpret_cast<Owner*>(disabled_words() + (toggled_ ? block_count_ : 0)),
                owner_count_};
    }

    [[nodiscard]] Word* disabled_words() const noexcept {
        return reinterpret_cast<Word*>(spare_bytes());
    }

    std::uint32_t block_count_;
    std::uint32_t owner_count_;
    bool toggled_;
};

} // namespace varve::detail
