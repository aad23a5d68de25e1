// Save files, as binary or JSON, and deltas between snapshots.
//
// What is wrong with a file, a disk or a type comes back as a failed `Result`, and leaves the world
// and any older file as they were. Misuse throws where `snapshot` and `restore` would.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <varve/history.hpp>
#include <varve/merge.hpp>
#include <varve/reflect.hpp>
#include <varve/result.hpp>

namespace varve {

namespace limits {

/// Components in one file, and types in it.
inline constexpr std::size_t file_types = std::size_t{1} << 20U;

/// Bytes of one JSON file.
inline constexpr std::uint64_t json_size = 0xffff'ff00;

} // namespace limits

/// The version of both formats that this release writes. It reads that one and all earlier ones.
inline constexpr std::uint32_t format_version = 1;

enum class SaveFormat : std::uint8_t { binary, json };

enum class Compression : std::uint8_t {
    none,
    fast,  ///< zstd at level 1.
    small, ///< zstd at level 9.
};

/// Called now and then with the part of the work that is done, from 0 to 1. It must not use the
/// world. An exception from it abandons the work, and is passed on.
using Progress = std::function<void(double done)>;

struct SaveOptions {
    /// By default JSON for a path that ends in ".json", and otherwise binary.
    std::optional<SaveFormat> format{};
    /// JSON is never compressed.
    Compression compression = Compression::none;
    Progress progress{};
};

/// What a load found.
struct LoadReport {
    SaveFormat format = SaveFormat::binary;
    std::uint32_t version = 0;
    bool is_compressed = false;
    /// The components and resources that the program does not know, and has kept as they are.
    std::vector<std::string> unknown;
    /// Those that were saved with other fields than they have now.
    std::vector<std::string> converted;
};

struct LoadOptions {
    /// A file whose contents would take more memory than about this is refused.
    std::uint64_t max_bytes = std::uint64_t{8} << 30U;
    Progress progress{};
    /// If it is not null, a load that succeeds fills it in.
    LoadReport* report = nullptr;
};

/// Writes all that a snapshot would have. The file is replaced in one step, once the new one is on
/// the disk. Fails, naming it, if a type in use is neither declared nor transient.
///
/// The world is read in place, and is needed alone meanwhile. To save while the game goes on, take
/// a snapshot and save that on another thread.
Result<void> save(const World& world, const std::filesystem::path& file,
                  const SaveOptions& options = {});
Result<void> save(const Snapshot& snapshot, const std::filesystem::path& file,
                  const SaveOptions& options = {});

/// Replaces the contents of `bytes` and reuses its memory. After a failure it is empty.
Result<void> save(const World& world, std::vector<std::byte>& bytes,
                  const SaveOptions& options = {});
Result<void> save(const Snapshot& snapshot, std::vector<std::byte>& bytes,
                  const SaveOptions& options = {});

/// Replaces the world's state with a saved one, in either format, as `restore` would. Entities lose
/// their transient components. Only the observers of `on_restore` run.
///
/// A saved component goes to the world's component of that name, or else to the program's declared
/// type of that name, and is converted as `convert` says. Any other is kept as a run-time one.
Result<void> load(World& world, const std::filesystem::path& file, const LoadOptions& options = {});
Result<void> load(World& world, std::span<const std::byte> bytes, const LoadOptions& options = {});

/// The state that `load` would give a new world.
Result<Snapshot> load_snapshot(const std::filesystem::path& file, const LoadOptions& options = {});
Result<Snapshot> load_snapshot(std::span<const std::byte> bytes, const LoadOptions& options = {});

/// The state that `load` would give this world, which stays as it is.
Result<Snapshot> load_snapshot(const World& world, const std::filesystem::path& file,
                               const LoadOptions& options = {});
Result<Snapshot> load_snapshot(const World& world, std::span<const std::byte> bytes,
                               const LoadOptions& options = {});

/// Adds a save's entities to those that the world has, as `merge` does for a snapshot.
Result<EntityMap> merge(World& world, const std::filesystem::path& file,
                        const MergeOptions& where = {}, const LoadOptions& options = {});
Result<EntityMap> merge(World& world, std::span<const std::byte> bytes,
                        const MergeOptions& where = {}, const LoadOptions& options = {});

/// What a file says of a type.
struct SavedType {
    std::string_view name; ///< It lasts as long as the `ValueType`.
    Type type;
};

/// Empty if the type is neither declared, described with fields nor built in.
[[nodiscard]] std::optional<SavedType> saved_type(ValueType type);

struct DeltaOptions {
    Compression compression = Compression::none;
};

/// The bytes that take a world from the one state to the other. It compares only the blocks that
/// the snapshots do not share. Fails as `save` does.
Result<std::vector<std::byte>> make_delta(const Snapshot& before, const Snapshot& after,
                                          const DeltaOptions& options = {});

/// What `apply_delta` checks.
enum class DeltaCheck : std::uint8_t {
    /// The world has the sender's `state_hash`, before and after.
    hashes,
    /// Only that each change is possible. For a receiver whose types differ from the sender's.
    changes,
};

struct ApplyDeltaOptions {
    DeltaCheck verify = DeltaCheck::hashes;
    /// As in `LoadOptions`.
    std::uint64_t max_bytes = LoadOptions{}.max_bytes;
};

/// Fails with `Errc::wrong_base` if the world is not in the delta's first state. Only the observers
/// of `on_restore` run; `Changed` and `Added` report what the delta wrote.
Result<void> apply_delta(World& world, std::span<const std::byte> delta,
                         const ApplyDeltaOptions& options = {});

} // namespace varve
