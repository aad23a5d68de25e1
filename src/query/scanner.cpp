#include "query/scanner.hpp"

#include <algorithm>
#include <cstring>

namespace varve::detail {
namespace {

// The bits of up to 64 rows from `first` on, given a function that yields each block's.
template <class WordOf>
Word bits_from(std::uint32_t first, std::uint32_t count, WordOf word_of) noexcept {
    const std::uint32_t shift = first % block_rows;
    Word bits = word_of(first / block_rows) >> shift;
    if (shift + count > block_rows) {
        bits |= word_of(first / block_rows + 1) << (block_rows - shift);
    }
    return bits;
}

bool heeds_toggles(const PlanTerm& term) noexcept {
    return term.component->toggled && term.use != Use::present;
}

// False if there is no such column.
bool point_lane(Lane& lane, Row first, std::uint32_t column) noexcept {
    if (column == Table::no_column) {
        lane.kind = Lane::Kind::absent;
        lane.present = 0;
        return false;
    }
    const Column& layout = first.page->table->columns[column];
    Segment& segment = first.page->segment(column);
    lane.kind = Lane::Kind::aligned;
    lane.present = all_bits;
    lane.first = {layout.cell(segment, first.index), &segment};
    lane.first_row = first.index;
    lane.stride = layout.stride;
    return true;
}

} // namespace

void Scanner::scan(const TableSource& tables, const Tick* since, Need need) {
    need_ = need;
    reset_lanes();
    since_ = since;
    replaying_ = trusting_ = false;
    blocks_ = 0;
    driver_ = plan_.filtered && !plan_.impossible ? choose_driver(tables) : nullptr;
    if (driver_ != nullptr) {
        const Vector<Table*>& own = driver_->owner->tables;
        pages_.start({&own, nullptr, own.size()});
    } else {
        pages_.start(tables);
    }
}

void Scanner::reset_lanes() {
    grow_to(lanes_, plan_.active_count);
    if (plan_.linked && need_ == Need::fields) {
        begin_ancestries();
    }
    home_guess_ = {};
    for (Lane& lane : std::span(lanes_).first(plan_.active_count)) {
        lane.guess = {};
    }
}

void Scanner::replay(std::span<const Entity> entities) {
    need_ = Need::fields;
    reset_lanes();
    whole_page_ = false;
    replaying_ = trusting_ = true;
    remaining_ = entities;
}

void Scanner::sift(std::span<const Entity> entities, const Tick* since) {
    need_ = Need::entities;
    reset_lanes();
    since_ = since;
    whole_page_ = trusting_ = false;
    replaying_ = true;
    remaining_ = entities;
}

bool Scanner::next() noexcept {
    while (step()) {
        if (whole_page_) {
            match_page();
        } else {
            match_block();
        }
        if (block_.words != 0) {
            return true;
        }
    }
    return false;
}

// The smallest required set, unless the tables have fewer rows. The choice decides the order of
// iteration, so it must depend only on what the entities are, and not on what was ever toggled.
SparseSet* Scanner::choose_driver(const TableSource& tables) const noexcept {
    SparseSet* smallest = nullptr;
    bool needs_table = false;
    for (const PlanTerm& term : plan_.terms) {
        SparseSet* const set = term.is_required() ? term.set() : nullptr;
        needs_table = needs_table || (term.is_required() && set == nullptr);
        if (set != nullptr && (smallest == nullptr || set->table.size() < smallest->table.size())) {
            smallest = set;
        }
    }
    // Which tables an AnyOf admits depends on which of its types are registered.
    if (smallest == nullptr || !needs_table ||
        std::ranges::count(plan_.terms, Use::any_of, &PlanTerm::use) != 0) {
        return smallest;
    }
    std::size_t rows = 0;
    tables.for_each(plan_, [&](const Table& table) {
        const bool excluded = std::ranges::any_of(plan_.terms, [&table](const PlanTerm& term) {
            return term.use == Use::without && term.component != nullptr &&
                   table.has(*term.component);
        });
        rows += excluded ? 0 : table.size();
        return rows <= smallest->table.size();
    });
    return rows > smallest->table.size() ? smallest : nullptr;
}

// Whether the term's cells, if it has any, are in the page being scanned.
bool Scanner::is_local(const PlanTerm& term) const noexcept {
    return !replaying_ && !term.linked && term.set() == driver_;
}

bool Scanner::is_wanted(const PlanTerm& term) const noexcept {
    return (term.filters && !trusting_) || (term.is_field() && need_ != Need::entities);
}

Tick Scanner::since(const PlanTerm& term) const noexcept {
    return term.is_tracked() ? since_[term.spec] : 0;
}

void Scanner::enter_page() noexcept {
    Page& page = pages_.page();
    const std::uint16_t* const columns = pages_.columns();
    blocks_ = low_bits(blocks_for(pages_.rows()));
    whole_page_ = frozen_.empty() && (driver_ == nullptr || plan_.terms.size() == 1);
    for (std::uint32_t index = 0; index < plan_.active_count; ++index) {
        const PlanTerm& term = plan_.terms[index];
        if (term.component == nullptr || !is_wanted(term)) {
            continue;
        }
        whole_page_ = whole_page_ && is_local(term) && term.use != Use::any_of;
        if (is_local(term) && columns[index] != Table::no_column) {
            Marks* const marks = heeds_toggles(term) || since(term) != 0
                                     ? page.segment(columns[index]).marks
                                     : nullptr;
            if (term.is_optional() && marks != nullptr && marks->any_disabled(page.size)) {
                whole_page_ = false;
            }
            if (since(term) != 0) {
                blocks_ &= marks->stamps[term.event()]->blocks_after(since(term));
            }
        }
    }
}

bool Scanner::step() noexcept {
    if (replaying_) {
        block_.entities = remaining_.data();
        block_.starts_page = false;
        block_.size = narrow(std::min<std::size_t>(remaining_.size(), block_rows));
        remaining_ = remaining_.subspan(block_.size);
        return block_.size != 0;
    }
    while (blocks_ == 0) {
        if (!pages_.next()) {
            return false;
        }
        enter_page();
    }
    first_row_ = whole_page_ ? 0 : lowest_bit(blocks_) * block_rows;
    block_.entities = pages_.page().entities + first_row_;
    block_.starts_page = first_row_ == 0;
    block_.size = whole_page_ ? pages_.rows() : std::min(pages_.rows() - first_row_, block_rows);
    block_.words = blocks_;
    blocks_ = whole_page_ ? 0 : blocks_ & (blocks_ - 1);
    return true;
}

void Scanner::match_page() noexcept {
    Page& page = pages_.page();
    const std::uint16_t* const columns = pages_.columns();
    block_.all_match = true;
    for_each_bit(block_.words, [this](std::uint32_t word) {
        block_.matches[word] = low_bits(block_.size - word * block_rows);
    });
    for (std::uint32_t index = 0; index < plan_.active_count; ++index) {
        const PlanTerm& term = plan_.terms[index];
        if (term.is_field() && need_ == Need::fields) {
            point_lane(lanes_[index], {&page, 0}, columns[index]);
        }
        if (term.filters && columns[index] != Table::no_column &&
            (heeds_toggles(term) || since(term) != 0)) {
            filter_page(term, *page.segment(columns[index]).marks);
        }
    }
}

void Scanner::filter_page(const PlanTerm& term, Marks& marks) noexcept {
    const Tick tick = since(term);
    const Stamps* const stamps = tick != 0 ? marks.stamps[term.event()] : nullptr;
    const Word* const disabled = marks.disabled();
    const Word wanted = term.use == Use::without ? 0 : all_bits;
    Word lost = 0;
    Word words = 0;
    for_each_bit(block_.words, [&](std::uint32_t word) {
        Word matches = block_.matches[word];
        if (heeds_toggles(term)) {
            matches &= disabled[word] ^ wanted;
        }
        if (stamps != nullptr) {
            matches &= stamps->rows_after(word, tick);
        }
        lost |= std::exchange(block_.matches[word], matches) ^ matches;
        words |= Word{matches != 0} << word;
    });
    block_.words = words;
    block_.all_match = block_.all_match && lost == 0 && words == low_bits(blocks_for(block_.size));
}

void Scanner::match_block() noexcept {
    homes_known_ = false;
    Word rows = low_bits(block_.size);
    if (replaying_ ? !trusting_
                   : driver_ != nullptr &&
                         (!plan_.sparse_only || plan_.active_count != plan_.terms.size())) {
        rows = rows_in_admitted_tables(rows);
    }
    Verdict verdict(rows);
    for (std::uint32_t index = 0; index < plan_.active_count; ++index) {
        const PlanTerm& term = plan_.terms[index];
        if (verdict.candidates() != 0 && is_wanted(term)) {
            fill_lane(index, verdict.candidates());
            if (term.filters && !trusting_) {
                verdict.add(term, lanes_[index].present);
            }
        }
    }
    block_.matches[0] = verdict.finish();
    block_.words = block_.matches[0] != 0 ? 1 : 0;
    block_.all_match = block_.matches[0] == low_bits(block_.size);
}

bool Scanner::block_starts_at(Location first) const noexcept {
    if (!first) {
        return false;
    }
    const Row row = store_.row_at(first);
    const std::uint32_t last = row.index + block_.size - 1;
    return last < row.page->size && frozen_.existed({row.page, last}) &&
           std::memcmp(row.page->entities + row.index, block_.entities,
                       block_.size * sizeof(Entity)) == 0;
}

// Entities that were made together are often in the same order everywhere, and then one comparison
// of their ids stands in for 64 lookups.
void Scanner::probe(const RecordView& records, Word rows, Location& guess,
                    Probe& found) const noexcept {
    const Entity* const entities = block_.entities;
    found.aligned = block_starts_at(guess);
    found.at[0] = found.aligned ? guess : records.find(entities[0]);
    found.aligned = found.aligned || block_starts_at(found.at[0]);
    const bool continues = found.aligned && found.at[0].row() + block_.size < page_rows;
    guess = {continues ? found.at[0].bits + block_.size : 0};
    if (!found.aligned) {
        for_each_bit(rows, [&](std::uint32_t row) { found.at[row] = records.find(entities[row]); });
    }
}

const Scanner::Probe& Scanner::homes(Word rows) noexcept {
    if (!std::exchange(homes_known_, true)) {
        probe(store_.entities, rows, home_guess_, homes_);
    }
    return homes_;
}

Word Scanner::rows_in_admitted_tables(Word rows) noexcept {
    const Probe& found = homes(rows);
    if (found.aligned) {
        return plan_.admits(*store_.row_at(found.at[0]).page->table) ? rows : 0;
    }
    const Table* last_table = nullptr;
    bool admitted = false;
    for_each_bit(rows, [&](std::uint32_t index) {
        const Row row = store_.row_at(found.at[index]);
        if (row.page->table != last_table) {
            last_table = row.page->table;
            admitted = plan_.admits(*last_table);
        }
        if (!admitted || !(plan_.sparse_only || frozen_.existed(row))) {
            rows &= ~bit(index);
        }
    });
    return rows;
}

void Scanner::fill_lane(std::uint32_t term_index, Word rows) noexcept {
    const PlanTerm& term = plan_.terms[term_index];
    Lane& lane = lanes_[term_index];
    if (term.component == nullptr) {
        align_lane(term, lane, {}, Table::no_column);
        return;
    }
    if (term.linked) {
        link_lane(term_index, rows);
        return;
    }
    if (is_local(term)) {
        align_lane(term, lane, {&pages_.page(), first_row_}, pages_.columns()[term_index]);
        return;
    }
    if (term.set() != nullptr) {
        probe(term.set()->view, rows, lane.guess, elsewhere_);
    }
    const Probe& found = term.set() != nullptr ? elsewhere_ : homes(rows);
    if (found.aligned) {
        const Row first = store_.row_at(found.at[0]);
        align_lane(term, lane, first, first.page->table->find_column(*term.component));
    } else {
        scatter_lane(term, lane, found, rows);
    }
}

void Scanner::align_lane(const PlanTerm& term, Lane& lane, Row first,
                         std::uint32_t column) noexcept {
    if (!point_lane(lane, first, column)) {
        return;
    }
    const Segment& segment = *lane.first.segment;
    if (heeds_toggles(term)) {
        lane.present = ~bits_from(first.index, block_.size, [&](std::uint32_t block) {
            return frozen_.disabled(*segment.marks, block);
        });
    }
    if (const Tick tick = since(term); tick != 0) {
        lane.present &= bits_from(first.index, block_.size, [&](std::uint32_t block) {
            return segment.marks->stamps[term.event()]->rows_after(block, tick);
        });
    }
}

void Scanner::scatter_lane(const PlanTerm& term, Lane& lane, const Probe& found,
                           Word rows) noexcept {
    const Component& component = *term.component;
    Word present = 0;
    for_each_bit(rows, [&](std::uint32_t index) {
        const Location at = found.at[index];
        lane.cells[index] = at ? store_.cell(component, at) : Cell{};
        lane.rows[index] = static_cast<std::uint16_t>(at.row());
        present |= Word{lane.cells[index].address != nullptr} << index;
        VARVE_PREFETCH(lane.cells[index].address);
    });
    const Tick tick = since(term);
    const bool may_be_new = component.set != nullptr && !frozen_.empty();
    if (heeds_toggles(term) || tick != 0 || may_be_new) {
        for_each_bit(present, [&](std::uint32_t index) {
            const std::uint32_t row = lane.rows[index];
            Marks* const marks = lane.cells[index].segment->marks;
            if ((may_be_new && !frozen_.existed(store_.row_at(found.at[index]))) ||
                (heeds_toggles(term) && (frozen_.disabled(*marks, row / 64) & bit(row)) != 0) ||
                (tick != 0 && marks->stamps[term.event()]->of(row) <= tick)) {
                present &= ~bit(index);
            }
        });
    }
    lane.kind = Lane::Kind::scattered;
    lane.present = present;
}

} // namespace varve::detail
