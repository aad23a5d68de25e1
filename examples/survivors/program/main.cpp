// An arena game. Start reading at survivors.flecs, game/components.hpp and game/game.cpp.
#include <algorithm>
#include <chrono>
#include <cinttypes>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <thread>

#ifdef VARVE_HAS_INSPECTOR
#include <varve/inspector.hpp>
#endif

#include "../game/components.hpp"
#include "../game/game.hpp"
#include "../game/recording.hpp"
#include "files.hpp"
#include "options.hpp"
#include "painter.hpp"
#include "png.hpp"
#include "window.hpp"

namespace survivors {

namespace {

volatile std::sig_atomic_t is_interrupted = 0;

// Gives what to call between ticks.
std::function<void()> inspect([[maybe_unused]] Game& game, const Options& options) {
    if (!options.inspect) {
        return [] {};
    }
#ifdef VARVE_HAS_INSPECTOR
    varve::InspectorOptions how{
        .schedule = &game.schedule, .history = &game.history, .title = "Survivors"};
    how.port = static_cast<std::uint16_t>(options.port.value_or(how.port));
    auto inspector =
        std::make_shared<varve::Inspector>(varve::Inspector::start(game.world, how).value());
    return [&game, inspector] { game.try_change([&] { return inspector->update(); }); };
#else
    throw std::runtime_error("this build has no inspector");
#endif
}

// The keys come from the replay while it lasts, and then from the window. Each joins `played`.
void play(Game& game, const Options& options, const Recording& replay, Recording& played) {
    using Clock = std::chrono::steady_clock;
    const std::function<void()> serve_inspector = inspect(game, options);
    const std::unique_ptr<Window> window = options.headless ? nullptr : open_window();
    const bool is_live = window || options.inspect;
    const std::uint64_t length = options.replay.empty() ? 600 : replay.ticks.size();
    const std::uint64_t end = options.ticks.value_or(is_live ? UINT64_MAX : length);

    Clock::time_point due = Clock::now();
    for (std::size_t tick = 0; tick < end && is_interrupted == 0; ++tick) {
        const std::optional<Keys> keyboard = window ? window->poll() : Keys{};
        if (!keyboard) {
            return;
        }
        played.ticks.push_back(tick < replay.ticks.size() ? replay.ticks[tick] : *keyboard);
        game.tick(played.ticks.back());
        serve_inspector();
        if (!options.script.empty() && tick % (ticks_per_second / 5) == 0) {
            game.follow_script();
        }
        if (window) {
            window->show(paint(game));
        }
        if (is_live) {
            due = std::max(due + std::chrono::nanoseconds(1'000'000'000 / ticks_per_second),
                           Clock::now());
            std::this_thread::sleep_until(due);
        }
    }
}

void print_summary(Game& game, const Recording& played) {
    const Run& run = game.world.resource<Run>();
    const Health& health = game.world.get<Health>(run.hero);
    std::printf("ticks: %zu\n", played.ticks.size());
    std::printf("stage: %s\n", varve::to_json(varve::ValueView::of(run.stage)).c_str());
    std::printf("seconds: %d\n", run.ticks / ticks_per_second);
    std::printf("level: %d\n", run.level);
    std::printf("kills: %d\n", run.kills);
    std::printf("health: %g\n", std::max(health.most - health.lost, 0.0F));
    std::printf("entities: %zu\n", game.world.size());
    std::printf("hash: %016" PRIx64 "\n", varve::state_hash(game.world));
}

void run(const Options& options) {
    Recording replay{.seed = options.seed.value_or(1), .ticks = {}};
    if (!options.replay.empty()) {
        replay = parse_recording(read_file(options.replay), options.replay).value();
    }
    // A recording that loaded the player's file would not play the same once that had changed.
    const bool has_recording = !options.record.empty() || !options.replay.empty();
    Game game({.seed = replay.seed,
               .schedule = {.threads = static_cast<unsigned>(options.threads.value_or(1))},
               .script = options.script,
               .save_file = options.save_file.empty() && !has_recording ? "survivors.varve"
                                                                        : options.save_file});
    for (const std::string& path : {options.record, options.screenshot}) {
        if (!path.empty()) {
            check_writable(path);
        }
    }

    for (const int signal : {SIGINT, SIGTERM}) {
        std::signal(signal, [](int) { is_interrupted = 1; });
    }
    Recording played{.seed = replay.seed, .ticks = {}};
    play(game, options, replay, played);

    if (!options.record.empty()) {
        write_file(options.record, to_text(played));
    }
    print_summary(game, played);
    if (!options.screenshot.empty()) {
        write_file(options.screenshot, to_png(paint(game)));
    }
}

} // namespace

} // namespace survivors

int main(int argc, char** argv) {
    try {
        const survivors::Options options = survivors::parse_options({argv + 1, argv + argc});
        if (options.help) {
            std::fputs(survivors::usage, stdout);
        } else {
            survivors::run(options);
        }
        return 0;
    } catch (const std::invalid_argument& error) {
        std::fprintf(stderr, "varve-survivors: %s. Try --help.\n", error.what());
        return 2;
    } catch (const std::runtime_error& error) {
        std::fprintf(stderr, "varve-survivors: %s\n", error.what());
        return 1;
    }
}
