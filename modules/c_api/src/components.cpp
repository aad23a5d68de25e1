// Component types.
#include <algorithm>
#include <bit>
#include <cstddef>
#include <string>

#include "fields.hpp"
#include "handles.hpp"

using namespace varve::c_api;

namespace {

constexpr varve::Storage storages[] = {varve::Storage::table, varve::Storage::interleaved,
                                       varve::Storage::sparse, varve::Storage::stable};

// C99 has no alignof. A type's alignment divides its size, so this is enough for any standard one.
std::size_t alignment_for(std::size_t size) noexcept {
    return size == 0
               ? 1
               : std::min(std::size_t{1} << std::countr_zero(size), alignof(std::max_align_t));
}

varve::ComponentInfo to_info(const VarveComponentDesc& desc) {
    const VarveLifecycle& lifecycle = desc.lifecycle;
    return {.name = text(desc.name, "desc.name"),
            .size = desc.size,
            .alignment = desc.alignment != 0 ? desc.alignment : alignment_for(desc.size),
            .storage = meaning(storages, desc.storage, "desc.storage"),
            .lifecycle = {.construct = lifecycle.construct,
                          .copy = lifecycle.copy,
                          .relocate = lifecycle.relocate,
                          .destroy = lifecycle.destroy,
                          .context = lifecycle.user,
                          .hash = lifecycle.hash},
            .transient = desc.transient};
}

varve::ComponentId register_component(varve::World& world, const VarveComponentDesc& desc) {
    varve::ComponentInfo info = to_info(desc);
    if (desc.field_count == 0) {
        return world.component(info);
    }
    // A load makes values from their fields alone.
    const VarveLifecycle& lifecycle = desc.lifecycle;
    if (lifecycle.copy != nullptr || lifecycle.relocate != nullptr ||
        lifecycle.destroy != nullptr) {
        throw StatusError(
            VARVE_ERROR_INVALID_TYPE,
            std::string(desc.name) +
                " has fields, so it cannot have a copy, relocate or destroy function. "
                "Keep what it owns in a transient component.");
    }
    const varve::Type type = to_type(info.name, array(desc.fields, desc.field_count, "desc.fields"),
                                     {.size = info.size, .alignment = info.alignment});
    info.schema = type.component().schema;
    return world.component(info);
}

} // namespace

VarveStatus varve_component_register(VarveWorld* world, const VarveComponentDesc* desc,
                                     VarveComponent* component) {
    return guarded(__func__, [&] {
        VarveComponent& answer = result(component, "component");
        answer = from_id(register_component(world_of(world), described(desc, "desc")));
    });
}

VarveStatus varve_component_find(const VarveWorld* world, const char* name,
                                 VarveComponent* component) {
    return guarded(__func__, [&] {
        VarveComponent& answer = result(component, "component");
        answer = from_id(world_of(world).find_component(text(name, "name")));
    });
}
