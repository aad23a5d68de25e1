// Carrying a component's values over when a script describes it anew.
#include <utility>

#include "draft/draft.hpp"

namespace varve::detail::script {

void Draft::replace(ComponentNumber number, const Shape* shape) {
    DraftComponent& component = components[number];
    const Shape* const old_shape = component.has_value() ? component.shape : nullptr;
    const ComponentId old = std::exchange(component.id, {});
    component.shape = shape;
    if (!old) {
        return;
    }
    component.replaces = old;

    const auto carry = [&](NodeId node, Key key, const void* value) -> Holding* {
        const bool is_leaving = tree[node].state == Node::State::stale && tree[node].name_size == 0;
        if (node == root || is_leaving || holding(node, key) != nullptr) {
            return nullptr;
        }
        Value converted;
        if (component.has_value() && old_shape != nullptr && old_shape != shape) {
            converted.reset(*shape, component.initial);
            const Result<void> done =
                convert({old_shape->type, value}, {shape->type, converted.data()});
            if (!done) {
                fail("the value that " + in_quotes(tree.path(node)) +
                     " has in the world does not fit the new type: " + done.error().message);
            }
        }
        put(node, key, old_shape == shape ? value : converted.data());
        holding(node, key)->is_kept = true;
        return holding(node, key);
    };

    // What the script itself gave is about to be given again, or else to go.
    for (const Entity entity : holders(old)) {
        if (!is_gift(entity, old, {})) {
            if (Holding* const held =
                    carry(tree.node_of(entity), {number}, world.get(entity, old))) {
                held->is_off = !world.enabled(entity, old);
            }
        }
    }
    world.relations().each(old, [&](Entity source, Entity target, const void* value) {
        if (!is_gift(source, old, target) && !is_gift(target, old, source) &&
            tree.node_of(target) != root) {
            carry(tree.node_of(source), {number, tree.node_of(target)}, value);
        }
    });
    const void* const resource = world.try_resource(old);
    if (resource != nullptr && component.node != none && !is_gift({}, old, {})) {
        carry(component.node, {number}, resource);
    }
}

} // namespace varve::detail::script
