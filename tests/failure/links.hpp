// Steps that give a scene links and observers, and the sweep of a verb that needs them.
#pragma once

#include <cstdint>
#include <vector>

#include "failure/sweep.hpp"

namespace varve::failure {

/// A relation with a value.
struct Owes : Fragile {
    using Fragile::Fragile;
};

/// An exclusive and symmetric one.
struct Weds : Fragile {
    using Fragile::Fragile;
};

/// A transitive relation whose sources die with their targets.
struct Needs {};

/// Instances read their prefab's.
struct Shared : Fragile {
    using Fragile::Fragile;
};

struct Aim {
    Entity target;
};

/// Registers the types above and makes no link, so that a call is the first to need memory for one.
void define_links(Scene& scene);

/// Defines them, and then links the scene. By their places in `ids`:
///
/// - 0 has the children 1, 2 and 3, and 2 has 4 and 5. All six have names.
/// - 6 owes 0, 1 and 7, and 7 owes 1. 8 weds 9, and 10 weds 11. 12 needs 4, and 13 needs 12.
///
/// The prefab has two levels of parts, a slot, pairs, an `Aim` and a `Shared`. The variant has a
/// value of its own, and the instance is made from the variant.
void add_links(Scene& scene);

/// Registers observers of every kind, which write to `Scene::told`. It needs `define_links`.
void watch(Scene& scene);

/// Every entity with its components, name, children and pairs, prefabs and disabled ones included.
std::vector<std::uint64_t> list_links(World& world);

struct LinkTrial {
    Step prepare = add_links;
    Step direct{};
    /// The same verb on the scene's buffer, if that has it.
    Step record{};
    Scale scale = Scale::one;
};

/// Sweeps the verb called directly, recorded and applied, without observers and with them.
void sweep_links(const LinkTrial& trial);

} // namespace varve::failure
