// Saves and deltas, on varve::io. A build without that has without_io.cpp instead.
#ifdef VARVE_HAS_IO

#include <varve/io.hpp>
#include <varve/state.hpp>

#include "handles.hpp"
#include "merge.hpp"

namespace varve::c_api {
namespace {

constexpr std::optional<SaveFormat> formats[] = {std::nullopt, SaveFormat::binary,
                                                 SaveFormat::json};
constexpr Compression compressions[] = {Compression::none, Compression::fast, Compression::small};
constexpr DeltaCheck verifications[] = {DeltaCheck::hashes, DeltaCheck::changes};

std::filesystem::path to_path(const char* path) {
    const std::string_view bytes = text(path, "path");
    return std::u8string(bytes.begin(), bytes.end());
}

std::span<const std::byte> to_bytes(const void* data, std::size_t size) {
    return array(static_cast<const std::byte*>(data), size, "data");
}

Progress to_progress(VarveProgressFn progress, void* user) {
    if (progress == nullptr) {
        return {};
    }
    return [progress, user](double done) {
        const CallbackCheck check("the progress callback");
        check(progress(done, user));
    };
}

std::uint64_t to_max_bytes(std::uint64_t max_bytes) {
    return max_bytes != 0 ? max_bytes : LoadOptions{}.max_bytes;
}

SaveOptions to_options(const VarveSaveOptions* options) {
    const VarveSaveOptions given = or_defaults(options);
    return {.format = meaning(formats, given.format, "options.format"),
            .compression = meaning(compressions, given.compression, "options.compression"),
            .progress = to_progress(given.progress, given.user)};
}

LoadOptions to_options(const VarveLoadOptions* options) {
    const VarveLoadOptions given = or_defaults(options);
    return {.max_bytes = to_max_bytes(given.max_bytes),
            .progress = to_progress(given.progress, given.user)};
}

// Calls `write(std::vector<std::byte>&)`, and leaves the buffer empty if that throws.
template <class Write>
void fill_buffer(VarveBuffer* buffer, Write write) {
    std::vector<std::byte>& bytes = required(buffer, "buffer").bytes;
    const InUse in_use(nullptr, buffer);
    try {
        write(bytes);
    } catch (...) {
        bytes.clear();
        throw;
    }
}

std::unordered_map<ComponentId, ComponentId> match_ids(const World& world, const Snapshot& loaded) {
    std::unordered_map<ComponentId, ComponentId> own_ids;
    const StateReader state(loaded);
    for (const StoredTable& table : state.tables()) {
        for (const ComponentId own : table.components) {
            if (const ComponentId id = world.find_component(state.info(own).name)) {
                own_ids.try_emplace(id, own);
            }
        }
    }
    return own_ids;
}

// A source is a path or bytes.

template <class Source>
VarveSnapshot* snapshot_from(const VarveWorld* world, const Source& source,
                             const VarveLoadOptions* options) {
    const InUse in_use(world, nullptr);
    Snapshot loaded = load_snapshot(world_of(world), source, to_options(options)).value();
    auto own_ids = match_ids(world->world, loaded);
    return make_handle<VarveSnapshot>(world->memory, std::move(loaded), std::move(own_ids));
}

template <class Source>
void merge_from(VarveWorld* world, const Source& source, const VarveMergeOptions* where,
                const VarveLoadOptions* options, VarveEntityMap** map) {
    const InUse in_use(world, nullptr);
    merge_into(world, or_defaults(where, "where"), map, [&](World& target, MergeOptions place) {
        return merge(target, source, place, to_options(options)).value();
    });
}

} // namespace
} // namespace varve::c_api

using namespace varve::c_api;

VarveStatus varve_save_file(const VarveWorld* world, const char* path,
                            const VarveSaveOptions* options) {
    return guarded(__func__, [&] {
        const InUse in_use(world, nullptr);
        varve::save(world_of(world), to_path(path), to_options(options)).value();
    });
}

VarveStatus varve_save_memory(const VarveWorld* world, VarveBuffer* buffer,
                              const VarveSaveOptions* options) {
    return guarded(__func__, [&] {
        const InUse in_use(world, nullptr);
        fill_buffer(buffer, [&](std::vector<std::byte>& bytes) {
            varve::save(world_of(world), bytes, to_options(options)).value();
        });
    });
}

VarveStatus varve_snapshot_save_file(const VarveSnapshot* snapshot, const char* path,
                                     const VarveSaveOptions* options) {
    return guarded(__func__, [&] {
        const InUse in_use(nullptr, snapshot);
        varve::save(snapshot_of(snapshot), to_path(path), to_options(options)).value();
    });
}

VarveStatus varve_snapshot_save_memory(const VarveSnapshot* snapshot, VarveBuffer* buffer,
                                       const VarveSaveOptions* options) {
    return guarded(__func__, [&] {
        const InUse in_use(nullptr, snapshot);
        fill_buffer(buffer, [&](std::vector<std::byte>& bytes) {
            varve::save(snapshot_of(snapshot), bytes, to_options(options)).value();
        });
    });
}

VarveStatus varve_load_file(VarveWorld* world, const char* path, const VarveLoadOptions* options) {
    return guarded(__func__, [&] {
        const InUse in_use(world, nullptr);
        varve::load(world_of(world), to_path(path), to_options(options)).value();
    });
}

VarveStatus varve_load_memory(VarveWorld* world, const void* data, size_t size,
                              const VarveLoadOptions* options) {
    return guarded(__func__, [&] {
        const InUse in_use(world, nullptr);
        varve::load(world_of(world), to_bytes(data, size), to_options(options)).value();
    });
}

VarveStatus varve_snapshot_load_file(const VarveWorld* world, const char* path,
                                     const VarveLoadOptions* options, VarveSnapshot** snapshot) {
    return guarded(__func__, [&] {
        VarveSnapshot*& made = result(snapshot, "snapshot");
        made = snapshot_from(world, to_path(path), options);
    });
}

VarveStatus varve_snapshot_load_memory(const VarveWorld* world, const void* data, size_t size,
                                       const VarveLoadOptions* options, VarveSnapshot** snapshot) {
    return guarded(__func__, [&] {
        VarveSnapshot*& made = result(snapshot, "snapshot");
        made = snapshot_from(world, to_bytes(data, size), options);
    });
}

VarveStatus varve_merge_file(VarveWorld* world, const char* path, const VarveMergeOptions* where,
                             const VarveLoadOptions* options, VarveEntityMap** map) {
    return guarded(__func__, [&] {
        give(map);
        merge_from(world, to_path(path), where, options, map);
    });
}

VarveStatus varve_merge_memory(VarveWorld* world, const void* data, size_t size,
                               const VarveMergeOptions* where, const VarveLoadOptions* options,
                               VarveEntityMap** map) {
    return guarded(__func__, [&] {
        give(map);
        merge_from(world, to_bytes(data, size), where, options, map);
    });
}

VarveStatus varve_make_delta(const VarveSnapshot* before, const VarveSnapshot* after,
                             VarveBuffer* buffer, const VarveDeltaOptions* options) {
    return guarded(__func__, [&] {
        fill_buffer(buffer, [&](std::vector<std::byte>& bytes) {
            const varve::Compression compression =
                meaning(compressions, or_defaults(options).compression, "options.compression");
            bytes =
                varve::make_delta(required(before, "before").snapshot,
                                  required(after, "after").snapshot, {.compression = compression})
                    .value();
        });
    });
}

VarveStatus varve_apply_delta(VarveWorld* world, const void* data, size_t size,
                              const VarveApplyOptions* options) {
    return guarded(__func__, [&] {
        const VarveApplyOptions given = or_defaults(options);
        varve::apply_delta(world_of(world), to_bytes(data, size),
                           {.verify = meaning(verifications, given.verify, "options.verify"),
                            .max_bytes = to_max_bytes(given.max_bytes)})
            .value();
    });
}

#endif
