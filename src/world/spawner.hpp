#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <varve/detail/source.hpp>

#include "base/arena.hpp"
#include "base/flat_map.hpp"
#include "observer/agenda.hpp"
#include "query/host.hpp"

namespace varve::detail {

// Makes entities with their components, straight in their final rows.
class Spawner {
public:
    explicit Spawner(QueryHost& world) noexcept;

    // See `try_spawn`.
    Entity try_claim(const void* shape, void** cells) noexcept;

    Entity spawn_one(std::span<const Part> parts, const void* shape);
    void spawn(std::span<Entity> ids, std::span<const Part> parts);

    // The same with ids that are held already, and parts that nobody observes.
    void revive(std::span<const Entity> held, std::span<const Part> parts);

    // Makes `try_claim` wait until each list of types has been checked for observers again.
    void forget_short_cuts() noexcept;

    // Forgets the tables it knows, and frees its memory.
    void release() noexcept;

    // Several batches of one size that are spawned all or nothing.
    class Groups {
    public:
        Groups(Spawner& spawner, std::size_t count, std::size_t groups, std::size_t parts);
        Groups(const Groups&) = delete;
        Groups& operator=(const Groups&) = delete;
        ~Groups();

        // Makes the values of one batch, in rows that do not count yet.
        void add(std::span<const Part> parts);

        // After the last `add`. It fills `upcoming`.
        void reserve_ids();

        // The ids, batch after batch.
        std::span<const Entity> commit() noexcept;

    private:
        Spawner& spawner_;
        std::size_t count_;
        std::size_t constructed_ = 0;
    };

    Vector<std::uint32_t> upcoming; // The slots that the groups will get.

private:
    // Where one part's values go.
    struct Placement {
        Component* component = nullptr;
        Table* table = nullptr; // The archetype table, or the component's own if it is sparse.
        std::uint32_t column = 0;
        std::uint32_t stride = 0;
        std::uint32_t offset = 0; // The rows of the table that earlier groups will take.
    };

    // What was worked out for one list of types.
    struct Recipe {
        Table* table = nullptr;
        std::span<const Placement> placements;
        bool unboxed_in_table = true;
        bool quick = false; // That, and nobody observes them.
        std::uint32_t offset = 0;
    };

    struct Group {
        Recipe recipe;
        std::span<const Part> parts;
    };

    static bool is_observed(const Recipe& recipe) noexcept;
    template <class Visit>
    static void for_each_extent(const Placement& place, std::size_t rows, Visit visit);
    static void destruct(const Placement& place, std::size_t rows) noexcept;

    Recipe work_out(std::span<const Part> parts);
    Recipe recipe_for(std::span<const Part> parts, const void* shape);
    void run(const Recipe& recipe, std::span<Entity> ids, std::span<const Part> parts);
    void build(const Recipe& recipe, std::span<Entity> ids, std::span<const Part> parts);
    void reserve(const Recipe& recipe, std::size_t count, std::span<const Part> parts);
    void reserve_ids(const Recipe& recipe, std::size_t count);
    void construct(const Recipe& recipe, std::size_t count, std::span<const Part> parts);
    void commit(const Recipe& recipe, std::span<Entity> ids, std::span<const Part> parts) noexcept;
    static void append(const Recipe& recipe, std::span<const Entity> ids,
                       std::span<const Part> parts) noexcept;

    QueryHost& world_;
    FlatMap<Recipe> recipes_;
    Arena recipe_memory_;
    Vector<Placement> placements_;
    Vector<Component*> components_;
    Vector<Delta> deltas_;
    Vector<Group> groups_;
    Vector<Placement> group_placements_;
    Vector<Entity> group_ids_;
};

} // namespace varve::detail
