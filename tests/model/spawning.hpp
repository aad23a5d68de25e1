// Every way to spawn that World and Commands share.
#pragma once

#include <cstddef>
#include <vector>

#include <varve/commands.hpp>

#include "model/trial.hpp"

namespace varve::model {

using Unit = Archetype<Flag, Plain, Text>;
using Archer = Archetype<Unit, Aligned>;

struct Newcomer {
    Entity id;
    std::vector<Part> parts;
};

/// Distinct components, a few at most.
std::vector<Kind> pick_kinds(Dice& dice);

/// Both issue the ids in the model, and leave it to the caller to bring them to life there.
template <class Target>
Newcomer spawn_one(Trial& trial, Dice& dice, Target& target);

template <class Target>
std::vector<Newcomer> spawn_many(Trial& trial, Dice& dice, Target& target);

} // namespace varve::model
