#include "support/ids.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "support/components.hpp"

namespace varve::test {

Ids sorted(Ids ids) {
    std::sort(ids.begin(), ids.end());
    return ids;
}

Ids shuffled(Ids ids) {
    std::uint64_t state = 1;
    for (std::size_t left = ids.size(); left > 1; --left) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        std::swap(ids[left - 1], ids[(state >> 33U) % left]);
    }
    return ids;
}

Ids every_nth(const Ids& ids, std::size_t step) {
    Ids picked;
    for (std::size_t i = 0; i < ids.size(); i += step) {
        picked.push_back(ids[i]);
    }
    return picked;
}

void append(Ids& ids, Entity entity) {
    ids.push_back(entity);
}

Ids spawn_movers(World& world, int count) {
    Ids ids;
    for (int i = 0; i < count; ++i) {
        append(ids, world.spawn(Position{i, 0}, Velocity{i}));
    }
    return ids;
}

ReusedSlot reuse_a_slot(World& world) {
    const Entity stale = world.spawn(Position{-1, -1});
    world.destroy(stale);
    return {stale, world.spawn(Position{7, 7})};
}

} // namespace varve::test
