// Component types.
#include <algorithm>
#include <bit>
#include <cstddef>

#include "handles.hpp"

using namespace varve::c_api;

namespace {

constexpr varve::Storage storages[] = {varve::Storage::table, varve::Storage::interleaved,
                                       varve::Storage::sparse, varve::Storage::stable};

// C99 has no alignof. A type's alignment divides its size, so this is enough for any standard one.
std::size_t alignment_for(std::size_t size) noexcept {
    return size == 0 ? 1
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

} // namespace

VarveStatus varve_component_register(VarveWorld* world, const VarveComponentDesc* desc,
                                     VarveComponent* component) {
    return guarded(__func__, [&] {
        VarveComponent& answer = result(component, "component");
        answer = from_id(world_of(world).component(to_info(required(desc, "desc"))));
    });
}

VarveStatus varve_component_find(const VarveWorld* world, const char* name,
                                 VarveComponent* component) {
    return guarded(__func__, [&] {
        VarveComponent& answer = result(component, "component");
        answer = from_id(world_of(world).find_component(text(name, "name")));
    });
}
