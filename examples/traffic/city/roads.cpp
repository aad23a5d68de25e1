#include "roads.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace traffic {

using varve::Entity;

namespace {

Ahead shifted(const Ahead& ahead, Length by) {
    return {ahead.car, ahead.car ? ahead.shift + by : 0};
}

Length space_for(const Body& body) {
    return body.length + bumper_gap;
}

// Counts from the kerb that a turn goes round.
int lanes_from_kerb(const Lane& lane, bool right_turn) {
    return right_turn ? lanes_per_street - 1 - lane.index : lane.index;
}

// Each kind in turn replaces the choice with its share of the shares so far.
Entity pick_kind(const Kinds& kinds, Dice& dice) {
    Entity choice;
    std::int32_t shares = 0;
    kinds.each([&](Entity kind, const Catalogue& catalogue, const Body&) {
        shares += catalogue.share;
        if (dice.roll(shares) < catalogue.share) {
            choice = kind;
        }
    });
    return choice;
}

Paint pick_paint(const Catalogue& catalogue, Dice& dice) {
    const auto& paints = catalogue.paints;
    const auto count = std::find(paints.begin(), paints.end(), 0U) - paints.begin();
    return {paints[static_cast<std::size_t>(dice.roll(static_cast<std::int32_t>(count)))]};
}

} // namespace

Turn::Turn(const Layout& layout, const Lane& from, const Lane& to)
    : run(lanes_from_kerb(to, is_right_turn(from.heading, to.heading)) * layout.lane_width),
      radius((layout.junction_size - (lanes_per_street - 1) * layout.lane_width) / 2) {}

Length Turn::length() const {
    return run + static_cast<Length>(std::int64_t{radius} * 355 / 226); // pi / 2
}

void Roads::admit(Entity car, const Layout& layout, Dice& dice) const {
    const Body& body = cars.get<Body>(car);
    const Entity entrance = cars.get<Route>(car).lane;
    const Lane& from = lanes.get<Lane>(entrance);
    const Entity exit = choose_exit(from, body, layout, dice);
    if (!exit) {
        return;
    }

    const Lane& to = lanes.get<Lane>(exit);
    const bool turning = to.heading != from.heading;
    const Length entry = cars.get<StopLine>(car).at;
    const Length start = entry + (turning ? Turn(layout, from, to).length() : layout.junction_size);
    commands.set(car, Crossing{entrance, cars.get<Ahead>(car), entry, start + body.length});
    if (turning) {
        commands.add<Turning>(car);
    }
    if (--cars.get_mut<Trip>(car).junctions_left == 0) {
        commands.set(car, Destination{start + to.length / 2});
    }
    ++junctions.get_mut<Load>(from.junction).crossing;

    leave(car, body);
    cars.get_mut<Route>(car) = {exit, start};
    cars.get_mut<StopLine>(car) = {start + to.length};
    cars.get_mut<Ahead>(car) = join(car, body, {exit, start});
}

void Roads::retire(Entity car) const {
    const Route& route = cars.get<Route>(car);
    const Ahead ahead = shifted(cars.get<Ahead>(car), -route.start);
    if (const Entity behind = cars.get<Behind>(car).car) {
        cars.get_mut<Ahead>(behind) = shifted(ahead, cars.get<Route>(behind).start);
    } else {
        lanes.get_mut<Queue>(route.lane).last = ahead;
    }
    leave(car, cars.get<Body>(car));
    commands.destroy(car);
}

bool Roads::launch(Entity lane, Length from, Length to, const Kinds& kinds, const Layout& layout,
                   Dice& dice) const {
    const Queue& queue = lanes.get<Queue>(lane);
    const Odometer* const last = cars.try_get<Odometer>(queue.last.car);
    if (last != nullptr && last->reading + queue.last.shift < to) {
        return false;
    }
    const Entity kind = pick_kind(kinds, dice);
    const Body& body = kinds.get<Body>(kind);
    const Length slack = to - from - space_for(body);
    if (slack <= 0 || queue.room < space_for(body)) {
        return false;
    }

    // The odometer starts at zero, so the lane starts before that.
    const Route route{lane, -(from + dice.roll(slack) + body.length)};
    const Entity car = commands.instantiate(kind);
    const StopLine line{route.start + lanes.get<Lane>(lane).length};
    const Ahead ahead = join(car, body, route);
    commands.set(car, route);
    commands.set(car, line);
    commands.set(car, ahead);
    commands.set(car, Horizon{keep_behind(ahead, last, line.at)});
    commands.set(car, Trip{1 + dice.roll(layout.longest_trip)});
    commands.set(car, pick_paint(kinds.get<Catalogue>(kind), dice));
    return true;
}

// Only the lane by the kerb turns, so no two paths cross while one street has green. Nobody enters
// a junction without room to leave it, and a turn must leave room over, so that a ring of lanes
// round a block does not fill up and lock.
Entity Roads::choose_exit(const Lane& from, const Body& body, const Layout& layout,
                          Dice& dice) const {
    const auto room = [this](Entity lane) { return lanes.get<Queue>(lane).room; };
    const Exits& exits = junctions.get<Exits>(from.junction);
    const Street& side_street = exits.streets[1 - axis_of(from.heading)];
    const bool right_turn = is_right_turn(from.heading, lanes.get<Lane>(side_street[0]).heading);

    if (lanes_from_kerb(from, right_turn) == 0 && dice.roll(100) < layout.turn_percent) {
        const Entity emptiest = std::ranges::max(side_street, {}, room);
        if (room(emptiest) >= space_for(body) + approach) {
            return emptiest;
        }
    }
    const Entity straight_on = exits.streets[axis_of(from.heading)][from.index];
    return room(straight_on) >= space_for(body) ? straight_on : Entity{};
}

// Returns the vehicle to follow.
Ahead Roads::join(Entity car, const Body& body, const Route& route) const {
    const Lane& lane = lanes.get<Lane>(route.lane);
    ++junctions.get_mut<Load>(lane.junction).queuing[axis_of(lane.heading)];

    Queue& queue = lanes.get_mut<Queue>(route.lane);
    queue.room -= space_for(body);
    if (queue.first) {
        cars.get_mut<Behind>(queue.last.car).car = car;
    } else {
        queue.first = car;
    }
    return shifted(std::exchange(queue.last, {car, -route.start - body.length}), route.start);
}

void Roads::leave(Entity car, const Body& body) const {
    const Route& route = cars.get<Route>(car);
    const Lane& lane = lanes.get<Lane>(route.lane);
    --junctions.get_mut<Load>(lane.junction).queuing[axis_of(lane.heading)];

    Queue& queue = lanes.get_mut<Queue>(route.lane);
    queue.room += space_for(body);
    const Entity behind = std::exchange(cars.get_mut<Behind>(car).car, {});
    if (queue.first == car) {
        queue.first = behind;
    } else {
        cars.get_mut<Behind>(cars.get<Ahead>(car).car).car = behind;
    }
}

} // namespace traffic
