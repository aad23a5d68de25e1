#include "check.hpp"

#include <string>

#include "components.hpp"

namespace survivors {

namespace {

using varve::Entity;

// Naming the tag in a term lets prefabs match too.
using MaybePrefab = const varve::Prefab*;

template <class... Ts>
bool has_all(const varve::World& world, Entity entity) {
    return world.alive(entity) && (world.enabled<Ts>(entity) && ...) &&
           !world.has<varve::Disabled>(entity);
}

template <class... Ts>
bool is_prefab(const varve::World& world, Entity entity) {
    return has_all<varve::Prefab, Ts...>(world, entity);
}

bool is_hero(const varve::World& world, Entity entity) {
    return has_all<Hero, Place, Velocity, Body, Health, Gun>(world, entity) &&
           !world.has<Hostile>(entity) && !world.has<Lifetime>(entity) &&
           !world.has<Pickup>(entity) && !world.has<Shot>(entity);
}

} // namespace

varve::Result<void> check(const varve::World& world) {
    varve::Result<void> result;
    const auto need = [&](bool holds, Entity where, const std::string& what) {
        if (result && !holds) {
            const std::string path = world.names().path(where);
            result = varve::Failure{varve::Errc::invalid_link, path.empty() ? what : path + ": " + what};
        }
    };

    const Rules* const rules = world.try_resource<Rules>();
    need(rules != nullptr && is_prefab(world, rules->hero) && is_hero(world, rules->hero), {},
         "Rules.hero must be a prefab with Hero, Place, Velocity, Body, Health and Gun, "
         "and without Hostile, Lifetime, Pickup or Shot");
    if (const Run* const run = world.try_resource<Run>()) {
        need(is_hero(world, run->hero), {}, "the hero is gone, or is a hero no more");
        for (const Entity upgrade : run->offer) {
            need(has_all<Upgrade>(world, upgrade), {}, "an upgrade that is on offer is gone");
        }
    }
    world.each([&](Entity e, const Wave& wave) {
        need(is_prefab(world, wave.foe), e, "Wave.foe must be a prefab");
    });
    world.each([&](Entity e, const Upgrade& upgrade) {
        need(!upgrade.part || is_prefab(world, upgrade.part), e, "Upgrade.part must be a prefab");
    });
    world.each([&](Entity e, const Gun& gun, MaybePrefab) {
        need(is_prefab<Shot, Attack>(world, gun.shot), e,
             "Gun.shot must be a prefab with Shot and Attack");
    });
    world.each([&](Entity e, const Loot& loot, MaybePrefab) {
        need(is_prefab(world, loot.usual) && (loot.chance <= 0 || is_prefab(world, loot.rare)), e,
             "Loot.usual and Loot.rare must be prefabs");
    });
    return result;
}

} // namespace survivors
