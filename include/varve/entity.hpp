#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>

#include <varve/detail/compiler.hpp>

namespace varve {

/// The id of an entity: a slot, and a generation that tells the slot's occupants apart.
///
/// A default-constructed id is null. Once dead, an id stays dead however often its slot is reused.
class Entity {
public:
    constexpr Entity() noexcept = default;

    /// Any number is a safe argument: an id that no world issued is simply dead.
    [[nodiscard]] static constexpr Entity from_bits(std::uint64_t bits) noexcept {
        Entity entity;
        entity.bits_ = bits;
        return entity;
    }

    [[nodiscard]] VARVE_INLINE constexpr std::uint64_t bits() const noexcept { return bits_; }

    /// The slot. No two live entities share one, and the lowest free slot is taken first.
    [[nodiscard]] VARVE_INLINE constexpr std::uint32_t index() const noexcept {
        return static_cast<std::uint32_t>(bits_);
    }

    [[nodiscard]] VARVE_INLINE constexpr std::uint32_t generation() const noexcept {
        return static_cast<std::uint32_t>(bits_ >> 32U);
    }

    /// False only for the null id. It says nothing about being alive.
    constexpr explicit operator bool() const noexcept { return bits_ != 0; }

    friend constexpr std::strong_ordering operator<=>(Entity, Entity) noexcept = default;

private:
    std::uint64_t bits_ = 0;
};

/// "42v3" for slot 42 in generation 3, or "null". Error messages use this form.
[[nodiscard]] std::string to_string(Entity entity);

} // namespace varve

template <>
struct std::hash<varve::Entity> {
    std::size_t operator()(varve::Entity entity) const noexcept {
        const std::uint64_t mixed = entity.bits() * 0x9e3779b97f4a7c15U;
        return static_cast<std::size_t>(mixed ^ (mixed >> 32U));
    }
};
