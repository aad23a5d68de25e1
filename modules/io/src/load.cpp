// A load is built in a world of its own, and then put in place as a snapshot. A binary one into a
// world without entities has nothing to lose, and is spared those two copies.
#include <varve/io.hpp>

#include "binary/binary.hpp"
#include "files.hpp"
#include "json/json.hpp"

namespace varve {
namespace detail::io {
namespace {

std::string load_subject(const std::filesystem::path& file) {
    return "cannot load " + text_of_path(file);
}

std::string load_subject(std::span<const std::byte> /*bytes*/) {
    return "cannot load the save";
}

void read_text(Input& input, Loader& loader, const Progress& progress) {
    if (input.size() > limits::json_size) {
        refuse(Errc::limit_reached, "it is not a binary save, and a JSON one has up to " +
                                        std::to_string(limits::json_size) + " bytes.");
    }
    loader.budget.charge(input.is_file() ? input.size() : 0, 1);
    std::vector<std::byte> text;
    loader.report.format = SaveFormat::json;
    read_json(input.read(0, static_cast<std::size_t>(input.size()), text), loader, progress);
}

void give_report(Loader& loader, const LoadOptions& options) {
    if (options.report != nullptr) {
        *options.report = std::move(loader.report);
    }
}

Snapshot stage(const World& model, Input& input, const LoadOptions& options) {
    World staging = fork_types(model);
    Loader loader(staging, options.max_bytes);
    if (is_binary(input)) {
        read_binary(input, loader, options.progress);
    } else {
        read_text(input, loader, options.progress);
    }
    give_report(loader, options);
    loader.commit();
    return snapshot(staging);
}

template <class From>
Result<Snapshot> load_staged(const World& model, const From& from, const LoadOptions& options) {
    return attempt(load_subject(from), [&]() -> Result<Snapshot> {
        Input input(from);
        return stage(model, input, options);
    });
}

// The last step is outside the attempt, as observers run in it.
template <class From>
Result<void> load_world(World& world, const From& from, const LoadOptions& options) {
    std::optional<Snapshot> staged;
    std::optional<Loader> in_place;
    Result<void> read = attempt(load_subject(from), [&]() -> Result<void> {
        Input input(from);
        if (world.size() != 0 || !is_binary(input)) {
            staged = stage(world, input, options);
            return {};
        }
        Loader& loader = in_place.emplace(world, options.max_bytes);
        loader.write([](StateWriter& writer) { writer.forget_dead(); });
        read_binary(input, loader, options.progress);
        loader.drop_old_resources();
        give_report(loader, options);
        return {};
    });
    if (read) {
        staged ? overwrite(world, *staged) : in_place->commit();
    }
    return read;
}

template <class From>
Result<EntityMap> merge_saved(World& world, const From& from, const MergeOptions& where,
                              const LoadOptions& options) {
    const Result<Snapshot> staged = load_staged(world, from, options);
    if (!staged) {
        return staged.error();
    }
    const StateReader saved(staged.value());
    for (const Entity entity : saved.named()) {
        if (const std::string_view name = saved.names().get(entity);
            !saved.hierarchy().parent(entity) && world.names().find_child(where.parent, name)) {
            return Failure{Errc::duplicate_name,
                           load_subject(from) + ": the world has an entity named \"" +
                               std::string(name) + "\" in that place. Merge under another parent."};
        }
    }
    return merge(world, staged.value(), where);
}

} // namespace
} // namespace detail::io

Result<void> load(World& world, const std::filesystem::path& file, const LoadOptions& options) {
    return detail::io::load_world(world, file, options);
}

Result<void> load(World& world, std::span<const std::byte> bytes, const LoadOptions& options) {
    return detail::io::load_world(world, bytes, options);
}

Result<Snapshot> load_snapshot(const std::filesystem::path& file, const LoadOptions& options) {
    return detail::io::load_staged(World(), file, options);
}

Result<Snapshot> load_snapshot(std::span<const std::byte> bytes, const LoadOptions& options) {
    return detail::io::load_staged(World(), bytes, options);
}

Result<Snapshot> load_snapshot(const World& world, const std::filesystem::path& file,
                               const LoadOptions& options) {
    return detail::io::load_staged(world, file, options);
}

Result<Snapshot> load_snapshot(const World& world, std::span<const std::byte> bytes,
                               const LoadOptions& options) {
    return detail::io::load_staged(world, bytes, options);
}

Result<EntityMap> merge(World& world, const std::filesystem::path& file, const MergeOptions& where,
                        const LoadOptions& options) {
    return detail::io::merge_saved(world, file, where, options);
}

Result<EntityMap> merge(World& world, std::span<const std::byte> bytes, const MergeOptions& where,
                        const LoadOptions& options) {
    return detail::io::merge_saved(world, bytes, where, options);
}

Result<void> apply_delta(World& world, std::span<const std::byte> delta,
                         const ApplyDeltaOptions& options) {
    std::optional<detail::io::Loader> loader;
    Result<void> read = detail::io::attempt("cannot apply the delta", [&]() -> Result<void> {
        detail::io::Input input(delta);
        detail::io::read_delta(input, loader.emplace(world, options.max_bytes), options.verify);
        return {};
    });
    if (read) {
        loader->commit();
    }
    return read;
}

} // namespace varve
