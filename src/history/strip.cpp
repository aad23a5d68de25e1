#include "history/strip.hpp"

#include <algorithm>
#include <cstring>

#include "base/fail.hpp"
#include "type/values.hpp"

namespace varve::detail {

// Copies of the values of some blocks, one after another.
class Chunk : public Node<Chunk> {
public:
    static Shared<Chunk> copy(Archive& archive, const Cells& cells, Word blocks) {
        const TypeInfo& type = *cells.type;
        if (!type.copyable) {
            fail(Errc::invalid_component, "cannot take a snapshot: ", type.name,
                 " cannot be copied. Make it copyable, or leave it out of history with "
                 "world.component<T>({.transient = true}) before its first use.");
        }
        const std::uint32_t last = static_cast<std::uint32_t>(std::bit_width(blocks)) - 1;
        const std::size_t count =
            (count_bits(blocks) - 1) * block_rows + rows_in_block(cells.rows, last);
        const std::size_t alignment = std::max<std::size_t>(type.alignment, count > 8 ? 64 : 1);
        Shared<Chunk> chunk = create(archive, count * type.size + alignment - 1, type);
        chunk->values_ = reinterpret_cast<std::byte*>(
            round_up(reinterpret_cast<std::uintptr_t>(chunk->spare_bytes()), alignment));
        chunk->fill(cells, blocks);
        return chunk;
    }

    explicit Chunk(const TypeInfo& type) noexcept
        : value_size_(type.size),
          destroy_(type.lifecycle.destroy),
          context_(type.lifecycle.context) {}

    ~Chunk() {
        for (std::size_t index = 0; destroy_ != nullptr && index < count_; ++index) {
            destroy_(values_ + index * value_size_, context_);
        }
    }

    [[nodiscard]] const std::byte* values() const noexcept { return values_; }

private:
    void fill(const Cells& cells, Word blocks) {
        if (!cells.is_flat()) {
            for_each_row(blocks, cells.rows, [&](std::uint32_t row) {
                construct(*cells.type, values_ + count_ * value_size_, {cells.value(row)});
                ++count_;
            });
            return;
        }
        for_each_run(blocks, [&](std::uint32_t first, std::uint32_t count) {
            const std::uint32_t rows =
                std::min(count * block_rows, cells.rows - first * block_rows);
            std::memcpy(values_ + count_ * value_size_, cells.cell(first * block_rows),
                        rows * value_size_);
            count_ += rows;
        });
    }

    std::byte* values_ = nullptr;
    std::size_t count_ = 0;
    std::size_t value_size_;
    void (*destroy_)(void*, void*);
    void* context_;
};

Cells Cells::of_entities(Page& page) noexcept {
    return {&type_info<Entity>, reinterpret_cast<std::byte*>(page.entities), sizeof(Entity),
            page.size};
}

Cells Cells::of_column(Page& page, std::size_t column) noexcept {
    const Column& layout = page.table->columns[column];
    const Component& component = *layout.component;
    const Segment& segment = page.segment(column);
    return {&component.type, segment.data,
            layout.stride,   page.size,
            component.boxed, component.toggled ? segment.marks->disabled() : nullptr};
}

Cells Cells::of_records(Record* page) noexcept {
    return {&type_info<Record>, reinterpret_cast<std::byte*>(page), sizeof(Record), page_rows};
}

Shared<Strip> Strip::capture(Archive& archive, const Cells& cells, const Strip* base, Word dirty) {
    const std::uint32_t block_count = blocks_for(cells.rows);
    const std::size_t size = cells.type->size;
    Word fresh = size != 0 ? low_bits(block_count) : 0;
    Owner owners[page_rows / block_rows];
    std::uint32_t kept = 0;
    for (const Owner& owner : base != nullptr ? base->owners() : std::span<Owner>()) {
        const Word clean = owner.blocks & fresh & ~dirty;
        if (4 * count_bits(clean) > owner.block_count) {
            VARVE_PREFETCH(owner.chunk);
            owners[kept++] = {owner.chunk, clean, owner.block_count};
            fresh &= ~clean;
        }
    }

    Shared<Chunk> chunk = fresh != 0 ? Chunk::copy(archive, cells, fresh) : Shared<Chunk>();
    const std::uint32_t owner_count = kept + (chunk ? 1 : 0);
    const std::size_t words = cells.disabled != nullptr ? block_count : 0;
    Shared<Strip> strip = create(
        archive, words * sizeof(Word) + owner_count * sizeof(Owner) + block_count * sizeof(void*),
        block_count, owner_count, words != 0);

    std::copy_n(cells.disabled, words, strip->disabled_words());
    const std::byte** const blocks = strip->blocks();
    if (kept != 0) {
        std::copy_n(base->blocks(), std::min(block_count, base->block_count_), blocks);
    } else if (size == 0) {
        std::fill_n(blocks, block_count, tag_address(*cells.type));
    }
    for (const Owner& owner : std::span(owners, kept)) {
        owner.chunk->retain();
    }
    if (chunk) {
        std::size_t offset = 0;
        for_each_bit(fresh, [&](std::uint32_t block) {
            blocks[block] = chunk->values() + offset;
            offset += block_rows * size;
        });
        owners[kept] = {chunk.detach(), fresh, count_bits(fresh)};
    }
    std::copy_n(owners, owner_count, strip->owners().data());
    return strip;
}

Strip::Strip(std::uint32_t block_count, std::uint32_t owner_count, bool toggled) noexcept
    : block_count_(block_count), owner_count_(owner_count), toggled_(toggled) {}

Strip::~Strip() {
    for (const Owner& owner : owners()) {
        VARVE_PREFETCH(owner.chunk);
    }
    for (const Owner& owner : owners()) {
        owner.chunk->release();
    }
}

Word Strip::differences(const Strip* left, const Strip* right) noexcept {
    if (left == right || left == nullptr || right == nullptr) {
        return left == right ? 0 : all_bits;
    }
    const std::uint32_t common = std::min(left->block_count_, right->block_count_);
    const std::byte* const* const a = left->blocks();
    const std::byte* const* const b = right->blocks();
    Word found = left->block_count_ == right->block_count_ ? 0 : ~low_bits(common);
    for (std::uint32_t block = 0; block < common; ++block) {
        found |= Word{a[block] != b[block]} << block;
    }
    for (std::uint32_t block = 0; (left->toggled_ || right->toggled_) && block < common; ++block) {
        found |= Word{left->disabled(block) != right->disabled(block)} << block;
    }
    return found;
}

std::size_t Strip::bytes_beyond(const Strip* strip, const Strip* other) noexcept {
    if (strip == nullptr || strip == other) {
        return 0;
    }
    const std::span<Owner> theirs = other != nullptr ? other->owners() : std::span<Owner>();
    std::size_t bytes = strip->allocated();
    for (const Owner& owner : strip->owners()) {
        if (std::ranges::find(theirs, owner.chunk, &Owner::chunk) == theirs.end()) {
            bytes += owner.chunk->allocated();
        }
    }
    return bytes;
}

} // namespace varve::detail
