// Guns fire, attacks send Hit events, hits take health, and foes with none left die.
#include <algorithm>

#include "dice.hpp"
#include "grid.hpp"
#include "systems.hpp"

namespace survivors {

namespace {

using varve::Commands;
using varve::Entity;
using varve::Query;
using varve::Res;
using varve::Time;

// A query sees prefabs only if it names their tag.
using ShotPrefabs = Query<const Shot, const Attack, varve::Prefab>;

void fire(Gun& gun, const Place& place, const Hostile* hostile, ShotPrefabs& prefabs,
          Res<const Grid> grid, Commands& commands, Time time) {
    gun.charge += gun.rate * time.dt;
    const Target* target = gun.charge >= 1 ? grid->target(hostile, place, gun.range) : nullptr;
    if (target == nullptr) {
        return;
    }
    gun.charge = 0;
    Shot shot = prefabs.get<Shot>(gun.shot);
    shot.pierce += gun.pierce;
    Attack attack = prefabs.get<Attack>(gun.shot);
    attack.damage *= gun.power;

    for (int i = 0; i < gun.shots; ++i) {
        // The first goes straight, and the others fan out to each side in turn.
        const int lane = i % 2 == 0 ? -i / 2 : (i + 1) / 2;
        const Vec2 way = turned(target->place - place, gun.spread * static_cast<float>(lane));
        commands.instantiate(gun.shot, place, Velocity{direction(way) * shot.speed}, shot, attack);
    }
}

void strike(Entity attacker, Attack& attack, const Place& place, const Body& body, Shot* shot,
            const Hostile* hostile, Res<const Grid> grid, varve::EventWriter<Hit> hits,
            Commands& commands, Time time) {
    attack.wait = std::max(attack.wait - time.dt, 0.0F);
    const Target* target = attack.wait == 0 ? grid->target(hostile, place, body.radius) : nullptr;
    if (target == nullptr) {
        return;
    }
    const float recoil = 1200 / (target->radius * target->radius);
    hits.send({target->entity, attack.damage, direction(target->place - place) * recoil});
    attack.wait = attack.period;
    if (shot != nullptr && shot->pierce-- <= 0) {
        commands.destroy(attacker);
    }
}

void take_hits(varve::EventReader<Hit> hits, Query<Health, Velocity>& targets) {
    for (const Hit& hit : hits) {
        Health* const health = targets.try_get_mut<Health>(hit.target);
        if (health != nullptr && health->safe_for == 0) {
            health->lost += hit.damage;
            health->safe_for = health->mercy;
            health->flash = 0.08F;
            targets.get_mut<Velocity>(hit.target) += hit.push;
        }
    }
}

void recover(Health& health, Time time) {
    health.safe_for = std::max(health.safe_for - time.dt, 0.0F);
    health.flash = std::max(health.flash - time.dt, 0.0F);
}

void die(Entity foe, const Health& health, const Place& place, const Sprite& sprite,
         const Loot* loot, varve::With<Hostile>, Res<Run> run, Res<Dice> dice, Commands& commands) {
    if (health.lost < health.most) {
        return;
    }
    commands.destroy(foe);
    ++run->kills;
    if (loot != nullptr) {
        commands.instantiate(dice->roll() < loot->chance ? loot->rare : loot->usual, place);
    }
    for (int i = 0; i < 8; ++i) {
        const float speed = 20 + 70 * dice->roll();
        commands.spawn(place, Velocity{dice->heading() * speed}, Lifetime{0.3F},
                       Spark{sprite.colour});
    }
}

void expire(Entity entity, Lifetime& lifetime, Commands& commands, Time time) {
    lifetime.left -= time.dt;
    if (lifetime.left <= 0) {
        commands.destroy(entity);
    }
}

} // namespace

void add_combat(varve::Schedule& schedule) {
    for (const varve::System& system : {
             schedule.add("fire", fire),
             schedule.add("strike", strike).parallel(),
             schedule.add("take_hits", take_hits),
             schedule.add("recover", recover),
             schedule.add("die", die),
             // The next step must not see what this one destroyed.
             schedule.add("expire", expire).flush(),
         }) {
        system.fixed(step).run_if(is_playing);
    }
}

} // namespace survivors
