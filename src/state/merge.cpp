#include <varve/merge.hpp>

#include <algorithm>
#include <cstring>

#include "history/type_matching.hpp"
#include "state/source.hpp"
#include "world/instantiation.hpp"
#include "world/state.hpp"

namespace varve {
namespace detail {
namespace {

class Merge {
public:
    Merge(WorldState& world, const Snapshot& snapshot, const EntityMap& map)
        : world_(world),
          snapshot_(snapshot),
          source_(snapshot),
          map_(map),
          components_(match_types(world, SnapshotAccess::image(snapshot))) {}

    // Calls `visit(Entity)` for each of the source's entities, in its order.
    template <class Visit>
    void for_each_entity(Visit visit) const {
        for (std::size_t table = 0; table != source_.tables().size(); ++table) {
            if (!source_.tables()[table].sparse) {
                for_each_row(table, [&](Entity entity, std::size_t) { visit(entity); });
            }
        }
    }

    void record(CommandBuffer& buffer, Entity parent) const {
        record_tree(buffer, parent);
        for (std::size_t table = 0; table != source_.tables().size(); ++table) {
            for_each_row(table, [&](Entity entity, std::size_t row) {
                record_row(buffer, table, row, map_[entity]);
            });
        }
        for (const ComponentId relation : source_.relation_ids()) {
            const Component& component = *components_[relation.index()];
            for (const std::uint32_t number : source_.pairs(relation)) {
                const StoredPair pair = source_.pair(relation, number);
                buffer.push_pair(Op::set_pair, map_[pair.source], map_[pair.target], component.type,
                                 {pair.value});
                remap(&component, component.type, link_arguments(buffer.commands.back()).value);
            }
        }
        if (!world_.has(type_info<Prefab>, parent)) {
            record_untagged(buffer);
        }
    }

    // Lists each in `added` before it can fail.
    void add_resources(std::vector<const TypeInfo*>& added) const {
        for (const StoredResource& resource : source_.resources()) {
            const TypeInfo& own = StateAccess::unwrap(resource.type);
            const Component* const component = resource.type.is_native()
                                                   ? world_.registry.find(own)
                                                   : world_.registry.find(resource.name);
            const TypeInfo& type = resource.type.is_native() ? own : component->type;
            if (world_.resources.read(type) == nullptr) {
                added.push_back(&type);
                world_.resources.set(type, {resource.value});
                void* const value = world_.resources.write(type);
                remap(component, type, value);
                if (resource.type == ValueType::of<Entity>()) {
                    point_field(value, 0, map_[*static_cast<const Entity*>(resource.value)]);
                }
            }
        }
    }

private:
    template <class Visit>
    void for_each_row(std::size_t table, Visit visit) const {
        for (std::size_t row = 0; row != source_.tables()[table].size;) {
            for (const Entity entity : source_.entities(table, row)) {
                visit(entity, row++);
            }
        }
    }

    void record_row(CommandBuffer& buffer, std::size_t table, std::size_t row, Entity copy) const {
        const std::vector<ComponentId>& ids = source_.tables()[table].components;
        buffer.reserve(2 * ids.size());
        for (std::size_t column = 0; column != ids.size(); ++column) {
            const Component& component = *components_[ids[column].index()];
            const RowRun run = source_.values(table, column, row);
            void* const value = buffer.stage(component.type, {run.values});
            buffer.push(Op::set, copy, &component.type, value);
            if ((run.disabled & 1U) != 0) {
                buffer.push(Op::disable, copy, &component.type, nullptr);
            }
            remap(&component, component.type, value);
        }
    }

    // Names come last, as they need to be unique only among siblings.
    void record_tree(CommandBuffer& buffer, Entity parent) const {
        for (const Entity owner : source_.parents()) {
            for (const Entity child : source_.hierarchy().children(owner)) {
                buffer.push_link(Op::attach, map_[child], map_[owner]);
            }
        }
        for_each_entity([&](Entity entity) {
            if (parent && !source_.hierarchy().parent(entity)) {
                buffer.push_link(Op::attach, map_[entity], parent);
            }
        });
        for (const Entity entity : source_.named()) {
            buffer.push_name(map_[entity], source_.names().get(entity));
        }
    }

    // Those that lack `Prefab` under a prefab have just been given it.
    void record_untagged(CommandBuffer& buffer) const {
        if (snapshot_.count<Prefab>() + snapshot_.count<Prefab, Disabled>() == 0) {
            return;
        }
        for_each_entity([&](Entity entity) {
            if (source_.hierarchy().parent(entity) && !snapshot_.has<Prefab>(entity)) {
                buffer.reserve(1);
                buffer.push(Op::remove, map_[entity], &type_info<Prefab>, nullptr);
            }
        });
    }

    // A listed field may be a declared one too, so those are read before anything is written.
    void remap(const Component* component, const TypeInfo& type, void* value) const {
        const std::span<const std::uint32_t> offsets =
            component != nullptr ? component->entity_fields : std::span<const std::uint32_t>();
        listed_.resize(offsets.size());
        for (std::size_t at = 0; at != offsets.size(); ++at) {
            std::memcpy(&listed_[at], static_cast<std::byte*>(value) + offsets[at], sizeof(Entity));
        }
        map_declared_entities(type, value, [this](Entity entity) { return map_[entity]; });
        for (std::size_t at = 0; at != offsets.size(); ++at) {
            point_field(value, offsets[at], map_[listed_[at]]);
        }
    }

    WorldState& world_;
    const Snapshot snapshot_;
    const StateReader source_;
    const EntityMap& map_;
    const Vector<Component*> components_;
    mutable std::vector<Entity> listed_;
};

} // namespace
} // namespace detail

EntityMap merge(World& world, const Snapshot& source, const MergeOptions& options) {
    detail::WorldState& state = detail::state_to_write(detail::WorldAccess::state(world), "merge");
    detail::check_unguarded(state, "merge a snapshot");
    detail::check_not_changing(state, "merge a snapshot");
    if (options.parent) {
        detail::check_alive(state, "merge a snapshot under", options.parent);
    }
    EntityMap map;
    const detail::Merge merge(state, source, map);
    std::vector<const detail::TypeInfo*> resources;
    detail::CommandBuffer buffer(state);
    buffer.is_private = true;
    bool is_playing = false;
    // A buffer that is empty after an exception was applied, and an observer threw.
    const detail::OnExit undo([&] {
        for (std::size_t at = 0; !(is_playing && buffer.commands.empty()) && at != resources.size();
             ++at) {
            state.resources.remove(*resources[at]);
        }
    });
    {
        const detail::Scoped building(state.phase, detail::Phase::building);
        map.entries_.resize(detail::SnapshotAccess::image(source).high_water);
        map.copies_.reserve(source.size());
        buffer.reserve(source.size());
        const Entity* id = buffer.hold_ids(source.size()).data();
        merge.for_each_entity([&](Entity entity) {
            map.entries_[entity.index()] = {entity, *id};
            map.copies_.push_back(*id);
            buffer.push(detail::Op::spawn, *id++, nullptr, nullptr);
        });
        merge.record(buffer, options.parent);
        merge.add_resources(resources);
    }
    is_playing = true;
    state.playback.apply(buffer);
    return map;
}

} // namespace varve
