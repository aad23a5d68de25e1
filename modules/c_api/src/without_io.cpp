// The functions of saves.cpp in a build without varve::io, so that a program links with either.
#ifndef VARVE_HAS_IO

#include "handles.hpp"

using namespace varve::c_api;

namespace {

VarveStatus lacks_io(const char* function) noexcept {
    return guarded(function, [] {
        throw StatusError(
            VARVE_ERROR_UNSUPPORTED,
            "this build of Varve has no varve::io. Install zstd, xxHash and simdjson, "
            "and build it again.");
    });
}

} // namespace

VarveStatus varve_save_file(const VarveWorld* /*world*/, const char* /*path*/,
                            const VarveSaveOptions* /*options*/) {
    return lacks_io(__func__);
}

VarveStatus varve_save_memory(const VarveWorld* /*world*/, VarveBuffer* /*buffer*/,
                              const VarveSaveOptions* /*options*/) {
    return lacks_io(__func__);
}

VarveStatus varve_snapshot_save_file(const VarveSnapshot* /*snapshot*/, const char* /*path*/,
                                     const VarveSaveOptions* /*options*/) {
    return lacks_io(__func__);
}

VarveStatus varve_snapshot_save_memory(const VarveSnapshot* /*snapshot*/, VarveBuffer* /*buffer*/,
                                       const VarveSaveOptions* /*options*/) {
    return lacks_io(__func__);
}

VarveStatus varve_load_file(VarveWorld* /*world*/, const char* /*path*/,
                            const VarveLoadOptions* /*options*/) {
    return lacks_io(__func__);
}

VarveStatus varve_load_memory(VarveWorld* /*world*/, const void* /*data*/, size_t /*size*/,
                              const VarveLoadOptions* /*options*/) {
    return lacks_io(__func__);
}

VarveStatus varve_snapshot_load_file(const VarveWorld* /*world*/, const char* /*path*/,
                                     const VarveLoadOptions* /*options*/,
                                     VarveSnapshot** snapshot) {
    give(snapshot);
    return lacks_io(__func__);
}

VarveStatus varve_snapshot_load_memory(const VarveWorld* /*world*/, const void* /*data*/,
                                       size_t /*size*/, const VarveLoadOptions* /*options*/,
                                       VarveSnapshot** snapshot) {
    give(snapshot);
    return lacks_io(__func__);
}

VarveStatus varve_merge_file(VarveWorld* /*world*/, const char* /*path*/,
                             const VarveMergeOptions* /*where*/,
                             const VarveLoadOptions* /*options*/, VarveEntityMap** map) {
    give(map);
    return lacks_io(__func__);
}

VarveStatus varve_merge_memory(VarveWorld* /*world*/, const void* /*data*/, size_t /*size*/,
                               const VarveMergeOptions* /*where*/,
                               const VarveLoadOptions* /*options*/, VarveEntityMap** map) {
    give(map);
    return lacks_io(__func__);
}

VarveStatus varve_make_delta(const VarveSnapshot* /*before*/, const VarveSnapshot* /*after*/,
                             VarveBuffer* /*buffer*/, const VarveDeltaOptions* /*options*/) {
    return lacks_io(__func__);
}

VarveStatus varve_apply_delta(VarveWorld* /*world*/, const void* /*data*/, size_t /*size*/,
                              const VarveApplyOptions* /*options*/) {
    return lacks_io(__func__);
}

#endif
