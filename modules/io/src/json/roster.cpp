#include "json/roster.hpp"

#include <algorithm>

#include <varve/limits.hpp>

#include "json/expect.hpp"
#include "json/scalar_reader.hpp"

namespace varve::detail::io::json {
namespace {

void check_slot(Node node, std::size_t slot) {
    if (slot >= limits::entities) {
        refuse_at(node, "the slot " + std::to_string(slot) + " is out of range: a world has " +
                            std::to_string(limits::entities) + ".");
    }
}

} // namespace

Roster::Roster(Node entities, Node free_ids, Budget& budget) {
    budget.charge(expect_array(entities).size(), sizeof(Member));
    members_.reserve(entities.size());
    for (const Node node : entities) {
        const auto [id, components, name, disabled, children] =
            expect_keys(node, {"id", "components", "name", "disabled", "children"});
        const auto position = static_cast<std::uint32_t>(members_.size());
        members_.push_back(
            {id ? claim(id, position, budget) : Entity{}, node, expect_object(components)});
    }
    budget.charge(expect_array(free_ids).size(), sizeof(Entity));
    free_ids_.reserve(free_ids.size());
    for (const Node node : free_ids) {
        free_ids_.push_back(claim(node, freed, budget));
    }
    slots_ = owners_.size();
    for (Member& member : members_) {
        if (!member.id) {
            check_slot(member.node, slots_);
            member.id = Entity::from_bits(std::uint64_t{1} << 32U | slots_++);
        }
    }
}

std::optional<std::size_t> Roster::find(Entity id) const noexcept {
    const std::uint32_t owner = id.index() < owners_.size() ? owners_[id.index()] : unused;
    return owner < freed && members_[owner].id == id ? std::optional<std::size_t>(owner)
                                                     : std::nullopt;
}

std::size_t Roster::follow(Node link) const {
    const Entity id = read_id(link);
    if (const std::optional<std::size_t> position = find(id)) {
        return *position;
    }
    const bool has_other = id && id.index() < owners_.size() && owners_[id.index()] < freed;
    refuse_at(link, "no entity has the id " + to_string(id) + ". " +
                        (has_other ? "Did you mean \"" +
                                         to_string(members_[owners_[id.index()]].id) + "\"?"
                                   : "If it was deleted, delete this link too."));
}

Entity Roster::claim(Node node, std::uint32_t owner, Budget& budget) {
    const Entity id = read_id(node);
    if (id.generation() == 0) {
        refuse_at(node, "no entity can have the id " + to_string(id) + ": generations start at 1.");
    }
    const std::size_t slot = id.index();
    check_slot(node, slot);
    if (slot >= owners_.size()) {
        // Twice, as a vector that grows has room to spare.
        blame(node, [&] { budget.charge(slot + 1 - owners_.size(), 2 * sizeof owner); });
        owners_.resize(slot + 1, unused);
    }
    if (const std::uint32_t other = std::exchange(owners_[slot], owner); other != unused) {
        refuse_at(node, "the slot of " + to_string(id) + " is also that of " +
                            (other == freed ? "an earlier free id"
                                            : "entities[" + std::to_string(other) + "]") +
                            (owner == freed ? ". Remove this free id."
                                            : R"(. Leave out "id" to get a new one.)"));
    }
    return id;
}

} // namespace varve::detail::io::json
