#include <varve/validate.hpp>

#include "relation/audit.hpp"
#include "storage/audit.hpp"
#include "world/state.hpp"

namespace varve {

Result<void> validate(const World& world) {
    check_unguarded_read(detail::WorldAccess::state(world), "validate the world");
    const detail::WorldState& state = detail::WorldAccess::state(world);
    const Result<void> storage = detail::audit(state);
    return storage ? detail::audit_links(state) : storage;
}

} // namespace varve
