// Varve on the rows of extra_workloads.hpp.
//   varve      table storage and the everyday API
//   varve-ref  the get rows, read through a varve::Ref
#include <cstddef>
#include <utility>
#include <vector>

#include <varve/varve.hpp>

#include "drivers/varve_adapter.hpp"
#include "extra_workloads.hpp"

namespace {

using namespace bench;

class World : public VarveAdapter<> {
public:
    void spawn_named(const Position& p, Name&& name) { world_.spawn(p, std::move(name)); }
    void spawn_bare(std::vector<Id>& ids) { world_.spawn_batch(ids); }

    std::size_t size() const { return world_.size(); }

    void integrate() {
        movers_.each([](Position& p, const Velocity& v) { advance(p, v); });
    }

    Position& position_mut(Id id) { return world_.get_mut<Position>(id); }
    void assign_position(Id id, const Position& p) { world_.assign(id, p); }
    varve::Ref<Position> position_ref(Id id) { return world_.ref<Position>(id); }

    void enable_velocity(Id id, bool on) {
        if (on) {
            world_.enable<Velocity>(id);
        } else {
            world_.disable<Velocity>(id);
        }
    }

    template <class T>
    void add(Id id) {
        world_.add<T>(id);
    }

    template <class T>
    std::size_t count() const {
        return world_.count<varve::With<T>>();
    }

    template <class F>
    void each_named(F f) const {
        world_.each([&](const Position& p, const Name& name) { f(p, name); });
    }

private:
    varve::Query<Position, const Velocity> movers_ = world_.query<Position, const Velocity>();
};

// Apart from World, because a Changed query makes every write to its component cost more.
class WatchedWorld : public World {
public:
    void set_velocity(Id id, const Velocity& v) { world_.assign(id, v); }

    void integrate_changed() {
        steered_.each([](Position& p, const Velocity& v) { advance(p, v); });
    }

private:
    varve::Query<Position, const Velocity, varve::Changed<Velocity>> steered_ =
        world_.query<Position, const Velocity, varve::Changed<Velocity>>();
};

class QueriedWorld : public World {
public:
    QueriedWorld() {
        for_each_tag(~0U, [&]<class T>(T) { tags_.push_back(world_.component<T>()); });
    }

    void keep_query(int a, int b) {
        kept_.push_back(world_.query({{position_, varve::Use::read},
                                      {tags_[std::size_t(a)], varve::Use::with},
                                      {tags_[std::size_t(b)], varve::Use::with}}));
    }

    std::size_t count_kept() const {
        std::size_t matches = 0;
        for (const varve::DynamicQuery& query : kept_) {
            matches += query.count();
        }
        return matches;
    }

    void drop_empty_tables() { world_.shrink(); }

private:
    varve::ComponentId position_ = world_.component<Position>();
    std::vector<varve::ComponentId> tags_;
    std::vector<varve::DynamicQuery> kept_;
};

} // namespace

int main(int argc, char** argv) {
    Suite suite(argc, argv);
    run_bare_ids<World>(suite, "varve");
    run_strings<World>(suite, "varve");
    run_writes<World>(suite, "varve");
    run_refs<World>(suite, "varve-ref");
    run_disabled<World>(suite, "varve");
    run_changed<WatchedWorld>(suite, "varve");
    run_cached_queries<QueriedWorld>(suite, "varve");
    run_table_memory<World>(suite, "varve");
    run_large_growth<World>(suite, "varve");
    run_large_batches<World>(suite, "varve");
    return suite.exit_code();
}
