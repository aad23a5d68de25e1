#include <algorithm>
#include <string>

#include <varve/detail/spelling.hpp>

#include "progress.hpp"
#include "subcommands.hpp"

namespace varve::command {
namespace {

SaveFormat format_by_extension(const std::filesystem::path& file) {
    std::string extension = file.extension().string();
    std::ranges::transform(extension, extension.begin(), detail::to_lower);
    if (extension != ".varve" && extension != ".json") {
        throw UsageError("cannot tell which format to write " + file.string() +
                         " in. End its name with .varve or .json.");
    }
    return extension == ".json" ? SaveFormat::json : SaveFormat::binary;
}

} // namespace

void run_convert(const std::filesystem::path& from, const std::filesystem::path& to,
                 Compression compression, const InputOptions& options) {
    const SaveFormat format = format_by_extension(to);
    if (format == SaveFormat::json && compression != Compression::none) {
        throw UsageError("JSON cannot be compressed. Write a .varve file, or drop --compression.");
    }
    const Input input = read_input(from, options);
    ProgressMeter meter("writing " + to.filename().string());
    const Progress progress = [&meter](double done) { meter.show(done); };
    save(input.world, to, {format, compression, progress}).value();
}

} // namespace varve::command
