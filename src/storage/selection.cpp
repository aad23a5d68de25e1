#include "storage/selection.hpp"

#include <algorithm>
#include <tuple>

#include "storage/rows.hpp"
#include "storage/store.hpp"

namespace varve::detail {

Selection::Selection(Store& store) noexcept
    : store_(store),
      word_of_page_(&store.allocator.scratch),
      page_ids_(&store.allocator.scratch),
      pages_(&store.allocator.scratch),
      words_(&store.allocator.scratch),
      ranks_(&store.allocator.scratch),
      groups_(&store.allocator.scratch) {}

void Selection::begin() {
    for (const std::uint32_t id : page_ids_) {
        word_of_page_[id] = 0;
    }
    page_ids_.clear();
    pages_.clear();
    words_.clear();
    groups_.clear();
    word_of_page_.resize(store_.pages.entries().size());
}

void Selection::add(Location first, std::uint32_t count) {
    add(first);
    Word* const words = &words_[word_of_page_[first.page()]];
    for_each_word(first.row(), count, [words](std::uint32_t at, Word rows) { words[at] |= rows; });
}

void Selection::add_all(const Table& table) {
    table.for_each_extent(0, table.size(),
                          [this](Row row, std::uint32_t count) { add(row.location(), count); });
}

std::span<Selection::Group> Selection::finish() {
    const auto position = [](const PageRows& rows) {
        const Table& table = *rows.page->table;
        return std::tuple(table.sparse, table.order, rows.page->first_row);
    };
    std::sort(pages_.begin(), pages_.end(), [&](const PageRows& left, const PageRows& right) {
        return position(left) < position(right);
    });
    ranks_.resize(words_.size());
    for (const PageRows& rows : pages_) {
        if (groups_.empty() || groups_.back().table != rows.page->table) {
            groups_.push_back({.table = rows.page->table, .pages = {&rows, 0}});
        }
        Group& group = groups_.back();
        group.pages = {group.pages.data(), group.pages.size() + 1};
        ranks_[rows.first_word - 1] = narrow(groups_.size() - 1);
        const std::uint32_t end = rows.first_word + blocks_for(rows.page->size);
        for (std::uint32_t word = rows.first_word; word < end; ++word) {
            ranks_[word] = group.count;
            group.count += words_[word] != 0 ? count_bits(words_[word]) : 0;
        }
    }
    return groups_;
}

void Selection::transfer(const Group& group) noexcept {
    Table& target = *group.target;
    Row to = target.locate(target.size());
    target.append(std::size_t{group.count});
    {
        RowMover mover;
        for_each_selected(group, [&](Row from, std::uint32_t count) {
            while (count != 0) {
                if (to.index == to.page->capacity) {
                    to = target.locate(to.in_table());
                }
                const std::uint32_t share = std::min(count, to.page->capacity - to.index);
                mover.move(from, to, share);
                from.index += share;
                to.index += share;
                count -= share;
            }
        });
    }
    close_gaps(group);
}

void Selection::erase(const Group& group) noexcept {
    if (!group.table->drops_rows || group.table->marked) {
        for_each_selected(
            group, [](Row row, std::uint32_t count) { vacate_rows(*row.page, row.index, count); });
    }
    close_gaps(group);
}

void Selection::release() noexcept {
    release_memory(word_of_page_);
    release_memory(page_ids_);
    release_memory(pages_);
    release_memory(words_);
    release_memory(ranks_);
    release_memory(groups_);
}

std::uint32_t Selection::add_page(std::uint32_t id) {
    Page* const page = store_.pages.entries()[id].page;
    const std::uint32_t first_word = narrow(words_.size() + 1);
    words_.resize(first_word + std::size_t{blocks_for(page->size)});
    page_ids_.push_back(id);
    pages_.push_back({page, first_word});
    return word_of_page_[id] = first_word;
}

// The survivors past the table's new end fill the gaps before it, so no row moves twice and a
// selection at the end of a table moves none.
void Selection::close_gaps(const Group& group) noexcept {
    Table& table = *group.table;
    const std::uint32_t new_size = table.size() - group.count;

    // The survivors not yet moved of the block that starts at `block`.
    Row block;
    Word survivors = 0;
    std::uint32_t next_row = new_size;
    const auto find_survivors = [&] {
        while (survivors == 0) {
            const Row row = table.locate(next_row);
            block = {row.page, row.index / block_rows * block_rows};
            const std::uint32_t rows = std::min(block_rows, row.page->size - block.index);
            const std::uint32_t first_word = word_of_page_[row.page->id];
            const Word selected = first_word != 0 ? words_[first_word + row.index / 64] : 0;
            survivors = ~selected & low_bits(rows) & ~low_bits(row.index - block.index);
            next_row = block.in_table() + rows;
        }
    };
    {
        RowMover mover;
        for_each_selected(group, [&](Row gap, std::uint32_t count) {
            count = gap.in_table() < new_size ? std::min(count, new_size - gap.in_table()) : 0;
            while (count != 0) {
                find_survivors();
                const std::uint32_t first = lowest_bit(survivors);
                const std::uint32_t share =
                    count == 1 ? 1 : std::min(count, lowest_bit(~(survivors >> first)));
                mover.move({block.page, block.index + first}, gap, share);
                survivors &= ~(low_bits(share) << first);
                gap.index += share;
                count -= share;
            }
        });
    }
    table.truncate(new_size);
}

} // namespace varve::detail
