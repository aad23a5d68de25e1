#include "input.hpp"

#include <string>
#include <string_view>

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
        // The library's advice names its own option.
        auto [code, message] = loaded.error();
        if (const std::string_view option = "max_bytes."; message.ends_with(option)) {
            message.replace(message.size() - option.size(), option.size(), "--max-bytes.");
        }
        throw Error(code, message);
    }
    return input;
}

} // namespace varve::command
