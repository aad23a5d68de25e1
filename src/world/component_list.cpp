// A position counts the columns of the entity's table, and then the world's sparse components.
#include <varve/component_list.hpp>

#include "world/state.hpp"

namespace varve {
namespace {

// The component at this position, whether or not the entity has it. Null past the last.
const detail::Component* component_at(const detail::Store& store, Entity entity,
                                      std::size_t position) noexcept {
    const detail::Location home = store.entities.find(entity);
    if (!home) {
        return nullptr;
    }
    const std::span<const detail::Column> columns = store.row_at(home).page->table->columns;
    if (position < columns.size()) {
        return columns[position].component;
    }
    const auto& sparse = store.registry.sparse();
    return position - columns.size() < sparse.size() ? sparse[position - columns.size()] : nullptr;
}

} // namespace

ComponentValue ComponentList::Iterator::operator*() const noexcept {
    const detail::Component& component =
        *component_at(detail::state_of(*world_), entity_, position_);
    return {component.public_id, world_->read(component, entity_)};
}

ComponentList::Iterator& ComponentList::Iterator::operator++() noexcept {
    ++position_;
    skip_absent();
    return *this;
}

void ComponentList::Iterator::skip_absent() noexcept {
    while (const auto* component = component_at(detail::state_of(*world_), entity_, position_)) {
        if (component->records->find(entity_)) {
            return;
        }
        ++position_;
    }
    position_ = past_end;
}

ComponentList::Iterator ComponentList::begin() const noexcept {
    Iterator first;
    first.world_ = world_;
    first.entity_ = entity_;
    first.position_ = 0;
    first.skip_absent();
    return first;
}

std::size_t ComponentList::size() const noexcept {
    std::size_t count = 0;
    for (Iterator at = begin(); at != end(); ++at) {
        ++count;
    }
    return count;
}

} // namespace varve
