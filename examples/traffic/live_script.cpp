#include "live_script.hpp"

#include <cstddef>
#include <cstdio>
#include <utility>

#include <varve/history.hpp>

#include "city/components.hpp"

namespace traffic {

namespace {

bool tell_fault(const std::string& message) {
    std::fprintf(stderr, "varve-traffic: %s\n", message.c_str());
    return false;
}

} // namespace

bool LiveScript::open(const std::string& path) {
    path_ = path;
    const varve::Result<void> loaded = runner_.watch(path);
    return loaded ? take_design() : tell_fault(loaded.error().message);
}

bool LiveScript::take_design() {
    varve::Result<Design> read = read_design(scene_);
    if (!read) {
        return tell_fault(path_ + ": " + read.error().message);
    }
    design_ = std::move(read).value();
    return true;
}

bool LiveScript::follow(City& city) {
    const auto now = std::chrono::steady_clock::now();
    if (path_.empty() || now < due_) {
        return false;
    }
    due_ = now + std::chrono::milliseconds(200);
    const varve::Result<std::size_t> reloaded = runner_.poll();
    if (!reloaded) {
        return tell_fault(reloaded.error().message);
    }
    if (reloaded.value() == 0 || !take_design()) {
        return false;
    }
    const bool is_retuned = retune_city(city.world, design_);
    if (!is_retuned) {
        const City fresh({.cars = city.world.resource<Arrivals>().population,
                          .seed = city.world.resource<Seed>().number,
                          .layout = design_.layout,
                          .kinds = design_.kinds},
                         {.threads = 1});
        varve::restore(city.world, varve::snapshot(fresh.world));
    }
    std::fprintf(stderr, "reloaded %s%s\n", path_.c_str(),
                 is_retuned ? "" : ", and built the city anew");
    return true;
}

} // namespace traffic
