#include "schedule/order.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/fail.hpp"

namespace varve::detail {
namespace {

// Sorts by phase and by `before` and `after`, and otherwise keeps the order of adding.
class Sorting {
public:
    Sorting(std::span<const std::string> phases, std::span<const std::shared_ptr<SystemData>> added)
        : added_(added), nodes_(added.size()) {
        for (std::size_t index = 0; index < added.size(); ++index) {
            by_name_[added[index]->name] = index;
            nodes_[index].phase = std::ranges::find(phases, added[index]->phase) - phases.begin();
        }
        for (std::size_t index = 0; index < added.size(); ++index) {
            for (const std::string& other : added[index]->before) {
                constrain(index, find(other, index, "before"));
            }
            for (const std::string& other : added[index]->after) {
                constrain(find(other, index, "after"), index);
            }
        }
    }

    std::vector<SystemData*> run() {
        std::set<std::pair<std::ptrdiff_t, std::size_t>> ready;
        for (std::size_t index = 0; index < nodes_.size(); ++index) {
            if (nodes_[index].waiting == 0) {
                ready.emplace(nodes_[index].phase, index);
            }
        }
        std::vector<SystemData*> sorted;
        while (!ready.empty()) {
            const std::size_t next = ready.extract(ready.begin()).value().second;
            sorted.push_back(added_[next].get());
            for (const std::size_t later : nodes_[next].later) {
                if (--nodes_[later].waiting == 0) {
                    ready.emplace(nodes_[later].phase, later);
                }
            }
        }
        if (sorted.size() != nodes_.size()) {
            fail_cycle();
        }
        return sorted;
    }

private:
    struct Node {
        std::ptrdiff_t phase = 0;
        std::size_t waiting = 0;
        std::vector<std::size_t> earlier;
        std::vector<std::size_t> later;
    };

    std::size_t find(const std::string& name, std::size_t asker, const char* relation) const {
        const auto found = by_name_.find(name);
        if (found == by_name_.end()) {
            fail(Errc::invalid_system, "the system \"", added_[asker]->name, "\" is to run ",
                 relation, " \"", name,
                 "\", but there is no such system. Add it, or fix the name.");
        }
        return found->second;
    }

    void constrain(std::size_t first, std::size_t second) {
        if (nodes_[first].phase > nodes_[second].phase) {
            fail(Errc::cycle, "the system \"", added_[first]->name, "\" is to run before \"",
                 added_[second]->name, "\", but its phase \"", added_[first]->phase,
                 "\" comes after \"", added_[second]->phase,
                 "\", which is a cycle. Move one of them, or drop the constraint.");
        }
        nodes_[first].later.push_back(second);
        nodes_[second].earlier.push_back(first);
        ++nodes_[second].waiting;
    }

    // Every system that is left waits for another that is, so going backwards must end in a cycle.
    [[noreturn]] void fail_cycle() const {
        const auto is_left = [this](std::size_t index) { return nodes_[index].waiting != 0; };
        std::size_t at = 0;
        while (!is_left(at)) {
            ++at;
        }
        std::vector<std::size_t> path;
        while (std::ranges::find(path, at) == path.end()) {
            path.push_back(at);
            at = *std::ranges::find_if(nodes_[at].earlier, is_left);
        }
        std::string cycle = text_of("\"", added_[at]->name, "\"");
        path.erase(path.begin(), std::ranges::find(path, at));
        for (; !path.empty(); path.pop_back()) {
            cycle += text_of(" before \"", added_[path.back()]->name, "\"");
        }
        fail(Errc::cycle, "the order of the systems has a cycle: ", cycle,
             ". Drop one of these constraints.");
    }

    std::span<const std::shared_ptr<SystemData>> added_;
    std::vector<Node> nodes_;
    std::unordered_map<std::string_view, std::size_t> by_name_;
};

// Calls `visit(Systems)` for each run of neighbours that `belong(earlier, later)` together.
template <class Belong, class Visit>
void for_each_group(Order::Systems systems, Belong belong, Visit visit) {
    while (!systems.empty()) {
        std::size_t size = 1;
        while (size < systems.size() && belong(*systems[size - 1], *systems[size])) {
            ++size;
        }
        visit(systems.first(size));
        systems = systems.subspan(size);
    }
}

bool share_phase(const SystemData& earlier, const SystemData& later) noexcept {
    return earlier.phase == later.phase;
}

// A step is often given as a float in one place and as a double in another.
bool share_loop(const SystemData& earlier, const SystemData& later) noexcept {
    return earlier.fixed == later.fixed &&
           (!later.fixed || static_cast<float>(earlier.period) == static_cast<float>(later.period));
}

bool share_stage(const SystemData& earlier, const SystemData& later) noexcept {
    return !earlier.flushes && !earlier.exclusive && !later.exclusive;
}

Order::Stage stage_of(Order::Systems systems, std::span<const Order::Edge> edges) {
    Order::Stage stage{systems};
    const std::size_t first = systems.front()->position;
    for (SystemData* system : systems) {
        stage.records = stage.records || system->records;
        if (system->needs_preparing()) {
            stage.to_prepare.push_back(system);
        }
        const auto own =
            std::ranges::equal_range(edges, system->position, {},
                                     [](const Order::Edge& edge) { return edge.second->position; });
        for (const Order::Edge& edge : own) {
            if (edge.first->position >= first) {
                system->blockers.push_back(edge.first);
                systems[edge.first->position - first]->followers.push_back(system);
            }
        }
    }
    return stage;
}

} // namespace

Order::Order(std::span<const std::string> phase_names,
             std::span<const std::shared_ptr<SystemData>> added)
    : systems(Sorting(phase_names, added).run()) {
    for (std::size_t position = 0; position < systems.size(); ++position) {
        SystemData& system = *systems[position];
        system.check_complete();
        system.position = position;
        system.blockers.clear();
        system.followers.clear();
        if (system.has_timer()) {
            with_timers.push_back(&system);
        }
        first_fixed = first_fixed == nullptr && system.fixed ? &system : first_fixed;
    }
    for_each_group(systems, share_phase, [this](Systems of_phase) {
        Phase& phase = phases.emplace_back(Phase{of_phase.front()->phase, of_phase});
        std::ranges::copy_if(of_phase, std::back_inserter(phase.recorders), &SystemData::records);
        find_edges(of_phase, edges);
        for_each_group(of_phase, share_loop, [&](Systems of_loop) {
            Loop& loop = phase.loops.emplace_back(Loop{of_loop});
            for_each_group(of_loop, share_stage, [&](Systems of_stage) {
                loop.stages.push_back(stage_of(of_stage, edges));
            });
        });
    });
}

} // namespace varve::detail
