#include <varve/relations.hpp>

#include "base/fail.hpp"
#include "type/staging.hpp"
#include "world/parts_by_id.hpp"
#include "world/rules.hpp"
#include "world/state.hpp"

namespace varve {
namespace detail {
namespace {

Relation* find_relation(const WorldState& world, const TypeInfo& type) {
    const Component* const component = world.registry.find(type);
    return component != nullptr ? component->relation : nullptr;
}

void check_lengths(const TypeInfo& type, std::span<const Entity> sources,
                   std::span<const Entity> targets) {
    if (sources.size() != targets.size()) {
        fail(Errc::invalid_batch, "a batch of ", type.name, " pairs has ", sources.size(),
             " sources and ", targets.size(), " targets. Give one target for each source.");
    }
}

void check_ends(const WorldState& world, const TypeInfo& type, Entity source, Entity target) {
    if (!world.entities.find(source) || !world.entities.find(target)) [[unlikely]] {
        fail(Errc::dead_entity, "cannot add a pair of ", type.name, " from ", source, " to ",
             target, ": ", world.entities.find(source) ? target : source,
             " is not alive. Check with world.alive; an id from Commands::spawn is alive only "
             "after apply.");
    }
}

template <class Edit>
std::size_t edit_pairs(WorldState& world, Edit edit) {
    check_not_changing(world, "change pairs");
    Reaction reaction(world);
    std::size_t count = 0;
    {
        const Scoped moving(world.phase, Phase::moving);
        count = edit(world.editor);
        world.agenda.expect_pairs(world.editor);
        world.agenda.finish_pairs();
        reaction.announce();
    }
    reaction.finish();
    return count;
}

// One pair needs no log if nothing can fail after its first change, and nobody is listening.
bool is_quick(const WorldState& world, const Relation& relation) noexcept {
    return !relation.component.observed && is_mere_bytes(relation.component.type) &&
           !world.changing();
}

void put_quickly(Relation& relation, Link source, Link target, const void* value, Put mode) {
    const std::size_t size = relation.component.type.size;
    if (const std::uint32_t number = relation.find(source, target)) {
        copy_bytes(relation.edit_value(number), value, mode == Put::set ? size : 0);
        return;
    }
    relation.ends.cover(source);
    relation.ends.cover(target);
    relation.reserve(1, 1);
    const std::uint32_t old = relation.options.exclusive ? relation.first(source, source_side) : 0;
    copy_bytes(relation.append(source, target), value, size);
    if (old != 0) {
        relation.erase(old);
    }
}

// The values are all made first, as they may be copies of pairs that are about to move.
void put_with_log(WorldState& world, Relation& relation, std::span<const Entity> sources,
                  std::span<const Entity> targets, const Source& source, Put mode) {
    const TypeInfo& type = relation.component.type;
    const std::size_t count = type.size != 0 ? sources.size() : 0;
    check_not_changing(world, "add a pair");
    Staging staging(world.allocator.scratch, type, count);
    Vector<void*> values(count, nullptr, &world.allocator.scratch);
    {
        const Scoped building(world.phase, Phase::building);
        staging.fill(source);
    }
    std::ranges::generate(values, [&staging] { return staging.take(); });
    const OnExit destroy_rest([&] {
        for (void* value : values) {
            if (value != nullptr) {
                destroy(type, value);
            }
        }
    });
    void* no_value = nullptr;
    edit_pairs(world, [&](LinkEditor& editor) {
        for (std::size_t index = 0; index < sources.size(); ++index) {
            editor.relate(relation, sources[index], targets[index],
                          count != 0 ? values[index] : no_value, mode);
        }
        return sources.size();
    });
}

} // namespace
} // namespace detail

using detail::link_to;
using detail::LinkEditor;
using detail::Path;
using detail::Relation;
using detail::state_of;
using detail::state_to_write;
using detail::TypeInfo;
using detail::WorldState;

Relations::Relations(detail::Lookup& world) noexcept
    : RelationsView(state_of(world).links), world_(&world) {}

void Relations::put(std::span<const Entity> sources, std::span<const Entity> targets,
                    const detail::Part& part, detail::Put mode) {
    WorldState& world = state_to_write(*world_, "add a pair of", part.type->name);
    const TypeInfo& type = *part.type;
    detail::check_addable(type);
    detail::check_lengths(type, sources, targets);
    detail::check_length(part, sources.size());
    for (std::size_t index = 0; index < sources.size(); ++index) {
        detail::check_ends(world, type, sources[index], targets[index]);
    }
    if (sources.empty()) {
        return;
    }
    Relation* relation = detail::find_relation(world, type);
    if (relation == nullptr) [[unlikely]] {
        detail::check_not_changing(world, "add a pair");
        relation = &world.links.relation(world.registry.get(type));
    }
    if (sources.size() == 1 && detail::is_quick(world, *relation) &&
        (type.size == 0 || copies_bytes(type, part.source)) &&
        !(relation->options.exclusive && relation->options.symmetric)) [[likely]] {
        detail::put_quickly(*relation, link_to(sources[0]), link_to(targets[0]), part.source.data,
                            mode);
    } else {
        detail::put_with_log(world, *relation, sources, targets, part.source, mode);
    }
}

std::size_t Relations::erase(const TypeInfo& type, std::span<const Entity> sources,
                             std::span<const Entity> targets) {
    WorldState& world = state_to_write(*world_, "remove a pair of", type.name);
    detail::check_lengths(type, sources, targets);
    Relation* const relation = detail::find_relation(world, type);
    const auto number_of = [&](std::size_t index) {
        return world.entities.find(sources[index]) && world.entities.find(targets[index])
                   ? relation->find(link_to(sources[index]), link_to(targets[index]))
                   : 0;
    };
    std::size_t count = 0;
    if (relation == nullptr) {
        return 0;
    }
    if (detail::is_quick(world, *relation)) [[likely]] {
        for (std::size_t index = 0; index < sources.size(); ++index) {
            if (const std::uint32_t number = number_of(index)) {
                relation->erase(number);
                ++count;
            }
        }
        return count;
    }
    return detail::edit_pairs(world, [&](LinkEditor& editor) {
        for (std::size_t index = 0; index < sources.size(); ++index) {
            count += number_of(index) != 0
                         ? editor.unrelate(*relation, sources[index], targets[index])
                         : 0;
        }
        return count;
    });
}

std::size_t Relations::erase(const TypeInfo& type, Entity end, Path path) {
    WorldState& world = state_to_write(*world_, "remove the pairs of", type.name);
    Relation* const relation = detail::find_relation(world, type);
    return relation == nullptr ? 0 : detail::edit_pairs(world, [&](LinkEditor& editor) {
        return editor.unrelate_all(*relation, world.links.link_if_alive(end),
                                   path == Path::targets ? detail::source_side
                                                         : detail::target_side);
    });
}

std::size_t Relations::erase(const TypeInfo& type) {
    WorldState& world = state_to_write(*world_, "remove the pairs of", type.name);
    Relation* const relation = detail::find_relation(world, type);
    return relation == nullptr ? 0 : detail::edit_pairs(world, [&](LinkEditor& editor) {
        return editor.unrelate_all(*relation);
    });
}

void* Relations::write(const TypeInfo& type, Entity source, Entity target) {
    const WorldState& world = state_of(*world_);
    check_unguarded(world, "write a pair of", type.name);
    Relation* const relation = detail::find_relation(world, type);
    const std::uint32_t number =
        relation != nullptr
            ? relation->find(world.links.link_if_alive(source), world.links.link_if_alive(target))
            : 0;
    return number != 0 ? relation->edit_value(number) : nullptr;
}

void Relations::define(ComponentId relation, const RelationOptions& options) {
    WorldState& world = state_of(*world_);
    detail::check_not_changing(world, "define a relation");
    world.links.define(world.registry.at(relation), options);
}

void Relations::add(Entity source, ComponentId relation, Entity target) {
    add_batch({&source, 1}, relation, {&target, 1});
}

void Relations::set(Entity source, ComponentId relation, Entity target, const void* value) {
    put({&source, 1}, {&target, 1}, {&type(relation), detail::copy_source(type(relation), value)},
        detail::Put::set);
}

bool Relations::remove(Entity source, ComponentId relation, Entity target) {
    return remove_batch({&source, 1}, relation, {&target, 1}) != 0;
}

std::size_t Relations::remove_targets(Entity source, ComponentId relation) {
    return erase(type(relation), source, Path::targets);
}

std::size_t Relations::remove_sources(Entity target, ComponentId relation) {
    return erase(type(relation), target, Path::sources);
}

std::size_t Relations::clear(ComponentId relation) {
    return erase(type(relation));
}

void* Relations::try_get_mut(Entity source, ComponentId relation, Entity target) {
    return write(type(relation), source, target);
}

void* Relations::get_mut(Entity source, ComponentId relation, Entity target) {
    void* const found = try_get_mut(source, relation, target);
    required(found, nullptr, type(relation).name, source, target);
    return found;
}

void Relations::add_batch(std::span<const Entity> sources, ComponentId relation,
                          std::span<const Entity> targets) {
    put(sources, targets, {&type(relation), detail::source_for(type(relation), nullptr)},
        detail::Put::add);
}

void Relations::set_batch(std::span<const Entity> sources, std::span<const Entity> targets,
                          const ComponentColumn& column) {
    put(sources, targets, detail::PartsById::part_for(state_to_write(*world_, "add pairs"), column),
        detail::Put::set);
}

std::size_t Relations::remove_batch(std::span<const Entity> sources, ComponentId relation,
                                    std::span<const Entity> targets) {
    return erase(type(relation), sources, targets);
}

} // namespace varve
