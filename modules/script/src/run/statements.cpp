// Frames, blocks and the statements that steer a script.
#include <algorithm>

#include "run/evaluator.hpp"
#include "values/random.hpp"

namespace varve::detail::script {

Evaluator::Activation::Activation(Evaluator& evaluator, Frame& frame)
    : evaluator_(evaluator), outer_(evaluator.frame_) {
    constexpr std::size_t usual_depth = 8;
    const ScriptLimits& limits = evaluator.budget_.limits;
    const std::size_t depth = evaluator.depth_ + frame.unit.depth;
    if (evaluator.activations_ > limits.recursion ||
        (depth - std::min(depth, 2 * limits.nesting)) / usual_depth > limits.recursion) {
        fail_limit({}, "functions and templates are nested too deeply", "recursion",
                   limits.recursion);
    }
    evaluator.budget_.step(1 + frame.variables.size() + frame.usings.size());
    ++evaluator.activations_;
    evaluator.depth_ = depth;
    evaluator.frame_ = &frame;
}

Evaluator::Activation::~Activation() {
    --evaluator_.activations_;
    evaluator_.depth_ -= evaluator_.frame_->unit.depth;
    evaluator_.frame_ = outer_;
}

Binding& Evaluator::binding_for(const void* key, const Unit& unit) {
    const auto [entry, is_new] = bindings_.try_emplace(key, unit);
    budget_.charge(is_new ? (unit.expression_sites + unit.name_sites) * sizeof(Binding::Found) : 0);
    return entry->second;
}

void Evaluator::run(const Program& program) {
    const Unit& unit = program.units.front();
    Frame frame(program, unit, binding_for(&program, unit));
    place = place.source != nullptr ? place : Place{&program.source, 0};
    const Activation active(*this, frame);
    run_block(unit.body, {});
}

void Evaluator::evaluate(const Program& expression, Value& result) {
    const Unit& unit = expression.units.front();
    Frame frame(expression, unit, binding_for(&expression, unit));
    const Activation active(*this, frame);
    place = unit.result->place;
    const Code& code = code_for(*unit.result, nullptr);
    write(code, result.reset(*code.type));
}

void Evaluator::run_block(const Block& block, Context context) {
    Frame& frame = *frame_;
    const Context outer = frame.context;
    frame.context = context;
    const std::size_t usings = frame.usings.size();
    const std::uint64_t usings_version = frame.usings_version;
    const Place outer_place = place;
    for (const Stmt* const statement : block) {
        place = statement->place;
        budget_.step();
        run_statement(*statement);
    }
    place = outer_place;
    frame.context = outer;
    if (frame.usings_version != usings_version) {
        frame.usings.resize(usings);
        frame.usings_version = usings_version;
    }
}

void Evaluator::run_statement(const Stmt& statement) {
    switch (statement.kind) {
    case Stmt::Kind::entity:
        run_entity(statement);
        return;
    case Stmt::Kind::singleton:
        return run_block(statement.body,
                         {.parent = frame_->context.parent, .holder = Context::Holder::singleton});
    case Stmt::Kind::give:
    case Stmt::Kind::auto_override:
        return run_give(statement);
    case Stmt::Kind::with:
        return run_with(statement);
    case Stmt::Kind::pair_scope:
        return run_pair_scope(statement);
    case Stmt::Kind::use:
        return run_using(statement);
    case Stmt::Kind::module:
        return run_module(statement);
    case Stmt::Kind::include:
        return run_include(statement);
    case Stmt::Kind::constant:
    case Stmt::Kind::exported:
        return run_variable(statement);
    case Stmt::Kind::prop:
    case Stmt::Kind::mut:
        return;
    case Stmt::Kind::branch:
        for (const Branch& branch : statement.branches) {
            const Shape& truth = draft_.library.shapes.of(TypeKind::boolean);
            if (branch.condition == nullptr ||
                scalar(code_for(*branch.condition, &truth)).bits != 0) {
                return run_block(branch.body, frame_->context);
            }
        }
        return;
    case Stmt::Kind::loop:
        return run_loop(statement);
    case Stmt::Kind::define_template:
        return define_template(statement);
    case Stmt::Kind::define_function:
        return define_function(statement);
    }
}

void Evaluator::run_variable(const Stmt& statement) {
    const Code& code = code_for(*statement.value, nullptr);
    frame_->binding.types[statement.slot] = code.type;
    Value& variable = frame_->variables[statement.slot];
    budget_.charge(code.type->is_small ? 0 : code.type->size);
    write(code, variable.reset(*code.type));
    if (code.type == draft_.library.rng && code.op == Code::Op::members) {
        // A new generator starts its sequence afresh, and its copies go on with that one.
        Rng& rng = *static_cast<Rng*>(variable.data());
        rng.stream = random_bits(draws_.size(), statement.place.offset);
        budget_.charge(sizeof(Value));
        draws_[{rng.seed, rng.stream}] = 0;
    }
    if (statement.kind == Stmt::Kind::exported) {
        const NodeId node =
            declare_child(frame_->context.parent, statement.text, Segment::hash_of(statement.text));
        auto constant = std::make_shared<Definition>();
        constant->kind = Definition::Kind::constant;
        constant->value = variable;
        draft_.define(node, std::move(constant));
    }
}

void Evaluator::set_variable(std::uint32_t slot, const Shape& type, const void* value) {
    budget_.charge(type.is_small ? 0 : type.weigh(value));
    frame_->binding.types[slot] = &type;
    frame_->variables[slot].reset(type, value);
}

void Evaluator::run_loop(const Stmt& statement) {
    const Shape& integer = draft_.library.shapes.of(TypeKind::i64);
    std::int64_t at = scalar(code_for(*statement.value, &integer)).integer();
    const std::int64_t end = scalar(code_for(*statement.end, &integer)).integer();
    set_variable(statement.slot, integer, &at);
    for (void* const counter = frame_->variables[statement.slot].data(); at < end; ++at) {
        budget_.step();
        write_as(counter, at);
        run_block(statement.body, frame_->context);
    }
}

// As in `with $color`, where the variable's type is the component. False for any other id.
bool Evaluator::take_whole_value(const Id& id, Given& given) {
    if (id.second != nullptr || id.value != nullptr || !id.first->path.empty()) {
        return false;
    }
    const Code& code = code_for(*id.first->computed, nullptr);
    const Shape& shape = *code.type;
    if (shape.is(TypeKind::entity) || shape.is(TypeKind::string)) {
        return false;
    }
    const NodeId type =
        tree_.find((shape.kind < TypeKind::string ? "flecs.meta." : "") + shape.type.name());
    if (type == none || draft_[draft_.component_of(type)].shape != &shape) {
        fail(id.first->place,
             "the type " + name_of(shape) + " of this variable is not a component.");
    }
    given.key = {draft_.component_of(type)};
    write(code, given.value.reset(shape));
    return true;
}

void Evaluator::run_with(const Stmt& statement) {
    std::vector<Given> added;
    Context context = frame_->context;
    for (const Id& id : statement.ids) {
        Given& given = added.emplace_back();
        context.default_type = none;
        if (take_whole_value(id, given)) {
            continue;
        }
        given.key = resolve(id);
        if (id.value != nullptr) {
            evaluate_for(given.key, *id.value, none, given.value);
        } else if (id.second == nullptr) {
            context.default_type = resolve(*id.first);
        }
    }
    const std::size_t outer = frame_->given.size();
    frame_->given.insert(frame_->given.end(), added.begin(), added.end());
    run_block(statement.body, context);
    frame_->given.resize(outer);
}

// It makes its two entities if need be, and hides the scopes of that relationship around it.
void Evaluator::run_pair_scope(const Stmt& statement) {
    const auto find_or_make = [this](const Name& name) {
        NodeId node = try_resolve(name);
        if (node == none) {
            node = declare(&name);
            apply_given(node);
        }
        return node;
    };
    const NodeId relation = find_or_make(*statement.id.first);
    const NodeId target = find_or_make(*statement.id.second);
    const ComponentNumber number = draft_.component_of(relation);

    std::vector<Given>& given = frame_->given;
    const auto outer = std::ranges::find_if(given, [number](const Given& other) {
        return other.is_pair_scope && other.key.component == number;
    });
    const auto at = static_cast<std::size_t>(outer - given.begin());
    const NodeId hidden = outer != given.end() ? outer->key.target : none;
    if (hidden == none) {
        given.push_back({{number}, {}, true});
    }
    given[at].key.target = target;
    run_block(statement.body, frame_->context);
    if (hidden == none) {
        given.pop_back();
    } else {
        given[at].key.target = hidden;
    }
}

void Evaluator::run_using(const Stmt& statement) {
    const NodeId folder = resolve(*statement.name);
    std::vector<NodeId> added{folder};
    if (statement.is_wildcard) {
        added.clear();
        for (const std::string& name : tree_.child_names(folder)) {
            budget_.step();
            added.push_back(tree_.child(folder, name, Segment::hash_of(name)));
        }
        std::erase(added, none);
    }
    frame_->usings.insert(frame_->usings.end(), added.begin(), added.end());
    frame_->usings_version = ++usings_versions_;
}

// Other scripts may add to a module, so it does not go with the script that made it.
void Evaluator::run_module(const Stmt& statement) {
    if (frame_->context.subject != none) {
        fail("a module cannot be declared inside an entity.");
    }
    NodeId node = root;
    for (const Segment& segment : statement.name->path) {
        node = tree_.declare(node, segment.text, segment.hash);
        tree_[node].is_shared = true;
        draft_.put(node, {draft_.component_of(Role::module)});
    }
    frame_->context.parent = node;
}

void Evaluator::run_include(const Stmt& statement) {
    if (includes_ == budget_.limits.include_depth) {
        fail_limit({}, "includes are nested too deeply", "include_depth", includes_);
    }
    if (const Program* const included = includer_(frame_->program.source, statement)) {
        ++includes_;
        run(*included);
        --includes_;
    }
}

} // namespace varve::detail::script
