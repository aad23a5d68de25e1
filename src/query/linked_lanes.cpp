// The part of the scanner that finds a term's values on other entities, or in pairs.
#include "query/scanner.hpp"

namespace varve::detail {
namespace {

// The cell that an entity sees, its own or a shared one, if that counts as there for the term.
VARVE_INLINE Cell visible_cell(const LinkedStore& store, const PlanTerm& term, Link link,
                               PageSet* lenders) noexcept {
    const Component& component = *term.component;
    Location at = store.entities[link - 1].location;
    if (component.set != nullptr || component.on_instantiate == OnInstantiate::share) {
        at = component.records->find(store.owner_for(component, store.links.occupant(link)));
    }
    const Cell cell = store.cell(component, at);
    const bool hidden = cell.address != nullptr && term.use != Use::present &&
                        is_disabled(component, *cell.segment, at.row());
    if (cell.address == nullptr || hidden) {
        return {};
    }
    if (lenders != nullptr) {
        lenders->insert(at.page());
    }
    return cell;
}

// The usual case of `visible_cell`, for the parents of a whole block: an enabled cell of their own,
// in a table. Gives the rows that it settled.
Word find_in_parents(const LinkedStore& store, const PlanTerm& term, const Entity* entities,
                     Word rows, Cell* cells, PageSet* lenders) noexcept {
    const Component& component = *term.component;
    if (component.sparse || component.toggled) {
        return 0;
    }
    const Tree& tree = store.links.tree;
    const RecordView records = store.entities;
    Location places[block_rows];
    for_each_bit(rows, [&](std::uint32_t row) {
        const Link parent = tree.node(entities[row].index() + 1).parent;
        places[row] = parent != 0 ? records[parent - 1].location : Location{};
    });
    Word found = 0;
    for_each_bit(rows, [&](std::uint32_t row) {
        const Location at = places[row];
        if (const DirectoryEntry& entry = Lookup::entry_for(component, at); entry.page == at.page())
            [[likely]] {
            cells[row] = Lookup::cell_in(entry, at);
            found |= bit(row);
            if (lenders != nullptr) {
                lenders->insert(at.page());
            }
        }
    });
    return found;
}

} // namespace

void Scanner::begin_ancestries() {
    for (std::uint32_t index = 0; index < plan_.field_count; ++index) {
        if (plan_.terms[index].use == Use::from_parent) {
            while (ancestries_.size() <= index) {
                ancestries_.emplace_back(account_);
            }
            ancestries_[index].begin(store_.links.tree);
        }
    }
}

void Scanner::link_lane(std::uint32_t term_index, Word rows) noexcept {
    const PlanTerm& term = plan_.terms[term_index];
    const Entity* const entities = block_.entities;
    Lane& lane = lanes_[term_index];
    Word present = 0;
    if (term.is_pair()) {
        const Relation* const relation = term.component->relation;
        for_each_bit(relation != nullptr ? rows : 0, [&](std::uint32_t row) {
            const Link link = entities[row].index() + 1;
            present |=
                Word{relation->options.symmetric ? relation->involves(link)
                                                 : relation->lists(link).of[source_side].first != 0}
                << row;
        });
    } else if (term.use == Use::from_parent) {
        const Tree& tree = store_.links.tree;
        present = find_in_parents(store_, term, entities, rows, lane.cells, lenders);
        for_each_bit(rows & ~present, [&](std::uint32_t row) {
            const Link parent = tree.node(entities[row].index() + 1).parent;
            Cell cell = parent != 0 ? visible_cell(store_, term, parent, lenders) : Cell{};
            if (cell.address == nullptr && parent != 0) [[unlikely]] {
                cell = inherited_cell(term_index, parent);
            }
            lane.cells[row] = cell;
            present |= Word{cell.address != nullptr} << row;
        });
    } else {
        for_each_bit(rows, [&](std::uint32_t row) {
            lane.cells[row] = visible_cell(store_, term, entities[row].index() + 1,
                                           term.is_field() ? lenders : nullptr);
            present |= Word{lane.cells[row].address != nullptr} << row;
        });
    }
    lane.kind = Lane::Kind::scattered;
    lane.present = present;
}

Cell Scanner::inherited_cell(std::uint32_t term_index, Link parent) noexcept {
    const PlanTerm& term = plan_.terms[term_index];
    const Link holder = ancestries_[term_index].nearest(store_.links.tree, parent, [&](Link link) {
        return visible_cell(store_, term, link, nullptr).address != nullptr;
    });
    return holder != 0 ? visible_cell(store_, term, holder, lenders) : Cell{};
}

} // namespace varve::detail
