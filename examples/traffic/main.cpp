// A city of a million cars. Start reading at city/components.hpp and city/systems.cpp.
#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include <varve/history.hpp>

#include "city/city.hpp"
#include "inspection.hpp"
#include "live_script.hpp"
#include "options.hpp"
#include "report.hpp"
#include "saves/saves.hpp"
#include "view/painter.hpp"
#include "view/png.hpp"
#include "view/window.hpp"

namespace traffic {

namespace {

using Clock = std::chrono::steady_clock;

constexpr auto frame = std::chrono::nanoseconds(std::chrono::seconds(1)) / ticks_per_second;

volatile std::sig_atomic_t is_interrupted = 0;

struct Outcome {
    Camera camera;
    std::vector<float> frame_times; // In milliseconds, of the simulation alone.
};

float timed_tick(City& city) {
    const Clock::time_point start = Clock::now();
    city.tick();
    return std::chrono::duration<float, std::milli>(Clock::now() - start).count();
}

Outcome run_headless(City& city, LiveScript& script, std::uint64_t ticks) {
    std::vector<float> frame_times(static_cast<std::size_t>(ticks));
    for (std::size_t tick = 0; tick < frame_times.size(); ++tick) {
        script.follow(city);
        frame_times[tick] = timed_tick(city);
        print_progress(tick + 1, ticks);
    }
    return {opening_view(city.world), std::move(frame_times)};
}

// With no end it keeps to real time, as a window does. A paused city waits for the page.
Outcome run_inspected(City& city, LiveScript& script, Inspection& inspection,
                      std::optional<std::uint64_t> ticks) {
    const std::uint64_t end = ticks ? city.schedule.ticks() + *ticks : ~std::uint64_t{0};
    std::vector<float> frame_times;
    for (auto due = Clock::now(); is_interrupted == 0 && city.schedule.ticks() < end;) {
        inspection.attempt([&] { script.follow(city); });
        inspection.update();
        if (!city.schedule.paused()) {
            inspection.attempt([&] { frame_times.push_back(timed_tick(city)); });
        }
        if (!ticks || city.schedule.paused()) {
            due = std::max(due + frame, Clock::now());
            std::this_thread::sleep_until(due);
        }
    }
    return {opening_view(city.world), std::move(frame_times)};
}

// Goes to the newest record that is at least half a second old, or else to the oldest.
void rewind(varve::History& history, std::uint64_t now) {
    const std::uint64_t wanted = now - std::min<std::uint64_t>(now, ticks_per_second / 2);
    history.rewind(std::max(wanted / ticks_per_second * ticks_per_second, history.oldest()));
}

std::string title_of(const City& city) {
    return "Varve traffic: " + std::to_string(city.world.resource<Census>().cars) + " cars, " +
           std::to_string(city.schedule.ticks() / ticks_per_second) + " s" +
           (city.schedule.paused() ? ", paused" : "") +
           " | drag: pan, wheel: zoom, space: pause, R: rewind";
}

Outcome run_in_window(City& city, LiveScript& script, Window& window, varve::History& history,
                      Inspection& inspection, std::optional<std::uint64_t> ticks) {
    std::optional<Painter> painter;
    Point size;
    const auto take_in_city = [&] {
        history.clear();
        history.record(city.schedule.ticks());
        painter.emplace(city.world);
        size = Map(city.world).size();
    };
    take_in_city();
    const std::uint64_t end = ticks ? city.schedule.ticks() + *ticks : ~std::uint64_t{0};
    Controls controls{.camera = opening_view(city.world)};
    window.poll(controls);
    controls.camera.zoom *= static_cast<double>(controls.camera.width) / Camera{}.width;
    std::vector<float> frame_times;

    for (auto due = Clock::now();
         !controls.quit && is_interrupted == 0 && city.schedule.ticks() < end;) {
        inspection.attempt([&] {
            if (script.follow(city)) {
                take_in_city();
            }
        });
        inspection.update();
        controls.paused = city.schedule.paused();
        window.poll(controls);
        Point& centre = controls.camera.centre;
        centre = {std::clamp(centre.x, 0.0, size.x), std::clamp(centre.y, 0.0, size.y)};
        controls.paused ? city.schedule.pause() : city.schedule.resume();

        if (controls.rewind) {
            rewind(history, city.schedule.ticks());
        } else if (!city.schedule.paused()) {
            inspection.attempt([&] { frame_times.push_back(timed_tick(city)); });
            if (city.schedule.ticks() % ticks_per_second == 0) {
                history.record(city.schedule.ticks());
            }
        }

        inspection.attempt([&] { window.show(painter->paint(controls.camera), title_of(city)); });
        due = std::max(due + frame, Clock::now());
        std::this_thread::sleep_until(due);
    }
    return {controls.camera, std::move(frame_times)};
}

// A city that is to be loaded starts as the smallest, and the file replaces all of it.
Plan plan_for(const Options& options, const Design& design) {
    if (!options.load.empty()) {
        return {};
    }
    return {.cars = static_cast<std::int32_t>(options.cars.value_or(Options::default_cars)),
            .seed = options.seed.value_or(Options::default_seed),
            .layout = design.layout,
            .kinds = design.kinds};
}

int run(const Options& options) {
    const bool wants_save = !options.save.empty();
    if (wants_save && !can_save_city(options.save)) {
        return 1;
    }
    const bool wants_picture = !options.screenshot.empty();
    if (wants_picture && !can_write_png(options.screenshot)) {
        return 1;
    }
    LiveScript script;
    if (!options.script.empty() && !script.open(options.script)) {
        return 1;
    }
    City city(plan_for(options, script.design()),
              {.threads = static_cast<unsigned>(options.threads.value_or(0)),
               .time_every_tick = options.timings});
    if (!options.load.empty()) {
        if (!load_city(city.world, options.load)) {
            return 1;
        }
        if (!agree(options, city.world)) {
            return 2;
        }
    }
    print_start(city);

    auto window = options.headless ? nullptr : open_window();
    varve::History history(city.world, {.ticks = 120, .max_bytes = std::size_t{1} << 30U});
    Inspection inspection(city);
    if (options.inspect) {
        // Before the URL is printed, since whoever reads that may end the run at once.
        for (const int signal : {SIGINT, SIGTERM}) {
            std::signal(signal, [](int) { is_interrupted = 1; });
        }
        if (!inspection.open(options, window ? &history : nullptr)) {
            return 1;
        }
    }

    Outcome outcome;
    if (window) {
        outcome = run_in_window(city, script, *window, history, inspection, options.ticks);
        window.reset();
        history.clear();
    } else if (options.inspect) {
        outcome = run_inspected(city, script, inspection, options.ticks);
    } else {
        outcome = run_headless(city, script, options.ticks.value_or(Options::headless_ticks));
    }

    if (options.timings) {
        print_timings(city.schedule);
    }
    print_end(city, std::move(outcome.frame_times));
    const bool is_saved = !wants_save || save_city(city.world, options.save);
    const bool is_pictured =
        !wants_picture || write_png(Painter(city.world).paint(outcome.camera), options.screenshot);
    return is_saved && is_pictured ? 0 : 1;
}

} // namespace

} // namespace traffic

int main(int argc, char** argv) {
    const auto options = traffic::parse_options({argv + 1, argv + argc});
    if (!options) {
        return 2;
    }
    if (options->help) {
        traffic::print_usage();
        return 0;
    }
    try {
        return traffic::run(*options);
    } catch (const varve::Error& error) {
        // A city that was edited by hand may refer to cars that it does not have.
        std::fprintf(stderr, "varve-traffic: %s\n", error.what());
        return 1;
    }
}
