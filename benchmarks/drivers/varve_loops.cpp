// Varve's other ways through a query, on the iteration rows.
//   varve-scalar  each, with the vector loop turned off
//   varve-range   a range-based for loop
#include <varve/varve.hpp>

#include "workloads.hpp"

namespace {

using namespace bench;

enum class Style { scalar_each, range_for };

template <Style S>
class World {
public:
    using Id = varve::Entity;

    Id spawn(const Position& p, const Velocity& v, const Health& h) {
        return world_.spawn(p, v, h);
    }

    void add_tags(Id id, unsigned mask) {
        for_each_tag(mask, [&]<class T>(T) { world_.add<T>(id); });
    }

    void integrate() {
        if constexpr (S == Style::scalar_each) {
            movers_.each([](Position& p, const Velocity& v) { advance(p, v); });
        } else {
            for (auto [entity, p, v] : movers_) {
                advance(p, v);
            }
        }
    }

    template <class F>
    void each_body(F f) const {
        world_.each([&](const Position& p, const Velocity& v, const Health& h) { f(p, v, h); });
    }

private:
    varve::World world_{varve::WorldOptions{.loop = varve::Loop::scalar}};
    varve::Query<Position, const Velocity> movers_ = world_.query<Position, const Velocity>();
};

} // namespace

int main(int argc, char** argv) {
    Suite suite(argc, argv);
    run_iteration<World<Style::scalar_each>>(suite, "varve-scalar");
    run_iteration<World<Style::range_for>>(suite, "varve-range");
    return suite.exit_code();
}
