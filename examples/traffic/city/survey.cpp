#include "survey.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <varve/varve.hpp>

#include "components.hpp"
#include "dice.hpp"

namespace traffic {

namespace {

template <class... Resources>
bool has_resources(const varve::World& world) {
    return ((world.try_resource<Resources>() != nullptr) && ...);
}

template <class Component, class... Filters, class Test>
bool all_pass(const varve::World& world, Test test) {
    bool passed = true;
    world.each<Filters...>([&](const Component& value) { passed = passed && test(value); });
    return passed;
}

bool is_one_ring(const varve::World& world) {
    const varve::Entity first = world.resource<Arrivals>().driveway;
    varve::Entity lane = first;
    for (std::size_t left = world.count<Driveway>(); left > 0 && world.has<Driveway>(lane);
         --left) {
        lane = world.get<Driveway>(lane).next;
        if (lane == first) {
            return left == 1;
        }
    }
    return false;
}

} // namespace

const char* find_fault(const varve::World& world) {
    if (!has_resources<Layout, Grid, Seed, Dice, Arrivals, Census>(world)) {
        return "it holds no city";
    }
    const Layout& layout = world.resource<Layout>();
    if (std::min({layout.pitch[0], layout.pitch[1], layout.junction_size, layout.lane_width,
                  layout.longest_trip}) <= 0) {
        return "a size in its Layout is not positive";
    }
    const auto [columns, rows] = world.resource<Grid>();
    if (columns <= 0 ||
        std::int64_t{columns} * rows != static_cast<std::int64_t>(world.count<Site>())) {
        return "its Grid does not match its junctions";
    }
    if (!all_pass<Signal>(world, [](const Signal& signal) { return signal.axis < 2; })) {
        return "the axis of a Signal is not 0 or 1";
    }
    if (!all_pass<Lane>(world, [](const Lane& lane) {
            return lane.heading <= Heading::north && lane.index < lanes_per_street;
        })) {
        return "the heading or the index of a Lane is out of range";
    }
    if (!all_pass<Catalogue, varve::With<varve::Prefab>>(
            world, [](const Catalogue& kind) { return kind.share >= 0 && kind.paints[0] != 0; })) {
        return "a Catalogue has a negative share or no paint";
    }
    return is_one_ring(world) ? nullptr : "its Driveways are not one ring";
}

} // namespace traffic
