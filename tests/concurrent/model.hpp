// Random verbs and a description of their result, for comparing a shared world or a transaction
// with a plain World. Entities go by their place in a list, as the ids themselves may differ.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "concurrent/fixture.hpp"

namespace varve::test {

// The same numbers with every standard library.
class Dice {
public:
    explicit Dice(int seed) : state_(static_cast<std::uint64_t>(seed)) {}

    int roll(int sides) {
        state_ = state_ * 6364136223846793005U + 1442695040888963407U;
        return static_cast<int>((state_ >> 33U) % static_cast<std::uint64_t>(sides));
    }

    std::size_t place_in(const Ids& ids) {
        return static_cast<std::size_t>(roll(static_cast<int>(ids.size())));
    }

private:
    std::uint64_t state_;
};

// Runs one verb on entities of `ids`, which must not be empty, and adds those that it spawns.
// Returns the verb's number, and its result or the code of its refusal. It never writes `Position`.
template <class AnyWorld>
std::string random_verb(AnyWorld& world, Ids& ids, Dice& dice);

// What it says of these entities, by id and through queries.
std::string describe(const World& world, const Ids& ids);
std::string describe(const Transaction& transaction, const Ids& ids);

} // namespace varve::test
