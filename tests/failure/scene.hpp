#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <varve/commands.hpp>
#include <varve/snapshot.hpp>
#include <varve/world.hpp>

#include "failure/faults.hpp"

namespace varve::failure {

/// Every entity of a scene has this.
struct Common : Fragile {
    using Fragile::Fragile;
};

/// Every other entity has this, and the rest have `Plain`.
struct Partial : Fragile {
    using Fragile::Fragile;
};

/// Registered, but on no entity.
struct Absent : Fragile {
    using Fragile::Fragile;
};

/// Not even registered.
struct Unseen : Fragile {
    using Fragile::Fragile;
};

struct Plain {
    int number = 0;
};

struct Tag {};

using Unit = Archetype<Tag, Common, Absent>;

struct Layout {
    /// The storage of each component in turn.
    std::array<Storage, 4> storage{};
    std::size_t population = 0;
    /// Adds what a world gains with use: free slots, disabled components, watched types, cached
    /// queries and resources.
    bool worn = false;
};

std::string to_string(const Layout& layout);

/// All that a program can see of a scene.
struct Observation {
    std::vector<std::uint64_t> order;
    std::vector<int> values;
    std::vector<std::uint64_t> query_rows;
    std::vector<int> resources;
    std::vector<std::uint64_t> results;
    std::vector<std::uint64_t> links;
    std::vector<std::string> told;
    bool buffer_empty = false;

    bool operator==(const Observation&) const = default;
};

/// A world to make a call on, with arguments ready. The same layout gives the same scene.
class Scene {
public:
    explicit Scene(const Layout& layout);

    [[nodiscard]] Observation observe();

    /// Shows what `observe` cannot: takes the next ids, and the next place in the order of tables.
    void probe();

    /// Notes what a call returned.
    void keep(Entity entity) { results_.push_back(entity.bits()); }
    void keep(const std::vector<Entity>& entities);

    /// What observers were told. They are told of the world's end too.
    std::vector<std::string> told;

    FailingResource memory;
    World world{{.memory = &memory}};
    Commands commands{world};
    Snapshot saved;
    /// Their rows are observed without consuming changes.
    std::vector<DynamicQuery> queries;

    ComponentId common;
    ComponentId partial;
    ComponentId absent;
    ComponentId described; ///< A `Fragile` described at run time, on no entity.

    std::vector<Entity> ids;
    std::vector<Entity> scattered; ///< Most of `ids`, out of order, and one of them twice.
    std::vector<Entity> spawned;   ///< Room for a batch, as long as `scattered`.
    Entity with_partial;
    Entity without_partial;

    // Null until the steps of links.hpp make them.
    ComponentId owes;
    Entity prefab;
    Entity variant;
    Entity instance;

    // As long as `scattered`.
    std::vector<Common> commons;
    std::vector<Partial> partials;
    std::vector<Plain> plains;

private:
    void populate(std::size_t population);
    void wear();

    std::vector<std::uint64_t> results_;
};

ComponentInfo describe_fragile(std::string_view name, Storage storage);

} // namespace varve::failure
