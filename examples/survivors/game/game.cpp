#include "game.hpp"

#include <algorithm>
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

float axis(Keys keys, Key less, Key more) {
    return (keys.has(more) ? 1.0F : 0.0F) - (keys.has(less) ? 1.0F : 0.0F);
}

} // namespace

Game::Game(const GameOptions& options)
    : schedule(world, options.schedule), history(world, {.ticks = 10 * ticks_per_second}),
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
    check(world).value();

    add_movement(schedule);
    add_combat(schedule);
    add_rewards(schedule);
    add_waves(schedule);
    add_hud(schedule);
    restart();
    forget_the_past();
}

void Game::tick(Keys keys) {
    const Keys before = std::exchange(held_, keys);
    const auto pressed = [&](Key key) { return keys.has(key) && !before.has(key); };
    if (notice_ticks_ > 0 && --notice_ticks_ == 0) {
        notice_.clear();
    }

    if (pressed(Key::pause)) {
        schedule.paused() ? schedule.resume() : schedule.pause();
    }
    if (pressed(Key::save)) {
        save();
    }
    if (pressed(Key::restart)) {
        restart();
        schedule.resume();
    }

    if (pressed(Key::load)) {
        load();
    } else if (is_rewinding()) {
        rewind();
    } else if (!schedule.paused()) {
        world.set_resource(Input{
            .move = {axis(keys, Key::left, Key::right), axis(keys, Key::up, Key::down)},
            .dash = keys.has(Key::dash),
            .choice = pressed(Key::one) ? 1 : (pressed(Key::two) ? 2 : (pressed(Key::three) ? 3 : 0)),
        });
        schedule.tick(1.0F / ticks_per_second);
        history.record(schedule.ticks());
    }
}

void Game::follow_script() {
    const bool has_changed = try_change([&]() -> varve::Result<bool> {
        const varve::Result<std::size_t> reloaded = runner_.poll();
        return reloaded ? varve::Result<bool>(reloaded.value() > 0) : reloaded.error();
    });
    if (has_changed) {
        forget_the_past(); // A rewind would undo the edit.
        tell("Script reloaded");
    }
}

bool Game::try_change(const std::function<varve::Result<bool>()>& change) {
    const varve::Snapshot before = varve::snapshot(world);
    const varve::Result<bool> changed = change();
    if (changed && !changed.value()) {
        return false;
    }
    const varve::Result<void> sound = changed ? check(world) : changed.error();
    if (!sound) {
        varve::restore(world, before);
        tell(sound.error().message);
    }
    return static_cast<bool>(sound);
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
    history.rewind(std::max(history.newest(), history.oldest() + 2) - 2);
}

void Game::save() {
    const varve::Result<void> saved =
        save_file_.empty() ? varve::save(world, saved_) : varve::save(world, save_file_);
    tell(saved ? "Saved" : saved.error().message);
}

void Game::load() {
    if (save_file_.empty() && saved_.empty()) {
        tell("Nothing is saved yet");
        return;
    }
    const bool is_loaded = try_change([&]() -> varve::Result<bool> {
        const varve::Result<void> loaded =
            save_file_.empty() ? varve::load(world, saved_) : varve::load(world, save_file_);
        return loaded ? varve::Result<bool>(true) : loaded.error();
    });
    if (is_loaded) {
        forget_the_past();
        tell("Loaded");
    }
}

void Game::forget_the_past() {
    history.clear();
    history.record(schedule.ticks());
}

void Game::tell(std::string notice) {
    std::fprintf(stderr, "%s\n", notice.c_str());
    notice_ = std::move(notice);
    notice_ticks_ = 2 * ticks_per_second;
}

} // namespace survivors
