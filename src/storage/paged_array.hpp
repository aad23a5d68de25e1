#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include <varve/detail/lookup.hpp>

#include "base/allocator.hpp"
#include "base/bits.hpp"

namespace varve::detail {

// Cells by number, in pages that never move, with a dirty bit for each block of 64.
//
// It is used in one of two ways. A list has `size` values with no gaps. A map by entity slot has
// all-zero cells until they are covered, and a page that was never covered takes no memory.
class PagedArray {
public:
    static constexpr std::size_t most_page_rows = 512;
    static constexpr std::size_t most_map_cell = 32;

    static constexpr std::uint32_t shift_for(std::size_t cell_size) noexcept {
        const std::size_t rows = (std::size_t{32} << 10U) / std::max<std::size_t>(cell_size, 1);
        return static_cast<std::uint32_t>(
            std::countr_zero(std::bit_floor(std::clamp<std::size_t>(rows, 1, most_page_rows))));
    }

    // The type is not a tag, and outlives the array.
    PagedArray(Account& account, const TypeInfo& type) noexcept
        : account_(account),
          type_(type),
          shift_(shift_for(type.size)),
          pages_(&account),
          dirty_(&account) {}
    PagedArray(const PagedArray&) = delete;
    PagedArray& operator=(const PagedArray&) = delete;
    // Frees the pages without destroying any value.
    ~PagedArray();

    [[nodiscard]] const TypeInfo& type() const noexcept { return type_; }

    // For a map, the cells of all pages up to the last that is covered.
    [[nodiscard]] VARVE_INLINE std::uint32_t size() const noexcept { return size_; }
    [[nodiscard]] std::uint32_t rows_per_page() const noexcept { return 1U << shift_; }
    [[nodiscard]] std::size_t page_count() const noexcept { return pages_.size(); }

    // Null if it is not covered.
    [[nodiscard]] std::byte* page(std::size_t index) const noexcept {
        return index < pages_.size() && pages_[index] != blank_ ? pages_[index] : nullptr;
    }

    [[nodiscard]] VARVE_INLINE std::byte* cell(std::uint32_t index) const noexcept {
        return pages_[index >> shift_] + (index & (rows_per_page() - 1)) * type_.size;
    }

    [[nodiscard]] VARVE_INLINE std::byte* edit_cell(std::uint32_t index) noexcept {
        mark_block(dirty_[index >> shift_], index & (rows_per_page() - 1));
        return cell(index);
    }

    // Each makes room: for a map's cell to be edited, or for a list to have `total` values.
    VARVE_INLINE void cover(std::uint32_t index) {
        if (page(index >> shift_) == nullptr) [[unlikely]] {
            add_map_page(index >> shift_);
        }
    }

    VARVE_INLINE void reserve(std::size_t total) {
        if (total > pages_.size() << shift_) [[unlikely]] {
            add_list_pages(total);
        }
    }

    // A list's values are made and unmade by its owner. The block of a dropped one is dirty too.
    [[nodiscard]] VARVE_INLINE std::byte* push() noexcept { return edit_cell(size_++); }
    [[nodiscard]] VARVE_INLINE std::byte* pop() noexcept { return edit_cell(--size_); }

    // For a restore, which marks nothing.
    void set_size(std::uint32_t size) noexcept { size_ = size; }

    // These free spare pages: a list's past its end, and a map's that are all zeros.
    void shrink_list() noexcept;
    void shrink_map() noexcept;

    // For each page, the blocks that were written. A page that is freed keeps its word.
    [[nodiscard]] std::span<Word> dirty() noexcept { return dirty_; }

protected:
    template <class T>
    [[nodiscard]] VARVE_INLINE T& typed(std::uint32_t index) const noexcept {
        constexpr std::uint32_t rows = 1U << shift_for(sizeof(T));
        return reinterpret_cast<T*>(pages_[index / rows])[index % rows];
    }

    template <class T>
    [[nodiscard]] VARVE_INLINE T& edit_typed(std::uint32_t index) noexcept {
        constexpr std::uint32_t rows = 1U << shift_for(sizeof(T));
        mark_block(dirty_[index / rows], index % rows);
        return typed<T>(index);
    }

private:
    static std::byte* blank_page() noexcept;

    [[nodiscard]] std::size_t page_bytes() const noexcept { return type_.size << shift_; }
    void add_map_page(std::size_t index);
    void add_list_pages(std::size_t total);
    void free_page(std::byte* page) noexcept;

    Account& account_;
    const TypeInfo& type_;
    std::uint32_t shift_;
    std::uint32_t size_ = 0;
    Vector<std::byte*> pages_;
    Vector<Word> dirty_;
    // Kept here because each binary that links Varve statically has a blank page of its own.
    std::byte* blank_ = blank_page();
};

// A PagedArray of plain data whose type is known.
template <class T>
class PagedArrayOf : public PagedArray {
public:
    static_assert(sizeof(T) <= most_map_cell);

    explicit PagedArrayOf(Account& account) noexcept : PagedArray(account, type_info<T>) {}

    [[nodiscard]] VARVE_INLINE const T& operator[](std::uint32_t index) const noexcept {
        return typed<T>(index);
    }

    // For any number in a map.
    [[nodiscard]] VARVE_INLINE const T& find(std::uint32_t index) const noexcept {
        static constexpr T zeros{};
        return index < size() ? typed<T>(index) : zeros;
    }

    [[nodiscard]] VARVE_INLINE T& edit(std::uint32_t index) noexcept {
        return edit_typed<T>(index);
    }
};

} // namespace varve::detail
