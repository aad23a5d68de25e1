#include <varve/prefabs.hpp>

#include "relation/link_source.hpp"

namespace varve {

using detail::PairSource;
using detail::Path;

Entity PrefabsView::prefab_of(Entity instance) const {
    return EntityRange({links_, links_->pairs(detail::type_info<IsA>), instance, Path::targets})
        .front();
}

bool PrefabsView::is_a(Entity entity, Entity prefab) const {
    const PairSource* const bases = links_->pairs(detail::type_info<IsA>);
    const detail::Link wanted = links_->link_if_alive(prefab);
    return bases != nullptr && search_bases(*bases, links_->link_if_alive(entity),
                                            [wanted](detail::Link base) { return base == wanted; });
}

Entity PrefabsView::slot(Entity instance, Entity part) const {
    const PairSource* const slots = links_->pairs(detail::type_info<HasSlot>);
    for (const Entity filler : EntityRange({links_, slots, instance, Path::targets})) {
        if (filler == part || is_a(filler, part)) {
            return filler;
        }
    }
    return {};
}

} // namespace varve
