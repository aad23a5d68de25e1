// What each loaded script has added, so that a reload can take it back. It is kept in the world,
// and so stays true across a restore, a save and a load.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <varve/world.hpp>

namespace varve::detail::script {

// A component or a pair that a loaded script has added to an entity that outlasts a reload.
struct Gift {
    Entity entity;
    ComponentId component;
    Entity target;

    auto operator<=>(const Gift&) const = default;
};

struct Ledger {
    std::string script;
    std::vector<Gift> gifts; // Sorted. Those with a null entity are resources.

    // The name of the tag that the script's entities have.
    [[nodiscard]] std::string tag() const { return "flecs.script.MadeBy:" + script; }
};

[[nodiscard]] Ledger read_ledger(const World& world, std::string_view script);

// One with no gifts leaves no trace.
void write_ledger(World& world, const Ledger& ledger);

} // namespace varve::detail::script
