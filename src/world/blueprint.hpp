#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <varve/detail/source.hpp>

#include "base/flat_map.hpp"
#include "relation/links.hpp"

namespace varve::detail {

// All that must be made for one entity to inherit from some prefabs. Drawing it only reads the
// world, and it points into the world until the next structural change.
class Blueprint {
public:
    static constexpr std::uint32_t none = ~std::uint32_t{0};

    // One entity of the result. The root is first, and parents come before their children.
    struct Piece {
        Entity existing; // Null if it is to be spawned.
        std::uint32_t parent = none;
        std::string_view name;
        std::uint32_t first_base = 0;
        std::uint32_t base_count = 0;
        std::uint32_t first_part = 0;
        std::uint32_t part_count = 0;
    };

    // An Entity field, of a part or a pair, that is to point to another piece.
    struct Fixup {
        std::uint32_t piece = 0;
        std::uint32_t item = 0;
        std::uint32_t offset = 0;
        std::uint32_t target = 0;
    };

    struct PairCopy {
        Relation* relation = nullptr;
        const void* value = nullptr;
        std::uint32_t piece = 0;
        std::uint32_t target = none;
        Entity outsider; // The target, if it is not a piece.
        std::uint32_t first_fixup = 0;
        std::uint32_t fixup_count = 0;
    };

    Blueprint(const LinkedStore& store, Account& account) noexcept;

    // `entity` is null for a new one. Throws unless the bases are prefabs that can be copied.
    void draw(Entity entity, std::span<const Entity> prefabs);

    [[nodiscard]] std::span<const Entity> bases_of(const Piece& piece) const noexcept {
        return std::span(bases).subspan(piece.first_base, piece.base_count);
    }

    [[nodiscard]] std::span<const Part> parts_of(const Piece& piece) const noexcept {
        return std::span(parts).subspan(piece.first_part, piece.part_count);
    }

    [[nodiscard]] std::span<const Fixup> fixups_of(const PairCopy& pair) const noexcept {
        return std::span(pair_fixups).subspan(pair.first_fixup, pair.fixup_count);
    }

    // Points the declared Entity fields of a copied value into the copy, by `id_of(piece)`.
    template <class IdOf>
    void redirect(const TypeInfo& type, void* value, IdOf id_of) const {
        map_declared_entities(type, value, [&](Entity entity) {
            const std::uint32_t piece = piece_of(entity);
            return piece != none ? id_of(piece) : entity;
        });
    }

    void release() noexcept;

    Vector<Piece> pieces;
    Vector<Entity> bases;
    Vector<Part> parts;
    Vector<Fixup> part_fixups;
    Vector<PairCopy> pairs;
    Vector<Fixup> pair_fixups;

private:
    [[nodiscard]] std::uint32_t piece_of(Entity base) const noexcept;
    void check_prefab(Entity entity, Entity prefab) const;
    void add_children(std::uint32_t index);
    void add_base(Entity base);
    void add_parts(std::uint32_t index);
    void add_part(std::uint32_t index, Entity base, const Component& component);
    void add_pairs(std::uint32_t index, Relation& relation);
    void add_fixups(Vector<Fixup>& fixups, Fixup fixup, const Component& component,
                    const void* value) const;

    const LinkedStore& store_;
    FlatMap<std::uint32_t> piece_of_base_;
};

} // namespace varve::detail
