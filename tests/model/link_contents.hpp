#pragma once

#include <array>

#include "model/model.hpp"

namespace varve::model {

/// The links of a world or a snapshot.
struct LinkViews {
    template <class Source>
    explicit LinkViews(const Source& source)
        : hierarchy(source.hierarchy()),
          names(source.names()),
          relations(source.relations()),
          prefabs(source.prefabs()) {
        for (const Kind relation : all_relations) {
            ids[relation] = find_id(source, relation);
        }
    }

    HierarchyView hierarchy;
    NamesView names;
    RelationsView relations;
    PrefabsView prefabs;
    std::array<ComponentId, has_slot + 1> ids{};
};

/// Compares every link with the model, and for a few entities all that can be derived from them.
void compare_links(const LinkViews& views, const Model& model);

} // namespace varve::model
