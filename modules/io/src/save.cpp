#include <algorithm>

#include <varve/detail/spelling.hpp>
#include <varve/io.hpp>

#include "binary/binary.hpp"
#include "builtins.hpp"
#include "files.hpp"
#include "json/json.hpp"

namespace varve {
namespace detail::io {
namespace {

SaveFormat format_for(const std::filesystem::path& file) {
    std::string extension = text_of_path(file.extension());
    std::ranges::transform(extension, extension.begin(), to_lower);
    return extension == ".json" ? SaveFormat::json : SaveFormat::binary;
}

void write_contents(const Contents& contents, SaveFormat format, Sink& sink,
                    const SaveOptions& options) {
    if (format == SaveFormat::json) {
        write_json(contents, sink, options.progress);
    } else {
        write_binary(contents, sink, options);
    }
}

Result<void> save_state(const StateReader& state, const std::filesystem::path& file,
                        const SaveOptions& options) {
    return attempt("cannot save " + text_of_path(file), [&]() -> Result<void> {
        const Contents contents(state);
        AtomicFile sink(file);
        write_contents(contents, options.format.value_or(format_for(file)), sink, options);
        sink.commit();
        return {};
    });
}

Result<void> save_state(const StateReader& state, std::vector<std::byte>& bytes,
                        const SaveOptions& options) {
    std::vector<std::byte> made = std::exchange(bytes, {});
    return attempt("cannot save", [&]() -> Result<void> {
        const Contents contents(state);
        const SaveFormat format = options.format.value_or(SaveFormat::binary);
        if (const std::size_t size = estimate_size(contents);
            format == SaveFormat::binary && options.compression == Compression::none &&
            size > made.capacity()) {
            made.clear();
            made.reserve(size);
        }
        MemorySink sink(made);
        write_contents(contents, format, sink, options);
        sink.finish();
        bytes = std::move(made);
        return {};
    });
}

} // namespace
} // namespace detail::io

Result<void> save(const World& world, const std::filesystem::path& file,
                  const SaveOptions& options) {
    return detail::io::save_state(StateReader(world), file, options);
}

Result<void> save(const Snapshot& snapshot, const std::filesystem::path& file,
                  const SaveOptions& options) {
    return detail::io::save_state(StateReader(snapshot), file, options);
}

Result<void> save(const World& world, std::vector<std::byte>& bytes, const SaveOptions& options) {
    return detail::io::save_state(StateReader(world), bytes, options);
}

Result<void> save(const Snapshot& snapshot, std::vector<std::byte>& bytes,
                  const SaveOptions& options) {
    return detail::io::save_state(StateReader(snapshot), bytes, options);
}

std::optional<SavedType> saved_type(ValueType type) {
    if (const std::optional<Type> declared = Type::from(type.schema())) {
        return SavedType{type.name(), *declared};
    }
    const detail::io::Builtin* const builtin = detail::io::find_builtin(type);
    return builtin != nullptr ? std::optional(SavedType{builtin->name, builtin->type})
                              : std::nullopt;
}

Result<std::vector<std::byte>> make_delta(const Snapshot& before, const Snapshot& after,
                                          const DeltaOptions& options) {
    return detail::io::attempt("cannot make a delta", [&]() -> Result<std::vector<std::byte>> {
        std::vector<std::byte> bytes;
        detail::io::MemorySink sink(bytes);
        detail::io::write_delta(before, after, sink, options.compression);
        sink.finish();
        return bytes;
    });
}

} // namespace varve
