#include "storage/records.hpp"

#include <algorithm>
#include <cstring>

namespace varve::detail {
namespace {

constexpr std::size_t page_bytes = page_rows * sizeof(Record);

} // namespace

Records::~Records() {
    for (Record* page : pages_) {
        free_page(page);
    }
}

Record* Records::edit(std::uint32_t first, std::uint32_t count) noexcept {
    dirty_[first / page_rows] |= blocks_of(first, count);
    return &view_[first];
}

void Records::drop_unused_pages() noexcept {
    for (Record*& page : pages_) {
        const auto has_row = [](const Record& record) { return record.location.bits != 0; };
        if (page != blank_ && std::none_of(page, page + page_rows, has_row)) {
            free_page(page);
            page = const_cast<Record*>(blank_);
        }
    }
}

const Record* Records::blank_page() noexcept {
    static constexpr Record blank[page_rows] = {};
    return blank;
}

void Records::add_page(std::uint32_t page) {
    if (page >= pages_.size()) {
        make_room(dirty_, page + std::size_t{1});
        make_room(pages_, page + std::size_t{1});
        dirty_.resize(page + std::size_t{1});
        pages_.resize(page + std::size_t{1}, const_cast<Record*>(blank_));
        view_ = {pages_.data(), page + 1};
    }
    void* const memory = account_.allocate_page(page_bytes, alignof(Record));
    pages_[page] = static_cast<Record*>(std::memset(memory, 0, page_bytes));
}

void Records::free_page(Record* page) noexcept {
    if (page != blank_) {
        account_.deallocate_page(page, page_bytes, alignof(Record));
    }
}

} // namespace varve::detail
