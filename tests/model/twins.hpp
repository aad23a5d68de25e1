#pragma once

#include <cstdint>
#include <string>

#include "model/operation.hpp"

namespace varve::model {

/// Two worlds that get the same operations, and must give the same ids and order.
///
/// One is compared with its model after every step and also gets reads, queries, observers and
/// registrations of its own. The other is left alone, so that it shows what those would have hidden
/// or caused.
class Twins {
public:
    /// The memory resource, or null for the built-in allocator, is for the watched world.
    Twins(const Setup& setup, std::pmr::memory_resource* memory);

    /// Pushes the watched world's component ids past the 256 that tables match exactly.
    void register_unused_components();
    void register_components();

    /// Runs the operation that the seed picks.
    void step(std::uint64_t seed);
    /// Compares both worlds in full, with the order of every component.
    void finish();

    [[nodiscard]] const std::string& story() const;

private:
    void disturb(Dice& dice);
    void compare_transcripts();

    Trial watched_;
    Trial quiet_;
    const Trial* current_ = &watched_;
    int extra_components_ = 0;
};

} // namespace varve::model
