#include <varve/validate.hpp>

#include "storage/audit.hpp"
#include "world/state.hpp"

namespace varve {

Result<void> validate(const World& world) {
    return detail::audit(detail::WorldAccess::state(world));
}

} // namespace varve
