#include "input.hpp"

#include <string>

#include "progress.hpp"

namespace varve::command {

Input read_input(const std::filesystem::path& file, const InputOptions& options) {
    Input input;
    ProgressMeter meter("reading " + file.filename().string());
    const Result<void> loaded = load(input.world, file,
                                     {.max_bytes = options.max_bytes,
                                      .progress = [&meter](double done) { meter.show(done); },
                                      .report = &input.report});
    if (!loaded) {
        const auto& [code, message] = loaded.error();
        const bool is_too_large = message.ends_with("max_bytes.");
        throw Error(code, message + (is_too_large ? " The option --max-bytes does that." : ""));
    }
    return input;
}

} // namespace varve::command
