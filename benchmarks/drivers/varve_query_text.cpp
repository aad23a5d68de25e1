// Text queries on a million entities: beside the typed query, and as joins.
#include <span>
#include <vector>

#include <varve/query_text.hpp>
#include <varve/varve.hpp>

#include "harness/components.hpp"
#include "harness/expect.hpp"
#include "harness/suite.hpp"

namespace {

using namespace bench;
using varve::Entity;
using varve::TextQuery;

constexpr std::size_t population = 1'000'000;
constexpr const char* moving = "Position, [in] Velocity, !Planet";

struct Planet {};
struct DockedTo {};

// Each ship is docked to one of a thousand ports, ten of which are planets.
struct Fleet {
    Fleet() {
        world.component<Position>({.name = "Position"});
        world.component<Velocity>({.name = "Velocity"});
        world.component<Planet>({.name = "Planet"});
        world.component<DockedTo>({.name = "DockedTo"});
        world.spawn_batch(ships, Position{}, Velocity{1, 1, 1});
        world.spawn_batch(ports);
        for (std::size_t port = 0; port < ports.size(); port += 100) {
            world.add<Planet>(ports[port]);
        }
    }

    void dock() {
        for (std::size_t ship = 0; ship < ships.size(); ++ship) {
            world.relations().add<DockedTo>(ships[ship], ports[ship % ports.size()]);
        }
    }

    [[nodiscard]] TextQuery compile(const char* text) const {
        return TextQuery::compile(world, text).value();
    }

    template <class Step>
    Result per_ship(Step step) {
        const double ns = best_ns(20, step) / double(population);
        return {ns, std::uint64_t(world.get<Position>(ships.back()).x)};
    }

    // For each row, of which there must be this many.
    Result per_row(const char* text, std::size_t expected) const {
        const TextQuery query = compile(text);
        std::size_t rows = 0;
        const double ns = best_ns(3, [&] {
            rows = 0;
            query.each(world, [&](const varve::QueryRow&) { ++rows; }).value();
        });
        expect(rows == expected, "a text query to find its rows");
        return {ns / double(rows), rows};
    }

    varve::World world{{.loop = varve::Loop::scalar}};
    std::vector<Entity> ships = std::vector<Entity>(population);
    std::vector<Entity> ports = std::vector<Entity>(1000);
};

void advance(Position* positions, const Velocity* velocities, std::size_t count) {
    for (std::size_t row = 0; row < count; ++row) {
        positions[row].x += velocities[row].x;
    }
}

Result typed_spans() {
    Fleet fleet;
    const auto query = fleet.world.query<Position, const Velocity, varve::Without<Planet>>();
    return fleet.per_ship([&] {
        query.each_span([](std::span<Position> p, std::span<const Velocity> v) {
            advance(p.data(), v.data(), p.size());
        });
    });
}

Result text_spans() {
    Fleet fleet;
    const varve::DynamicQuery query = fleet.compile(moving).to_dynamic(fleet.world).value();
    return fleet.per_ship([&] {
        query.each_span([](std::span<const Entity> run, std::span<void* const> columns) {
            advance(static_cast<Position*>(columns[0]), static_cast<const Velocity*>(columns[1]),
                    run.size());
        });
    });
}

Result text_rows() {
    Fleet fleet;
    const varve::DynamicQuery query = fleet.compile(moving).to_dynamic(fleet.world).value();
    return fleet.per_ship([&] {
        query.each([](Entity, std::span<void* const> values) {
            advance(static_cast<Position*>(values[0]), static_cast<const Velocity*>(values[1]), 1);
        });
    });
}

Result each_with_a_field() {
    Fleet fleet;
    const TextQuery query = fleet.compile(moving);
    double sum = 0;
    const auto add = [&](const varve::QueryRow& row) {
        sum += static_cast<const Velocity*>(row.field(1).value)->x;
    };
    const double ns = best_ns(3, [&] { query.each(fleet.world, add).value(); });
    return {ns / double(population), std::uint64_t(sum)};
}

Result join(const char* text, std::size_t rows) {
    Fleet fleet;
    fleet.dock();
    return fleet.per_row(text, rows);
}

// On a chain of parents a million deep.
Result climb(const char* text) {
    Fleet fleet;
    for (std::size_t ship = 1; ship < population; ++ship) {
        fleet.world.hierarchy().attach(fleet.ships[ship - 1], fleet.ships[ship]);
    }
    fleet.world.hierarchy().attach(fleet.ships.back(), fleet.ports[0]);
    return fleet.per_row(text, population);
}

// All that a run costs before its first row.
Result start_up() {
    Fleet fleet;
    fleet.dock();
    const TextQuery query = fleet.compile(moving);
    const double ns = best_ns(5, [&] {
        for (int run = 0; run < 1000; ++run) {
            query.each(fleet.world, [](const varve::QueryRow&) { return false; }).value();
        }
    });
    return {ns / 1000, 0};
}

Result runaway() {
    Fleet fleet;
    const TextQuery query = fleet.compile("Position($a), Position($b), $a != $b");
    return {time_ns([&] { expect(!query.count(fleet.world), "a runaway to be stopped"); }) / 1e6,
            0};
}

} // namespace

int main(int argc, char** argv) {
    Suite suite(argc, argv);
    suite.run("varve", "text_typed_spans", "ns", typed_spans);
    suite.run("varve", "text_dynamic_spans", "ns", text_spans);
    suite.run("varve", "text_dynamic_rows", "ns", text_rows);
    suite.run("varve", "text_each", "ns", [] { return Fleet().per_row(moving, population); });
    suite.run("varve", "text_each_field", "ns", each_with_a_field);
    suite.run("varve", "text_join_few", "ns",
              [] { return join("Position, (DockedTo, $p), Planet($p)", population / 100); });
    suite.run("varve", "text_join_all", "ns",
              [] { return join("Position, (DockedTo, $p)", population); });
    suite.run("varve", "text_up", "ns", [] { return climb("Position, Planet(up)"); });
    suite.run("varve", "text_cascade", "ns", [] { return climb("Position, Planet(cascade)"); });
    suite.run("varve", "text_start", "ns", start_up);
    suite.run("varve", "text_runaway", "ms", runaway);
    return suite.exit_code();
}
