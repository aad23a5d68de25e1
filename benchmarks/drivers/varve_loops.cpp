// Varve's other ways through a query, on the iteration rows.
//   varve-scalar  each, with the vector loop turned off
//   varve-range   a range-based for loop
#include <varve/varve.hpp>

#include "drivers/varve_adapter.hpp"
#include "workloads.hpp"

namespace {

using namespace bench;

enum class Style { scalar_each, range_for };

template <Style S>
class World : public VarveAdapter<> {
public:
    World() : VarveAdapter({.loop = varve::Loop::scalar}) {}

    void integrate() {
        if constexpr (S == Style::scalar_each) {
            movers_.each([](Position& p, const Velocity& v) { advance(p, v); });
        } else {
            for (auto [entity, p, v] : movers_) {
                advance(p, v);
            }
        }
    }

private:
    varve::Query<Position, const Velocity> movers_ = world_.query<Position, const Velocity>();
};

} // namespace

int main(int argc, char** argv) {
    Suite suite(argc, argv);
    run_iteration<World<Style::scalar_each>>(suite, "varve-scalar");
    run_iteration<World<Style::range_for>>(suite, "varve-range");
    return suite.exit_code();
}
