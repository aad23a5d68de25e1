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
        Failure failure = loaded.error();
        if (failure.message.find("max_bytes") != std::string::npos) {
            failure.message += " The option --max-bytes sets that limit.";
        }
        fail_on(file, failure);
    }
    return input;
}

void fail_on(const std::filesystem::path& file, const Failure& failure) {
    const std::string name = file.string();
    const bool is_named = failure.message.find(name) != std::string::npos;
    throw Error(failure.code, is_named ? failure.message : name + ": " + failure.message);
}

} // namespace varve::command
