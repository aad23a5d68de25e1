#include "check.hpp"

#include <string>

#include "components.hpp"
#include "dice.hpp"

namespace survivors {

namespace {

using varve::Entity;

template <class... Ts>
bool has_all(const varve::World& world, Entity entity) {
    return (world.enabled<Ts>(entity) && ...) && !world.has<varve::Disabled>(entity);
}

template <class... Ts>
bool is_prefab(const varve::World& world, Entity entity) {
    return has_all<varve::Prefab, Ts...>(world, entity);
}

// No system may destroy it.
bool is_hero(const varve::World& world, Entity entity) {
    return has_all<Hero, Place, Velocity, Body, Health, Gun>(world, entity) &&
           !world.has<Hostile>(entity) && !world.has<Lifetime>(entity) &&
           !world.has<Pickup>(entity) && !world.has<Shot>(entity);
}

void need(bool holds, const std::string& message) {
    if (!holds) {
        throw varve::Error(varve::Errc::invalid_link, message);
    }
}

} // namespace

void check_design(const varve::World& world) {
    const Rules* const rules = world.try_resource<Rules>();
    need(rules != nullptr && is_prefab(world, rules->hero) && is_hero(world, rules->hero),
         "Rules.hero must be a prefab with Hero, Place, Velocity, Body, Health and Gun, "
         "and without Hostile, Lifetime, Pickup or Shot");

    const varve::NamesView names = world.names();
    world.each([&](Entity e, const Wave& wave) {
        need(is_prefab(world, wave.foe), names.path(e) + ": Wave.foe must be a prefab");
    });
    world.each([&](Entity e, const Upgrade& upgrade) {
        need(!upgrade.part || is_prefab(world, upgrade.part),
             names.path(e) + ": Upgrade.part must be a prefab");
    });
    // Naming the tag lets prefabs match too.
    world.each([&](Entity e, const Gun& gun, const varve::Prefab*) {
        need(is_prefab<Shot, Attack>(world, gun.shot),
             names.path(e) + ": Gun.shot must be a prefab with Shot and Attack");
    });
    world.each([&](Entity e, const Loot& loot, const varve::Prefab*) {
        need(is_prefab(world, loot.usual) && (loot.chance <= 0 || is_prefab(world, loot.rare)),
             names.path(e) + ": Loot.usual and Loot.rare must be prefabs");
    });
}

void check_game(const varve::World& world) {
    const Run* const run = world.try_resource<Run>();
    need(run != nullptr && world.try_resource<Dice>() != nullptr &&
             world.try_resource<Input>() != nullptr,
         "this is not a game of survivors");
    check_design(world);
    need(is_hero(world, run->hero) && !is_prefab(world, run->hero), "the game needs its hero");
    for (const Entity upgrade : run->offer) {
        need(has_all<Upgrade>(world, upgrade) && !is_prefab(world, upgrade),
             "the game needs the upgrades that are on offer");
    }
}

} // namespace survivors
