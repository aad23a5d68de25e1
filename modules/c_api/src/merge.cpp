#include "merge.hpp"

#include <algorithm>

using namespace varve::c_api;

VarveStatus varve_merge(VarveWorld* world, const VarveSnapshot* snapshot,
                        const VarveMergeOptions* options, VarveEntityMap** map) {
    return guarded(__func__, [&] {
        give(map);
        merge_into(world, or_defaults(options), map,
                   [&](varve::World& target, const varve::MergeOptions& where) {
                       return varve::merge(target, snapshot_of(snapshot), where);
                   });
    });
}

VarveStatus varve_entity_map_destroy(VarveEntityMap* map) {
    return guarded(__func__, [&] { destroy_handle(map, "map"); });
}

VarveStatus varve_entity_map_find(const VarveEntityMap* map, VarveEntity source,
                                  VarveEntity* copy) {
    return guarded(__func__, [&] {
        VarveEntity& answer = result(copy, "copy");
        answer = required(map, "map").map[to_entity(source)].bits();
    });
}

VarveStatus varve_entity_map_entities(const VarveEntityMap* map, VarveEntity* copies,
                                      size_t capacity, size_t* count) {
    return guarded(__func__, [&] {
        size_t& total = result(count, "count");
        const std::span<VarveEntity> room = array(copies, capacity, "copies");
        const std::vector<varve::Entity>& all = required(map, "map").map.entities();
        for (size_t at = 0; at < std::min(room.size(), all.size()); ++at) {
            room[at] = all[at].bits();
        }
        total = all.size();
    });
}
