#include "history/type_matching.hpp"

#include "base/fail.hpp"
#include "type/description.hpp"

namespace varve::detail {
namespace {

bool agrees(const Component& component, const Layout::Type& type) noexcept {
    const bool described = component.origin == &component.type;
    return component.storage == type.storage && component.transient == type.transient &&
           component.type.name == type.info.name && described == (type.origin == nullptr) &&
           (!described || same_description(component.type, type.info));
}

Component* find_agreeing(const Store& store, const Layout::Type& type) {
    Component* const component = type.origin != nullptr ? store.registry.find(*type.origin)
                                                        : store.registry.find(type.info.name);
    if (component != nullptr ? !agrees(*component, type)
                             : store.registry.is_taken(type.info.name, type.named)) {
        fail(Errc::incompatible, "cannot restore the snapshot: the world has ", type.info.name,
             " with another type, name, storage or transience. Register it alike in both worlds, "
             "or use varve::fork.");
    }
    return component;
}

Component& register_type(Store& store, const Layout::Type& type) {
    const TypeInfo& info = type.info;
    if (type.origin == nullptr) {
        return store.registry.add(
            {info.name, info.size, info.alignment, type.storage, info.lifecycle, type.transient});
    }
    const ComponentOptions options{type.named ? info.name : "", type.storage, type.transient};
    return store.registry.add(*type.origin, &options);
}

} // namespace

Vector<Component*> match_types(Store& store, const Layout& layout) {
    Vector<Component*> components(&store.allocator.scratch);
    components.reserve(layout.types.size());
    for (const Layout::Type& type : layout.types) {
        components.push_back(find_agreeing(store, type));
    }
    for (std::size_t index = 0; index < components.size(); ++index) {
        if (components[index] == nullptr) {
            components[index] = &register_type(store, layout.types[index]);
        }
        if (layout.types[index].toggled) {
            store.allow_disabling(*components[index]);
        }
    }
    return components;
}

} // namespace varve::detail
