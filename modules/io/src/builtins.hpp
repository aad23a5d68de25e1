// The types that can be saved without a declaration: Varve's own tags, and scalars as resources,
// events and locals.
#pragma once

#include <string_view>

#include <varve/reflect.hpp>

namespace varve::detail::io {

struct Builtin {
    std::string_view name; // In a file.
    ValueType native;
    Type type;
};

// Null if there is none.
const Builtin* find_builtin(std::string_view name);
const Builtin* find_builtin(ValueType native);

} // namespace varve::detail::io
