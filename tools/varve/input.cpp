#include "input.hpp"

#include <string>
#include <string_view>

#include <string_view>
#include <varve/script.hpp>

#include "progress.hpp"
#include "subcommands.hpp"

namespace varve::command {
namespace {

void run_script(World& world, const std::filesystem::path& file, const InputOptions& options) {
    ScriptLimits limits;
    limits.memory = options.max_bytes;
    const Result<Script> script = Script::read(file, limits);
    const Result<void> done =
        script ? ScriptRunner(world, {limits}).run(script.value()) : script.error();
    if (!done) {
        std::string message = done.error().message;
        constexpr std::string_view setting = "ScriptLimits::memory";
        if (const std::size_t at = message.find(setting); at != std::string::npos) {
            message.replace(at, setting.size(), "--max-bytes");
        }
        throw TextError(message);
    }
}

} // namespace

bool is_script(const std::filesystem::path& file) {
    return file.extension() == ".flecs" || file.extension() == ".FLECS";
}

Input read_input(const std::filesystem::path& file, const InputOptions& options) {
    Input input;
    if (is_script(file)) {
        run_script(input.world, file, options);
        return input;
    }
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
