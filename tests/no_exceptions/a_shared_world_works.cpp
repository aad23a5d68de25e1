#include <thread>
#include <vector>

#include <varve/shared_world.hpp>

#include "no_exceptions/check.hpp"
#include "support/components.hpp"

int main() {
    using namespace varve;
    using namespace varve::test;

    SharedWorld shared;
    std::vector<Entity> ids(100);
    shared.spawn_batch(ids, Health{1});
    Transaction loser = shared.begin();
    loser.set(ids[0], Health{2});

    Pin<Health> pin = shared.pin<Health>(ids[0]);
    std::thread destroyer([&] { shared.destroy(ids[0]); });
    CHECK(shared.transact([&](Transaction& tx) { tx.get_mut<Health>(ids[1]).hp = 3; }));
    CHECK(shared.alive(ids[0]));
    pin.reset();
    destroyer.join();

    CHECK(loser.commit().error().code == Errc::conflict);
    CHECK(shared.read<Health>(ids[1]).value_or(Health{}).hp == 3);
    CHECK(validate(*shared.exclusive()));
}
