#include "options.hpp"

#include <charconv>
#include <cstddef>
#include <cstdio>
#include <limits>
#include <string>
#include <string_view>

namespace swarm {

namespace {

struct NumberFlag {
    std::string_view name;
    std::uint32_t Options::* value;
    std::uint32_t least;
    std::uint32_t most;
};

constexpr NumberFlag number_flags[] = {
    {"--particles", &Options::particles, 1, 100'000'000},
    {"--frames", &Options::frames, 1, 10'000'000},
    {"--seed", &Options::seed, 0, std::numeric_limits<std::uint32_t>::max()},
};

const NumberFlag* find_number_flag(std::string_view name) {
    for (const NumberFlag& flag : number_flags) {
        if (flag.name == name) {
            return &flag;
        }
    }
    return nullptr;
}

void complain(const std::string& problem) {
    std::fprintf(stderr, "varve-swarm: %s. Try --help.\n", problem.c_str());
}

bool read_number(const NumberFlag& flag, std::string_view text, Options& options) {
    std::uint32_t number = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool whole = error == std::errc{} && stop == text.data() + text.size();
    if (!whole || number < flag.least || number > flag.most) {
        complain(std::string(flag.name) + " needs a whole number from " +
                 std::to_string(flag.least) + " to " + std::to_string(flag.most) +
                 (text.empty() ? "" : ", not '" + std::string(text) + "'"));
        return false;
    }
    options.*flag.value = number;
    return true;
}

} // namespace

std::optional<Options> parse_options(std::span<char* const> arguments) {
    Options options;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const std::string_view argument = arguments[i];
        const std::size_t equals = argument.find('=');
        if (argument == "--help" || argument == "-h") {
            options.help = true;
        } else if (argument == "--scalar") {
            options.loop = varve::Loop::scalar;
        } else if (const NumberFlag* flag = find_number_flag(argument.substr(0, equals))) {
            std::string_view text;
            if (equals != std::string_view::npos) {
                text = argument.substr(equals + 1);
            } else if (++i < arguments.size()) {
                text = arguments[i];
            }
            if (!read_number(*flag, text, options)) {
                return std::nullopt;
            }
        } else {
            complain(std::string("there is no option '").append(argument) + "'");
            return std::nullopt;
        }
    }
    return options;
}

void print_usage() {
    const Options defaults;
    std::printf("Usage: varve-swarm [options]\n"
                "\n"
                "Simulates particles that move, age, die and respawn, as fast as it can.\n"
                "\n"
                "  --particles N  How many are alive at any time (default %u)\n"
                "  --frames N     How many steps of 1/60 s to run (default %u)\n"
                "  --seed N       The same seed gives the same result (default %u)\n"
                "  --scalar       Turn the vector loop off\n"
                "  --help         Show this text\n",
                defaults.particles, defaults.frames, defaults.seed);
}

} // namespace swarm
