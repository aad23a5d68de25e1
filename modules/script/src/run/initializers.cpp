// The types of what stands in braces and brackets.
#include "run/checker.hpp"

namespace varve::detail::script {

const Code& Checker::check_initializer(const Expr& expr, const Shape* hint) {
    if (hint == nullptr) {
        fail(expr.place,
             "the type of this value is not known. Name it, as in 'const p = Position: {1, 2}'.");
    }
    const Shape& type = *hint;
    const bool has_braces = expr.kind == Expr::Kind::braces;
    const Element* const only = expr.elements.size() == 1 && expr.elements[0].member.empty()
                                    ? expr.elements.data()
                                    : nullptr;
    if (type.is(TypeKind::structure) && has_braces) {
        return check_members(expr, type);
    }
    if (type.is(TypeKind::optional) && has_braces && !expr.elements.empty()) {
        return convert(check_initializer(expr, type.element), type);
    }
    if (type.element != nullptr) {
        const bool is_wrapped = has_braces && only != nullptr &&
                                only->value->kind == Expr::Kind::brackets &&
                                type.element->element == nullptr;
        return check_list(is_wrapped ? *only->value : expr, type);
    }
    if (!has_braces) {
        fail(expr.place, "the type " + name_of(type) + " is not a list. Use braces.");
    }
    if (expr.elements.empty()) {
        return type.is_scalar() ? number({}, type, expr) : make(Op::join, type, expr);
    }
    if (only == nullptr) {
        fail(expr.elements.back().place,
             "the type " + name_of(type) + " takes one value, with no name.");
    }
    return check_as(*only->value, type);
}

const Code& Checker::check_members(const Expr& expr, const Shape& type) {
    Code& code = make(Op::members, type, expr);
    const Shape::Member* next = type.members.data();
    const auto take_next = [&](Place place) -> Code::Target {
        if (next == type.members.data() + type.members.size()) {
            fail(place, "too many values: the type " + name_of(type) + " has " +
                            std::to_string(type.members.size()) +
                            (type.members.size() == 1 ? " member." : " members."));
        }
        const Shape::Member& member = *next++;
        return {member.offset, member.shape};
    };
    for (const Element& element : expr.elements) {
        Code::Target target =
            element.member.empty() ? take_next(element.place) : Code::Target{0, &type, element.op};
        for (const Segment& name : element.member) {
            const Shape::Member* const member = target.shape->member(name.text);
            if (member == nullptr) {
                fail_no_member(element.place, *target.shape, name.text);
            }
            next = &name == element.member.data() ? member + 1 : next;
            target.offset += member->offset;
            target.shape = member->shape;
        }
        const Code& value = infer(*element.value, target.shape);
        if (value.op != Op::swizzle || !target.shape->is_scalar()) {
            add_member(code, target, value);
            continue;
        }
        // As in `{color.rg, 0}`, it fills one member for each letter.
        for (const Code* const& part : value.parts) {
            add_member(code, &part == value.parts.data() ? target : take_next(element.place),
                       *part);
        }
    }
    return code;
}

void Checker::add_member(Code& code, Code::Target target, const Code& value) {
    const Shape* type = target.shape;
    if (target.op != Operator::assign) {
        if (!type->is_number() || !value.type->is_number()) {
            fail(value.source->place, "'+=' and '*=' work only on numbers.");
        }
        type = &common_number(make(Op::field, *type, *value.source), value);
    }
    code.parts.push_back(&convert(value, *type));
    code.targets.push_back(target);
}

const Code& Checker::check_list(const Expr& expr, const Shape& type) {
    Code& code = make(type.key != nullptr ? Op::entries : Op::list, type, expr);
    const std::size_t most = type.is(TypeKind::array)      ? type.type.length()
                             : type.is(TypeKind::optional) ? 1
                                                           : expr.elements.size();
    if (expr.elements.size() > most) {
        fail(expr.elements[most].place,
             "too many values: the type " + name_of(type) + " holds " + std::to_string(most) + '.');
    }
    for (const Element& element : expr.elements) {
        if (!element.member.empty() || (element.key != nullptr) != (type.key != nullptr)) {
            fail(element.place, "the type " + name_of(type) + " is written as " +
                                    (type.key != nullptr ? "[key: value]." : "[first, second]."));
        }
        if (element.key != nullptr) {
            code.parts.push_back(&check_as(*element.key, *type.key));
        }
        code.parts.push_back(&check_as(*element.value, *type.element));
    }
    return code;
}

const Code& Checker::spread(const Code& swizzle, const Shape& type) {
    if (type.members.size() < swizzle.parts.size()) {
        fail(swizzle.source->place, "these " + std::to_string(swizzle.parts.size()) +
                                        " members do not fit the type " + name_of(type) + '.');
    }
    Code& code = make(Op::members, type, *swizzle.source);
    for (std::size_t at = 0; at != swizzle.parts.size(); ++at) {
        add_member(code, {type.members[at].offset, type.members[at].shape}, *swizzle.parts[at]);
    }
    return code;
}

} // namespace varve::detail::script
