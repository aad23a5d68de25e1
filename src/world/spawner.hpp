#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <varve/detail/source.hpp>

#include "base/arena.hpp"
#include "base/flat_map.hpp"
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

    // Forgets the tables it knows, and frees its memory.
    void release() noexcept;

private:
    // Where one part's values go.
    struct Placement {
        Component* component = nullptr;
        Table* table = nullptr; // The archetype table, or the component's own if it is sparse.
        std::uint32_t column = 0;
        std::uint32_t stride = 0;
    };

    // What was worked out for one list of types.
    struct Recipe {
        Table* table = nullptr;
        std::span<const Placement> placements;
        bool unboxed_in_table = true;
    };

    Recipe work_out(std::span<const Part> parts);
    Recipe recipe_for(std::span<const Part> parts, const void* shape);
    void run(const Recipe& recipe, std::span<Entity> ids, std::span<const Part> parts);
    void reserve(const Recipe& recipe, std::size_t count, std::span<const Part> parts);
    void reserve_ids(const Recipe& recipe, std::size_t count);
    void construct(const Recipe& recipe, std::size_t count, std::span<const Part> parts);
    void commit(const Recipe& recipe, std::span<Entity> ids, std::span<const Part> parts) noexcept;

    QueryHost& world_;
    FlatMap<Recipe> recipes_;
    Arena recipe_memory_;
    Vector<Placement> placements_;
    Vector<Component*> components_;
};

} // namespace varve::detail
