// Points for the map. A sample is the entities of lowest rank, so that it stays the same from one
// frame to the next, and only gains points as the view narrows.
#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <varve/scan.hpp>

#include "numbers.hpp"
#include "query.hpp"
#include "reads.hpp"

namespace varve::detail::inspector {

namespace {

constexpr std::uint64_t max_points = 20'000;

// How many entities are examined at most. A computed field may take far longer than a stored one.
constexpr double max_examined = 2'000'000;
constexpr double max_computed = 150'000;

struct Point {
    Entity entity;
    double x = 0;
    double y = 0;
};

void write_point(Json& json, const Point& point) {
    json.array([&] {
        json.id(point.entity);
        json.real(point.x);
        json.real(point.y);
    });
}

// Scatters the slots evenly.
std::uint32_t rank_of(Entity entity) {
    std::uint32_t bits = entity.index() * 0x9e3779b1U;
    bits = (bits ^ bits >> 15U) * 0x85ebca6bU;
    return bits ^ bits >> 13U;
}

// Those that match the filter. Without one, all but the prefabs and the disabled.
std::vector<Entity> candidates(Reading& reading, ComponentId needed) {
    const Snapshot& snapshot = reading.snapshot();
    std::vector<Entity> found;
    if (reading.has("where")) {
        std::vector<bool> is_found(StateReader(snapshot).slots());
        run_query(reading, compile_query(snapshot, reading.text("where")),
                  [&](const QueryRow& row) {
                      if (const Entity entity = row.entity(); entity && !is_found[entity.index()]) {
                          is_found[entity.index()] = true;
                          found.push_back(entity);
                      }
                      return true;
                  });
        return found;
    }
    const Term term{needed, Use::with};
    scan(snapshot, {&term, needed ? 1U : 0U}, [&](std::span<const Entity> run) {
        found.insert(found.end(), run.begin(), run.end());
        return true;
    });
    return found;
}

} // namespace

void write_map(Reading& reading, Json& json) {
    const Snapshot& snapshot = reading.snapshot();
    const NumberField x = find_number(snapshot, reading.options(), reading.text("x"));
    const NumberField y = find_number(snapshot, reading.options(), reading.text("y"));
    constexpr double far = std::numeric_limits<double>::infinity();
    const double min_x = reading.real("min_x", -far);
    const double max_x = reading.real("max_x", far);
    const double min_y = reading.real("min_y", -far);
    const double max_y = reading.real("max_y", far);
    const std::uint64_t limit = reading.count("limit", 5000, max_points);

    const std::vector<Entity> entities =
        candidates(reading, x.component ? x.component : y.component);
    const double most =
        x.computed != nullptr || y.computed != nullptr ? max_computed : max_examined;
    const double share = std::min(1.0, most / static_cast<double>(entities.size() + 1));

    // Ranks are examined in bands, each as wide as all before it, until there are enough points.
    std::vector<Point> points;
    double begin = 0;
    double end = std::min(share, static_cast<double>(limit + 1) /
                                     static_cast<double>(entities.size() + 1) * 1.25);
    while (begin < share && points.size() <= limit) {
        for (const Entity entity : entities) {
            if (const double rank = rank_of(entity) * 0x1p-32; rank < begin || rank >= end) {
                continue;
            }
            reading.step();
            const std::optional<double> across = x.read(snapshot, entity);
            if (!across || *across < min_x || *across > max_x) {
                continue;
            }
            if (const auto up = y.read(snapshot, entity); up && *up >= min_y && *up <= max_y) {
                points.push_back({entity, *across, *up});
            }
        }
        begin = std::exchange(end, std::min(share, 2 * end));
    }

    json.key("total").count(
        static_cast<std::uint64_t>(std::llround(static_cast<double>(points.size()) / begin)));
    json.key("sampled").flag(begin < 1 || points.size() > limit);
    std::ranges::sort(points, {}, [](const Point& point) { return rank_of(point.entity); });
    points.resize(std::min<std::size_t>(points.size(), limit));
    json.key("points").list(points, [&](const Point& point) { write_point(json, point); });

    if (reading.has("entity")) {
        const Entity entity = reading.entity("entity");
        const std::optional<double> across = x.read(snapshot, entity);
        const std::optional<double> up = y.read(snapshot, entity);
        across&& up ? write_point(json.key("entity"), {entity, *across, *up})
                    : json.key("entity").null();
    }
}

} // namespace varve::detail::inspector
