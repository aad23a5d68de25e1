#include "storage/paged_array.hpp"

#include <cstring>

namespace varve::detail {

PagedArray::~PagedArray() {
    for (std::byte* page : pages_) {
        free_page(page);
    }
}

void PagedArray::shrink_list() noexcept {
    for (; !pages_.empty() && (pages_.size() - 1) << shift_ >= size_; pages_.pop_back()) {
        free_page(pages_.back());
    }
}

void PagedArray::shrink_map() noexcept {
    for (std::byte*& page : pages_) {
        if (page != blank_ && std::memcmp(page, blank_, page_bytes()) == 0) {
            free_page(std::exchange(page, blank_));
        }
    }
    while (!pages_.empty() && pages_.back() == blank_) {
        pages_.pop_back();
    }
    size_ = narrow(pages_.size() << shift_);
}

std::byte* PagedArray::blank_page() noexcept {
    alignas(most_map_cell) static constexpr std::byte blank[most_page_rows * most_map_cell] = {};
    return const_cast<std::byte*>(blank);
}

void PagedArray::add_map_page(std::size_t index) {
    if (index >= pages_.size()) {
        make_room(dirty_, index + 1);
        make_room(pages_, index + 1);
        grow_to(dirty_, index + 1);
        pages_.resize(index + 1, blank_);
        size_ = narrow(pages_.size() << shift_);
    }
    void* const memory = account_.allocate_page(page_bytes(), type_.alignment);
    pages_[index] = static_cast<std::byte*>(std::memset(memory, 0, page_bytes()));
}

void PagedArray::add_list_pages(std::size_t total) {
    const std::size_t count = (total + rows_per_page() - 1) >> shift_;
    make_room(dirty_, count);
    make_room(pages_, count);
    grow_to(dirty_, count);
    while (pages_.size() < count) {
        pages_.push_back(
            static_cast<std::byte*>(account_.allocate_page(page_bytes(), type_.alignment)));
    }
}

void PagedArray::free_page(std::byte* page) noexcept {
    if (page != blank_) {
        account_.deallocate_page(page, page_bytes(), type_.alignment);
    }
}

} // namespace varve::detail
