#pragma once

#include <cstdint>

#include <varve/component.hpp>
#include <varve/detail/type_info.hpp>

namespace varve::detail {

// What `info` gives for a component, from the record that a world or a snapshot keeps of it.
template <class Registered>
ComponentInfo component_info(const TypeInfo& type, const Registered& component) {
    ComponentInfo info{
        type.name,      type.size,           type.alignment,          component.storage,
        type.lifecycle, component.transient, component.on_instantiate};
    for (const std::uint32_t offset : component.entity_fields) {
        info.entity_fields.push_back(EntityField::at(offset));
    }
    info.schema = component.schema.get();
    info.adopted = type.adopted;
    return info;
}

} // namespace varve::detail
