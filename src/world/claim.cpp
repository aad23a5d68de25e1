// Claiming a world for one thread, and releasing it. The checks are in storage/ownership.hpp.
#include <mutex>

#include <varve/limits.hpp>
#include <varve/world.hpp>

#include "base/fail.hpp"
#include "world/state.hpp"

namespace varve {
namespace {

using detail::fail;
using detail::state_of;
using detail::WorldState;

void check_owner_name(std::string_view name) {
    if (name.empty()) {
        fail(Errc::invalid_name,
             "cannot claim the world without a name. Give one that tells this thread from others.");
    }
    if (name.size() > limits::name_size) {
        fail(Errc::limit_reached, "cannot claim the world: the name has ", name.size(),
             " bytes, and the limit is ", limits::name_size, ".");
    }
}

// The readers of a read-only world open and close iterations at any time.
bool is_iterated(WorldState& world) {
    const std::lock_guard lock(world.mutex);
    return world.walkers.any();
}

// Work in progress has passed its checks already, and would go on under the new rules.
void check_between_calls(WorldState& world, std::string_view verb) {
    if (world.ticking || world.changing() || world.dispatch.applying) {
        fail(Errc::reentered, "cannot ", verb, " during a ", world.ticking ? "tick" : "change",
             " of it. Do it before or afterwards.");
    }
    if (is_iterated(world)) {
        fail(Errc::iterating, "cannot ", verb,
             ": a query is iterating it. Do it once the loops of all threads have ended.");
    }
}

void check_release(WorldState& world) {
    constexpr std::string_view verb = "release the world";
    if (!world.ownership.in_force()) {
        fail(Errc::wrong_thread, "cannot ", verb,
             ": no thread has claimed it. Call world.claim first.");
    }
    if (!world.ownership.is_owner()) {
        world.ownership.refuse(verb);
    }
    check_between_calls(world, verb);
}

} // namespace

void World::claim(std::string_view name) {
    constexpr std::string_view verb = "claim the world";
    WorldState& world = state_of(*state_);
    detail::Ownership& ownership = world.ownership;
    check_owner_name(name);
    if (world.sharing != nullptr) {
        fail(Errc::wrong_thread, "cannot ", verb,
             ": it belongs to a SharedWorld, which any thread may use. Claim only a plain World.");
    }
    const auto lock = ownership.lock();
    const bool unclaimed = !ownership.in_force();
    if (!unclaimed && !ownership.is_owner() && !ownership.is_read_only()) {
        ownership.refuse(verb);
    }
    check_between_calls(world, verb);
    ownership.take(name);
    if (unclaimed) {
        world.hide_type_slots();
    }
    // A Ref that another thread has kept must look its value up again, and is refused then.
    ++world.address_epoch;
}

void World::release() {
    WorldState& world = state_of(*state_);
    const auto lock = world.ownership.lock();
    check_release(world);
    world.drop_claim();
}

void World::release_read_only() {
    WorldState& world = state_of(*state_);
    const auto lock = world.ownership.lock();
    check_release(world);
    world.ownership.leave_read_only();
}

} // namespace varve
