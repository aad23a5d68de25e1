// The fields of a C struct, as a type of varve::reflect.
#pragma once

#include <span>
#include <string_view>

#include <varve/reflect/type.hpp>
#include <varve/varve.h>

namespace varve::c_api {

Type to_type(std::string_view name, std::span<const VarveField> fields,
             const StructOptions& layout);

} // namespace varve::c_api
