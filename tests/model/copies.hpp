// What the model makes of prefabs. A copy is planned when a verb is called, and a buffer makes it
// later.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "model/model.hpp"

namespace varve::model {

struct Copies {
    /// One entity of one copy.
    struct Piece {
        Entity id{};
        bool is_new = true;
        Entity parent{};
        std::string name{};
        std::vector<Entity> bases{};
        std::vector<Part> parts{};
    };

    struct Link {
        Entity source;
        Pair pair;
    };

    /// The roots come first.
    std::vector<Piece> pieces;
    std::vector<Link> links;
};

/// Plans `count` copies and issues their ids, or refuses. `heir` is null for new roots.
///
/// Ids go level by level, each piece for every copy before the next. No caller can count on that,
/// but it is the only way to know the ids of parts that a buffer holds.
Copies plan_copies(Model& model, Entity heir, std::span<const Entity> bases, std::size_t count);

/// False if it left something out because an entity had died.
bool make_copies(Model& model, const Copies& copies);

} // namespace varve::model
