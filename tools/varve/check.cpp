#include <string>

#include <varve/validate.hpp>

#include "output.hpp"
#include "progress.hpp"
#include "subcommands.hpp"

namespace varve::command {

void run_check(const std::filesystem::path& file, const InputOptions& options) {
    const Input input = read_input(file, options);
    {
        const ProgressMeter meter("validating");
        if (const Result<void> valid = validate(input.world); !valid) {
            throw Error(valid.error().code, file.string() + ": " + valid.error().message);
        }
    }
    print_line(file.string() + ": ok");
}

} // namespace varve::command
