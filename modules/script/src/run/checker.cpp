// Literals, names, members and conversions.
#include "run/checker.hpp"

#include <algorithm>
#include <limits>

namespace varve::detail::script {
namespace {

bool is_convertible(const Shape& from, const Shape& to) noexcept {
    if (to.is(TypeKind::string)) {
        return from.is_scalar();
    }
    if (from.is(TypeKind::string)) {
        return to.is_scalar();
    }
    if (from.is(TypeKind::entity)) {
        return to.is(TypeKind::boolean) || to.has_constants();
    }
    if (to.is(TypeKind::entity)) {
        return from.is(TypeKind::enumeration);
    }
    return from.is_number() && to.is_number() && !(from.has_constants() && to.has_constants());
}

} // namespace

void fail_no_member(Place place, const Shape& type, std::string_view name) {
    std::vector<std::string> names;
    names.reserve(type.members.size());
    for (const Shape::Member& member : type.members) {
        names.emplace_back(member.name);
    }
    fail(place, "the type " + name_of(type) + " has no member " + in_quotes(name) + '.' +
                    suggest(name, names));
}

const Code& Checker::check(const Expr& expr) {
    const Code& code = infer(expr, nullptr);
    return convert(code, *code.type);
}

const Code& Checker::infer(const Expr& expr, const Shape* hint) {
    switch (expr.kind) {
    case Expr::Kind::integer:
        return number({expr.bits},
                      scalar(Scalar{expr.bits}.integer() < 0 ? TypeKind::u64 : TypeKind::i64),
                      expr);
    case Expr::Kind::real:
        return number({expr.bits}, scalar(TypeKind::f64), expr);
    case Expr::Kind::boolean:
        return number({expr.bits}, scalar(TypeKind::boolean), expr);
    case Expr::Kind::character:
        return number({expr.bits}, scalar(TypeKind::character), expr);
    case Expr::Kind::null_entity:
        return number({}, scalar(TypeKind::entity), expr);
    case Expr::Kind::string:
    case Expr::Kind::interpolation:
    case Expr::Kind::formatted:
        return check_text(expr);
    case Expr::Kind::path:
        return check_path(expr, expr.name->path.size(), hint);
    case Expr::Kind::call:
    case Expr::Kind::method:
        return check_call(expr, hint);
    case Expr::Kind::member:
        return check_member(check(*expr.parts[0]), expr.text, expr);
    case Expr::Kind::index:
        return check_index(expr);
    case Expr::Kind::negate:
    case Expr::Kind::logical_not:
        return check_unary(expr, hint);
    case Expr::Kind::binary:
        return check_binary(expr, hint);
    case Expr::Kind::braces:
    case Expr::Kind::brackets:
        return check_initializer(expr, hint);
    case Expr::Kind::match:
        return check_match(expr, hint);
    case Expr::Kind::typed:
        return check_typed(expr);
    default:
        return make(Op::create, scalar(TypeKind::entity), expr);
    }
}

Code& Checker::make(Op op, const Shape& type, const Expr& source) {
    draft_.budget.charge(sizeof(Code));
    Code& code = frame_.binding.nodes.emplace_back();
    code.op = op;
    code.type = &type;
    code.source = &source;
    return code;
}

const Code& Checker::number(Scalar value, const Shape& type, const Expr& source) {
    Code& code = make(Op::number, type, source);
    code.scalar = value;
    return code;
}

const Code& Checker::convert(const Code& code, const Shape& type) {
    const Expr& source = *code.source;
    if (code.op == Op::swizzle) {
        return spread(code, type);
    }
    if (code.type == &type) {
        return code; // NOLINT(bugprone-return-const-ref-from-parameter): the binding owns all code.
    }
    if (type.is(TypeKind::optional)) {
        Code& list = make(Op::list, type, source);
        list.parts = {&convert(code, *type.element)};
        return list;
    }
    // `has` takes a pair, or one entity as a pair without a second part.
    if (&type == draft_.library.pair && code.type->is(TypeKind::entity)) {
        Code& pair = make(Op::members, type, source);
        add_member(pair, {0, code.type}, code);
        return pair;
    }
    if (!is_convertible(*code.type, type)) {
        fail(source.place, "expected a value of the type " + name_of(type) +
                               ", but this is one of " + name_of(*code.type) + '.');
    }
    if (code.op == Op::number && code.type->is_number() && type.is_number()) {
        return number(convert_scalar(code.scalar, *code.type, type, source.place), type, source);
    }
    Code& converted = make(Op::convert, type, source);
    converted.parts = {&code};
    return converted;
}

// The first `length` parts of the name: a variable, a constant or an entity, and then members.
const Code& Checker::check_path(const Expr& expr, std::size_t length, const Shape* hint) {
    const std::vector<Segment>& path = expr.name->path;
    const Shape* const variable = expr.slot != none ? frame_.binding.types[expr.slot] : nullptr;
    if (expr.slot != none && variable == nullptr) {
        throw Postponed();
    }
    const bool wants_entity = hint != nullptr && hint->is(TypeKind::entity) && !expr.has_dollar;
    std::size_t used = length;
    const Code* code = nullptr;
    if (variable == nullptr || (wants_entity && variable != hint && variable->members.empty())) {
        code = check_global(expr, used, hint);
    }
    if (code == nullptr && variable != nullptr) {
        Code& own = make(Op::variable, *variable, expr);
        own.index = expr.slot;
        code = &own;
        used = 1;
    }
    if (code == nullptr) {
        std::vector<std::string> others = frame_.unit.variables;
        for (const Constant& constant :
             hint != nullptr ? hint->type.constants() : std::span<Constant>()) {
            others.push_back(constant.name);
        }
        fail_unknown(tree_, frame_, expr.place, std::span(path).first(length), std::move(others));
    }
    for (; used != length; ++used) {
        code = &check_member(convert(*code, *code->type), path[used].text, expr);
    }
    return *code;
}

// Null if there is none. `length` becomes the number of parts that it has used.
const Code* Checker::check_global(const Expr& expr, std::size_t& length, const Shape* hint) {
    const std::span<const Segment> path = std::span(expr.name->path).first(length);
    const Shape* const wanted =
        hint != nullptr && hint->is(TypeKind::optional) ? hint->element : hint;
    if (const Constant* const constant = wanted != nullptr && length == 1 && !expr.has_dollar
                                             ? wanted->type.find_constant(path[0].text)
                                             : nullptr) {
        return &number(Scalar::of(constant->value), *wanted, expr);
    }
    const bool wants_entity = hint != nullptr && hint->is(TypeKind::entity);
    const Code* entity = nullptr;
    for (std::size_t count = length; count != 0; --count) {
        const NodeId node = look_up(tree_, frame_, path.first(count));
        if (node == none) {
            continue;
        }
        const Definition* const meant = draft_.definition(node);
        if (meant != nullptr && meant->kind == Definition::Kind::constant) {
            Code& stored = make(Op::stored, *meant->value.shape(), expr);
            stored.address = meant->value.data();
            length = count;
            return &stored;
        }
        if (count == length && !expr.has_dollar) {
            Code& found = make(Op::entity, scalar(TypeKind::entity), expr);
            found.index = count;
            entity = &found;
            if (wants_entity) {
                break;
            }
            continue;
        }
        const bool may_be_type = tree_.item(node) != nullptr || meant != nullptr || tree_[node].id;
        const Shape* const type =
            count + 1 == length && may_be_type ? draft_[draft_.component_of(node)].shape : nullptr;
        const Constant* const constant =
            type != nullptr ? type->type.find_constant(path[count].text) : nullptr;
        return constant != nullptr ? &number(Scalar::of(constant->value), *type, expr) : entity;
    }
    return entity;
}

const Code& Checker::check_member(const Code& whole, const std::string& name, const Expr& expr) {
    const auto field = [&](const Shape::Member& member) -> const Code& {
        Code& code = make(Op::field, *member.shape, expr);
        code.index = member.offset;
        code.parts = {&whole};
        return code;
    };
    if (const Shape::Member* const member = whole.type->member(name)) {
        return field(*member);
    }
    Code& swizzle = make(Op::swizzle, *whole.type, expr);
    for (const char& letter : name) {
        const Shape::Member* const member = whole.type->member({&letter, 1});
        if (member == nullptr || whole.type->lane == nullptr) {
            fail_no_member(expr.place, *whole.type, name);
        }
        swizzle.parts.push_back(&field(*member));
    }
    return swizzle;
}

const Code& Checker::check_index(const Expr& expr) {
    const Code& whole = check(*expr.parts[0]);
    const Expr& inside = *expr.parts[1];
    if (whole.type->element != nullptr) {
        Code& element = make(Op::element, *whole.type->element, expr);
        element.parts = {&whole,
                         &check_as(inside, whole.type->key != nullptr ? *whole.type->key
                                                                      : scalar(TypeKind::i64))};
        return element;
    }
    if (!whole.type->is(TypeKind::entity) || inside.kind != Expr::Kind::path) {
        fail(expr.place,
             "brackets follow an array, a vector or a map, or else name a component of an entity.");
    }
    Code& component = make(Op::component, type_named(*inside.name), expr);
    component.index = draft_.component_of(look_up(tree_, frame_, inside.name->path));
    component.parts = {&whole};
    return component;
}

const Code& Checker::check_text(const Expr& expr) {
    Code& code = make(Op::join, scalar(TypeKind::string), expr);
    if (expr.kind == Expr::Kind::string) {
        draft_.budget.check_size(expr.text.size());
        code.op = Op::stored;
        code.address = &expr.text;
    } else if (expr.kind == Expr::Kind::formatted) {
        code.op = Op::formatted;
        const Code& value = check(*expr.parts[0]);
        if (!value.type->is_number()) {
            fail(expr.place, "only a number can have a format.");
        }
        code.parts = {&convert(value, scalar(TypeKind::f64))};
        for (const Expr* const size : {expr.format->width, expr.format->precision}) {
            code.parts.push_back(size != nullptr ? &check_as(*size, scalar(TypeKind::i64))
                                                 : nullptr);
        }
    } else {
        for (const Expr* const part : expr.parts) {
            code.parts.push_back(&check(*part));
        }
    }
    return code;
}

const Code& Checker::check_typed(const Expr& expr) {
    const Shape& type = type_named(*expr.name);
    const Code& value = check_as(*expr.parts[0], type);
    const void* const defaults =
        draft_[draft_.component_of(look_up(tree_, frame_, expr.name->path))].initial;
    if (defaults == nullptr || value.op != Op::members) {
        return value;
    }
    // The props of a template start from their defaults.
    Code& start = make(Op::stored, type, expr);
    start.address = defaults;
    Code& both = make(Op::members, type, expr);
    both.parts = {&start, &value};
    both.targets.assign(2, {0, &type});
    return both;
}

const Shape& Checker::type_named(const Name& name) {
    const NodeId node = look_up(tree_, frame_, name.path);
    if (node == none) {
        fail_unknown(tree_, frame_, name.place, name.path);
    }
    DraftComponent& component = draft_[draft_.component_of(node)];
    if (component.shape == nullptr || component.shape->is_opaque) {
        fail(name.place, in_quotes(component.name) + " is not a type whose fields are known.");
    }
    return *component.shape;
}

} // namespace varve::detail::script
