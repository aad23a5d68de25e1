#include <varve/prefabs.hpp>

#include "base/fail.hpp"
#include "world/instantiation.hpp"
#include "world/rules.hpp"
#include "world/state.hpp"

namespace varve {
namespace {

using detail::Product;
using detail::state_of;
using detail::state_to_write;
using detail::WorldState;

void make(WorldState& world, Entity existing, std::span<const Entity> bases,
          std::span<Entity> roots, Product product) {
    detail::check_not_changing(world, "make entities from a prefab");
    world.blueprint.draw(existing, bases);
    if (roots.empty()) {
        return;
    }
    if (product == Product::instance && !existing && can_build_directly(world, world.blueprint)) {
        build_copies(world, world.blueprint, roots);
        world.finish_unobserved();
        return;
    }
    detail::apply_at_once(world, [&](detail::CommandBuffer& buffer) {
        record_copies(buffer, world.blueprint, roots, product);
    });
}

} // namespace

void detail::tag_prefabs(WorldState& world, std::span<const Entity> ids, Op op) {
    apply_at_once(world, [&](CommandBuffer& buffer) {
        buffer.reserve(ids.size());
        for (const Entity entity : ids) {
            check_alive(world, "give varve::Prefab to", entity);
            buffer.push(op, entity, &type_info<Prefab>, nullptr);
        }
    });
}

Prefabs::Prefabs(detail::Lookup& world) noexcept
    : PrefabsView(state_of(world).links), world_(&world) {}

Entity Prefabs::instantiate(Entity prefab) {
    Entity root;
    instantiate(prefab, {&root, 1});
    return root;
}

void Prefabs::instantiate(Entity prefab, std::span<Entity> ids) {
    make(state_of(*world_), {}, {&prefab, 1}, ids, Product::instance);
}

Entity Prefabs::variant(std::span<const Entity> bases) {
    Entity root;
    make(state_of(*world_), {}, bases, {&root, 1}, Product::variant);
    return root;
}

void Prefabs::inherit(Entity entity, Entity base) {
    WorldState& world = state_to_write(*world_, "give an entity a base");
    detail::check_alive(world, "give a base to", entity);
    if (!detail::inherits_directly(world, entity, base)) {
        make(world, entity, {&base, 1}, {&entity, 1}, Product::instance);
    }
}

void Prefabs::add_slot(Entity prefab, Entity part) {
    WorldState& world = state_to_write(*world_, "add a slot");
    detail::check_alive(world, "add a slot to", prefab);
    detail::check_alive(world, "make a slot of", part);
    if (!world.owns(detail::type_info<Prefab>, prefab) || prefab == part ||
        !world.links.tree.contains(detail::link_to(prefab), detail::link_to(part))) {
        detail::fail(
            Errc::invalid_link, "cannot make ", world.editor.label(part), " a slot of ",
            world.editor.label(prefab),
            ": a slot is a descendant of a prefab. Tag the one and attach the other first.");
    }
    detail::WorldAccess::relations(world).add<HasSlot>(prefab, part);
}

void* Prefabs::override(Entity entity, ComponentId id) {
    return override(entity, detail::type_of(*world_, id));
}

// An observer of the new value may remove it again, so it is looked up afterwards.
void* Prefabs::override(Entity entity, const detail::TypeInfo& type) {
    if (!world_->has(type, entity)) {
        world_->fail_missing("override", type, entity);
    }
    if (!world_->owns(type, entity)) {
        const bool enabled = detail::enabled(*world_, entity, type);
        detail::put(*world_, entity, type, {}, detail::Put::add);
        if (!enabled && world_->owns(type, entity)) {
            detail::toggle<detail::Switch::off>(*world_, entity, type);
        }
    }
    return world_->write(type, entity, "override");
}

} // namespace varve
