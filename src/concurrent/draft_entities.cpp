// A transaction's verbs on whole entities: spawning, destroying and linking them.
#include <algorithm>

#include "base/fail.hpp"
#include "concurrent/draft.hpp"

namespace varve::detail {

// One reservation, unless others have freed slots whose entities this transaction still sees. It
// keeps those from then on, so that its next spawn need not pass them again.
void Draft::hold_ids(std::span<Entity> ids) {
    const Session session(state, LatchMode::sole);
    EntityIndex& index = state.world.index;
    check_unguarded(state.world, "spawn in a transaction");
    std::span<Entity> held;
    OnExit give_back([&] { unhold(held); });
    while (held.size() != ids.size()) {
        const std::span<Entity> rest = ids.subspan(held.size());
        index.reserve(rest.size());
        const std::size_t doubtful = state.journal.any_change_since(start)
                                         ? std::min(rest.size(), index.free_slots().size())
                                         : 0;
        make_room(passed_, passed_.size() + doubtful);
        index.hold(rest);
        if (!std::exchange(holds_ids_, true)) {
            ++state.world.id_holders;
        }
        auto kept = rest.begin();
        for (const Entity entity : rest.first(doubtful)) {
            if (view.version->occupant(entity.index())) {
                passed_.push_back(entity);
            } else {
                *kept++ = entity;
            }
        }
        held = {ids.begin(), std::shift_left(kept, rest.end(), rest.first(doubtful).end() - kept)};
    }
    give_back.dismiss();
}

void Draft::unhold(std::span<const Entity> ids) noexcept {
    for (const Entity entity : ids) {
        state.world.index.unhold(entity);
    }
}

Entity Draft::spawn(std::span<const Part> parts, const void* /*shape*/) {
    Entity entity;
    spawn_batch({&entity, 1}, parts);
    return entity;
}

void Draft::spawn_batch(std::span<Entity> ids, std::span<const Part> parts) {
    const auto changing = begin_change();
    for (auto part = parts.begin(); part != parts.end(); ++part) {
        check_length(*part, ids.size());
        static_cast<void>(index_to_write(*part->type));
        if (std::ranges::find(parts.begin(), part, part->type, &Part::type) != part) {
            fail_repeated(*part->type);
        }
    }
    if (ids.size() >= StagedBatch::fewest_rows) {
        spawn_many(ids, parts);
    } else if (!ids.empty()) {
        spawn_few(ids, parts);
    }
    view.live += ids.size();
}

void Draft::spawn_few(std::span<Entity> ids, std::span<const Part> parts) {
    Vector<Vector<Edit>> edits(ids.size(), &view.memory);
    for (std::size_t row = 0; row < ids.size(); ++row) {
        edits[row].reserve(parts.size());
        for (const Part& part : parts) {
            edits[row].push_back(
                {.type = part.type,
                 .value = make_value(*part.type, part.source, row),
                 .presence = part.disabled ? Presence::disabled : Presence::enabled,
                 .gives = true,
                 .sets = !part.disabled});
        }
    }
    view.reserve_patches(ids.size());
    Entity held[StagedBatch::fewest_rows];
    hold_ids({held, ids.size()});
    for (std::size_t row = 0; row < ids.size(); ++row) {
        ids[row] = view.add_patch({held[row], std::move(edits[row]), true}).entity;
    }
}

void Draft::spawn_many(std::span<Entity> ids, std::span<const Part> parts) {
    std::pmr::list<StagedBatch> made(view.batches.get_allocator());
    StagedBatch& batch = made.emplace_back(state.world.allocator.commands, ids.size());
    batch.fill(view.version->archive, parts);
    batch.ids.resize(ids.size());
    view.reserve_batch();
    hold_ids(batch.ids);
    std::ranges::copy(batch.ids, ids.begin());
    view.add_batch(made);
}

// The list is its own work queue.
Vector<Entity> Draft::find_doomed(std::span<const Entity> ids) const {
    Vector<Entity> doomed(view.scratch());
    FlatMap<bool> is_doomed(state.world.allocator.commands);
    const auto doom = [&](Link link) {
        if (const Entity entity = view.occupant(link); entity && is_doomed.find(link) == nullptr) {
            is_doomed.insert(link, true);
            doomed.push_back(entity);
        }
    };
    const auto for_each_source = [this](Entity target, OnTargetDestroyed policy, auto visit) {
        for (const RelationImage& relation : view.base_links().relations) {
            if (relation.options.on_target_destroyed == policy) {
                relation.for_each(link_to(target), target_side,
                                  [&](Link source) { visit(relation, source); });
            }
        }
    };
    for (const Entity entity : ids) {
        doom(view.link_if_alive(entity));
    }
    for (std::size_t next = 0; next != doomed.size(); ++next) {
        for_each_child(view, link_to(doomed[next]), doom);
        for_each_source(doomed[next], OnTargetDestroyed::cascade,
                        [&](const PairSource&, Link source) { doom(source); });
    }
    for (const Entity target : doomed) {
        for_each_source(target, OnTargetDestroyed::refuse, [&](const PairSource& pairs, Link from) {
            if (view.occupant(from) && is_doomed.find(from) == nullptr) {
                fail_still_targeted(text_of(target), pairs.name, text_of(view.occupant(from)));
            }
        });
    }
    return doomed;
}

bool Draft::destroy(Entity entity) {
    return destroy_batch({&entity, 1}) != 0;
}

std::size_t Draft::destroy_batch(std::span<const Entity> ids) {
    const auto changing = begin_change();
    const Vector<Entity> doomed = find_doomed(ids);
    const auto has_parent = [this](Entity entity) {
        return view.node(link_to(entity)).parent != 0;
    };
    view.reserve_patches(doomed.size());
    for (const Entity entity : doomed) {
        if (has_parent(entity)) {
            view.tree.prepare(link_to(entity), 0);
        }
    }
    for (const Entity entity : doomed) {
        if (has_parent(entity)) {
            view.tree.place(link_to(entity), 0);
        }
        const std::size_t index = view.patch_index(entity.index());
        (index != view.patches.size() ? view.patches[index]
                                      : view.add_patch({entity, Vector<Edit>(&view.memory)}))
            .is_destroyed = true;
    }
    view.live -= doomed.size();
    return doomed.size();
}

// Lists the subtrees of those that are not prefabs yet, and makes room for their tags.
Vector<Entity> Draft::prepare_prefabs(std::span<const Entity> roots) {
    Vector<Entity> ids(view.scratch());
    for (const Entity root : roots) {
        const Link top = owns(root, type_info<Prefab>) ? 0 : link_to(root);
        for (Link at = top; at != 0; at = next_in_subtree(view, top, at)) {
            ids.push_back(view.prepare(view.occupant(at)).entity);
        }
    }
    return ids;
}

void Draft::tag_prefabs(std::span<const Entity> ids) noexcept {
    for (const Entity entity : ids) {
        if (!owns(entity, type_info<Prefab>)) {
            Edit& edit =
                edit_of(view.patches[view.patch_index(entity.index())], type_info<Prefab>, {});
            edit.gives = true;
            edit.presence = Presence::enabled;
        }
    }
}

std::size_t Draft::relink(std::span<const Entity> children, Entity parent) {
    const auto changing = begin_change();
    const Link target = link_to(parent);
    const auto moves = [&](Entity child) {
        return parent || view.node(view.link_if_alive(child)).parent != 0;
    };
    for (const Entity child : children) {
        if (parent && !view.alive(child)) {
            fail_not_alive("attach", child);
        }
    }
    for (const Entity child : children) {
        if (parent && is_in_subtree(view, link_to(child), target)) {
            fail(Errc::cycle, "cannot attach ", child, " to ", parent,
                 ": that would close a cycle. Detach the parent from under it first.");
        }
        if (moves(child)) {
            view.tree.prepare(link_to(child), target);
        }
    }
    const Vector<Entity> prefabs =
        owns(parent, type_info<Prefab>) ? prepare_prefabs(children) : Vector<Entity>();
    const std::size_t before = view.relinks.size();
    make_room(view.relinks, before + children.size());
    for (const Entity child : children) {
        if (moves(child)) {
            view.tree.place(link_to(child), target);
            view.relinks.push_back({child, parent});
        }
    }
    tag_prefabs(prefabs);
    return view.relinks.size() - before;
}

} // namespace varve::detail
