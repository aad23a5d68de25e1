// The statements that make entities and give them tags, pairs and values.
#include <algorithm>

#include "run/evaluator.hpp"

namespace varve::detail::script {

NodeId Evaluator::run_entity(const Stmt& statement) {
    const Place outer = std::exchange(place, statement.place);
    // A kind or a base is found before the entity exists, which may have the same name.
    const NodeId own_kind = statement.id.first != nullptr ? resolve(*statement.id.first) : none;
    std::vector<NodeId> bases;
    bases.reserve(statement.bases.size());
    for (const Name* const base : statement.bases) {
        bases.push_back(resolve(*base));
    }
    const NodeId kind = own_kind != none ? own_kind : frame_->context.default_type;
    const NodeId node = declare(statement.name);
    if (kind != none && tree_.role(kind) == Role::prefab) {
        give(node, {draft_.component_of(kind)}, nullptr);
    }
    for (const NodeId base : bases) {
        inherit(node, base);
    }
    if (!frame_->given.empty()) {
        apply_given(node);
    }
    annotate(statement, node);
    if (kind != none) {
        apply_kind(statement, node, kind);
    }
    if (statement.value != nullptr) {
        if (frame_->context.default_type == none) {
            fail(statement.value->place,
                 "this scope has no default component. Name one, as in 'e = Position: {1, 2}'.");
        }
        assign(node, {draft_.component_of(frame_->context.default_type)}, *statement.value);
    }
    run_block(statement.body, {node, node, kind != none ? default_child_of(kind) : none});
    if (tree_[node].meaning != none && tree_.meaning(node).describes != Role::ordinary) {
        define_type(node);
    }
    place = outer;
    return node;
}

NodeId Evaluator::declare(const Name* name) {
    const NodeId parent = frame_->context.parent;
    if (name == nullptr) {
        const NodeId node = tree_.make_unnamed(parent);
        adopt(node);
        return node;
    }
    if (!name->path.empty()) {
        return declare_path(parent, name->path);
    }
    const Code& code = code_for(*name->computed, nullptr);
    if (code.type->is(TypeKind::entity)) {
        return resolve(*name);
    }
    std::string text;
    append(text, code);
    const bool is_path =
        std::ranges::any_of(text, [](char letter) { return letter == '.' || letter == '\\'; });
    return text.empty() ? declare(nullptr)
           : is_path    ? declare_path(parent, split_path(text))
                        : declare_child(parent, text, Segment::hash_of(text));
}

NodeId Evaluator::declare_path(NodeId parent, std::span<const Segment> path) {
    for (const Segment& segment : path) {
        budget_.step();
        parent = declare_child(parent, segment.text, segment.hash);
    }
    return parent;
}

NodeId Evaluator::declare_child(NodeId parent, std::string_view name, std::uint32_t hash) {
    const std::size_t made = tree_.made();
    const NodeId node = tree_.declare(parent, name, hash);
    if (tree_.made() != made) {
        adopt(node);
    }
    return node;
}

// For an entity that was just made.
void Evaluator::adopt(NodeId node) {
    draft_.follow_parent(node);
    if (tree_[node].parent == frame_->instance) {
        draft_.put(node, {frame_->part_tag});
    }
}

// Unlike a tag in a scope, a kind always sets its component, and so runs a template.
void Evaluator::apply_kind(const Stmt& statement, NodeId node, NodeId kind) {
    const Key key{draft_.component_of(kind)};
    const Expr* const values = statement.id.value;
    if (values != nullptr &&
        (!values->elements.empty() || draft_[key.component].shape != nullptr)) {
        assign(node, key, *values);
        return;
    }
    give(node, key, nullptr);
    if (draft_[key.component].runs != nullptr && statement.value == nullptr) {
        run_template(node, key.component);
    }
}

void Evaluator::apply_given(NodeId node) {
    for (std::size_t at = 0; at != frame_->given.size(); ++at) {
        const Given& given = frame_->given[at];
        budget_.step();
        if (given.key.target != node || !given.is_pair_scope) {
            give(node, given.key, given.value.data());
        }
    }
}

void Evaluator::annotate(const Stmt& statement, NodeId node) {
    for (const Annotation& annotation : statement.annotations) {
        // Varve has one way to store a hierarchy.
        if (annotation.name == "tree" &&
            (annotation.text == "Parent" || annotation.text == "ChildOf")) {
            continue;
        }
        const NodeId doc = tree_.find("flecs.doc." + annotation.name);
        if (doc == none || tree_.item(doc) == nullptr) {
            fail(annotation.place,
                 "this is not an annotation that is known." +
                     suggest(annotation.name, tree_.child_names(tree_.find("flecs.doc"))));
        }
        draft_.put(node, {draft_.component_of(doc)}, &annotation.text);
    }
}

NodeId Evaluator::default_child_of(NodeId kind) {
    const Role role = tree_.role(kind);
    if (role == Role::structure || role == Role::member) {
        return tree_.find(draft_.library.path_of(Role::member));
    }
    if (role == Role::enumeration || role == Role::bitmask) {
        return tree_.find(draft_.library.path_of(Role::constant));
    }
    const void* const chosen = draft_.read(kind, {draft_.component_of(Role::default_child)});
    const NodeId type = chosen != nullptr ? tree_.node_of(read_as<Entity>(chosen)) : root;
    return type != root ? type : none;
}

void Evaluator::run_give(const Stmt& statement) {
    if (Given whole; statement.id.first->path.empty() && frame_->context.subject != none &&
                     take_whole_value(statement.id, whole)) {
        give(frame_->context.subject, whole.key, whole.value.data());
        return;
    }
    const Key key = resolve(statement.id);
    const NodeId node = frame_->context.holder == Context::Holder::singleton
                            ? resolve(*statement.id.first)
                            : frame_->context.subject;
    if (node == none) {
        fail("there is no entity here to give this to. To make one, write 'name {}'.");
    }
    if (statement.kind == Stmt::Kind::auto_override && key.target == root) {
        draft_.put(node, {draft_.component_of(Role::auto_override), resolve(*statement.id.first)});
    }
    if (statement.id.value != nullptr) {
        assign(node, key, *statement.id.value);
    } else if (statement.kind == Stmt::Kind::give || key.target != root) {
        give(node, key, nullptr);
    }
}

void Evaluator::assign(NodeId node, Key key, const Expr& expr) {
    Value value;
    evaluate_for(key, expr, node, value);
    give(node, key, value.data());
}

// A partial initializer starts from the value of `node`, unless that is `none`.
void Evaluator::evaluate_for(Key key, const Expr& expr, NodeId node, Value& value) {
    const Key cell = key.target != root ? draft_.value_key(key.component, key.target) : key;
    const DraftComponent* const component =
        cell.component != none ? &draft_[cell.component] : nullptr;
    if (component == nullptr || component->shape == nullptr || component->shape->is_opaque) {
        const bool is_opaque = component != nullptr && component->shape != nullptr;
        fail(expr.place,
             in_quotes(draft_[key.component].name) + " takes no value: " +
                 (is_opaque ? "its fields are not known. Declare them with VARVE_REFLECT."
                            : "it is a tag, not a type."));
    }
    const Shape& type = *component->shape;
    const Code& code = code_for(expr, &type);
    const void* const current = expr.is_partial && node != none ? draft_.read(node, cell) : nullptr;
    const void* const start = current != nullptr ? current : component->initial;
    budget_.charge(type.is_small ? 0 : start != nullptr ? type.weigh(start) : type.size);
    write(code, value.reset(type, start));
}

void Evaluator::give(NodeId node, Key key, const void* value) {
    const DraftComponent& component = draft_[key.component];
    if (component.role == Role::is_a && key.target != root) {
        inherit(node, key.target);
        return;
    }
    const Constant* const constant =
        key.target != root && component.shape != nullptr && value == nullptr
            ? component.shape->type.find_constant(tree_[key.target].name())
            : nullptr;
    std::uint64_t cell = 0;
    if (constant != nullptr) {
        store(*component.shape, &cell, Scalar::of(constant->value));
        value = &cell;
    }
    draft_.give(node, key, value);
    if (value != nullptr && component.runs != nullptr && key.target == root) {
        run_template(node, key.component);
    }
}

void Evaluator::inherit(NodeId node, NodeId base) {
    std::vector<std::pair<NodeId, ComponentNumber>> instances;
    const NodeId first_new = tree_.size();
    draft_.inherit(node, base, instances);
    for (NodeId part = first_new; node == frame_->instance && part != tree_.size(); ++part) {
        if (tree_[part].parent == node && tree_[part].is_made()) {
            draft_.put(part, {frame_->part_tag});
        }
    }
    for (const auto& [instance, component] : instances) {
        run_template(instance, component);
    }
}

Key Evaluator::resolve(const Id& id) {
    const NodeId first = resolve(*id.first);
    const ComponentNumber number = draft_.component_of(first);
    if (id.second == nullptr) {
        return {number};
    }
    const Shape* const type = draft_[number].shape;
    const std::vector<Segment>& path = id.second->path;
    const bool is_constant =
        type != nullptr && !path.empty() && type->type.find_constant(path.back().text) != nullptr &&
        (path.size() == 1 || look_up(tree_, *frame_, *id.second, path.size() - 1) == first);
    return {number, is_constant ? constant_node(first, path.back().text) : resolve(*id.second)};
}

// The constants of the program's enums get their entities when they are first needed.
NodeId Evaluator::constant_node(NodeId type, std::string_view name) {
    const std::size_t made = tree_.made();
    const NodeId node = tree_.declare(type, name, Segment::hash_of(name));
    if (tree_.made() != made) {
        tree_[node].is_shared = true;
        tree_[node].was_phantom = true;
    }
    return node;
}

NodeId Evaluator::resolve(const Name& name) {
    const NodeId node = try_resolve(name);
    if (node == none) {
        std::string text;
        if (name.path.empty()) {
            append(text, code_for(*name.computed, nullptr));
        }
        fail_unknown(tree_, *frame_, name.place, name.path.empty() ? split_path(text) : name.path);
    }
    return node;
}

NodeId Evaluator::try_resolve(const Name& name) {
    const NodeId found =
        !name.path.empty() ? look_up(tree_, *frame_, name, name.path.size()) : none;
    const bool is_constant =
        found != none && tree_[found].meaning != none && (tree_.meaning(found).component == none);
    if (const Definition* const meant = is_constant ? draft_.definition(found) : nullptr;
        meant != nullptr && meant->kind == Definition::Kind::constant &&
        meant->value.shape()->is(TypeKind::entity)) {
        const NodeId node = tree_.node_of(read_as<Entity>(meant->value.data()));
        return node != root ? node : found;
    }
    if (found != none || name.computed == nullptr) {
        return found;
    }
    const Code& code = code_for(*name.computed, nullptr);
    if (code.type->is(TypeKind::string)) {
        std::string text;
        append(text, code);
        return look_up(tree_, *frame_, split_path(text));
    }
    const NodeId node = tree_.node_of(
        scalar(code_for(*name.computed, &draft_.library.shapes.of(TypeKind::entity))).entity());
    if (node == root) {
        fail(name.place, "this variable holds no entity that is alive.");
    }
    return node;
}

} // namespace varve::detail::script
