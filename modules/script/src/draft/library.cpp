#include "draft/library.hpp"

#include <utility>

namespace varve::detail::script {

Library::Library() {
    add_core();
    add_meta();
    add_entity_methods();
    add_math();
    add_platform();
}

Item& Library::item(std::string_view path) {
    Item* at = &root;
    for (Segment& segment : split_path(path)) {
        std::unique_ptr<Item>& child = at->children[std::move(segment.text)];
        if (child == nullptr) {
            child = std::make_unique<Item>();
        }
        at = child.get();
    }
    return *at;
}

void Library::learn(const World& world) {
    const auto add = [this](std::string_view name) {
        if (!name.starts_with("flecs.") && !name.starts_with("varve.")) {
            item(name).component = name;
        }
    };
    if (!std::exchange(knows_declared_, true)) {
        for (const std::string& name : Type::declared_names()) {
            add(name);
        }
    }
    const std::vector<ComponentId> ids = world.component_ids();
    for (; known_components_ < ids.size(); ++known_components_) {
        // One that has an entity is found through that, for as long as it lives.
        if (const std::string_view name = world.info(ids[known_components_]).name;
            !world.names().find(name)) {
            add(name);
        }
    }
}

Definition& Library::add_method(std::string_view name, const Shape& receiver) {
    Definition& method = methods_[{&receiver, std::string(name)}] = Definition();
    method.kind = Definition::Kind::function;
    method.path = name;
    method.parameters = {&receiver};
    return method;
}

const Definition* Library::method(std::string_view name, const Shape& receiver) const {
    const auto found = methods_.find({&receiver, std::string(name)});
    return found != methods_.end() ? &found->second : nullptr;
}

std::vector<std::string> Library::method_names(const Shape& receiver) const {
    std::vector<std::string> names;
    for (const auto& [key, method] : methods_) {
        if (key.first == &receiver) {
            names.push_back(key.second);
        }
    }
    return names;
}

} // namespace varve::detail::script
