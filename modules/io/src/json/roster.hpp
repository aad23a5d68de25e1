#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <varve/entity.hpp>

#include "json/document.hpp"

namespace varve::detail::io::json {

// The entities and the free ids of a file. No two of them share a slot.
class Roster {
public:
    struct Member {
        Entity id;
        Node node;
        Node components; // An object, or none.
    };

    // An entity without an id gets a slot after all that the file names.
    Roster(Node entities, Node free_ids, Budget& budget);

    [[nodiscard]] std::span<const Member> members() const noexcept { return members_; }
    [[nodiscard]] std::span<const Entity> free_ids() const noexcept { return free_ids_; }
    [[nodiscard]] std::size_t slots() const noexcept { return slots_; }

    // The position of the member that the file gives this id.
    [[nodiscard]] std::optional<std::size_t> find(Entity id) const noexcept;

    // The same for the id in a link, which must be a member's.
    [[nodiscard]] std::size_t follow(Node link) const;

private:
    static constexpr std::uint32_t unused = ~std::uint32_t{0};
    static constexpr std::uint32_t freed = unused - 1;

    Entity claim(Node node, std::uint32_t owner, Budget& budget);

    std::vector<Member> members_;
    std::vector<Entity> free_ids_;
    std::vector<std::uint32_t> owners_; // By slot: a member's position, or one of the two above.
    std::size_t slots_ = 0;
};

} // namespace varve::detail::io::json
