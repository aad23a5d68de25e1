#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/arena.hpp"
#include "base/flat_map.hpp"
#include "relation/links.hpp"

namespace varve::detail {

// Changes links in a way that can be taken back.
//
// Whether a link is legal depends on the links before it, so a batch or a buffer cannot be checked
// ahead. Each change is therefore made at once and logged, and a later failure undoes the log. No
// memory is freed in between, which is why undoing and redoing cannot fail.
//
// Every entity passed in must be one that `knows`.
class LinkEditor {
public:
    struct PairEdit {
        enum class Kind : std::uint8_t { added, removed, overwritten };

        Relation* relation = nullptr;
        Link ends[2] = {};
        Link after[2] = {};      // The far ends of its predecessors, while the pair is out.
        void* spare = nullptr;   // Holds the value while the pair is out, or helps to swap two.
        void** source = nullptr; // The caller's pointer to the value that it gave.
        Kind kind = Kind::added;
        bool sets = false; // The value was given by a `set`.
    };

    explicit LinkEditor(LinkedStore& store) noexcept;

    // Declares an entity that will be alive by the end of the change.
    void expect(Entity entity) { expected_.insert(link_to(entity), entity); }

    [[nodiscard]] bool knows(Entity entity) const noexcept {
        return store_.entities.find(entity) || (entity && entity_at(link_to(entity)) == entity);
    }

    [[nodiscard]] VARVE_INLINE Entity entity_at(Link link) const noexcept {
        const Entity live = links_.occupant(link);
        const Entity* const expected = live ? nullptr : expected_.find(link);
        return expected != nullptr ? *expected : live;
    }

    // The entity as error messages give it, with its name if it has one.
    [[nodiscard]] std::string label(Entity entity) const;

    // Each of these throws if it is not legal.
    void attach(Entity child, Entity parent);
    void attach_before(Entity child, Entity sibling);
    bool detach(Entity child);
    void reorder(Entity parent, std::span<const Entity> order);

    // An empty name removes the entity's.
    void rename(Entity entity, std::string_view name);

    // `value` points to a value that the caller owns, and is null for a tag. By `commit`, it has
    // become null if the value was taken, and otherwise points to one for the caller to destroy.
    void relate(Relation& relation, Entity source, Entity target, void*& value, Put mode);

    // Each returns how many pairs it removed.
    std::size_t unrelate(Relation& relation, Entity source, Entity target);
    std::size_t unrelate_all(Relation& relation, Link entity, Side side);
    std::size_t unrelate_all(Relation& relation);

    [[nodiscard]] std::span<const PairEdit> pair_edits() const noexcept { return pair_edits_; }

    [[nodiscard]] VARVE_INLINE bool idle() const noexcept {
        return moves_.empty() && renames_.empty() && pair_edits_.empty() && expected_.empty();
    }

    // Each does nothing if the links are already that way.
    void undo() noexcept;
    void redo() noexcept;

    // Each ends the change.
    void commit() noexcept;
    void roll_back() noexcept;

    void release() noexcept;

private:
    // Each record holds the state that the link is not in now.
    struct Move {
        Link child = 0;
        Link parent = 0;
        Link previous = 0;
    };

    struct Rename {
        Link link = 0;
        std::string_view other;
        std::string_view current;
    };

    void move(Entity child, Entity parent, Link previous);
    void check_bases(const Relation& is_a, Entity entity, Entity base) const;
    [[noreturn]] void fail_namesake(std::string_view what, Link parent,
                                    std::string_view name) const;
    [[nodiscard]] std::string_view keep(std::string_view name);
    [[nodiscard]] void* spare_for(const Relation& relation);
    void remove_pair(Relation& relation, std::uint32_t number);

    void flip(Move& move) noexcept;
    void flip(Rename& rename) noexcept;
    static void flip(PairEdit& edit) noexcept;
    void forget() noexcept;

    LinkedStore& store_;
    Links& links_;
    Vector<Move> moves_;
    Vector<Rename> renames_;
    Vector<PairEdit> pair_edits_;
    FlatMap<Entity> expected_;
    Arena memory_;
    bool undone_ = false;
};

// Throws if the entity, which may be null for a new one, would be too far from its furthest base.
void check_inheritance_depth(const Relation& is_a, Entity entity, Entity base);

} // namespace varve::detail
