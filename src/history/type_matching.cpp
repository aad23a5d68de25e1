#include "history/type_matching.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "type/description.hpp"

namespace varve::detail {
namespace {

bool agrees(const Component& component, const Layout::Type& type) noexcept {
    const bool described = component.origin == &component.type;
    return component.storage == type.storage && component.transient == type.transient &&
           component.on_instantiate == type.on_instantiate &&
           std::ranges::equal(component.entity_fields, type.entity_fields) &&
           component.type.name == type.info.name && described == (type.origin == nullptr) &&
           (!described || same_description(component.type, type.info));
}

Component* find_agreeing(const Store& store, const Layout::Type& type) {
    Component* const component = type.origin != nullptr ? store.registry.find(*type.origin)
                                                        : store.registry.find(type.info.name);
    if (component != nullptr ? !agrees(*component, type)
                             : store.registry.is_taken(type.info.name, type.named)) {
        fail(Errc::incompatible, "cannot restore the snapshot: the world has ", type.info.name,
             " with another type, name, storage or options. Register it alike in both worlds, "
             "or use varve::fork.");
    }
    return component;
}

void check_relation(const Component* component, const RelationImage& relation) {
    if (component != nullptr && component->relation != nullptr &&
        component->relation->options != relation.options) {
        fail(Errc::incompatible, "cannot restore the snapshot: the world has the relation ",
             relation.name,
             " with other options. Define it alike in both worlds, or use varve::fork.");
    }
}

// `origin` is null for a type that was described at run time.
Component& register_type(Store& store, const ComponentInfo& info, const TypeInfo* origin,
                         bool named) {
    if (origin == nullptr) {
        return store.registry.add(info);
    }
    const ComponentOptions options{named ? info.name : "", info.storage, info.transient,
                                   info.on_instantiate, info.entity_fields};
    return store.registry.add(*origin, &options);
}

} // namespace

Vector<Component*> match_types(LinkedStore& store, const Image& image) {
    const Layout& layout = *image.layout;
    Vector<Component*> components(&store.allocator.scratch);
    components.reserve(layout.types.size());
    for (const Layout::Type& type : layout.types) {
        components.push_back(find_agreeing(store, type));
    }
    for (const RelationImage& relation : image.links.relations) {
        check_relation(components[relation.id.index()], relation);
    }
    for (std::size_t index = 0; index < components.size(); ++index) {
        if (components[index] == nullptr) {
            const Layout::Type& type = layout.types[index];
            components[index] = &register_type(store, type.describe(), type.origin, type.named);
        }
        if (layout.types[index].toggled) {
            store.allow_disabling(*components[index]);
        }
    }
    for (const RelationImage& relation : image.links.relations) {
        store.links.define(*components[relation.id.index()], relation.options);
    }
    return components;
}

void copy_types(const LinkedStore& from, LinkedStore& to) {
    for (const Component* component : from.registry.all()) {
        const TypeInfo* const origin =
            component->origin != &component->type ? component->origin : nullptr;
        Component& made = register_type(to, component->describe(), origin, component->named);
        if (component->relation != nullptr) {
            to.links.define(made, component->relation->options);
        }
    }
}

} // namespace varve::detail
