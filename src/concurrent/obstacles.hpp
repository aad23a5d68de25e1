#pragma once

#include <span>

#include "base/flat_map.hpp"
#include "concurrent/participant.hpp"
#include "world/state.hpp"

namespace varve::detail {

// Finds the holds that a change would disturb, before it starts, and lists them in a wish. It needs
// the sole latch.
//
// It mirrors the checks in world/rules.hpp. Those still run, so a case that is missed here throws.
class Obstacles {
public:
    // Empties the wish.
    Obstacles(WorldState& world, const Participants& participants, Wish& wish) noexcept;

    [[nodiscard]] bool any() const noexcept { return !wish_.blockers.empty(); }

    // Each accepts any id.
    void put(Entity entity, const TypeInfo& type, Put mode);
    void remove(Entity entity, const TypeInfo& type);
    void clear(const TypeInfo& type);
    void destroy(std::span<const Entity> ids);
    void attach(Entity child, Entity parent);
    void commands(const CommandBuffer& buffer);

    // Those that have mutable references to the type, or to any if it is null.
    void writers(const TypeInfo* type);

    // Other threads' claims that clash with these.
    void claims(const Participant& claimant, std::span<const TypeUse> uses);

    void all_holds();

private:
    // One that a buffer is going to make, and by which the source would go with the target.
    struct NewLink {
        Link target = 0;
        Entity source;
    };

    template <class Accept>
    bool add_holds(Accept accept);
    template <class Pins>
    void add_holds_of(Location at, Pins pins);

    void add_table(const Table& table);
    void row(Entity entity);
    void value(const Component& component, Location at);
    void subtree(Entity root);
    void destroy_one(Entity entity);
    void list_new_links(const CommandBuffer& buffer);

    WorldState& world_;
    const Participants& participants_;
    Wish& wish_;
    FlatMap<bool> doomed_;      // By link. Only kept if links are in use.
    Vector<NewLink> new_links_; // By target.
    bool follows_links_;
};

} // namespace varve::detail
