#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "schedule/system_data.hpp"

namespace varve::detail {

// A schedule's systems in the one order that they count as running in, and which of them can in
// fact run side by side.
struct Order {
    using Systems = std::span<SystemData* const>;

    // Why one system must end before another begins.
    struct Edge {
        const SystemData* first = nullptr;
        const SystemData* second = nullptr;
        std::string reason;
    };

    // Neighbours between which the structure of the world cannot change. An exclusive system is a
    // stage by itself.
    struct Stage {
        Systems systems;
        std::vector<SystemData*> to_prepare{};
        bool records = false;
    };

    // Neighbouring stages that are repeated together, once for each fixed step.
    struct Loop {
        Systems systems;
        std::vector<Stage> stages{};
    };

    struct Phase {
        std::string name;
        Systems systems;
        std::vector<Loop> loops{};
        std::vector<SystemData*> recorders{};
    };

    // Throws if a system is unknown, the constraints have a cycle, or one cannot be parallel.
    Order(std::span<const std::string> phase_names,
          std::span<const std::shared_ptr<SystemData>> added);
    Order(const Order&) = delete;
    Order& operator=(const Order&) = delete;

    std::vector<SystemData*> systems;
    std::vector<SystemData*> with_timers;
    const SystemData* first_fixed = nullptr;
    std::vector<Phase> phases; // Those that have systems.
    std::vector<Edge> edges;   // By the position of the second.
};

// The edges within one phase. Those that follow from others are mostly left out.
void find_edges(Order::Systems phase, std::vector<Order::Edge>& edges);

std::string to_graphviz(const Order& order);

} // namespace varve::detail
