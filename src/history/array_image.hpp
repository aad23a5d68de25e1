#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "history/strip.hpp"
#include "storage/paged_array.hpp"

namespace varve::detail {

// The cells that one page of the array has: none if it is not covered, or is past a list's end.
Cells cells_of(const PagedArray& array, std::size_t page) noexcept;

// A copy of a PagedArray, as a strip for each page that has cells. It is a handle, and a default
// one stands for an empty array.
class ArrayImage {
public:
    // Shares with `base` all but the blocks in `dirty`, which has a word for each page.
    static ArrayImage capture(Archive& archive, const PagedArray& array, const ArrayImage& base,
                              std::span<const Word> dirty);

    [[nodiscard]] std::uint32_t size() const noexcept { return body_ ? body_->size : 0; }
    [[nodiscard]] std::size_t page_count() const noexcept {
        return body_ ? body_->strips.size() : 0;
    }

    // Null for a page without cells.
    [[nodiscard]] const Strip* strip(std::size_t page) const noexcept {
        return page < page_count() ? body_->strips[page].get() : nullptr;
    }

    [[nodiscard]] std::uint32_t rows(std::size_t page) const noexcept;

    // Null past the end, and where a map was not covered.
    [[nodiscard]] const std::byte* cell(std::uint32_t index) const noexcept {
        const Strip* const page = index < size() ? strip(index >> body_->shift) : nullptr;
        return page != nullptr ? page->value(index & ((1U << body_->shift) - 1), body_->cell_size)
                               : nullptr;
    }

    // Zeros where there is no cell.
    template <class T>
    [[nodiscard]] const T& find(std::uint32_t index) const noexcept {
        static constexpr T zeros{};
        const std::byte* const found = cell(index);
        return found != nullptr ? *reinterpret_cast<const T*>(found) : zeros;
    }

    [[nodiscard]] bool shares_all_with(const ArrayImage& other) const noexcept {
        return body_.get() == other.body_.get();
    }

    // Calls `visit(index)` for each of its cells that is in a block which `other` does not share.
    template <class Visit>
    void for_each_beyond(const ArrayImage& other, Visit visit) const {
        for (std::uint32_t page = 0; !shares_all_with(other) && page < page_count(); ++page) {
            for_each_row(Strip::differences(strip(page), other.strip(page)), rows(page),
                         [&](std::uint32_t row) { visit((page << body_->shift) + row); });
        }
    }

    // The bytes that it holds and `other` does not.
    [[nodiscard]] std::size_t bytes_beyond(const ArrayImage& other) const noexcept;

private:
    struct Body : Node<Body> {
        Body(const PagedArray& array, std::size_t page_count) noexcept;
        ~Body();

        const std::uint32_t size;
        const std::uint32_t shift;
        const std::size_t cell_size;
        const std::span<Shared<Strip>> strips;
    };

    Shared<Body> body_;
};

} // namespace varve::detail
