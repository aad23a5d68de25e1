// Functions and templates: defining them, and running a template for an instance.
#include <algorithm>

#include "run/evaluator.hpp"

namespace varve::detail::script {

// It outlasts the draft, so it knows its surroundings by their paths.
std::shared_ptr<Definition> Evaluator::begin_definition(const Stmt& statement, NodeId node) {
    annotate(statement, node);
    auto definition = std::make_shared<Definition>();
    definition->path = tree_.path(node);
    definition->program = frame_->program.shared_from_this();
    definition->unit = statement.unit;
    definition->home = tree_.path(frame_->context.parent);
    for (const NodeId folder : frame_->usings) {
        definition->usings.push_back(tree_.path(folder));
    }
    for (const Unit::Capture& capture : statement.unit->captures) {
        const Value& value = frame_->variables[capture.outer];
        budget_.charge(sizeof(Value) + value.shape()->weigh(value.data()));
        definition->captures.push_back(value);
    }
    Binding& binding = binding_for(definition.get(), *statement.unit);
    binding.usings = frame_->usings;
    binding.usings_version = ++usings_versions_;
    binding.home = frame_->context.parent;
    return definition;
}

Binding& Evaluator::binding_for(const Definition& definition) {
    Binding& binding = binding_for(&definition, *definition.unit);
    if (binding.usings_version == 0) {
        for (const std::string& path : definition.usings) {
            binding.usings.push_back(tree_.find(path));
        }
        std::erase(binding.usings, none);
        binding.usings_version = ++usings_versions_;
        const NodeId home = tree_.find(definition.home);
        binding.home = home != none ? home : root;
    }
    return binding;
}

// The frame must be the current one.
void Evaluator::enter(const Definition& definition, Frame& frame) {
    frame.context.parent = frame.binding.home;
    for (std::size_t at = 0; at != definition.captures.size(); ++at) {
        const Value& value = definition.captures[at];
        set_variable(frame.unit.captures[at].inner, *value.shape(), value.data());
    }
}

void Evaluator::define_function(const Stmt& statement) {
    const NodeId node = declare(statement.name);
    const std::shared_ptr<Definition> function = begin_definition(statement, node);
    function->kind = Definition::Kind::function;

    const Unit& unit = *statement.unit;
    Frame frame(frame_->program, unit, binding_for(*function));
    const Activation active(*this, frame);
    enter(*function, frame);
    Checker checker(draft_, frame);
    for (const Name* const type : unit.parameter_types) {
        frame.binding.types[function->parameters.size()] = &checker.type_named(*type);
        function->parameters.push_back(&checker.type_named(*type));
    }
    function->shape = &checker.type_named(*statement.id.first);

    // It is defined first, as its body may call it.
    draft_.define(node, function);
    for (const Stmt* const constant : unit.body) {
        frame.binding.types[constant->slot] = code_for(*constant->value, nullptr).type;
    }
    code_for(*unit.result, function->shape);
}

void Evaluator::define_template(const Stmt& statement) {
    const NodeId node = declare(statement.name);
    const std::shared_ptr<Definition> made = begin_definition(statement, node);
    made->kind = Definition::Kind::templated;

    // The defaults are worked out under a binding of their own, as no instance is there yet.
    const Unit& unit = *statement.unit;
    Binding trial = binding_for(*made);
    Frame frame(frame_->program, unit, trial);
    const Activation active(*this, frame);
    enter(*made, frame);
    const Entity nobody;
    set_variable(0, draft_.library.shapes.of(TypeKind::entity), &nobody);
    const auto is_prop = [](const Stmt* one) {
        return one->kind == Stmt::Kind::prop || one->kind == Stmt::Kind::mut;
    };
    const auto end = std::find_if(unit.body.rbegin(), unit.body.rend(), is_prop).base();
    for (const Stmt* const one : std::span(unit.body.begin(), end)) {
        place = one->place;
        if (is_prop(one) || one->kind == Stmt::Kind::constant) {
            run_variable(*one);
        } else if (one->kind == Stmt::Kind::use) {
            run_using(*one);
        }
    }
    place = statement.place;
    collect(frame, Stmt::Kind::prop, made->path, made->value);
    made->shape = made->value.shape();
    if (std::ranges::count(unit.body, Stmt::Kind::mut, &Stmt::kind) != 0) {
        collect(frame, Stmt::Kind::mut, made->path + ".mut", made->state);
    }
    draft_.define(node, made);
    draft_.put(node, {draft_.component_of(Role::templated)});
    if (made->state.shape() != nullptr) {
        draft_.define(tree_.declare(node, "mut", Segment::hash_of("mut")), made);
    }
    Checker(draft_, frame).check_ahead(unit.body);
}

// Makes a struct of the props or the muts, with their present values.
void Evaluator::collect(const Frame& frame, Stmt::Kind kind, const std::string& path,
                        Value& defaults) {
    std::vector<Field> fields;
    std::vector<const void*> values;
    for (const Stmt* const statement : frame.unit.body) {
        if (statement->kind == kind) {
            fields.push_back({statement->text, frame.variables[statement->slot].shape()->type});
            values.push_back(frame.variables[statement->slot].data());
        }
    }
    const Shape& shape = draft_.library.shapes.of(Type::structure(path, std::move(fields)));
    budget_.check_size(shape.size);
    auto* const bytes = static_cast<std::byte*>(defaults.reset(shape));
    for (std::size_t at = 0; at != values.size(); ++at) {
        shape.members[at].shape->assign(bytes + shape.members[at].offset, values[at], budget_);
    }
}

void Evaluator::run_template(NodeId instance, ComponentNumber component) {
    const Definition& definition = *draft_[component].runs;
    const NodeId own = draft_[component].node;
    const NodeId type = draft_[component].shape == definition.shape ? own : tree_[own].parent;
    const ComponentNumber props = draft_.component_of(type);
    if (tree_[instance].is_prefab || tree_[instance].state == Node::State::dropped ||
        draft_[props].runs != &definition || !draft_.has(instance, {props})) {
        return;
    }
    tree_.materialise(instance);
    Frame frame(*definition.program, *definition.unit, binding_for(definition));
    const Place caller = place;
    try {
        const Activation active(*this, frame);
        enter(definition, frame);
        const Entity self = tree_.handle(instance);
        set_variable(0, draft_.library.shapes.of(TypeKind::entity), &self);
        load_props(Stmt::Kind::prop, instance, type);
        if (definition.state.shape() != nullptr) {
            load_props(Stmt::Kind::mut, instance,
                       tree_.declare(type, "mut", Segment::hash_of("mut")));
        }
        frame.instance = instance;
        if (frame.binding.part_tag == none) {
            frame.binding.part_tag = draft_.part_tag(definition.path);
        }
        frame.part_tag = frame.binding.part_tag;
        drop_parts(instance, frame.part_tag);
        run_block(frame.unit.body, {instance, instance});
    } catch (Fault& fault) {
        fault.caller = caller;
        throw;
    }
}

void Evaluator::load_props(Stmt::Kind kind, NodeId instance, NodeId type) {
    const Key key{draft_.component_of(type)};
    const DraftComponent& component = draft_[key.component];
    if (component.runs == nullptr) {
        fail(in_quotes(component.name) + " is no longer a part of its template.");
    }
    if (!draft_.has(instance, key)) {
        draft_.put(instance, key);
    }
    const auto* const values = static_cast<const std::byte*>(draft_.read(instance, key));
    const Shape::Member* member = component.shape->members.data();
    for (const Stmt* const statement : frame_->unit.body) {
        if (statement->kind == kind) {
            set_variable(statement->slot, *member->shape, values + member->offset);
            ++member;
        }
    }
}

void Evaluator::drop_parts(NodeId instance, ComponentNumber tag) {
    if (tree_[instance].first_child == none && !tree_[instance].id) {
        return;
    }
    for (const NodeId child : tree_.children(instance)) {
        if (draft_.owns(child, {tag})) {
            tree_.drop(child);
        }
    }
}

void Evaluator::refresh_instances() {
    for (const NodeId node : std::vector<NodeId>(draft_.defined)) {
        const Definition& definition = *tree_.meaning(node).definition;
        const ComponentNumber number = tree_.meaning(node).component;
        if (definition.kind != Definition::Kind::templated ||
            draft_[number].shape != definition.shape) {
            continue;
        }
        const ComponentId id = draft_[number].id ? draft_[number].id : draft_[number].replaces;
        for (const Entity entity : id ? draft_.holders(id) : std::vector<Entity>()) {
            const NodeId instance = tree_.node_of(entity);
            const Holding* const held = draft_.holding(instance, {number});
            if (instance != root && tree_[instance].state == Node::State::existing &&
                (held == nullptr || held->is_kept)) {
                run_template(instance, number);
            }
        }
    }
}

} // namespace varve::detail::script
