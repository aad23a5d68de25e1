#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <varve/io.hpp>

#include "binding.hpp"
#include "problem.hpp"
#include "schedules.hpp"

namespace varve::detail::io {

// Writes what a reader finds into a world, converting values on the way. It checks all of it, and
// refuses with a Problem. Without `commit`, the world's state stays as it was.
//
// A component is given as its position among the entries, which must be in range. Values are an
// array of `reading_type(entry)`, and may be null for a type without fields.
class Loader {
public:
    struct Column {
        std::size_t entry = 0;
        const void* values = nullptr;
    };

    Loader(World& world, std::uint64_t max_bytes);

    // The entry that a save would have for the program's type of this name, if it has one.
    [[nodiscard]] std::optional<Entry> known_entry(std::string_view name) const;

    // Those of the world's components and the program's types, to suggest for a wrong one.
    [[nodiscard]] std::vector<std::string> known_names() const;

    // Once, before all that follows.
    void bind(std::vector<Entry> entries);

    [[nodiscard]] std::size_t entry_count() const noexcept { return bindings_.size(); }
    [[nodiscard]] const Entry& entry(std::size_t at) const { return bindings_[at].saved; }

    // It is described as the entry's type is, but may be laid out as the program's.
    [[nodiscard]] const Type& reading_type(std::size_t entry) const;

    // Makes room for ids with an index below this.
    void reserve_slots(std::uint64_t slots);

    void append(std::span<const Entity> ids, std::span<const Column> columns);
    void set(std::span<const Entity> ids, const Column& column);
    void remove(Entity entity, std::size_t entry);
    void disable(Entity entity, std::size_t entry);
    void relate(Entity source, std::size_t entry, Entity target, const void* value);
    void unrelate(Entity source, std::size_t entry, Entity target);
    void move_to_row(Entity entity, std::size_t row, std::optional<std::size_t> sparse_entry);
    void order_tables(std::span<const std::vector<std::size_t>> tables);
    void set_resource(std::size_t entry, const void* value);
    void remove_resource(std::size_t entry);

    // The child may have no other parent, so that trees only ever join and looking for cycles stays
    // cheap. A null parent detaches it.
    void attach(Entity child, Entity parent);
    void rename(Entity entity, std::string_view name);

    // Calls `step(StateWriter&)`, for the other verbs.
    template <class Step>
    void write(Step step) {
        checked([&] { step(writer_); });
    }

    // Drops the tables that entities only passed through, and orders the rest as they were.
    void keep_table_order();

    // Removes the resources that the world had, and that have not been set since.
    void drop_old_resources();

    // Replaces the state of the schedules with that among the resources that were set.
    void put_schedules();

    // How many slots the world had used.
    [[nodiscard]] std::size_t old_slots() const noexcept { return old_.slots; }

    // Observers run in it, and their exceptions pass through.
    void commit() { writer_.commit(); }

    Budget budget;
    LoadReport report;

private:
    // What the world had before the writer began.
    struct Old {
        explicit Old(const StateReader& state);

        std::size_t slots;
        std::vector<ComponentId> components;
        std::vector<ComponentId> relations;
        std::vector<std::vector<ComponentId>> tables;
        std::vector<ValueType> resources;
    };

    // Null if its values are dropped.
    ComponentId id_of(std::size_t entry);
    ValueType resource_type(std::size_t entry);
    void charge_index(std::size_t entry, std::size_t count);
    void check_growth() const;
    ComponentId relation_of(std::size_t entry);

    // The values in the program's type. `converted` holds them if they had to change.
    const void* adapt(const Column& column, std::span<const Entity> owners,
                      std::optional<ValueArray>& converted);

    World& world_;
    Old old_;
    StateWriter writer_;
    Binder binder_;
    std::vector<Binding> bindings_;
    ScheduleParts schedules_;
    std::uint64_t slots_ = 0;
    std::size_t first_reserved_ = writer_.reserved();
};

} // namespace varve::detail::io
