#include "fields.hpp"

#include <string>
#include <utility>
#include <vector>

#include "arguments.hpp"
#include "errors.hpp"

namespace varve::c_api {
namespace {

// From VARVE_KIND_BOOL on.
constexpr TypeKind scalar_kinds[] = {
    TypeKind::boolean, TypeKind::character, TypeKind::i8,    TypeKind::i16, TypeKind::i32,
    TypeKind::i64,     TypeKind::u8,        TypeKind::u16,   TypeKind::u32, TypeKind::u64,
    TypeKind::f32,     TypeKind::f64,       TypeKind::entity};
static_assert(std::size(scalar_kinds) == VARVE_KIND_ENTITY);

Type struct_type(std::string_view name, std::span<const VarveField> fields,
                 const StructOptions& layout, std::size_t depth);

[[noreturn]] void fail_field(std::string_view owner, const VarveField& field,
                             const std::string& problem) {
    throw StatusError(VARVE_ERROR_INVALID_TYPE, std::string("the field ") + field.name + " of " +
                                                    std::string(owner) + " " + problem);
}

Type element_type(std::string_view owner, const VarveField& field, std::size_t depth) {
    if (field.kind < VARVE_KIND_BOOL || field.kind > VARVE_KIND_STRUCT) {
        fail_field(owner, field,
                   "has the kind " + std::to_string(field.kind) + ". Give it a VARVE_KIND_*.");
    }
    if ((field.kind == VARVE_KIND_STRUCT) != (field.structure != nullptr)) {
        fail_field(owner, field, "must have both VARVE_KIND_STRUCT and a `structure`, or neither.");
    }
    if (field.structure == nullptr) {
        return Type::scalar(scalar_kinds[field.kind - VARVE_KIND_BOOL]);
    }
    if (depth == limits::type_depth) {
        fail_field(owner, field, "is nested too deep. Does its struct contain itself?");
    }
    const VarveStructDesc& nested = described(field.structure, "fields.structure");
    if (nested.field_count == 0) {
        fail_field(owner, field, "is a struct without fields. List them, or leave it out.");
    }
    return struct_type(text(nested.name, "fields.structure.name"),
                       array(nested.fields, nested.field_count, "fields.structure.fields"),
                       {.size = nested.size}, depth + 1);
}

Field to_field(std::string_view owner, const VarveField& field, std::size_t depth) {
    const std::string_view name = text(described(&field, "fields").name, "fields.name");
    const Type element = element_type(owner, field, depth);
    const Type type = field.length != 0 ? Type::array(element, field.length) : element;
    if (field.size != 0 && field.size != type.size()) {
        fail_field(owner, field,
                   "has " + std::to_string(field.size) + " bytes, but " + type.name() + " has " +
                       std::to_string(type.size()) + ". Correct its kind or its length.");
    }
    Field made{std::string(name), type, field.offset};
    for (const char* const former :
         array(field.former_names, field.former_name_count, "fields.former_names")) {
        made.former_names.emplace_back(text(former, "fields.former_names"));
    }
    return made;
}

Type struct_type(std::string_view name, std::span<const VarveField> fields,
                 const StructOptions& layout, std::size_t depth) {
    // Without a size, the offsets would be ignored.
    if (layout.size == 0) {
        throw StatusError(VARVE_ERROR_INVALID_TYPE,
                          std::string(name) + " has fields, so it needs a size.");
    }
    std::vector<Field> made;
    made.reserve(fields.size());
    for (const VarveField& field : fields) {
        made.push_back(to_field(name, field, depth));
    }
    return Type::structure(name, std::move(made), layout);
}

} // namespace

Type to_type(std::string_view name, std::span<const VarveField> fields,
             const StructOptions& layout) {
    return struct_type(name, fields, layout, 0);
}

} // namespace varve::c_api
