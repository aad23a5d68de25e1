// How the hero, the foes and everything else get about.
#include <algorithm>

#include "grid.hpp"
#include "systems.hpp"

namespace survivors {

namespace {

using varve::Res;
using varve::Time;

void fill_grid(varve::Query<const Place, const Body, varve::With<Health>>& living,
               Res<const Run> run, Res<Grid> grid) {
    grid->reset({run->hero, living.get<Place>(run->hero), living.get<Body>(run->hero).radius});
    for (auto [entity, place, body] : living) {
        if (entity != run->hero) {
            grid->add_foe({entity, place, body.radius});
        }
    }
}

void steer(Hero& hero, Velocity& velocity, Health& health, Res<const Input> input, Time time) {
    const Vec2 wanted = direction(input->move) * hero.speed;
    velocity += (wanted - velocity) * (12 * time.dt);

    hero.dash_wait = std::max(hero.dash_wait - time.dt, 0.0F);
    if (input->dash && hero.dash_wait == 0 && length(wanted) > 0) {
        velocity = {direction(wanted) * 700};
        health.safe_for = std::max(health.safe_for, 0.4F);
        hero.dash_wait = hero.dash_period;
    }
}

// Foes also push each other apart, which makes a crowd of what would be one heap.
void chase(const Chase& chase, const Place& place, const Body& body, Velocity& velocity,
           Res<const Grid> grid, Time time) {
    const Vec2 way = grid->hero().place - place;
    Vec2 wanted = length(way) > chase.distance ? direction(way) * chase.speed : Vec2{};
    grid->each_foe(place, body.radius, [&](const Target& other) {
        wanted += direction(place - other.place) * (40 * other.radius / body.radius);
    });
    velocity += (wanted - velocity) * (5 * time.dt);
}

void advance(Place& place, const Velocity& velocity, Time time) {
    place += velocity * time.dt;
}

// The HUD has a strip at the top and one at the bottom.
void fence_in(Place& place, varve::With<Hero>) {
    place = {{confined(place.x, 6, arena.x - 6), confined(place.y, 22, arena.y - 24)}};
}

void orbit(Offset& offset, const Orbit& orbit, Time time) {
    offset = {turned(offset, orbit.speed * time.dt)};
}

} // namespace

void add_movement(varve::Schedule& schedule) {
    for (const varve::System& system : {
             schedule.add("fill_grid", fill_grid),
             schedule.add("steer", steer),
             schedule.add("chase", chase).parallel(),
             schedule.add("advance", advance).parallel(),
             schedule.add("fence_in", fence_in),
             schedule.add("orbit", orbit),
         }) {
        system.fixed(step).run_if(is_playing);
    }
}

} // namespace survivors
