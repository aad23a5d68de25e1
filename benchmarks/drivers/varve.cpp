// Varve on the rows that every library shares, through the everyday API.
//   varve         table storage, apart from Burning in add_remove_sparse
//   varve-sparse  Burning in sparse storage
//   varve-mixed   a command buffer with more than one kind of command, which is not one batch
#include <cstddef>
#include <cstdint>
#include <vector>

#include <varve/varve.hpp>

#include "drivers/varve_adapter.hpp"
#include "workloads.hpp"

namespace {

using namespace bench;

template <varve::Storage BurningStorage>
class World : public VarveAdapter<> {
public:
    World() { world_.component<Burning>({.storage = BurningStorage}); }

    void integrate() {
        movers_.each([](Position& p, const Velocity& v) { advance(p, v); });
    }

    void enable_burning(Id id, bool on) {
        if (on) {
            world_.enable<Burning>(id);
        } else {
            world_.disable<Burning>(id);
        }
    }

    void ignite_deferred(const std::vector<Id>& ids, const std::vector<Burning>& values) {
        for (std::size_t i = 0; i < ids.size(); ++i) {
            commands_.set(ids[i], values[i]);
        }
        commands_.apply();
    }

    std::size_t count_uncached() const { return world_.count<const Position, Tag<0>, Tag<1>>(); }

    varve::Commands& commands() { return commands_; }

private:
    varve::Commands commands_{world_};
    varve::Query<Position, const Velocity> movers_ = world_.query<Position, const Velocity>();
};

struct MixedCommands : World<varve::Storage::table> {
    void ignite_deferred(const std::vector<Id>& ids, const std::vector<Burning>& values) {
        commands().remove<Burning>(ids.front());
        World::ignite_deferred(ids, values);
    }
};

class Sprites {
public:
    void spawn_sprite(Dirty d, const Transform& t, Render r) { world_.spawn(d, t, r); }

    std::uint64_t draw_all() {
        std::uint64_t work = 0;
        sprites_.each(
            [&](Dirty& d, const Transform& t, const Render& r) { work += draw(d, t, r); });
        return work;
    }

private:
    varve::World world_;
    varve::Query<Dirty, const Transform, const Render> sprites_ =
        world_.query<Dirty, const Transform, const Render>();
};

} // namespace

int main(int argc, char** argv) {
    Suite suite(argc, argv);

    using Tables = World<varve::Storage::table>;
    run_iteration<Tables>(suite, "varve");
    run_sprites<Sprites>(suite, "varve");
    run_growth<Tables>(suite, "varve");
    run_destruction<Tables>(suite, "varve");
    run_access<Tables>(suite, "varve");
    run_composition<Tables>(suite, "varve");
    run_toggle<Tables>(suite, "varve");
    run_commands<Tables>(suite, "varve");
    run_commands<MixedCommands>(suite, "varve-mixed");
    run_query<Tables>(suite, "varve");
    run_empty_world<varve::World>(suite, "varve");

    using Sparse = World<varve::Storage::sparse>;
    run_sparse<Sparse>(suite, "varve");
    run_composition<Sparse>(suite, "varve-sparse");
    return suite.exit_code();
}
