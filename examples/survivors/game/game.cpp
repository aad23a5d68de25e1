#include "game.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <utility>

#include <varve/io.hpp>

#include "check.hpp"
#include "dice.hpp"
#include "grid.hpp"
#include "systems.hpp"

namespace survivors {

namespace {

constexpr const char* built_in_script =
#include "survivors_script.inc"
    ;

// Instances read these from their prefab, so an edit of the script reaches those that are alive.
template <class... Ts>
void share(varve::World& world) {
    (world.component<Ts>({.on_instantiate = varve::OnInstantiate::share}), ...);
}

Input input_from(Keys held, Keys pressed) {
    const auto axis = [held](Key less, Key more) {
        return (held.has(more) ? 1.0F : 0.0F) - (held.has(less) ? 1.0F : 0.0F);
    };
    int choice = pressed.has(Key::one) ? 1 : 0;
    choice = pressed.has(Key::two) ? 2 : choice;
    choice = pressed.has(Key::three) ? 3 : choice;
    return {.move = {axis(Key::left, Key::right), axis(Key::up, Key::down)},
            .dash = held.has(Key::dash),
            .choice = choice};
}

// An edit may have renamed or removed the prefab of something that is alive, or of its shots.
void drop_what_is_gone(varve::World& world) {
    varve::Commands commands(world);
    const varve::PrefabsView prefabs = world.prefabs();
    world.each<varve::Without<Spark>>([&](varve::Entity entity, const Velocity&, Gun* gun) {
        const varve::Entity prefab = prefabs.prefab_of(entity);
        if (!prefab) {
            commands.destroy(entity);
        } else if (gun != nullptr && !world.alive(gun->shot) && world.has<Gun>(prefab)) {
            gun->shot = world.get<Gun>(prefab).shot;
        }
    });
    commands.apply();
}

} // namespace

Game::Game(const GameOptions& options)
    : schedule(world, options.schedule),
      history(world, {.ticks = 10 * ticks_per_second}),
      script_(options.script),
      save_file_(options.save_file) {
    share<Sprite, Body, Chase, Orbit, Loot, Pickup>(world);
    world.component<Grid>({.transient = true});
    world.emplace_resource<Grid>();
    world.set_resource(Dice{options.seed});
    world.set_resource(Input{});

    if (options.script.empty()) {
        runner_.load(varve::Script::parse(built_in_script, "survivors.flecs").value()).value();
    } else {
        runner_.watch(options.script).value();
    }
    check_design(world);

    add_movement(schedule);
    add_combat(schedule);
    add_rewards(schedule);
    add_waves(schedule);
    add_hud(schedule);
    restart();
    refresh_hud(schedule);
    forget_the_past();
}

void Game::tick(Keys keys) {
    const Keys pressed = keys.without(std::exchange(held_, keys));
    notice_ticks_ = std::max(notice_ticks_ - 1, 0);
    if (notice_ticks_ == 0) {
        notice_.clear();
    }

    if (pressed.has(Key::pause)) {
        schedule.paused() ? schedule.resume() : schedule.pause();
    }
    if (pressed.has(Key::save)) {
        save();
    }
    if (pressed.has(Key::restart)) {
        restart();
        schedule.resume();
    }

    if (pressed.has(Key::load)) {
        load();
    } else if (is_rewinding()) {
        rewind();
    } else if (!schedule.paused()) {
        world.set_resource(input_from(keys, pressed));
        schedule.tick(1.0F / ticks_per_second);
        history.record(schedule.ticks());
    }
}

void Game::follow_script() {
    const auto reload = [&] {
        const bool has_changed = runner_.poll().value() > 0;
        if (has_changed) {
            drop_what_is_gone(world);
        }
        return has_changed;
    };
    if (try_change(reload)) {
        refresh_hud(schedule);
        forget_the_past(); // A rewind would undo the edit.
        tell("Script reloaded");
    }
}

bool Game::try_change(const std::function<bool()>& change) {
    const varve::Snapshot before = varve::snapshot(world);
    try {
        const bool has_changed = change();
        if (has_changed) {
            check_game(world);
        }
        return has_changed;
    } catch (const varve::Error& error) {
        varve::restore(world, before);
        complain(error.what());
        return false;
    }
}

// Whatever moves is part of the game that ends. Prefabs, waves and the HUD stay.
void Game::restart() {
    std::vector<varve::Entity> moving;
    world.each([&](varve::Entity entity, const Velocity&) { moving.push_back(entity); });
    world.destroy_batch(moving);

    Run run;
    run.hero = world.prefabs().instantiate(world.resource<Rules>().hero);
    world.set_resource(std::move(run));
}

// At twice the speed of play.
void Game::rewind() {
    const std::vector<std::uint64_t> ticks = history.ticks();
    history.rewind(ticks[ticks.size() - std::min<std::size_t>(ticks.size(), 3)]);
}

void Game::save() {
    const varve::Result<void> saved =
        save_file_.empty() ? varve::save(world, saved_) : varve::save(world, save_file_);
    saved ? tell("Saved") : complain(saved.error().message);
}

void Game::load() {
    const auto read = [&] {
        (save_file_.empty() ? varve::load(world, saved_) : varve::load(world, save_file_)).value();
        return true;
    };
    if (save_file_.empty() && saved_.empty()) {
        tell("Nothing is saved yet");
    } else if (try_change(read)) {
        tell("Loaded");
        // The save has the prefabs of its own day, and the file may be newer.
        if (!script_.empty()) {
            try_change([&] {
                runner_.watch(script_).value();
                drop_what_is_gone(world);
                return true;
            });
            refresh_hud(schedule);
        }
        forget_the_past();
    }
}

void Game::forget_the_past() {
    history.clear();
    history.record(schedule.ticks());
}

void Game::tell(std::string notice) {
    notice_ = std::move(notice);
    notice_ticks_ = 2 * ticks_per_second;
}

// The window has room only for a line of it.
void Game::complain(const std::string& fault) {
    std::fprintf(stderr, "varve-survivors: %s\n", fault.c_str());
    tell(fault);
}

} // namespace survivors
