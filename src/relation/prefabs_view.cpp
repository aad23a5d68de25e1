#include <algorithm>

#include <varve/limits.hpp>
#include <varve/prefabs.hpp>

#include "relation/link_source.hpp"

namespace varve {
namespace {

using detail::Link;
using detail::PairSource;
using detail::Path;

constexpr std::size_t unrelated = limits::inheritance_depth + 1;

// The recursion is bounded by `limits::inheritance_depth`.
std::size_t steps_to_base(const PairSource* is_a, Link entity, Link base) noexcept {
    if (entity == base || is_a == nullptr) {
        return entity == base ? 0 : unrelated;
    }
    std::size_t fewest = unrelated;
    for (std::uint32_t at = is_a->first(entity, detail::source_side); at != 0;
         at = is_a->next(entity, detail::source_side, at)) {
        fewest = std::min(fewest, steps_to_base(is_a, is_a->other_end(at, entity), base) + 1);
    }
    return fewest;
}

} // namespace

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

// One slot may be a variant of another, and then both its copies are made from that one.
Entity PrefabsView::slot(Entity instance, Entity part) const {
    const PairSource* const slots = links_->pairs(detail::type_info<HasSlot>);
    const PairSource* const bases = links_->pairs(detail::type_info<IsA>);
    Entity nearest;
    std::size_t fewest = unrelated;
    for (const Entity filler : EntityRange({links_, slots, instance, Path::targets})) {
        const std::size_t steps =
            steps_to_base(bases, detail::link_to(filler), links_->link_if_alive(part));
        if (steps < fewest) {
            nearest = filler;
            fewest = steps;
        }
    }
    return nearest;
}

} // namespace varve
