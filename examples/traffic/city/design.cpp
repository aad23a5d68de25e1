#include "design.hpp"

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include <varve/script.hpp>

namespace traffic {

namespace {

constexpr std::string_view built_in_script =
#include "city_script.inc"
    ;

struct Rule {
    bool holds;
    const char* text;
};

const char* first_broken(std::initializer_list<Rule> rules) {
    for (const Rule& rule : rules) {
        if (!rule.holds) {
            return rule.text;
        }
    }
    return nullptr;
}

bool is_between(std::int64_t value, std::int64_t least, std::int64_t most) {
    return value >= least && value <= most;
}

const char* fault_of(const Layout& layout) {
    const auto is_lane = [&layout](std::int64_t pitch) {
        return is_between(pitch - layout.junction_size, metres(48), metres(300));
    };
    constexpr int hour = 3600 * ticks_per_second;
    return first_broken({
        {is_between(layout.lane_width, metres(2.5), metres(6)), "lane_width is from 2.5 to 6 m"},
        {is_between(layout.junction_size, std::int64_t{layout.lane_width} * (lanes_per_street + 1),
                    metres(40)),
         "junction_size is from four lanes to 40 m"},
        {is_lane(layout.pitch[0]) && is_lane(layout.pitch[1]),
         "each pitch is 48 to 300 m more than junction_size"},
        {is_between(layout.cars_per_junction, 1, 20), "cars_per_junction is from 1 to 20"},
        {is_between(layout.green_ticks, ticks_per_second, hour),
         "green_ticks is from a second to an hour"},
        {is_between(layout.amber_ticks, 1, hour), "amber_ticks is from 1 to an hour"},
        {is_between(layout.turn_percent, 0, 100), "turn_percent is from 0 to 100"},
        {is_between(layout.longest_trip, 1, 64), "longest_trip is from 1 to 64"},
    });
}

const char* fault_of(const VehicleKind& kind) {
    return first_broken({
        {is_between(kind.body.length, metres(1), metres(11)), "length is from 1 to 11 m"},
        {is_between(kind.body.width, metres(0.5), metres(3)), "width is from 0.5 to 3 m"},
        {is_between(kind.engine.top_speed, metres_per_second(1), metres_per_second(30)),
         "top_speed is from 1 to 30 m/s"},
        {is_between(kind.engine.acceleration, 1, metres_per_second_squared(20)),
         "acceleration is above 0, and 20 m/s2 at most"},
        {is_between(kind.catalogue.share, 1, 10'000), "share is from 1 to 10,000"},
        {kind.catalogue.paints[0] != 0, "paints has at least one colour other than 0"},
    });
}

varve::Failure refusal(const std::string& reason) {
    return {varve::Errc::invalid_script, reason + '.'};
}

} // namespace

varve::Result<Design> read_design(const varve::World& scene) {
    const Layout* const layout = scene.try_resource<Layout>();
    if (layout == nullptr) {
        return refusal("a city needs the singleton Layout");
    }
    if (const char* const fault = fault_of(*layout)) {
        return refusal(std::string("in Layout, ") + fault);
    }
    Design design{*layout, {}};
    for (const varve::Entity prefab : scene.hierarchy().children(scene.names().find("vehicles"))) {
        const std::string name(scene.names().get(prefab));
        if (name.empty() || !scene.has<Shape>(prefab) || !scene.has<Body>(prefab) ||
            !scene.has<Engine>(prefab) || !scene.has<Catalogue>(prefab)) {
            return refusal(scene.names().path(prefab) +
                           " needs a name, a Shape, a Body, an Engine and a Catalogue");
        }
        design.kinds.push_back({name, scene.get<Shape>(prefab), scene.get<Body>(prefab),
                                scene.get<Engine>(prefab), scene.get<Catalogue>(prefab)});
        if (const char* const fault = fault_of(design.kinds.back())) {
            return refusal("in " + name + ", " + fault);
        }
    }
    if (!is_between(std::ssize(design.kinds), 1, 1000)) {
        return refusal("a city needs 1 to 1,000 prefabs under 'vehicles'");
    }
    return design;
}

const Design& built_in_design() {
    static const Design design = [] {
        varve::World scene;
        varve::ScriptRunner(scene)
            .run(varve::Script::parse(built_in_script, "city.flecs").value())
            .value();
        return read_design(scene).value();
    }();
    return design;
}

} // namespace traffic
