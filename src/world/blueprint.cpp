#include "world/blueprint.hpp"

#include <algorithm>
#include <cstring>

#include "base/fail.hpp"

namespace varve::detail {
namespace {

bool can_copy(const Component& component) noexcept {
    return component.type.copyable && component.type.movable;
}

void check_copyable(const Component& component, Entity base) {
    if (!can_copy(component)) {
        fail(Errc::invalid_component, "cannot make an entity from ", base, ": its ",
             component.type.name,
             " cannot be copied. Make the type copyable, or register it with an on_instantiate of "
             "share or skip.");
    }
}

} // namespace

Blueprint::Blueprint(const LinkedStore& store, Account& account) noexcept
    : pieces(&account),
      bases(&account),
      parts(&account),
      part_fixups(&account),
      pairs(&account),
      pair_fixups(&account),
      store_(store),
      piece_of_base_(account) {}

void Blueprint::draw(Entity entity, std::span<const Entity> prefabs) {
    pieces.clear();
    bases.clear();
    parts.clear();
    part_fixups.clear();
    pairs.clear();
    pair_fixups.clear();
    piece_of_base_.clear();

    pieces.push_back({.existing = entity, .name = {}});
    for (const Entity prefab : prefabs) {
        check_prefab(entity, prefab);
        if (piece_of(prefab) == none) {
            add_base(prefab);
        }
    }
    for (std::uint32_t index = 0; index < pieces.size(); ++index) {
        add_children(index);
    }
    for (std::uint32_t index = 0; index < pieces.size(); ++index) {
        add_parts(index);
        for (Relation* relation : store_.links.relations()) {
            if (relation != store_.links.is_a() &&
                relation->component.on_instantiate == OnInstantiate::copy) {
                add_pairs(index, *relation);
            }
        }
    }
}

void Blueprint::release() noexcept {
    release_memory(pieces);
    release_memory(bases);
    release_memory(parts);
    release_memory(part_fixups);
    release_memory(pairs);
    release_memory(pair_fixups);
    piece_of_base_.release();
}

void Blueprint::check_prefab(Entity entity, Entity prefab) const {
    if (!store_.entities.find(prefab)) {
        fail(Errc::dead_entity, "cannot make an entity from ", prefab,
             ": it is not alive. An id from Commands::spawn is alive only after apply.");
    }
    // `owns` would refuse a thread that records for the world's owner.
    if (const ComponentAccess& tag = access_of(store_, type_info<Prefab>);
        !store_.holds(tag, tag.records->find(prefab))) {
        fail(Errc::invalid_link, "cannot make an entity from ", prefab,
             ": it is not a prefab. Give it the tag varve::Prefab.");
    }
    if (store_.links.tree.contains(link_to(prefab), store_.links.link_if_alive(entity))) {
        fail(Errc::cycle, entity, " cannot inherit from ", prefab,
             ": it is that prefab or a part of it, which would be a cycle.");
    }
}

// Children of one name, in the bases and in the entity itself, become one piece.
void Blueprint::add_children(std::uint32_t index) {
    const Links& links = store_.links;
    const Piece piece = pieces[index];
    const Link own = links.link_if_alive(piece.existing);
    const auto namesake = [&](std::uint32_t base, std::string_view name) {
        return name.empty() ? 0 : links.find_child(link_to(bases[piece.first_base + base]), name);
    };
    for (std::uint32_t base = 0; base < piece.base_count; ++base) {
        for (Link child = links.node(link_to(bases[piece.first_base + base])).children.first;
             child != 0; child = links.node(child).next) {
            const std::string_view name = links.name(child);
            std::uint32_t first = 0;
            while (first != base && namesake(first, name) == 0) {
                ++first;
            }
            if (first != base) {
                continue;
            }
            const Link existing = own != 0 && !name.empty() ? links.find_child(own, name) : 0;
            pieces.push_back({links.occupant(existing), index, name, narrow(bases.size())});
            add_base(links.occupant(child));
            for (std::uint32_t later = base + 1; later < piece.base_count; ++later) {
                if (const Link other = namesake(later, name)) {
                    add_base(links.occupant(other));
                }
            }
        }
    }
}

// To the last piece. If one base is a part of another, links lead to its first copy.
void Blueprint::add_base(Entity base) {
    if (piece_of(base) == none) {
        piece_of_base_.insert(base.bits(), narrow(pieces.size() - 1));
    }
    bases.push_back(base);
    ++pieces.back().base_count;
}

void Blueprint::add_parts(std::uint32_t index) {
    pieces[index].first_part = narrow(parts.size());
    for (const Entity base : bases_of(pieces[index])) {
        for (const Column& column :
             store_.row_at(store_.entities.find(base)).page->table->columns) {
            add_part(index, base, *column.component);
        }
        for (const Component* component : store_.registry.sparse()) {
            if (component->set->view.find(base)) {
                add_part(index, base, *component);
            }
        }
    }
}

// What the entity has already is listed too, since a command before this one may take it away.
void Blueprint::add_part(std::uint32_t index, Entity base, const Component& component) {
    Piece& piece = pieces[index];
    if (component.is_prefab_tag || component.on_instantiate != OnInstantiate::copy ||
        (!can_copy(component) &&
         store_.holds(component, component.records->find(piece.existing))) ||
        (piece.base_count > 1 &&
         std::ranges::count(parts_of(piece), &component.type, &Part::type) != 0)) {
        return;
    }
    check_copyable(component, base);
    const Location at = component.records->find(base);
    const Cell cell = store_.cell(component, at);
    const void* const value = component.is_tag() ? nullptr : value_in(component, cell.address);
    add_fixups(part_fixups, {index, narrow(parts.size())}, component, value);
    parts.push_back({&component.type,
                     {value},
                     Part::any_count,
                     is_disabled(component, *cell.segment, at.row())});
    ++piece.part_count;
}

void Blueprint::add_pairs(std::uint32_t index, Relation& relation) {
    const Piece& piece = pieces[index];
    const RelationOptions& options = relation.options;
    bool has_target = !can_copy(relation.component) &&
                      relation.first(store_.links.link_if_alive(piece.existing), source_side) != 0;
    for (const Entity base : bases_of(piece)) {
        const Link source = link_to(base);
        for (std::uint32_t number = relation.first(source, source_side); number != 0;
             number = relation.next(source, source_side, number)) {
            const Entity target = store_.links.occupant(relation.other_end(number, source));
            const std::uint32_t inside = piece_of(target);
            if (inside == none && is_built_in<HasSlot>(relation.component.type)) {
                continue;
            }
            if (options.exclusive && std::exchange(has_target, true)) {
                return;
            }
            // A symmetric pair inside is copied from one end. An exclusive one with an outsider is
            // not copied, as that would take the outsider away from the prefab.
            if (options.symmetric && (inside != none ? inside < index : options.exclusive)) {
                continue;
            }
            const Component& component = relation.component;
            check_copyable(component, base);
            PairCopy pair{&relation, component.is_tag() ? nullptr : relation.value(number),
                          index,     inside,
                          target,    narrow(pair_fixups.size())};
            add_fixups(pair_fixups, {index, narrow(pairs.size())}, component, pair.value);
            pair.fixup_count = narrow(pair_fixups.size()) - pair.first_fixup;
            pairs.push_back(pair);
        }
    }
}

void Blueprint::add_fixups(Vector<Fixup>& fixups, Fixup fixup, const Component& component,
                           const void* value) const {
    for (const std::uint32_t offset : component.entity_fields) {
        Entity field;
        std::memcpy(&field, static_cast<const std::byte*>(value) + offset, sizeof field);
        fixup.offset = offset;
        fixup.target = piece_of(field);
        if (fixup.target != none) {
            fixups.push_back(fixup);
        }
    }
}

std::uint32_t Blueprint::piece_of(Entity base) const noexcept {
    const std::uint32_t* const found = base ? piece_of_base_.find(base.bits()) : nullptr;
    return found != nullptr ? *found : none;
}

} // namespace varve::detail
