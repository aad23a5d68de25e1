// Varve on the rows for hierarchies, relations, prefabs and observers, through the everyday API.
//   varve  table storage, apart from Burning in observer_terms_sparse
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <varve/varve.hpp>

#include "drivers/varve_adapter.hpp"
#include "workloads/hierarchy.hpp"
#include "workloads/observing.hpp"
#include "workloads/relinking.hpp"

namespace {

using namespace bench;

using World = VarveAdapter<>;

template <varve::Storage BurningStorage>
class ObservedWorld : public World {
public:
    ObservedWorld() { world_.component<Burning>({.storage = BurningStorage}); }

    void observe_positions(std::uint64_t& total) {
        observers_.push_back(world_.on_set<Position>(
            [&total](Id, const Position& p) { total += std::uint32_t(p.x); }));
    }

    void observe_matches(std::uint64_t& entered, std::uint64_t& left) {
        using Needed = varve::With<Velocity, Burning>;
        using Barred = varve::Without<Tag<0>>;
        observers_.push_back(world_.on_enter<const Position, Needed, Barred>(
            [&entered](Id, const Position& p) { entered += std::uint32_t(p.x); }));
        observers_.push_back(world_.on_exit<const Position, Needed, Barred>(
            [&left](Id, const Position& p) { left += std::uint32_t(p.y); }));
    }

    void observe_strangers(int count) {
        for (int i = 0; i < count; ++i) {
            const std::string name = "Stranger" + std::to_string(i);
            const varve::ComponentId stranger =
                world_.component({.name = name, .size = 4, .alignment = 4});
            observers_.push_back(observe_stranger(stranger, i % 4));
        }
    }

private:
    varve::Observer observe_stranger(varve::ComponentId stranger, int kind) {
        const auto complain = [](Id, auto) { expect(false, "no unrelated observer to run"); };
        const std::array<varve::Term, 2> terms = {
            {{world_.component<Position>(), varve::Use::read}, {stranger, varve::Use::with}}};
        switch (kind) {
        case 0:
            return world_.on_add(stranger, complain);
        case 1:
            return world_.on_set(stranger, complain);
        case 2:
            return world_.on_remove(stranger, complain);
        default:
            return world_.on_enter(terms, complain);
        }
    }

    std::vector<varve::Observer> observers_;
};

class TouchingWorld : public World {
public:
    void touch(Id source, Id target) { world_.relations().add<Touches>(source, target); }
    void part(Id source, Id target) { world_.relations().remove<Touches>(source, target); }

    template <class F>
    void each_touched(Id source, F f) const {
        for (const Id target : world_.relations().targets<Touches>(source)) {
            f(target);
        }
    }
};

class PrefabWorld : public World {
public:
    void define_prefab(const Bodies& parts) {
        const auto spawn_part = [&](std::size_t i) {
            return world_.spawn(varve::Prefab{}, parts.positions[i], parts.velocities[i],
                                parts.healths[i]);
        };
        prefab_ = spawn_part(0);
        for (std::size_t i = 1; i < parts.size(); ++i) {
            world_.hierarchy().attach(spawn_part(i), prefab_);
        }
    }

    void instantiate(std::uint32_t count) {
        std::vector<Id> roots(count);
        world_.prefabs().instantiate(prefab_, roots);
    }

private:
    Id prefab_;
};

class Trees {
public:
    using Id = varve::Entity;

    Id add_root(const Local& local) { return world_.spawn(local, Global{}); }

    Id add_child(Id parent, const Local& local) {
        const Id child = add_root(local);
        attach(child, parent);
        return child;
    }

    void attach(Id child, Id parent) { world_.hierarchy().attach(child, parent); }
    void detach(Id child) { world_.hierarchy().detach(child); }
    void finish_build() {}

    void propagate() {
        nodes_.parents_first().each([](const Local& local, Global& global, const Global* parent) {
            global = compose(parent != nullptr ? *parent : Global{}, local);
        });
    }

    void destroy_trees(const std::vector<Id>& roots) { world_.destroy_batch(roots); }

    std::vector<Id> children(Id parent) const {
        const varve::EntityRange range = world_.hierarchy().children(parent);
        return {range.begin(), range.end()};
    }

    template <class F>
    void each_global(F f) const {
        world_.each([&](const Global& global) { f(global); });
    }

private:
    varve::World world_;
    varve::Query<const Local, Global, varve::FromParent<const Global>> nodes_ =
        world_.query<const Local, Global, varve::FromParent<const Global>>();
};

} // namespace

int main(int argc, char** argv) {
    Suite suite(argc, argv);

    using Observed = ObservedWorld<varve::Storage::table>;
    run_observer<Observed>(suite, "varve");
    run_crowded_observer<Observed>(suite, "varve");
    run_observer_terms<Observed>(suite, "varve");
    run_sparse_observer_terms<ObservedWorld<varve::Storage::sparse>>(suite, "varve");

    run_hierarchy<Trees>(suite, "varve");
    run_reparenting<Trees>(suite, "varve");
    run_siblings<Trees>(suite, "varve");
    run_pairs<TouchingWorld>(suite, "varve");
    run_prefab<PrefabWorld>(suite, "varve");
    return suite.exit_code();
}
