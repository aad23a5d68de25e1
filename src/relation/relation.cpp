#include "relation/relation.hpp"

#include "base/fail.hpp"

namespace varve::detail {

Relation::Relation(Account& account, Component& type, const RelationOptions& chosen) noexcept
    : component(type), ends(account), pairs(account), values(account, type.type), index(account) {
    options = chosen;
    id = type.public_id;
    name = type.type.name;
}

Relation::~Relation() {
    destroy_values();
}

VARVE_INLINE std::uint32_t& Relation::pointer_from_before(const Pair& pair, Side side) noexcept {
    return pair.previous[side] != 0 ? pairs.edit(pair.previous[side] - 1).next[side]
                                    : ends.edit(pair.ends[side]).of[side].first;
}

VARVE_INLINE std::uint32_t& Relation::pointer_from_after(const Pair& pair, Side side) noexcept {
    return pair.next[side] != 0 ? pairs.edit(pair.next[side] - 1).previous[side]
                                : ends.edit(pair.ends[side]).of[side].last;
}

void* Relation::insert(Link source, Link target, const std::uint32_t (&previous)[2]) noexcept {
    const std::uint32_t number = size() + 1;
    Pair made{{source, target}, {previous[source_side], previous[target_side]}};
    for (const Side side : {source_side, target_side}) {
        made.next[side] = std::exchange(pointer_from_before(made, side), number);
        pointer_from_after(made, side) = number;
        ++ends.edit(made.ends[side]).of[side].size;
    }
    ::new (pairs.push()) Pair(made);
    if (const std::uint32_t joins = is_indexed(made) ? number : made.next[source_side]) {
        index.insert(entry_for(pair(joins), joins));
    }
    ++version;
    return component.is_tag() ? tag_address() : values.push();
}

void* Relation::append(Link source, Link target) noexcept {
    if (options.symmetric && target < source) {
        std::swap(source, target);
    }
    return insert(source, target,
                  {ends[source].of[source_side].last, ends[target].of[target_side].last});
}

void Relation::erase(std::uint32_t number) noexcept {
    const Pair gone = pair(number);
    if (const std::uint32_t leaves = is_indexed(gone) ? number : gone.next[source_side]) {
        index.erase(entry_for(pair(leaves), leaves));
    }
    for (const Side side : {source_side, target_side}) {
        pointer_from_before(gone, side) = gone.next[side];
        pointer_from_after(gone, side) = gone.previous[side];
        --ends.edit(gone.ends[side]).of[side].size;
    }
    ++version;

    const std::uint32_t last_number = size();
    const Pair last = *reinterpret_cast<const Pair*>(pairs.pop());
    void* const last_value = component.is_tag() ? nullptr : values.pop();
    if (number == last_number) {
        return;
    }
    pairs.edit(number - 1) = last;
    for (const Side side : {source_side, target_side}) {
        pointer_from_before(last, side) = number;
        pointer_from_after(last, side) = number;
    }
    if (is_indexed(last)) {
        index.renumber(entry_for(last, last_number), number);
    }
    if (last_value != nullptr) {
        relocate(component.type, values.edit_cell(number - 1), last_value);
    }
}

void Relation::forget(Link entity) noexcept {
    for (const Side side : {source_side, target_side}) {
        while (const std::uint32_t number = lists(entity).of[side].last) {
            destroy(component.type, const_cast<void*>(value(number)));
            erase(number);
        }
    }
}

void Relation::destroy_values() noexcept {
    ends.set_size(0);
    pairs.set_size(0);
    while (!is_mere_bytes(component.type) && values.size() != 0) {
        destroy(component.type, values.pop());
    }
}

void Relation::shrink() noexcept {
    ends.shrink_map();
    pairs.shrink_list();
    values.shrink_list();
    index.shrink();
}

void Relation::fail_full() const {
    fail(Errc::limit_reached, "cannot add a pair of ", name, ": it has reached the limit of ",
         limits::pairs, ".");
}

} // namespace varve::detail
