#include "storage/table.hpp"

#include <algorithm>
#include <bit>
#include <memory>

#include <varve/limits.hpp>

#include "base/fail.hpp"
#include "storage/page_layout.hpp"
#include "storage/rows.hpp"
#include "storage/store.hpp"

namespace varve::detail {
namespace {

constexpr std::size_t full_page_bytes = std::size_t{4} << 20U;
constexpr std::size_t first_page_bytes = 128;

void check_limits(std::span<Component* const> components) {
    std::uint64_t bytes = 0;
    for (const Component* component : components) {
        bytes += component->cell_size;
    }
    if (components.size() > limits::components_per_entity || bytes > limits::component_size) {
        fail(Errc::limit_reached, "an entity would have ", components.size(), " components of ",
             bytes, " bytes in its table, and the limits are ", limits::components_per_entity,
             " and ", limits::component_size, ". Make some of them sparse.");
    }
}

} // namespace

Table::Table(Store& store, std::span<Component* const> components, Records& row_records)
    : records(row_records),
      sparse(&row_records != &store.index.records),
      store_(store),
      pages_(&store.allocator.bookkeeping) {
    check_limits(components);
    if (!components.empty()) {
        void* const memory = store.allocator.bookkeeping.allocate(
            components.size() * sizeof(Column), alignof(Column));
        columns = {static_cast<Column*>(memory), components.size()};
    }
    const std::uint32_t shared_stride = interleaved_stride(components);
    for (std::size_t index = 0; index < components.size(); ++index) {
        Component* const component = components[index];
        const std::uint32_t stride =
            is_interleaved(*component) ? shared_stride : component->cell_size;
        std::construct_at(&columns[index], Column{component, component->id, stride});
        add_to_signature(signature, component->id);
        marked = marked || component->marked;
        drops_rows = drops_rows && component->drops_cells;
        plain = plain && drops_rows && !marked && component->moves_as_bytes &&
                stride == component->cell_size;
    }
    const std::size_t rows = std::clamp<std::size_t>(full_page_bytes / row_bytes(), 1, page_rows);
    page_shift_ = static_cast<std::uint8_t>(std::bit_width(rows) - 1);
}

Table::~Table() {
    free_pages_after(0);
    if (!columns.empty()) {
        store_.allocator.bookkeeping.deallocate(columns.data(), columns.size_bytes(),
                                                alignof(Column));
    }
}

std::size_t Table::row_bytes() const noexcept {
    std::size_t bytes = sizeof(Entity);
    for (const Column& column : columns) {
        bytes += column.component->cell_size;
    }
    return bytes;
}

void Table::append(std::size_t count) noexcept {
    if (count == 0) {
        return;
    }
    for_each_extent(size_, count, [this](Row row, std::uint32_t share) {
        tail_ = row.page;
        tail_->size += share;
        tail_->dirty |= blocks_of(row.index, share);
    });
    size_ += narrow(count);
    enter_order();
}

void Table::truncate(std::uint32_t size) noexcept {
    for_each_extent(size, size_ - size, [](Row row, std::uint32_t) { row.page->size = row.index; });
    departures_ += size_ - size;
    size_ = size;
    retreat();
}

void Table::tidy() noexcept {
    if (pages_.empty()) {
        return;
    }
    free_pages_after(page_index(tail_->first_row) + 2);
    if (small_pages_ > 1) {
        const Page& last = *pages_[small_pages_ - 1U];
        if_memory_allows([&] { repack_small_pages(last.first_row + last.capacity); });
    }
}

void Table::shrink() noexcept {
    if (size_ == 0) {
        free_pages_after(0);
        release_memory(pages_);
        return;
    }
    free_pages_after(page_index(size_ - 1) + 1);
    const std::uint32_t wanted = std::min(std::bit_ceil(size_), full_page_rows());
    if_memory_allows([&] {
        if (small_pages_ > 1 || pages_[0]->capacity > wanted) {
            repack_small_pages(wanted);
        }
        pages_.shrink_to_fit();
    });
}

void Table::swap_pages(Vector<Page*>& pages) noexcept {
    pages_.swap(pages);
    capacity_ = 0;
    small_pages_ = 0;
    for (const Page* page : pages_) {
        if (page->first_row >> page_shift_ == 0) {
            ++small_pages_;
        }
        capacity_ += page->capacity;
    }
    recount();
}

void Table::recount() noexcept {
    const auto empty =
        std::ranges::partition_point(pages_, [](const Page* page) { return page->size != 0; });
    tail_ = pages_.empty() ? nullptr : empty == pages_.begin() ? pages_.front() : *(empty - 1);
    size_ = tail_ != nullptr ? tail_->first_row + tail_->size : 0;
    if (size_ != 0) {
        enter_order();
    }
}

void Table::add_pages(std::size_t extra) {
    const std::size_t wanted = size_ + extra;
    if (extra > limits::entities || wanted > limits::entities) {
        fail(Errc::limit_reached, "a table cannot hold more than ", limits::entities, " rows.");
    }
    ask_for_tidying();
    const std::size_t full = full_page_rows();
    while (capacity_ < wanted) {
        const bool small = capacity_ < full;
        std::size_t rows = full;
        if (small) {
            const std::size_t least = std::bit_floor(first_page_bytes / row_bytes());
            rows = std::min(std::max(std::bit_ceil(wanted), least), full) - capacity_;
        }
        make_room(pages_, pages_.size() + 1);
        pages_.push_back(store_.pages.create(*this, capacity_, narrow(rows)));
        capacity_ += narrow(rows);
        if (small) {
            ++small_pages_;
        }
        if (tail_ == nullptr) {
            tail_ = pages_[0];
        }
    }
}

// Replaces the small pages with one that has room for `capacity` rows.
void Table::repack_small_pages(std::uint32_t capacity) {
    Page* const merged = store_.pages.create(*this, 0, capacity);
    for (Page* page : std::span(pages_).first(small_pages_)) {
        if (page->size != 0) {
            const Move move{0, page->first_row, page->size};
            move_rows(*page, *merged, {&move, 1});
            merged->size += page->size;
        }
    }
    for (Page* page : std::span(pages_).first(small_pages_)) {
        tail_ = tail_ == page ? merged : tail_;
        capacity_ -= page->capacity;
        store_.pages.destroy(*page);
    }
    pages_.erase(pages_.begin() + 1, pages_.begin() + small_pages_);
    pages_[0] = merged;
    small_pages_ = 1;
    ++departures_;
    capacity_ += capacity;
}

void Table::free_pages_after(std::size_t count) noexcept {
    while (pages_.size() > count) {
        capacity_ -= pages_.back()->capacity;
        store_.pages.destroy(*pages_.back());
        pages_.pop_back();
    }
    small_pages_ = static_cast<std::uint8_t>(std::min<std::size_t>(small_pages_, count));
    if (count == 0) {
        tail_ = nullptr;
    }
}

void Table::enter_order() noexcept {
    if (order == unordered) {
        store_.tables.enter_order(*this);
    }
}

void Table::retreat() noexcept {
    Page* const last = pages_[size_ != 0 ? page_index(size_ - 1) : 0];
    if (last != tail_) {
        tail_ = last;
        ask_for_tidying();
    }
}

void Table::ask_for_tidying() noexcept {
    if (!untidy_) {
        untidy_ = true;
        next_untidy_ = std::exchange(store_.untidy, this);
    }
}

} // namespace varve::detail
