// An expression once it has been checked: every part has a type, and members and functions are
// offsets and pointers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "draft/draft.hpp"
#include "values/scalar.hpp"

namespace varve::detail::script {

struct Code {
    enum class Op : std::uint8_t {
        number,   // `scalar`
        stored,   // The value at `address`.
        variable, // In the slot `index`.
        entity,   // The first `index` parts of the name in `source`.
        create,
        field,     // At the offset `index` in `parts[0]`.
        swizzle,   // Fields in `parts`, which have yet to be given a type.
        element,   // `parts[1]` of `parts[0]`.
        component, // The component `index` of the entity `parts[0]`.
        convert,
        negate,
        logical_not,
        binary,  // `binary` of two scalars of one type.
        lanes,   // The same for each member of a struct.
        strings, // Whether two strings are equal, or are not.
        join,
        formatted, // `parts` are the value, the width and the precision; the last two may be null.
        members,   // Each of `parts` goes to its place in `targets`.
        list,
        entries, // `parts` are keys and values in turn.
        match,   // `parts` are the input, and then keys and values in turn. A null key matches all.
        call,    // `function`
    };

    struct Target {
        std::size_t offset = 0;
        const Shape* shape = nullptr;
        Operator op = Operator::assign; // With any other, the part has the type to calculate in.
    };

    Op op = Op::number;
    Operator binary = Operator::assign;
    const Shape* type = nullptr;
    const Expr* source = nullptr;
    Scalar scalar;
    std::size_t index = 0;
    const void* address = nullptr;
    const Definition* function = nullptr;
    std::vector<const Code*> parts;
    std::vector<Target> targets;
};

} // namespace varve::detail::script
