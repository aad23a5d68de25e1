#pragma once

#include <cstdint>

#include <varve/reflect.hpp>

#include "json/document.hpp"

namespace varve::detail::io::json {

// The bits of an integer of this kind, with its sign extended.
std::uint64_t read_integer(Node node, TypeKind kind);

// Any id, whether it is alive, dead or null.
Entity read_id(Node node);

// For the kinds before `TypeKind::structure`.
void read_scalar(Node node, ValueRef value, Budget& budget);

} // namespace varve::detail::io::json
