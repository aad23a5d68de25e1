#include "options.hpp"

#include <cstddef>
#include <limits>
#include <stdexcept>
#include <string_view>

#include <varve/limits.hpp>

#include "../game/number.hpp"

namespace survivors {

Options parse_options(std::span<char* const> arguments) {
    Options options;
    for (std::size_t next = 0; next < arguments.size();) {
        const std::string argument = arguments[next++];
        const std::string name = argument.substr(0, argument.find('='));

        // A value follows an equals sign or a space.
        const auto value = [&]() -> std::string {
            if (name != argument) {
                return argument.substr(name.size() + 1);
            }
            const bool is_there =
                next < arguments.size() && !std::string_view(arguments[next]).starts_with("--");
            return is_there ? arguments[next++] : "";
        };
        const auto file = [&] {
            std::string path = value();
            if (path.empty()) {
                throw std::invalid_argument(name + " needs the name of a file");
            }
            return path;
        };
        const auto number = [&](std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) {
            const std::optional<std::uint64_t> given = whole_number(value());
            if (!given || *given > most) {
                throw std::invalid_argument(name + " needs a whole number from 0 to " +
                                            std::to_string(most));
            }
            return given;
        };

        if (argument == "--help" || argument == "-h") {
            options.help = true;
        } else if (argument == "--headless") {
            options.headless = true;
        } else if (argument == "--inspect") {
            options.inspect = true;
        } else if (name == "--ticks") {
            options.ticks = number(5'000'000);
        } else if (name == "--threads") {
            options.threads = number(varve::limits::threads);
        } else if (name == "--seed") {
            options.seed = number();
        } else if (name == "--port") {
            options.port = number(65535);
        } else if (name == "--record") {
            options.record = file();
        } else if (name == "--replay") {
            options.replay = file();
        } else if (name == "--script") {
            options.script = file();
        } else if (name == "--save-file") {
            options.save_file = file();
        } else if (name == "--screenshot") {
            options.screenshot = file();
        } else {
            throw std::invalid_argument("there is no option '" + argument + "'");
        }
    }
    if (options.seed && !options.replay.empty()) {
        throw std::invalid_argument("--seed conflicts with --replay, whose file has the seed");
    }
    if (options.port && !options.inspect) {
        throw std::invalid_argument("--port needs --inspect");
    }
    return options;
}

} // namespace survivors
