// The rules of the road. What each system may touch is its signature, and nothing is captured.
#include "systems.hpp"

#include <algorithm>
#include <cstdint>

#include "components.hpp"
#include "roads.hpp"

namespace traffic {

using varve::Commands;
using varve::Entity;
using varve::EventReader;
using varve::EventWriter;
using varve::Query;
using varve::Reduce;
using varve::Res;
using varve::With;
using varve::Without;

namespace {

// Driving

// To drive on until the next look, and still stop.
constexpr Length far_enough = metres(18);

// Nobody reverses, so what a driver last saw to be clear stays clear.
constexpr auto follow = [](Horizon& horizon, const Odometer& odometer, const Ahead& ahead,
                           const StopLine& line, const Crossing* crossing,
                           Query<const Odometer>& others,
                           Query<const Odometer, With<Crossing>>& others_crossing) {
    if (horizon.at >= std::min(line.at, odometer.reading + far_enough)) {
        return;
    }
    horizon.at = keep_behind(ahead, others.try_get<Odometer>(ahead.car), line.at);
    // Two vehicles from one lane stay in line until the first is out of the junction.
    if (crossing != nullptr) {
        const Odometer* leader = others_crossing.try_get<Odometer>(crossing->ahead.car);
        horizon.at = keep_behind(crossing->ahead, leader, horizon.at);
    }
};

// A driver cannot see far round a corner, and so takes it slowly.
constexpr auto corner = [](Horizon& horizon, const Odometer& odometer, const Crossing& crossing) {
    horizon.at = std::min(horizon.at, std::max(odometer.reading, crossing.entry) + metres(7));
};

// The fastest speed from which the brakes can stop it in time. It has no branches, and vectorises.
constexpr auto drive = [](Odometer& odometer, Speed& speed, const Horizon& horizon,
                          const Engine& engine) {
    const Length clear = std::clamp(horizon.at - odometer.reading, 0, metres(64));
    const Length now = speed.per_tick;
    const Length faster = std::min(now + engine.acceleration, engine.top_speed);
    const Length slower = std::max(now - braking, 0);
    const Length limit_squared = 2 * braking * clear;
    const Length spare_squared = limit_squared - 2 * braking * metres(0.5);

    const Length steady = now * now <= limit_squared ? now : slower;
    speed.per_tick = std::min(faster * faster <= spare_squared ? faster : steady, clear);
    odometer.reading += speed.per_tick;
};

// Junctions

constexpr auto leave_junctions = [](Entity car, const Odometer& odometer, const Crossing& crossing,
                                    EventWriter<LeftJunction> left, Commands& commands) {
    if (odometer.reading >= crossing.clear) {
        commands.remove<Crossing>(car);
        commands.remove<Turning>(car);
        left.send({crossing.from});
    }
};

constexpr auto count_out = [](EventReader<LeftJunction> left, Query<const Lane>& lanes,
                              Query<Load>& junctions) {
    for (const LeftJunction& event : left) {
        --junctions.get_mut<Load>(lanes.get<Lane>(event.from).junction).crossing;
    }
};

// Green ends only if the other street wants it, and amber only once the junction is empty.
constexpr auto change_lights = [](Signal& signal, const Load& load, Res<const Layout> layout) {
    const auto other = static_cast<std::uint8_t>(1 - signal.axis);
    signal.age = std::min(signal.age + 1, layout->green_ticks + layout->amber_ticks);
    if (signal.light == Light::green) {
        const bool spent = signal.age >= layout->green_ticks || load.queuing[signal.axis] == 0;
        if (spent && load.queuing[other] > 0) {
            signal = {0, signal.axis, Light::amber};
        }
    } else if (signal.age >= layout->amber_ticks && load.crossing == 0) {
        signal = {0, other, Light::green};
    }
};

constexpr auto watch_lines =
    [](const Signal& signal, const Entrances& entrances, Query<const Queue>& lanes,
       Query<const Odometer, const StopLine>& cars, EventWriter<ReachedGreen> reached) {
        if (signal.light != Light::green) {
            return;
        }
        for (const Entity lane : entrances.streets[signal.axis]) {
            const Entity car = lanes.get<Queue>(lane).first;
            if (car && cars.get<StopLine>(car).at - cars.get<Odometer>(car).reading <= approach) {
                reached.send({car});
            }
        }
    };

// The parallel systems find the few vehicles that change lanes in a tick, and events bring them to
// systems like this one, which write by id.
constexpr auto admit = [](EventReader<ReachedGreen> reached, Cars& cars, Lanes& lanes,
                          Junctions& junctions, Res<const Layout> layout, Res<Dice> dice,
                          Commands& commands) {
    const Roads roads{cars, lanes, junctions, commands};
    for (const ReachedGreen& event : reached) {
        roads.admit(event.car, *layout, *dice);
    }
};

// Trips

constexpr auto end_trips = [](Entity car, const Odometer& odometer, const Destination& destination,
                              EventWriter<TripEnded> ended) {
    if (odometer.reading >= destination.at) {
        ended.send({car});
    }
};

constexpr auto depart = [](EventReader<TripEnded> ended, Cars& cars, Lanes& lanes,
                           Junctions& junctions, Commands& commands) {
    const Roads roads{cars, lanes, junctions, commands};
    for (const TripEnded& event : ended) {
        roads.retire(event.car);
    }
};

// Replaces those that left, in quiet lanes. It tries no lane twice in a tick; the rest wait.
constexpr auto arrive = [](EventReader<TripEnded> ended, Res<const Census> census,
                           Res<Arrivals> arrivals, Kinds& kinds, Cars& cars, Lanes& lanes,
                           Junctions& junctions, Res<const Layout> layout, Res<Dice> dice,
                           Commands& commands) {
    const Roads roads{cars, lanes, junctions, commands};
    auto missing = arrivals->population - census->cars + static_cast<std::int32_t>(ended.size());
    const Entity first = arrivals->driveway;
    while (missing > 0) {
        const Entity lane = arrivals->driveway;
        const Driveway& driveway = lanes.get<Driveway>(lane);
        const bool is_quiet = lanes.get<Queue>(lane).room >= 2 * approach;
        if (is_quiet && roads.launch(lane, metres(4), metres(20), kinds, *layout, *dice)) {
            --missing;
        }
        arrivals->driveway = driveway.next;
        if (driveway.next == first) {
            break;
        }
    }
};

constexpr auto take_census = [](const Speed& speed, Reduce<Census> census) {
    *census += {.cars = 1, .moving = speed.per_tick > 0 ? 1 : 0};
};

// What is read together by id is interleaved, and what `drive` streams through has columns of its
// own.
void register_types(varve::World& world) {
    using varve::OnInstantiate;
    constexpr varve::Storage together = varve::Storage::interleaved;

    world.component<Shape>({.on_instantiate = OnInstantiate::share});
    world.component<Catalogue>({.on_instantiate = OnInstantiate::skip});
    world.component<Engine>();
    world.component<Odometer>();
    world.component<Speed>();
    world.component<Horizon>();
    world.component<Body>({.storage = together});
    world.component<Ahead>({.storage = together});
    world.component<Behind>({.storage = together});
    world.component<Route>({.storage = together});
    world.component<StopLine>({.storage = together});
    world.component<Trip>({.storage = together});
    world.component<Paint>({.storage = together});
    world.component<Crossing>();
    world.component<Turning>();
    world.component<Destination>();

    world.component<Lane>({.storage = together});
    world.component<Queue>({.storage = together});
    world.component<Driveway>({.storage = together});
    world.component<Site>();
    world.component<Entrances>();
    world.component<Exits>();
    world.component<Signal>();
    world.component<Load>();
}

} // namespace

Traffic::Traffic(varve::World& world, varve::Schedule& schedule) {
    register_types(world);

    schedule.add("count_out", count_out);
    schedule.add("change_lights", change_lights).parallel();
    schedule.add("watch_lines", watch_lines).parallel().staggered(reaction_ticks);

    // Reading another entity by id misses the cache, so drivers take turns to look ahead.
    schedule.add("follow", follow).parallel().staggered(reaction_ticks);
    schedule.add<With<Turning>>("corner", corner).parallel();
    schedule.add("drive", drive).parallel();
    schedule.add("leave_junctions", leave_junctions).parallel();
    schedule.add<Without<Crossing>>("end_trips", end_trips).parallel();

    schedule.add("admit", admit);
    schedule.add("depart", depart);
    schedule.add("arrive", arrive);

    // The commands of "update" have been applied by then.
    schedule.add("take_census", take_census).parallel().phase("post_update");
}

} // namespace traffic
