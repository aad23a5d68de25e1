// The types of operators, matches and calls.
#include <algorithm>
#include <cmath>

#include "run/checker.hpp"

namespace varve::detail::script {
namespace {

bool is_comparison(Operator op) noexcept {
    return op >= Operator::less && op <= Operator::not_equal;
}

// Whether arithmetic in f32 loses nothing of this operand.
bool suits_f32(const Code& code) noexcept {
    if (code.op != Code::Op::number || code.type->is(TypeKind::f32)) {
        return code.type->is(TypeKind::f32) || code.type->size <= sizeof(std::int16_t);
    }
    const double value = to_real(code.scalar, *code.type);
    return std::abs(value) <= 0x1p127 && static_cast<double>(static_cast<float>(value)) == value;
}

bool is_never_negative(const Code& code) noexcept {
    return !is_signed(*code.type) || (code.op == Code::Op::number && code.scalar.integer() >= 0);
}

} // namespace

const Code& Checker::check_unary(const Expr& expr, const Shape* hint) {
    if (expr.kind == Expr::Kind::logical_not) {
        Code& code = make(Op::logical_not, scalar(TypeKind::boolean), expr);
        code.parts = {&convert(check(*expr.parts[0]), *code.type)};
        return code;
    }
    const Code& operand =
        infer(*expr.parts[0], hint != nullptr && hint->lane != nullptr ? hint : nullptr);
    if (operand.type->lane != nullptr) {
        Code& code = make(Op::lanes, *operand.type, expr);
        code.binary = Operator::multiply;
        code.index =
            static_cast<std::size_t>(operand.type->lane->is_real() ? TypeKind::f64 : TypeKind::i64);
        code.parts = {&convert(operand, *operand.type),
                      &number(Scalar::of(std::int64_t{-1}), scalar(TypeKind::i64), expr)};
        return code;
    }
    if (!operand.type->is_number()) {
        fail(expr.place, "a value of the type " + name_of(*operand.type) + " cannot be negated.");
    }
    const Shape& type = operand.type->is_real() ? *operand.type : scalar(TypeKind::i64);
    constexpr std::uint64_t sign = std::uint64_t{1} << 63U;
    if (operand.op == Op::number && (type.is_real() || operand.scalar.bits <= sign)) {
        return number({type.is_real() ? operand.scalar.bits ^ sign : 0 - operand.scalar.bits}, type,
                      expr);
    }
    Code& code = make(Op::negate, type, expr);
    code.parts = {&convert(operand, type)};
    return code;
}

const Code& Checker::check_binary(const Expr& expr, const Shape* hint) {
    // An operand takes its constants and its initializers from the other, as in `mood == Angry`.
    const auto side = [&](const Expr& operand, const Shape* other) -> const Code& {
        const bool helps = other != nullptr && (other->has_constants() || other->lane != nullptr);
        const Code& code = infer(operand, helps ? other : nullptr);
        return convert(code, helps && code.op == Op::swizzle ? *other : *code.type);
    };
    const Expr& first = *expr.parts[0];
    const bool is_constant = is_comparison(expr.op) && first.kind == Expr::Kind::path &&
                             first.slot == none && look_up(tree_, frame_, first.name->path) == none;
    const Code* const early = is_constant ? &side(*expr.parts[1], nullptr) : nullptr;
    const Code& left = side(first, early != nullptr         ? early->type
                                   : is_comparison(expr.op) ? nullptr
                                                            : hint);
    const Code& right = early != nullptr ? *early : side(*expr.parts[1], left.type);

    if (left.type->lane != nullptr) {
        return check_lanes(expr, left, right);
    }
    const Shape& operands = operand_type(expr, expr.op, left, right);
    Code& code = make(operands.is_scalar() ? Op::binary : Op::strings,
                      is_comparison(expr.op) ? scalar(TypeKind::boolean) : operands, expr);
    code.binary = expr.op;
    code.parts = {&convert(left, operands), &convert(right, operands)};
    return code;
}

const Code& Checker::check_lanes(const Expr& expr, const Code& left, const Code& right) {
    if (expr.op >= Operator::less || (right.type != left.type && !right.type->is_number())) {
        fail(expr.place, "a value of the type " + name_of(*left.type) +
                             " takes only arithmetic, with a number or with its own type.");
    }
    const Code& lane = make(Op::field, *left.type->lane, expr);
    Code& code = make(Op::lanes, *left.type, expr);
    code.binary = expr.op;
    code.index = static_cast<std::size_t>(
        operand_type(expr, expr.op, lane, right.type == left.type ? lane : right).stored);
    code.parts = {&left, &right};
    return code;
}

const Shape& Checker::operand_type(const Expr& expr, Operator op, const Code& left,
                                   const Code& right) {
    const auto either = [&](TypeKind kind) { return left.type->is(kind) || right.type->is(kind); };
    const bool is_equality = op == Operator::equal || op == Operator::not_equal;
    if (op >= Operator::logical_and || (is_equality && either(TypeKind::boolean))) {
        return scalar(TypeKind::boolean);
    }
    if (is_equality && left.type == right.type && !left.type->is_real() &&
        (left.type->is_scalar() || left.type->is(TypeKind::string))) {
        return *left.type;
    }
    if (is_equality && either(TypeKind::entity) && either(TypeKind::enumeration)) {
        return scalar(TypeKind::entity);
    }
    if (!left.type->is_number() || !right.type->is_number()) {
        fail(expr.place, "this operator does not work on the types " + name_of(*left.type) +
                             " and " + name_of(*right.type) + '.');
    }
    const bool has_real = left.type->is_real() || right.type->is_real();
    if (is_equality && has_real) {
        fail(expr.place, "floating-point numbers cannot be tested for equality. Use '<' or '>'.");
    }
    if (op >= Operator::shift_left && op <= Operator::bit_or && has_real) {
        fail(expr.place, "this operator works only on integers.");
    }
    if (op >= Operator::bit_and && op <= Operator::bit_or && left.type == right.type &&
        (left.type->is(TypeKind::bitmask) || left.type->is(TypeKind::boolean))) {
        return *left.type;
    }
    return op == Operator::divide                  ? scalar(TypeKind::f64)
           : op == Operator::remainder && has_real ? scalar(TypeKind::i64)
                                                   : common_number(left, right);
}

const Shape& Checker::common_number(const Code& left, const Code& right) {
    const auto either = [&](TypeKind kind) {
        return left.type->stored == kind || right.type->stored == kind;
    };
    if (either(TypeKind::f32) && suits_f32(left) && suits_f32(right)) {
        return scalar(TypeKind::f32);
    }
    if (either(TypeKind::f32) || either(TypeKind::f64)) {
        return scalar(TypeKind::f64);
    }
    return scalar(either(TypeKind::u64) && is_never_negative(left) && is_never_negative(right)
                      ? TypeKind::u64
                      : TypeKind::i64);
}

const Code& Checker::check_match(const Expr& expr, const Shape* hint) {
    const Code& input = check(*expr.parts[0]);
    if (input.type->is_real() || !(input.type->is_scalar() || input.type->is(TypeKind::string))) {
        fail(expr.parts[0]->place,
             "a value of the type " + name_of(*input.type) + " cannot be matched.");
    }
    const Shape& keys = input.type->is_number() && input.type->kind >= TypeKind::i8 &&
                                input.type->kind < TypeKind::u64
                            ? scalar(TypeKind::i64)
                            : *input.type;
    std::vector<const Code*> parts{&convert(input, keys)};
    const Shape* type = hint;
    for (const Element& branch : expr.elements) {
        if (branch.key == nullptr && std::ranges::count(parts, nullptr) != 0) {
            fail(branch.place, "a match has one '_' at most.");
        }
        parts.push_back(branch.key != nullptr ? &check_as(*branch.key, keys) : nullptr);
        const Code& value = hint != nullptr ? infer(*branch.value, hint) : check(*branch.value);
        parts.push_back(&value);
        if (hint == nullptr && type != nullptr && type != value.type) {
            if (!type->is_number() || !value.type->is_number()) {
                fail(branch.place, "this case has the type " + name_of(*value.type) +
                                       ", but an earlier one has " + name_of(*type) + '.');
            }
            type = &common_number(make(Op::field, *type, expr), value);
        }
        type = type != nullptr ? type : value.type;
    }
    for (std::size_t at = 2; at < parts.size(); at += 2) {
        parts[at] = &convert(*parts[at], *type);
    }
    Code& code = make(Op::match, *type, expr);
    code.parts = std::move(parts);
    return code;
}

const Code& Checker::check_call(const Expr& expr, const Shape* hint) {
    const bool has_path = expr.kind == Expr::Kind::call;
    if (has_path) {
        const std::vector<Segment>& path = expr.name->path;
        const NodeId node =
            expr.slot == none || path.size() == 1 ? look_up(tree_, frame_, path) : none;
        const Definition* const function = node != none ? draft_.definition(node) : nullptr;
        if (function != nullptr && function->kind == Definition::Kind::function) {
            return check_arguments(expr, *function, nullptr, hint);
        }
        if (path.size() == 1) {
            node == none ? fail_unknown(tree_, frame_, expr.place, path)
                         : fail(expr.place, in_quotes(tree_.path(node)) + " is not a function.");
        }
    }
    const Code& found =
        has_path ? check_path(expr, expr.name->path.size() - 1, nullptr) : check(*expr.parts[0]);
    const Code& receiver = convert(found, *found.type);
    const std::string& name = has_path ? expr.name->path.back().text : expr.text;
    const Definition* const method = draft_.library.method(name, *receiver.type);
    if (method == nullptr) {
        std::vector<std::string> names = draft_.library.method_names(*receiver.type);
        if (has_path && receiver.op == Op::entity) {
            fail_unknown(tree_, frame_, expr.place, expr.name->path, std::move(names));
        }
        fail(expr.place, "the type " + name_of(*receiver.type) + " has no method " +
                             in_quotes(name) + '.' + suggest(name, names));
    }
    return check_arguments(expr, *method, &receiver, hint);
}

const Code& Checker::check_arguments(const Expr& expr, const Definition& function,
                                     const Code* receiver, const Shape* hint) {
    const std::span<const Expr* const> given =
        std::span(expr.parts).subspan(expr.kind == Expr::Kind::method ? 1 : 0);
    std::vector<const Code*> parts(receiver != nullptr ? 1 : 0, receiver);
    if (const std::size_t wanted = function.parameters.size() - parts.size();
        given.size() != wanted) {
        fail(expr.place, in_quotes(function.path) + " takes " + std::to_string(wanted) +
                             (wanted == 1 ? " argument" : " arguments") + ", not " +
                             std::to_string(given.size()) + '.');
    }
    // The first argument chooses the type of a function that takes any struct of numbers.
    const Shape* any = nullptr;
    for (const Expr* const argument : given) {
        if (const Shape* const type = function.parameters[parts.size()]) {
            const Shape* const wanted =
                type == draft_.library.pair ? &scalar(TypeKind::entity) : type;
            parts.push_back(&convert(infer(*argument, wanted), *type));
            continue;
        }
        const Shape* const guess = any != nullptr              ? any
                                   : function.shape == nullptr ? hint
                                                               : nullptr;
        const Code& value =
            infer(*argument, guess != nullptr && guess->lane != nullptr ? guess : nullptr);
        if (any == nullptr && !value.type->is_number() && value.type->lane == nullptr) {
            fail(argument->place,
                 in_quotes(function.path) + " takes numbers, or structs of one type of number.");
        }
        any = any != nullptr ? any : value.type->is_number() ? &scalar(TypeKind::f64) : value.type;
        const bool is_bound =
            function.intrinsic == Intrinsic::clamp && !parts.empty() && value.type->is_number();
        parts.push_back(&convert(value, is_bound ? scalar(TypeKind::f64) : *any));
    }
    Code& code =
        make(Op::call, function.shape != nullptr ? *function.shape : *parts[0]->type, expr);
    code.function = &function;
    code.parts = std::move(parts);
    return code;
}

} // namespace varve::detail::script
