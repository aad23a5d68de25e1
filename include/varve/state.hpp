// A world's whole state in bulk, for programs that store or send it. Most use <varve/io.hpp>.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <varve/history.hpp>

namespace varve {

namespace detail {
class StateSource;
struct StateAccess;
} // namespace detail

/// The type of a component, a resource, an event or a `Local`. One that was described at run time
/// lasts as long as the world or the snapshot that gave it.
class ValueType {
public:
    template <class T>
    [[nodiscard]] static ValueType of() noexcept {
        return ValueType(detail::type_info<T>);
    }

    /// As it was declared or described, or else as the compiler spells it.
    [[nodiscard]] std::string_view name() const noexcept { return type_->name; }

    /// Zero for a tag.
    [[nodiscard]] std::size_t size() const noexcept { return type_->size; }

    /// False if it was described at run time.
    [[nodiscard]] bool is_native() const noexcept { return type_->module != nullptr; }

    /// Null if it has none.
    [[nodiscard]] const Schema* schema() const { return detail::schema_of(*type_); }

    /// A C++ type is equal to itself in another shared library.
    [[nodiscard]] bool operator==(ValueType other) const;

private:
    friend struct detail::StateAccess;

    explicit ValueType(const detail::TypeInfo& type) noexcept : type_(&type) {}

    const detail::TypeInfo* type_;
};

/// An archetype table, or the rows of one sparse component.
struct StoredTable {
    std::vector<ComponentId> components; ///< Sorted.
    std::size_t size = 0;
    bool sparse = false;
};

/// One to 64 neighbouring rows of a column. Two snapshots that give the same address for a run
/// share its values.
struct RowRun {
    const std::byte* values = nullptr;
    std::size_t stride = 0;
    std::size_t size = 0;
    std::uint64_t disabled = 0; ///< The lowest bit is for the first row.
};

struct StoredPair {
    Entity source;
    Entity target;
    const void* value = nullptr;
};

struct StoredResource {
    std::string_view name; ///< Its component's, if the type is registered as one.
    ValueType type;
    const void* value = nullptr;
    ComponentId component{}; ///< Null if the type is not registered as one.
};

struct StoredValues {
    ValueType type;
    const void* values = nullptr;
    std::size_t size = 0;
};

/// What a world's schedules keep in it. The keys are made from the names of schedules and systems.
struct StoredSchedules {
    struct System {
        std::string key;
        double banked = 0;
        double since_run = 0;
        std::uint64_t spawned = 0;
        std::uint64_t runs = 0;
        bool has_run = false;
    };

    struct Clock {
        std::string key;
        std::uint64_t ticks = 0;
        double elapsed = 0;
        std::vector<System> systems;
    };

    /// One `Local`. Those of a system are listed in its order.
    struct Local {
        std::string clock;
        std::string system;
        ValueType type;
        const void* value = nullptr;
    };

    struct Reader {
        std::string key;
        std::uint64_t next = 0;
    };

    struct Queue {
        StoredValues events;
        std::uint64_t first = 0;
        std::uint64_t recent = 0;
        std::vector<Reader> readers;
    };

    std::vector<Clock> clocks;
    std::vector<Local> locals;
    std::vector<Queue> queues;
};

/// What one `Changed` or `Added` term of a system has yet to see.
struct StoredCursor {
    std::string key;
    std::string term; ///< The name by which the system knows the component.
    std::string component;
    bool added = false;
    bool has_run = false;
    std::vector<Entity> unseen;
};

/// Reads all that a snapshot has, or would have. What it gives lasts as long as it does.
class StateReader {
public:
    /// It copies nothing, so it needs the world alone, as `snapshot` does, and throws where that
    /// would. Until it is destroyed, a structural change of the world throws.
    explicit StateReader(const World& world);
    explicit StateReader(const Snapshot& snapshot);
    StateReader(const StateReader&) = delete;
    StateReader& operator=(const StateReader&) = delete;
    ~StateReader();

    /// The number of live entities.
    [[nodiscard]] std::size_t size() const noexcept;

    /// No slot from this one on has ever had an entity.
    [[nodiscard]] std::size_t slots() const noexcept;

    /// The slot's present or last entity. Its generation is zero if there has been none.
    [[nodiscard]] Entity occupant(std::uint32_t slot) const noexcept;
    [[nodiscard]] bool alive(Entity entity) const noexcept;

    /// All that are registered, in that order.
    [[nodiscard]] std::vector<ComponentId> component_ids() const;
    [[nodiscard]] ComponentInfo info(ComponentId id) const;
    [[nodiscard]] ValueType type(ComponentId id) const;

    /// Whether the component has a name other than the compiler's.
    [[nodiscard]] bool is_named(ComponentId id) const;

    /// The tables that have held a row, in their order, and then the sparse components.
    [[nodiscard]] std::span<const StoredTable> tables() const noexcept;

    /// The run that starts at a row. Each throws if there is no such table, column or row.
    [[nodiscard]] std::span<const Entity> entities(std::size_t table, std::size_t row) const;
    [[nodiscard]] RowRun values(std::size_t table, std::size_t column, std::size_t row) const;

    /// How many rows from this one on are certain to be the same in another snapshot's table.
    [[nodiscard]] std::size_t shared_rows(std::size_t table, std::size_t row,
                                          const StateReader& other, std::size_t other_table) const;

    [[nodiscard]] HierarchyView hierarchy() const noexcept;
    [[nodiscard]] NamesView names() const noexcept;
    [[nodiscard]] RelationsView relations() const noexcept;

    /// The entities that have children, and those that have a name, by slot, among `count` slots
    /// from `first` on.
    [[nodiscard]] std::vector<Entity> parents(std::size_t first = 0,
                                              std::size_t count = limits::entities) const;
    [[nodiscard]] std::vector<Entity> named(std::size_t first = 0,
                                            std::size_t count = limits::entities) const;

    [[nodiscard]] std::vector<ComponentId> relation_ids() const;

    /// Numbers for the relation's pairs, in an order of adding them that gives every list of
    /// sources and targets the order that it has. Equal states list their pairs in the same order.
    [[nodiscard]] std::vector<std::uint32_t> pairs(ComponentId relation) const;

    /// The same for those of these pairs that exist, and all that must be added after them.
    [[nodiscard]] std::vector<std::uint32_t> pairs_from(ComponentId relation,
                                                        std::span<const StoredPair> first) const;

    /// Zero if there is no such pair.
    [[nodiscard]] std::uint32_t find_pair(ComponentId relation, Entity source, Entity target) const;
    [[nodiscard]] StoredPair pair(ComponentId relation, std::uint32_t number) const;

    /// Oldest first, without the two below.
    [[nodiscard]] std::vector<StoredResource> resources() const;
    [[nodiscard]] std::optional<StoredSchedules> schedules() const;
    [[nodiscard]] std::optional<std::vector<StoredCursor>> cursors() const;

private:
    std::unique_ptr<const detail::StateSource> source_;
};

/// Puts a world into a given state, ids and order included, in one step.
///
/// As with a restore, only the observers of `on_restore` run, and `Changed` and `Added` report what
/// was written. No verb has consequences: `Prefab` is not passed on, and nothing cascades. Each
/// copies the values that it is given, and throws if the result would not be a valid world.
///
/// Until it ends, other structural changes of the world throw. Without a `commit`, it restores the
/// world, but for the transient components of the entities that it has erased.
class StateWriter {
public:
    /// It takes a snapshot, and throws where `snapshot` or `restore` would.
    explicit StateWriter(World& world);
    StateWriter(const StateWriter&) = delete;
    StateWriter& operator=(const StateWriter&) = delete;
    ~StateWriter();

    /// As `World::component`, for a C++ type. Types stay registered without a commit too.
    ComponentId component(ValueType type, const ComponentOptions& options);
    ComponentId component(const ComponentInfo& info);
    void define(ComponentId relation, const RelationOptions& options);

    /// Allows ids with an index below this, beside those whose slots exist.
    void reserve_slots(std::size_t slots);

    /// Makes all free slots as if they had never had an entity.
    void forget_dead();

    /// Makes this id the last that its slot has had. The slot must be free.
    void bury(Entity entity);

    /// Brings these ids alive, as the last rows of their table. Their slots must be free.
    void append(std::span<const Entity> ids, std::span<const ComponentColumn> columns);

    /// The entity must have no children. Its pairs go with it.
    void erase(Entity entity);

    void set(Entity entity, ComponentId id, const void* value);
    void remove(Entity entity, ComponentId id);
    void enable(Entity entity, ComponentId id);
    void disable(Entity entity, ComponentId id);

    /// Swaps the entity with the one in this row of its table, or of its sparse component `id`.
    void move_to_row(Entity entity, std::size_t row, ComponentId id = {});

    /// Puts the tables with these components first, in this order. Others follow, unless they are
    /// empty. Sparse components in a list are ignored.
    void order_tables(std::span<const std::vector<ComponentId>> tables);

    /// Makes `child` the last child of `parent`, or a root if that is null.
    void attach(Entity child, Entity parent);

    /// An empty name removes the entity's.
    void rename(Entity entity, std::string_view name);

    /// Overwrites the pair's value, or adds it last. Throws if it would replace an exclusive one.
    void relate(Entity source, ComponentId relation, Entity target, const void* value);
    void unrelate(Entity source, ComponentId relation, Entity target);

    /// A null value removes the resource.
    void set_resource(ValueType type, const void* value);

    /// The types must be C++ types. A cursor of a component that the world lacks takes every row.
    void set_schedules(const std::optional<StoredSchedules>& schedules);
    void set_cursors(const std::optional<std::vector<StoredCursor>>& cursors);

    /// That of the state so far.
    [[nodiscard]] std::uint64_t hash();

    /// The bytes that the world holds for its state and types. Unlike `World::memory`, it takes
    /// constant time.
    [[nodiscard]] std::size_t reserved() const;

    /// Ends it, and runs the observers of `on_restore`. Any verb then throws.
    void commit();

private:
    class Step;

    void end() noexcept;

    World* world_;
    Snapshot before_;
    std::size_t slots_ = 0;
};

/// A new world with the same component ids, options and relations, and nothing else.
[[nodiscard]] World fork_types(const World& world);

/// As `restore`, for a state from elsewhere: no entity keeps a transient component.
void overwrite(World& world, const Snapshot& snapshot);

/// The slots that differ in their last id, or in whether that is alive.
[[nodiscard]] std::vector<std::uint32_t> diff_slots(const Snapshot& before, const Snapshot& after);

/// A part of `diff`, to go through a large one in steps: `added`, `removed` and `components` for
/// the `count` slots from `first` on, and `resources`. The links are left to `diff_links`.
[[nodiscard]] Diff diff_part(const Snapshot& before, const Snapshot& after, std::size_t first,
                             std::size_t count);

/// The `links` of `diff`, without the cost of the rest. The values of pairs are compared by their
/// declared fields, even if the type has a `varve_hash`.
[[nodiscard]] std::vector<LinkDifference> diff_links(const Snapshot& before, const Snapshot& after);

/// As `World::component`, for a C++ type that is known only at run time.
ComponentId register_component(World& world, ValueType type, const ComponentOptions& options);

/// The type of a component, and of the resource that `World::set_resource` gives it by this id.
[[nodiscard]] ValueType value_type(const World& world, ComponentId id);

/// As `World::set_resource`, with a copy of `value`, for a type that is known only at run time.
void set_resource(World& world, ValueType type, const void* value);

/// False if no observer can hear of a change to this component.
[[nodiscard]] bool is_observed(const World& world, ComponentId id);

/// Null if the type is not registered as a component.
[[nodiscard]] ComponentId find_component(const World& world, ValueType type);

} // namespace varve
