#pragma once

#include <cstdint>
#include <vector>

#include <varve/world.hpp>

#include "catalogue.hpp"
#include "dump_line.hpp"

namespace varve::command {

/// What each entity owns, in the terms of a dump. Asking costs what the entity has, however many
/// sparse components and relations there are.
class Holdings {
public:
    /// All three must outlive it.
    Holdings(const World& world, const StateReader& state, const Catalogue& catalogue);

    void add_to(DumpLine& line, Entity entity) const;

private:
    struct Place {
        std::uint32_t table = 0;
        std::uint32_t row = 0;
    };

    // A sparse component, or with a target, a pair.
    struct Extra {
        Entity owner;
        const Catalogue::Item* item = nullptr;
        const void* value = nullptr;
        Entity target{};
    };

    void index_table(std::uint32_t position);
    void index_pairs(const Catalogue::Item& relation);
    void add_component(DumpLine& line, const Catalogue::Item& item, const void* value) const;
    void add_pair(DumpLine& line, const Extra& pair) const;
    void add_base(DumpLine& line, Entity entity, Entity base) const;
    [[nodiscard]] bool is_template(const Catalogue::Item& item) const;
    [[nodiscard]] bool is_constant(const Extra& pair) const;
    [[nodiscard]] bool has_value_beside(const Extra& pair) const;
    [[nodiscard]] bool is_copied_part(Entity entity, Entity base) const;

    const World& world_;
    const StateReader& state_;
    ComponentId prefab_ = world_.find_component<Prefab>();
    ComponentId disabled_ = world_.find_component<Disabled>();
    ComponentId is_a_ = world_.find_component<IsA>();
    ComponentId has_slot_ = world_.find_component<HasSlot>();
    ComponentId template_ = world_.find_component("flecs.script.Template");
    bool has_pair_values_ = false;
    std::vector<const Catalogue::Item*> items_; // By the index of the component's id.
    std::vector<Place> places_;                 // By slot.
    std::vector<Extra> extras_;                 // Sorted by owner.
    std::vector<Extra> slots_;                  // The same, from a part to its prefab.
};

} // namespace varve::command
