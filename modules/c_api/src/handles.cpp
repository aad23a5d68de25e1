#include "handles.hpp"

#include <string>

namespace varve::c_api {
namespace {

thread_local const InUse* innermost_use = nullptr;

} // namespace

InUse::InUse(const VarveWorld* world, const void* handle) noexcept
    : world_(world), handle_(handle), outer_(std::exchange(innermost_use, this)) {}

InUse::~InUse() {
    innermost_use = outer_;
}

void InUse::check_destroyable(const void* handle, const char* name) {
    for (const InUse* use = innermost_use; use != nullptr; use = use->outer_) {
        if (use->world_ == handle || use->handle_ == handle) {
            throw StatusError(VARVE_ERROR_REENTERED,
                              std::string("cannot destroy `") + name +
                                  "` from a callback that it is running. Do it afterwards.");
        }
    }
}

} // namespace varve::c_api
