#include "base/page_heap.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <new>

#include "base/platform.hpp"

namespace varve::detail {
namespace {

constexpr std::size_t granule = 64;
constexpr std::size_t header_size = 32;
constexpr std::size_t kib = 1024;
constexpr std::size_t mib = 1024 * kib;

// Eight classes for each doubling of size.
std::size_t class_of(std::size_t size) noexcept {
    const std::size_t granules = size / granule;
    if (granules < 16) {
        return granules;
    }
    const auto shift = static_cast<std::size_t>(std::bit_width(granules)) - 4;
    return std::min<std::size_t>(shift * 8 + (granules >> shift), 255);
}

std::size_t region_size(std::size_t held, std::size_t needed) noexcept {
    const std::size_t small = std::max({held, 64 * kib, std::bit_ceil(needed)});
    if (held + small <= mib) {
        return small;
    }
    const std::size_t usual = held < 4 * mib ? 2 * mib : held < 64 * mib ? 4 * mib : 16 * mib;
    // Room for a few more of a large request keeps the unusable end of the region small.
    const std::size_t roomy = needed + std::min(3 * needed, 16 * mib);
    return round_up(std::max(usual, roomy), huge_page_size);
}

} // namespace

// Blocks tile their region. Each starts half a granule before a granule boundary, with this
// header, so that its payload is aligned. No two free blocks are neighbours.
struct PageHeap::Block {
    Block* before;
    std::size_t size : std::numeric_limits<std::size_t>::digits - 2;
    std::size_t free : 1;
    // There is no end marker, since writing one would commit the region's last huge page.
    std::size_t last : 1;
    Block* previous_free;
    Block* next_free;

    std::byte* at(std::size_t offset) noexcept {
        return reinterpret_cast<std::byte*>(this) + offset;
    }

    Block* after() noexcept { return last != 0 ? nullptr : reinterpret_cast<Block*>(at(size)); }

    void resize(std::size_t bytes, bool is_last) noexcept {
        size = bytes & (~std::size_t{0} >> 2U);
        last = is_last ? 1 : 0;
        if (Block* next = after()) {
            next->before = this;
        }
    }

    void absorb(Block* next) noexcept {
        resize(size + next->size, next->last != 0);
        poison(next, header_size);
    }
};

struct PageHeap::Region {
    Region* next;
    std::size_t size;

    Block* first() noexcept {
        return reinterpret_cast<Block*>(reinterpret_cast<std::byte*>(this) + granule - header_size);
    }
};

PageHeap::~PageHeap() {
    while (Region* region = regions_) {
        regions_ = region->next;
        release(region);
    }
}

void* PageHeap::allocate(std::size_t size, std::size_t alignment) noexcept {
    static_assert(sizeof(Block) <= header_size && sizeof(Region) <= granule - header_size);
    if (size > (~std::size_t{0} >> 3U)) {
        return nullptr;
    }
    const std::size_t padding = alignment > granule ? alignment : 0;
    const std::size_t needed = round_up(header_size + padding + size, granule);
    Block* block = find_free(needed);
    block = block != nullptr ? block : add_region(needed);
    if (block == nullptr) {
        return nullptr;
    }
    unlink(block);
    split(block, needed);

    std::byte* payload = block->at(header_size);
    if (padding != 0) {
        // The block's address goes just below the aligned payload, for `deallocate` to find.
        const auto address = reinterpret_cast<std::uintptr_t>(payload);
        payload += round_up(address + 1, alignment) - address;
        unpoison(payload - sizeof block, sizeof block);
        std::memcpy(payload - sizeof block, static_cast<const void*>(&block), sizeof block);
    }
    unpoison(payload, size);
    return payload;
}

void PageHeap::deallocate(void* memory, std::size_t alignment) noexcept {
    auto* const payload = static_cast<std::byte*>(memory);
    auto* block = reinterpret_cast<Block*>(payload - header_size);
    if (alignment > granule) {
        std::memcpy(static_cast<void*>(&block), payload - sizeof block, sizeof block);
    }
    poison(block->at(header_size), block->size - header_size);

    if (Block* next = block->after(); next != nullptr && next->free != 0) {
        unlink(next);
        block->absorb(next);
    }
    if (Block* previous = block->before; previous != nullptr && previous->free != 0) {
        unlink(previous);
        previous->absorb(block);
        block = previous;
    }
    link(block);
}

void PageHeap::trim() noexcept {
    for (Region** place = &regions_; *place != nullptr;) {
        Region* const region = *place;
        Block* const first = region->first();
        if (first->free != 0 && first->last != 0) {
            unlink(first);
            *place = region->next;
            release(region);
        } else {
            place = &region->next;
        }
    }
}

PageHeap::Block* PageHeap::find_free(std::size_t size) noexcept {
    // Pages come in few sizes, so the request's own class is likely to hold an exact fit.
    const std::size_t own = class_of(size);
    Block* block = free_lists_[own];
    for (int tries = 0; block != nullptr && tries < 8; ++tries, block = block->next_free) {
        if (block->size >= size) {
            return block;
        }
    }
    for (std::size_t first = own + 1; first < class_count; first = (first | 63U) + 1) {
        if (const Word filled = filled_classes_[first / 64] >> (first % 64)) {
            return free_lists_[first + lowest_bit(filled)];
        }
    }
    return nullptr;
}

PageHeap::Block* PageHeap::add_region(std::size_t size) noexcept {
    const std::size_t bytes = region_size(held_, size + granule);
    void* const memory = bytes < huge_page_size
                             ? ::operator new(bytes, std::align_val_t{granule}, std::nothrow)
                             : map_region(bytes);
    if (memory == nullptr) {
        return nullptr;
    }
    held_ += bytes;
    regions_ = ::new (memory) Region{regions_, bytes};
    auto* const block = ::new (regions_->first()) Block{};
    block->resize(bytes - granule, true);
    poison(block->at(header_size), block->size - header_size);
    link(block);
    return block;
}

void PageHeap::release(Region* region) noexcept {
    const std::size_t bytes = region->size;
    held_ -= bytes;
    unpoison(region, bytes);
    if (bytes < huge_page_size) {
        ::operator delete(region, std::align_val_t{granule});
    } else {
        unmap_region(region, bytes);
    }
}

void PageHeap::split(Block* block, std::size_t size) noexcept {
    if (block->size == size) {
        return;
    }
    unpoison(block->at(size), header_size);
    auto* const rest = ::new (block->at(size)) Block{};
    rest->resize(block->size - size, block->last != 0);
    block->resize(size, false);
    link(rest);
}

void PageHeap::link(Block* block) noexcept {
    const std::size_t size_class = class_of(block->size);
    block->free = 1;
    block->previous_free = nullptr;
    block->next_free = free_lists_[size_class];
    if (block->next_free != nullptr) {
        block->next_free->previous_free = block;
    }
    free_lists_[size_class] = block;
    filled_classes_[size_class / 64] |= bit(size_class);
}

void PageHeap::unlink(Block* block) noexcept {
    const std::size_t size_class = class_of(block->size);
    block->free = 0;
    if (block->next_free != nullptr) {
        block->next_free->previous_free = block->previous_free;
    }
    if (block->previous_free != nullptr) {
        block->previous_free->next_free = block->next_free;
    } else {
        free_lists_[size_class] = block->next_free;
    }
    if (free_lists_[size_class] == nullptr) {
        filled_classes_[size_class / 64] &= ~bit(size_class);
    }
}

} // namespace varve::detail
