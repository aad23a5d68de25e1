// Varve on the rows for snapshots, restores and hashes.
#include <cstdint>
#include <vector>

#include <varve/history.hpp>

#include "drivers/varve_adapter.hpp"
#include "workloads.hpp"
#include "workloads/history.hpp"

namespace {

using namespace bench;

class World : public VarveAdapter<> {
public:
    void integrate() {
        world_.each([](Position& p, const Velocity& v) { advance(p, v); });
    }

    void rewrite_all() {
        world_.each([](Position& p, Velocity& v, Health& h) {
            p.x += 1;
            v.x += 1;
            ++h.hp;
        });
    }

    void save() { saved_ = varve::snapshot(world_); }
    void keep() { kept_.push_back(varve::snapshot(world_)); }
    void restore() { varve::restore(world_, saved_); }
    std::uint64_t hash() const { return varve::state_hash(world_); }
    std::uint64_t hash_afresh() const { return varve::state_hash(varve::snapshot(world_)); }

private:
    varve::Snapshot saved_;
    std::vector<varve::Snapshot> kept_;
};

} // namespace

int main(int argc, char** argv) {
    Suite suite(argc, argv);
    run_snapshot<World>(suite, "varve");
    run_history<World>(suite, "varve");
    return suite.exit_code();
}
