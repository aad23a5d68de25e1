#include "map.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "roads.hpp"

namespace traffic {

Map::Map(const varve::World& world)
    : world_(&world), layout_(world.resource<Layout>()), grid_(world.resource<Grid>()) {}

Map::Map(const varve::Snapshot& snapshot)
    : snapshot_(&snapshot),
      layout_(snapshot.resource<Layout>()),
      grid_(snapshot.resource<Grid>()) {}

Point Map::pitch() const {
    return {in_metres(layout_.pitch[0]), in_metres(layout_.pitch[1])};
}

Point Map::size() const {
    return {pitch().x * grid_.columns, pitch().y * grid_.rows};
}

Point Map::centre_of(const Site& site) const {
    return {pitch().x * (site.column + 0.5), pitch().y * (site.row + 0.5)};
}

Pose Map::end_of(const Lane& lane) const {
    constexpr Point directions[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    const Pose junction{centre_of(get<Site>(lane.junction)),
                        directions[static_cast<std::size_t>(lane.heading) % 4]};
    const double offset =
        (lane.index - (lanes_per_street - 1) / 2.0) * in_metres(layout_.lane_width);
    return {junction.at(-in_metres(layout_.junction_size) / 2, offset), junction.forward};
}

Pose Map::pose_of(varve::Entity car) const {
    const Length reading = get<Odometer>(car).reading;
    const Point front = on_path(car, reading);
    const Point rear = on_path(car, reading - get<Body>(car).length);
    const Point chord = front - rear;
    return {rear + chord * 0.5, chord * (1 / std::hypot(chord.x, chord.y))};
}

// Works back from the end of the lane that the vehicle is in, or is making for.
Point Map::on_path(varve::Entity car, Length reading) const {
    const Route& route = get<Route>(car);
    const Lane& lane = get<Lane>(route.lane);
    const Pose end = end_of(lane);
    if (reading >= route.start || !is_turning(car)) {
        return end.at(in_metres(reading - route.start - lane.length), 0);
    }

    const Lane& from = get<Lane>(get<Crossing>(car).from);
    const Turn turn(layout_, from, lane);
    const double radius = in_metres(turn.radius);
    const double back = in_metres(route.start - reading);
    const double arc = std::min(back, in_metres(turn.length() - turn.run));
    const double inward = radius * (1 - std::cos(arc / radius)) + (back - arc);
    return end.at(-in_metres(lane.length) - radius * std::sin(arc / radius),
                  is_right_turn(from.heading, lane.heading) ? inward : -inward);
}

} // namespace traffic
