// Pickups give health and experience, experience gives levels, and each level an upgrade.
#include <algorithm>
#include <cstddef>
#include <utility>

#include "dice.hpp"
#include "systems.hpp"

namespace survivors {

namespace {

using varve::Entity;
using varve::Query;
using varve::Res;

void collect(Entity entity, const Pickup& pickup, const Place& place, Velocity& velocity,
             Query<const Hero, const Place>& heroes, Res<const Run> run,
             varve::EventWriter<Collected> collected, varve::Commands& commands) {
    const Vec2 way = heroes.get<Place>(run->hero) - place;
    if (length(way) < 7) {
        collected.send({pickup});
        commands.destroy(entity);
    } else if (length(way) < heroes.get<Hero>(run->hero).reach || length(velocity) > 0) {
        velocity = {direction(way) * std::min(length(velocity) + 12, 400.0F)};
    }
}

void gain(varve::EventReader<Collected> collected, Res<Run> run, Query<Health>& living) {
    for (const auto& [pickup] : collected) {
        run->experience += pickup.experience;
        Health& health = living.get_mut<Health>(run->hero);
        health.lost = std::max(health.lost - pickup.health, 0.0F);
    }
}

void level_up(Res<Run> run, Res<Dice> dice, Query<const Upgrade>& upgrades) {
    if (run->experience < run->experience_needed()) {
        return;
    }
    run->experience -= run->experience_needed();
    ++run->level;

    for (auto [entity, upgrade] : upgrades) {
        run->offer.push_back(entity);
        std::swap(run->offer.back(), run->offer[dice->below(run->offer.size())]);
    }
    run->offer.resize(std::min<std::size_t>(run->offer.size(), 3));
    run->stage = run->offer.empty() ? Stage::playing : Stage::choosing;
}

// Rare, and it touches much, so it simply takes the whole world.
void choose(varve::World& world) {
    Run& run = world.resource_mut<Run>();
    const int choice = world.resource<Input>().choice;
    if (choice < 1 || std::cmp_greater(choice, run.offer.size())) {
        return;
    }
    const Upgrade upgrade = world.get<Upgrade>(run.offer[static_cast<std::size_t>(choice - 1)]);
    run.offer.clear();
    run.stage = Stage::playing;

    Gun& gun = world.get_mut<Gun>(run.hero);
    gun.rate += upgrade.rate;
    gun.shots += upgrade.shots;
    gun.power += upgrade.power;
    gun.pierce += upgrade.pierce;
    Hero& hero = world.get_mut<Hero>(run.hero);
    hero.speed += upgrade.speed;
    hero.reach += upgrade.reach;
    world.get_mut<Health>(run.hero).most += upgrade.health;
    if (upgrade.part) {
        world.hierarchy().attach(world.prefabs().instantiate(upgrade.part), run.hero);
    }
}

} // namespace

void add_rewards(varve::Schedule& schedule) {
    schedule.add("choose", choose).phase("input");
    for (const varve::System& system : {
             schedule.add("collect", collect),
             schedule.add("gain", gain),
             schedule.add("level_up", level_up),
         }) {
        system.phase("post_update").run_if(is_playing);
    }
}

} // namespace survivors
