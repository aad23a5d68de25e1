// Running checked code. Scalars are returned; other values are written in place or pointed at.
#include <algorithm>

#include <varve/detail/parse_real.hpp>
#include <varve/reflect/text.hpp>

#include "run/evaluator.hpp"

namespace varve::detail::script {
namespace {

using Op = Code::Op;

const std::string& string_at(const void* value) noexcept {
    return *static_cast<const std::string*>(value);
}

} // namespace

// Without a type, it has its own.
const Code& Evaluator::code_for(const Expr& expr, const Shape* type) {
    const Code*& kept = frame_->binding.code[expr.site];
    if (kept == nullptr || (type != nullptr && kept->type != type)) [[unlikely]] {
        Checker checker(draft_, *frame_);
        kept = type != nullptr ? &checker.check_as(expr, *type) : &checker.check(expr);
    }
    return *kept;
}

Scalar Evaluator::scalar(const Code& code) {
    switch (code.op) {
    case Op::number:
        return code.scalar;
    case Op::variable:
        return load(*code.type, frame_->variables[code.index].data());
    case Op::binary:
        return binary(code);
    case Op::convert:
        return convert(code);
    case Op::negate: {
        const Scalar operand = scalar(*code.parts[0]);
        return code.type->is_real() ? Scalar::of(-operand.real()) : Scalar{0 - operand.bits};
    }
    case Op::logical_not:
        return Scalar::of(scalar(*code.parts[0]).bits == 0);
    case Op::entity: {
        const Name& name = *code.source->name;
        const NodeId node = look_up(tree_, *frame_, name, code.index);
        if (node == none) {
            fail_unknown(tree_, *frame_, name.place, std::span(name.path).first(code.index));
        }
        return {tree_.handle(node).bits()};
    }
    case Op::create:
        return {tree_.handle(run_entity(*code.source->statement)).bits()};
    case Op::match:
        return scalar(choose(code));
    default:
        return scalar_in_memory(code);
    }
}

Scalar Evaluator::scalar_in_memory(const Code& code) {
    Value spare;
    if (code.op == Op::strings) {
        Value other;
        const std::string& left = string_at(view(*code.parts[0], spare));
        budget_.step(left.size() / sizeof(Value));
        return Scalar::of((left == string_at(view(*code.parts[1], other))) ==
                          (code.binary == Operator::equal));
    }
    if (code.op == Op::call) {
        call(code, spare.reset(*code.type));
        return load(*code.type, spare.data());
    }
    return load(*code.type, view(code, spare));
}

Scalar Evaluator::binary(const Code& code) {
    budget_.step();
    const Scalar left = scalar(*code.parts[0]);
    if (code.binary >= Operator::logical_and) {
        return (left.bits != 0) == (code.binary == Operator::logical_or) ? left
                                                                         : scalar(*code.parts[1]);
    }
    return calculate(code.binary, left, scalar(*code.parts[1]), *code.parts[0]->type,
                     code.source->place);
}

Scalar Evaluator::convert(const Code& code) {
    const Shape& from = *code.parts[0]->type;
    const Shape& to = *code.type;
    if (from.is_scalar() && !to.is(TypeKind::entity) &&
        !(from.is(TypeKind::entity) && to.has_constants())) [[likely]] {
        return convert_scalar(scalar(*code.parts[0]), from, to, code.source->place);
    }
    return parse_scalar(code);
}

// From a string, or between the constant of an enum and its entity.
Scalar Evaluator::parse_scalar(const Code& code) {
    const Shape& from = *code.parts[0]->type;
    const Shape& to = *code.type;
    std::string text;
    append(text, *code.parts[0]);
    if (to.is(TypeKind::entity)) {
        const NodeId type = from.has_constants() ? tree_.find(from.type.name()) : none;
        const NodeId node =
            type != none ? constant_node(type, text) : look_up(tree_, *frame_, split_path(text));
        if (node == none && !text.empty()) {
            fail_unknown(tree_, *frame_, code.source->place, split_path(text));
        }
        return {node != none ? tree_.handle(node).bits() : 0};
    }
    if (const Constant* const constant = to.type.find_constant(text.substr(text.rfind('.') + 1))) {
        return Scalar::of(constant->value);
    }
    if (to.is(TypeKind::boolean)) {
        return Scalar::of(!text.empty() && text != "false");
    }
    if (to.is(TypeKind::character) && text.size() <= 1) {
        return {static_cast<unsigned char>(text[0])};
    }
    const std::optional<double> real = parse_real(text);
    if (!real) {
        fail(code.source->place,
             in_quotes(text) + " is not a value of the type " + name_of(to) + '.');
    }
    return convert_scalar(Scalar::of(*real), draft_.library.shapes.of(TypeKind::f64), to,
                          code.source->place);
}

void Evaluator::write(const Code& code, void* to) {
    if (code.type->is_scalar()) {
        store(*code.type, to, scalar(code));
        return;
    }
    switch (code.op) {
    case Op::members:
        return write_members(code, static_cast<std::byte*>(to));
    case Op::list:
    case Op::entries:
        return write_collection(code, to);
    case Op::lanes:
        return write_lanes(code, static_cast<std::byte*>(to));
    case Op::match:
        return write(choose(code), to);
    case Op::call:
        return call(code, to);
    case Op::join:
    case Op::formatted:
    case Op::convert:
        static_cast<std::string*>(to)->clear();
        return append(*static_cast<std::string*>(to), code);
    default:
        Value spare;
        code.type->assign(to, view(code, spare), budget_);
    }
}

const void* Evaluator::view(const Code& code, Value& spare) {
    switch (code.op) {
    case Op::stored:
        return code.address;
    case Op::variable:
        return frame_->variables[code.index].data();
    case Op::field:
        return static_cast<const std::byte*>(view(*code.parts[0], spare)) + code.index;
    case Op::element:
        return view_element(code, spare);
    case Op::component: {
        const NodeId node = tree_.node_of(scalar(*code.parts[0]).entity());
        const Key key{static_cast<ComponentNumber>(code.index)};
        const void* const value = node != root && draft_[key.component].shape == code.type
                                      ? draft_.read(node, key)
                                      : nullptr;
        if (value == nullptr) {
            fail(code.source->place,
                 (node != root ? in_quotes(tree_.path(node)) : "the null entity") +
                     " has no value of " + in_quotes(draft_[key.component].name) + '.');
        }
        // It is copied, as the rest of the expression may make an entity that overwrites it.
        budget_.charge(code.type->is_small ? 0 : code.type->weigh(value));
        return spare.reset(*code.type, value);
    }
    default:
        budget_.charge(code.type->is_small ? 0 : code.type->size);
        write(code, spare.reset(*code.type));
        return spare.data();
    }
}

const void* Evaluator::view_element(const Code& code, Value& spare) {
    const Shape& type = *code.parts[0]->type;
    const ValueView whole(type.type, view(*code.parts[0], spare));
    if (type.key == nullptr) {
        const Scalar index = scalar(*code.parts[1]);
        if (index.bits >= whole.size()) {
            fail(code.source->place, "there is no element " + std::to_string(index.integer()) +
                                         " in a list of " + std::to_string(whole.size()) + '.');
        }
        return whole.at(static_cast<std::size_t>(index.bits)).data();
    }
    Value spare_key;
    const ValueView wanted(type.key->type, view(*code.parts[1], spare_key));
    const void* found = nullptr;
    budget_.step(whole.size());
    whole.each_entry([&](ValueView key, ValueView value) {
        found = std::is_eq(compare(key, wanted)) ? value.data() : found;
    });
    if (found == nullptr) {
        fail(code.source->place, "the map has no key " + in_quotes(to_json(wanted)) + '.');
    }
    return found;
}

void Evaluator::write_members(const Code& code, std::byte* to) {
    budget_.step(code.parts.size());
    for (std::size_t at = 0; at != code.parts.size(); ++at) {
        const Code& part = *code.parts[at];
        const auto& [offset, shape, op] = code.targets[at];
        if (op == Operator::assign) [[likely]] {
            write(part, to + offset);
            continue;
        }
        const Place where = part.source->place;
        const Scalar old = convert_scalar(load(*shape, to + offset), *shape, *part.type, where);
        const Scalar result = calculate(op, old, scalar(part), *part.type, where);
        store(*shape, to + offset, convert_scalar(result, *part.type, *shape, where));
    }
}

void Evaluator::write_collection(const Code& code, void* to) {
    const Shape& type = *code.type;
    const ValueRef whole(type.type, to);
    budget_.step(code.parts.size());
    budget_.charge(code.parts.size() * type.element->size);
    if (type.key == nullptr) {
        const Code* const* part = code.parts.data();
        whole.fill(code.parts.size(), [&](ValueRef element) { write(**part++, element.data()); });
        return;
    }
    whole.reset();
    for (std::size_t at = 0; at != code.parts.size(); at += 2) {
        Value key;
        write(*code.parts[at + 1],
              whole.entry({type.key->type, view(*code.parts[at], key)}).data());
    }
}

void Evaluator::write_lanes(const Code& code, std::byte* to) {
    const Shape& lane = *code.type->lane;
    const Shape& operands = draft_.library.shapes.of(static_cast<TypeKind>(code.index));
    const Shape& other = *code.parts[1]->type;
    const Place where = code.source->place;
    Value spares[2];
    const auto* const left = static_cast<const std::byte*>(view(*code.parts[0], spares[0]));
    const auto* const right = static_cast<const std::byte*>(view(*code.parts[1], spares[1]));
    budget_.step(code.type->members.size());
    for (const Shape::Member& member : code.type->members) {
        const Scalar second =
            other.is_scalar()
                ? convert_scalar(load(other, right), other, operands, where)
                : convert_scalar(load(lane, right + member.offset), lane, operands, where);
        const Scalar first =
            convert_scalar(load(lane, left + member.offset), lane, operands, where);
        const Scalar result = calculate(code.binary, first, second, operands, where);
        store(lane, to + member.offset, convert_scalar(result, operands, lane, where));
    }
}

const Code& Evaluator::choose(const Code& match) {
    const Code& input = *match.parts[0];
    const bool is_text = !input.type->is_scalar();
    Value spare;
    const void* const value = view(input, spare);
    const Code* otherwise = nullptr;
    for (std::size_t at = 1; at != match.parts.size(); at += 2) {
        const Code* const key = match.parts[at];
        Value spare_key;
        budget_.step();
        if (key == nullptr) {
            otherwise = match.parts[at + 1];
        } else if (is_text ? string_at(view(*key, spare_key)) == string_at(value)
                           : scalar(*key).bits == load(*input.type, value).bits) {
            return *match.parts[at + 1];
        }
    }
    if (otherwise == nullptr) {
        fail(match.source->place, "no case matches " +
                                      in_quotes(to_json({input.type->type, value})) +
                                      ". Add one, or '_' for all others.");
    }
    return *otherwise;
}

void Evaluator::append(std::string& text, const Code& code) {
    const std::size_t before = text.size();
    if (code.op == Op::join || (code.op == Op::convert && code.type->is(TypeKind::string))) {
        for (const Code* const part : code.parts) {
            append(text, *part);
        }
        return;
    }
    if (code.op == Op::formatted) {
        append_padded(text, code);
    } else if (code.type->is(TypeKind::entity)) {
        text += tree_.path(tree_.node_of(scalar(code).entity()));
    } else if (code.type->is_scalar()) {
        append_number(text, scalar(code), *code.type);
    } else if (Value spare; code.type->is(TypeKind::string)) {
        text += string_at(view(code, spare));
    } else {
        append_json(text, {code.type->type, view(code, spare)});
    }
    budget_.step();
    budget_.charge(text.size() - before);
    budget_.check_size(text.size());
}

void Evaluator::append_padded(std::string& text, const Code& code) {
    const auto size = [this](const Code* part, std::uint64_t usual) {
        constexpr std::uint64_t most = 1024;
        const std::uint64_t value = part != nullptr ? scalar(*part).bits : usual;
        if (value > most) {
            fail(part->source->place,
                 "a width or a precision is from 0 to " + std::to_string(most) + '.');
        }
        return static_cast<std::uint16_t>(value);
    };
    const double value = scalar(*code.parts[0]).real();
    const std::size_t width = size(code.parts[1], 0);
    append_formatted(text, value, *code.source->format, width,
                     size(code.parts[2], usual_precision));
}

} // namespace varve::detail::script
