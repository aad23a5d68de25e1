#include "build.hpp"

#include <algorithm>
#include <cstddef>
#include <tuple>
#include <utility>
#include <vector>

#include "components.hpp"
#include "roads.hpp"

namespace traffic {

using varve::Entity;

namespace {

// Streets alternate in direction and wrap round, so their number is even. The spare junctions thin
// out a small city, where a few red lights would otherwise hold most of the cars.
Grid grid_for(const Plan& plan) {
    constexpr std::int32_t spare = 16;
    const std::int32_t junctions = plan.cars / plan.layout.cars_per_junction + spare;
    Grid grid{2, 2};
    while (grid.columns * grid.rows < junctions) {
        (grid.columns == grid.rows ? grid.columns : grid.rows) += 2;
    }
    return grid;
}

void make_prefabs(varve::World& world, std::span<const VehicleKind> kinds) {
    for (const VehicleKind& kind : kinds) {
        const Entity prefab =
            world.spawn(varve::Prefab{}, kind.shape, kind.body, kind.engine, kind.catalogue,
                        Speed{metres_per_second(1)}, Odometer{}, Horizon{}, Ahead{}, Behind{},
                        Route{}, StopLine{}, Trip{}, Paint{});
        world.names().set(prefab, kind.name);
    }
}

// Returns the lanes.
std::vector<Entity> lay_streets(varve::World& world, const Grid& grid, const Layout& layout,
                                Dice& dice) {
    std::vector<Entity> junctions;
    for (std::int32_t row = 0; row < grid.rows; ++row) {
        for (std::int32_t column = 0; column < grid.columns; ++column) {
            // The first greens are short, or all who start towards a red light would wait at once.
            const Signal signal{layout.green_ticks - dice.roll(ticks_per_second),
                                static_cast<std::uint8_t>(dice.roll(2)), Light::green};
            junctions.push_back(
                world.spawn(Site{column, row}, signal, Load{}, Entrances{}, Exits{}));
        }
    }
    const auto junction_at = [&](std::int32_t column, std::int32_t row) {
        const std::int32_t index =
            (row + grid.rows) % grid.rows * grid.columns + (column + grid.columns) % grid.columns;
        return junctions[static_cast<std::size_t>(index)];
    };

    std::vector<Entity> lanes;
    const auto lay_street = [&](Entity from, Entity to, Heading heading) {
        const std::size_t axis = axis_of(heading);
        const Length length = layout.pitch[axis] - layout.junction_size;
        for (std::uint8_t index = 0; index < lanes_per_street; ++index) {
            lanes.push_back(world.spawn(Lane{to, length, heading, index},
                                        Queue{.first = {}, .last = {}, .room = length},
                                        Driveway{}));
            world.get_mut<Exits>(from).streets[axis][index] = lanes.back();
            world.get_mut<Entrances>(to).streets[axis][index] = lanes.back();
        }
    };
    for (const Entity to : junctions) {
        const auto [column, row] = world.get<Site>(to);
        const bool east = row % 2 == 0;
        const bool south = column % 2 == 0;
        lay_street(junction_at(column + (east ? -1 : 1), row), to,
                   east ? Heading::east : Heading::west);
        lay_street(junction_at(column, row + (south ? -1 : 1)), to,
                   south ? Heading::south : Heading::north);
    }
    return lanes;
}

// Not std::shuffle, whose order differs between standard libraries.
void shuffle(std::vector<Entity>& lanes, Dice& dice) {
    for (std::size_t count = lanes.size(); count > 1; --count) {
        const std::int32_t pick = dice.roll(static_cast<std::int32_t>(count));
        std::swap(lanes[count - 1], lanes[static_cast<std::size_t>(pick)]);
    }
}

// Cuts each lane into slots and fills them from the front, each with the same chance.
void fill_lanes(varve::World& world, std::span<const Entity> lanes, const Plan& plan, Dice& dice) {
    constexpr std::int32_t slots = 4;
    varve::Commands commands(world);
    const Cars cars =
        world.query<Route, StopLine, Ahead, Behind, Trip, const Odometer, const Body>();
    const Lanes queues = world.query<const Lane, const Driveway, Queue>();
    const Junctions junctions = world.query<const Exits, Load>();
    const Kinds kinds = world.query<const Catalogue, const Body, varve::With<varve::Prefab>>();
    const Roads roads{cars, queues, junctions, commands};

    std::int32_t missing = plan.cars;
    std::int32_t slots_left = slots * static_cast<std::int32_t>(lanes.size());
    for (const Entity lane : lanes) {
        const Length size = world.get<Lane>(lane).length / slots;
        for (Length end = slots * size; end > 0; end -= size) {
            if (dice.roll(slots_left--) < missing &&
                roads.launch(lane, end - size, end, kinds, plan.layout, dice)) {
                commands.apply();
                --missing;
            }
        }
    }
    world.set_resource(Census{.cars = plan.cars - missing, .moving = plan.cars - missing});
}

} // namespace

bool retune_city(varve::World& world, const Design& design) {
    const auto streets = [](const Layout& layout) {
        return std::tuple(layout.pitch, layout.junction_size, layout.lane_width,
                          layout.cars_per_junction);
    };
    const auto has_prefab = [&world](const VehicleKind& kind) {
        const Body* const body = world.try_get<Body>(world.names().find_child({}, kind.name));
        return body != nullptr && body->length == kind.body.length &&
               body->width == kind.body.width;
    };
    if (streets(world.resource<Layout>()) != streets(design.layout) ||
        world.count<Catalogue, varve::Prefab>() != design.kinds.size() ||
        !std::ranges::all_of(design.kinds, has_prefab)) {
        return false;
    }
    world.set_resource(design.layout);
    for (const VehicleKind& kind : design.kinds) {
        const Entity prefab = world.names().find_child({}, kind.name);
        world.set(prefab, kind.shape);
        world.set(prefab, kind.engine);
        world.set(prefab, kind.catalogue);
        for (const Entity car : world.relations().sources<varve::IsA>(prefab)) {
            if (Engine* const own = world.try_get_mut<Engine>(car)) {
                *own = kind.engine;
            }
        }
    }
    return true;
}

void build_city(varve::World& world, const Plan& plan) {
    Dice dice{plan.seed};
    const Grid grid = grid_for(plan);
    make_prefabs(world, plan.kinds);
    std::vector<Entity> lanes = lay_streets(world, grid, plan.layout, dice);
    fill_lanes(world, lanes, plan, dice);

    shuffle(lanes, dice);
    for (std::size_t at = 0; at < lanes.size(); ++at) {
        world.assign(lanes[at], Driveway{lanes[(at + 1) % lanes.size()]});
    }
    world.set_resource(Arrivals{lanes.front(), plan.cars});
    world.set_resource(plan.layout);
    world.set_resource(grid);
    world.set_resource(Seed{plan.seed});
    world.set_resource(dice);
}

} // namespace traffic
