#include "type/description.hpp"

#include <bit>

#include <varve/limits.hpp>

#include "base/fail.hpp"

namespace varve::detail {
namespace {

// How compilers spell types that no other source file can name.
bool is_private_name(std::string_view name) noexcept {
    for (const std::string_view mark : {"{anonymous}", "(anonymous", "`anonymous", "<unnamed",
                                        "(unnamed", "<lambda", "(lambda", ")::", " const::"}) {
        if (name.find(mark) != std::string_view::npos) {
            return true;
        }
    }
    return false;
}

} // namespace

TypeInfo describe(const ComponentInfo& info) {
    if (info.name.empty()) {
        fail(Errc::invalid_component, "a component described at run time needs a name.");
    }
    if (!std::has_single_bit(info.alignment) || info.size % info.alignment != 0) {
        fail(Errc::invalid_component, "cannot register ", info.name, " with size ", info.size,
             " and alignment ", info.alignment,
             ": the alignment must be a power of two that divides the size.");
    }
    TypeInfo type;
    type.name = info.name;
    type.hash = hash_name(info.name);
    type.size = info.size;
    type.alignment = info.alignment;
    type.schema = info.schema;
    type.adopted = info.adopted;
    if (info.size != 0) {
        const Lifecycle& lifecycle = info.lifecycle;
        type.lifecycle = lifecycle;
        type.padding.known = lifecycle.copy == nullptr && lifecycle.relocate == nullptr &&
                             lifecycle.destroy == nullptr;
        type.copyable = lifecycle.copy != nullptr ||
                        (lifecycle.relocate == nullptr && lifecycle.destroy == nullptr);
    }
    return type;
}

void check_options(const TypeInfo& type, std::string_view name, Storage storage) {
    if (name.size() > limits::name_size) {
        fail(Errc::limit_reached, "a component's name has ", name.size(),
             " bytes, and the limit is ", limits::name_size, ".");
    }
    if (type.size > limits::component_size || type.alignment > limits::component_alignment) {
        fail(Errc::limit_reached, "cannot register ", type.name, ": the limits are ",
             limits::component_size, " bytes of size and ", limits::component_alignment,
             " of alignment. Keep the data behind a pointer.");
    }
    if (storage > Storage::stable) {
        fail(Errc::invalid_component, "cannot register ", type.name,
             ": its storage is not one of the values of varve::Storage.");
    }
    if (!type.movable && storage != Storage::stable) {
        fail(Errc::invalid_component, type.name,
             " cannot be moved, so it needs stable storage. Before its first use, call "
             "world.component<",
             type.name, ">({.storage = varve::Storage::stable}).");
    }
}

void check_instantiation(const TypeInfo& type, const ComponentOptions& options) {
    if (options.on_instantiate > OnInstantiate::skip) {
        fail(Errc::invalid_component, "cannot register ", type.name,
             ": its on_instantiate is not one of the values of varve::OnInstantiate.");
    }
    if (options.on_instantiate == OnInstantiate::share &&
        (is_prefab_tag(type) || is_built_in<Disabled>(type))) {
        fail(Errc::invalid_component, "cannot share ", type.name,
             " with instances: queries look for it on the entity itself. Copy it or skip it.");
    }
    for (const EntityField& field : options.entity_fields) {
        if (!field.fits(type.size)) {
            fail(Errc::invalid_component, "cannot register ", type.name,
                 ": the Entity field at offset ", field.offset(),
                 " is not one of its own. For a member of a base or a nested struct, use "
                 "varve::EntityField::at.");
        }
    }
}

bool same_description(const TypeInfo& left, const TypeInfo& right) noexcept {
    const Lifecycle& a = left.lifecycle;
    const Lifecycle& b = right.lifecycle;
    if (left.size == 0 && right.size == 0 && (left.adopted || right.adopted)) {
        return true;
    }
    return left.size == right.size && left.alignment == right.alignment &&
           a.construct == b.construct && a.copy == b.copy && a.relocate == b.relocate &&
           a.destroy == b.destroy && a.context == b.context && a.hash == b.hash &&
           left.schema == right.schema;
}

bool same_across_binaries(const TypeInfo& left, const TypeInfo& right) {
    // Within one binary, the linker has already merged the constants of one type.
    if (left.module == right.module || left.module == nullptr || right.module == nullptr ||
        left.name != right.name || is_private_name(left.name)) {
        return false;
    }
    if (left.size != right.size || left.alignment != right.alignment ||
        (left.lifecycle.destroy == nullptr) != (right.lifecycle.destroy == nullptr)) {
        fail(Errc::invalid_component, "two binaries have different types named ", left.name,
             ". Rename one, or put it in a namespace.");
    }
    return true;
}

Source source_for(const TypeInfo& type, const void* value) {
    if (value == nullptr && !type.default_constructible) {
        fail(Errc::invalid_component, type.name, " has no default value. Give it one to copy.");
    }
    if (value != nullptr && !type.copyable) {
        fail(Errc::invalid_component, type.name,
             " cannot be copied. Add a default value and fill it in through get_mut, or give the "
             "type a copy function.");
    }
    return {value};
}

Source copy_source(const TypeInfo& type, const void* value) {
    if (value == nullptr && type.size != 0) {
        fail(Errc::invalid_component, "the pointer to a value of ", type.name,
             " is null. Use add for a default value.");
    }
    return source_for(type, value);
}

void fail_foreign_id(ComponentId id) {
    if (!id) {
        fail(Errc::invalid_component, "the component id is null. Get one from world.component.");
    }
    fail(Errc::invalid_component, "component id ", id.index(),
         " is from another world. Ids are local: ask this world for its own.");
}

void fail_shared_name(std::string_view name) {
    fail(Errc::invalid_component, "several component types are named ", name,
         ". Give each a name of its own with world.component<T>({.name = ...}).");
}

Part column_part(const TypeInfo& type, const ComponentColumn& column) {
    Source source = column.size != 0 ? copy_source(type, column.values) : Source{};
    source.step = type.size;
    return {&type, source, column.size};
}

} // namespace varve::detail
