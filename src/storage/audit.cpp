#include "storage/audit.hpp"

#include <algorithm>
#include <cstring>

#include "base/auditor.hpp"

namespace varve::detail {
namespace {

class Audit : Auditor {
public:
    explicit Audit(const Store& store) noexcept : store_(store) {}

    Result<void> run() {
        bool sound = true;
        store_.for_each_table([&](const Table& table) { sound = sound && check_table(table); });
        const auto check = [this](const Component* component) {
            return check_component(*component);
        };
        if (sound && check_page_ids() && check_order() && check_index() &&
            std::ranges::all_of(store_.registry.all(), check)) {
            return {};
        }
        return failure();
    }

private:
    bool check_columns(const Table& table) {
        Signature signature;
        bool marked = false;
        for (const Column& column : table.columns) {
            add_to_signature(signature, column.id);
            marked = marked || column.component->marked;
            if (!expect(column.id == column.component->id &&
                            (column.component->set != nullptr) == table.sparse,
                        "a table has a wrong column for ", column.component->type.name)) {
                return false;
            }
        }
        const auto out_of_order = [](const Column& a, const Column& b) { return a.id >= b.id; };
        return expect(std::ranges::adjacent_find(table.columns, out_of_order) ==
                          table.columns.end(),
                      "a table's columns are out of order") &&
               expect(std::ranges::equal(signature.words, table.signature.words) &&
                          marked == table.marked,
                      "a table's summary does not match its columns");
    }

    bool check_table(const Table& table) {
        if (!check_columns(table)) {
            return false;
        }
        std::uint32_t first_row = 0;
        for (Page* page : table.pages()) {
            const std::uint32_t rows =
                std::min(page->capacity, table.size() - std::min(table.size(), first_row));
            if (!expect(page->table == &table && page->first_row == first_row &&
                            page->size == rows && table.locate(first_row).page == page,
                        "a table's pages do not hold its rows without gaps") ||
                !expect(page->id < store_.pages.entries().size() &&
                            store_.pages.entries()[page->id].page == page,
                        "page ", page->id, " is not listed under its id") ||
                !check_rows(*page) || !check_segments(*page)) {
                return false;
            }
            first_row += page->capacity;
            ++page_count_;
        }
        const Page* const tail =
            table.pages().empty() ? nullptr : table.locate(std::max(table.size(), 1U) - 1).page;
        return expect(first_row == table.capacity() && table.size() <= first_row &&
                          table.tail() == tail,
                      "a table's size, capacity or last page is wrong") &&
               expect(table.arriving == 0, "a table still expects rows") &&
               expect(table.size() == 0 || table.order != Table::unordered,
                      "a table with rows has no place in the order");
    }

    bool check_rows(const Page& page) {
        for (std::uint32_t row = 0; row < page.size; ++row) {
            const Entity entity = page.entities[row];
            if (!expect(page.table->records.find(entity).bits == page.location(row).bits &&
                            store_.entities.find(entity),
                        entity, " has a row that its record does not point to")) {
                return false;
            }
        }
        return true;
    }

    bool check_segments(Page& page) {
        for (std::uint32_t index = 0; index < page.table->columns.size(); ++index) {
            const Column& column = page.table->columns[index];
            const Component& component = *column.component;
            Segment& segment = page.segment(index);
            const Cell found = store_.cell(component, page.location(0));
            const std::size_t alignment =
                component.boxed ? alignof(void*) : component.type.alignment;
            if (!expect(found.address == segment.data && found.segment == &segment,
                        "the directory of ", component.type.name, " is wrong") ||
                !expect((reinterpret_cast<std::uintptr_t>(segment.data) | column.stride) %
                                alignment ==
                            0,
                        "a column of ", component.type.name, " is misaligned") ||
                (component.marked && !check_marks(page, component, segment.marks))) {
                return false;
            }
        }
        return true;
    }

    bool check_marks(const Page& page, const Component& component, Marks* marks) {
        if (!expect(marks != nullptr, "a page of ", component.type.name, " has no marks")) {
            return false;
        }

        Word stray = 0;
        for (std::uint32_t block = 0; block < blocks_for(page.capacity); ++block) {
            const std::uint32_t rows = page.size - std::min(page.size, block * block_rows);

            stray |= marks->disabled()[block] & ~low_bits(rows);
        }
        for (const Event event : {changed_event, added_event}) {
            const Stamps* const stamps = component.stamped[event] ? marks->stamps[event] : nullptr;
            if (component.stamped[event] &&
                !expect(stamps != nullptr && stamps->blocks_after(component.clock) == 0,
                        "the stamps of ", component.type.name, " are missing or in the future")) {
                return false;
            }
        }
        return expect(stray == 0 && (component.toggled || !marks->any_disabled(page.size)),
                      "the enabled bits of ", component.type.name, " are wrong");
    }

    bool check_page_ids() {
        const auto in_use = [](const PageEntry& entry) { return entry.page != nullptr; };
        return expect(
            std::cmp_equal(std::ranges::count_if(store_.pages.entries(), in_use), page_count_),
            "a page belongs to no table");
    }

    bool check_order() {
        const Vector<Table*>& ordered = store_.tables.ordered();
        for (std::size_t position = 0; position < ordered.size(); ++position) {
            if (!expect(ordered[position]->order == position, "the order of tables is wrong")) {
                return false;
            }
            for (const Column& column : ordered[position]->columns) {
                if (!expect(std::ranges::binary_search(column.component->tables, position, {},
                                                       &Table::order),
                            column.component->type.name, " does not list one of its tables")) {
                    return false;
                }
            }
        }
        return true;
    }

    // Every row's record points back at it, so equal counts leave no record without a row.
    static std::size_t count_placed(const Records& records) noexcept {
        std::size_t count = 0;
        for (std::uint32_t page = 0; page < records.view().page_count; ++page) {
            for (std::uint32_t slot = 0; records.has_page(page) && slot < page_rows; ++slot) {
                count += records.view().pages[page][slot].location ? 1U : 0U;
            }
        }
        return count;
    }

    bool check_index() {
        const EntityIndex& index = store_.index;
        std::size_t rows = 0;
        for (const Table* table : store_.tables.all()) {
            rows += table->size();
        }
        const FreeSlots& free = index.free_slots();
        for (std::uint32_t slot = 0; slot < free.page_count() * page_rows; ++slot) {
            const Record& record = store_.entities[slot];
            if (!expect(!free.contains(slot) || (!record.location && slot < index.high_water() &&
                                                 record.generation != EntityIndex::last_generation),
                        "slot ", slot, " is free but must not be")) {
                return false;
            }
        }
        return expect(rows == index.live() && rows == count_placed(index.records),
                      "the number of live entities does not match the tables") &&
               expect(free.consistent(), "the set of free slots contradicts itself");
    }

    bool check_component(const Component& component) {
        const std::string_view name = component.type.name;
        std::size_t values = 0;
        for (const Table* table : component.tables) {
            values += table->size();
            if (!expect(table->has(component), name, " lists a table that lacks it")) {
                return false;
            }
        }
        for (const DirectoryEntry& entry : component.entries) {

            if (entry.page != DirectoryEntry::no_page &&
                !expect(entry.page < store_.pages.entries().size() &&
                            store_.holds(component, {entry.page * page_rows}),
                        "the directory of ", name, " lists a page that lacks it")) {
                return false;
            }
        }
        return expect(component.set == nullptr || count_placed(component.set->records) == values,
                      "the index of ", name, " does not match its rows") &&
               expect(component.pool == nullptr || component.pool->in_use() >= values,
                      "the pool of ", name, " has fewer boxes in use than there are values") &&
               expect(component.tables.capacity() >= component.table_count, name,
                      " has no room to list its tables");
    }

    const Store& store_;
    std::size_t page_count_ = 0;
};

} // namespace

Result<void> audit(const Store& store) {
    return Audit(store).run();
}

} // namespace varve::detail
