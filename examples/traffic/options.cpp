#include "options.hpp"

#include <algorithm>
#include <charconv>
#include <cinttypes>
#include <cstddef>
#include <cstdio>
#include <iterator>
#include <limits>
#include <string_view>

#include <varve/limits.hpp>

#include "city/components.hpp"

namespace traffic {

namespace {

struct NumberFlag {
    std::string_view name;
    std::optional<std::uint64_t> Options::* value;
    std::uint64_t most;
};

constexpr NumberFlag number_flags[] = {
    {"--cars", &Options::cars, 20'000'000},
    {"--ticks", &Options::ticks, 100'000'000},
    {"--threads", &Options::threads, varve::limits::threads},
    {"--seed", &Options::seed, std::numeric_limits<std::uint64_t>::max()},
    {"--port", &Options::port, std::numeric_limits<std::uint16_t>::max()},
};

struct FileFlag {
    std::string_view name;
    std::string Options::* value;
};

constexpr FileFlag file_flags[] = {
    {"--load", &Options::load},
    {"--save", &Options::save},
    {"--screenshot", &Options::screenshot},
    {"--script", &Options::script},
};

bool complain(const std::string& problem) {
    std::fprintf(stderr, "varve-traffic: %s. Try --help.\n", problem.c_str());
    return false;
}

bool read_number(const NumberFlag& flag, std::string_view text, Options& options) {
    std::uint64_t& number = (options.*flag.value).emplace();
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || stop != text.data() + text.size() || number > flag.most) {
        return complain(std::string(flag.name) + " needs a whole number from 0 to " +
                        std::to_string(flag.most) +
                        (text.empty() ? "" : ", not '" + std::string(text) + "'"));
    }
    return true;
}

// Takes one option off the front, with its value, which follows an equals sign or a space.
bool read_option(std::span<char* const>& arguments, Options& options) {
    const auto take = [&arguments] {
        const std::string_view first = arguments.front();
        arguments = arguments.subspan(1);
        return first;
    };
    const std::string_view argument = take();
    const std::string_view name = argument.substr(0, argument.find('='));
    const auto take_value = [&]() -> std::string_view {
        if (name != argument) {
            return argument.substr(name.size() + 1);
        }
        return arguments.empty() || std::string_view(arguments.front()).starts_with("--") ? ""
                                                                                          : take();
    };

    if (argument == "--help" || argument == "-h") {
        options.help = true;
    } else if (argument == "--headless") {
        options.headless = true;
    } else if (argument == "--inspect") {
        options.inspect = true;
    } else if (argument == "--read-only") {
        options.read_only = true;
    } else if (argument == "--timings") {
        options.timings = true;
    } else if (const auto* file = std::ranges::find(file_flags, name, &FileFlag::name);
               file != std::end(file_flags)) {
        const std::string& path = options.*file->value = take_value();
        return !path.empty() || complain(std::string(name) + " needs the name of a file");
    } else if (const auto* flag = std::ranges::find(number_flags, name, &NumberFlag::name);
               flag != std::end(number_flags)) {
        return read_number(*flag, take_value(), options);
    } else {
        return complain(std::string("there is no option '").append(argument) + "'");
    }
    return true;
}

} // namespace

std::optional<Options> parse_options(std::span<char* const> arguments) {
    Options options;
    while (!arguments.empty()) {
        if (!read_option(arguments, options)) {
            return std::nullopt;
        }
    }
    if (!options.inspect && (options.port || options.read_only)) {
        complain(std::string(options.port ? "--port" : "--read-only") + " needs --inspect");
        return std::nullopt;
    }
    return options;
}

bool agree(const Options& options, const varve::World& loaded) {
    const auto same = [&options](const std::string& name, std::optional<std::uint64_t> given,
                                 std::uint64_t saved) {
        return given.value_or(saved) == saved ||
               complain(name + ' ' + std::to_string(*given) + " conflicts with '" + options.load +
                        "', which was made with " + name + ' ' + std::to_string(saved) +
                        " and decides that itself");
    };
    const auto cars = static_cast<std::uint64_t>(loaded.resource<Arrivals>().population);
    return same("--cars", options.cars, cars) &&
           same("--seed", options.seed, loaded.resource<Seed>().number);
}

void print_usage() {
    std::printf(
        "Usage: varve-traffic [options]\n"
        "\n"
        "Simulates a city's traffic, in a window if there is a display.\n"
        "\n"
        "  --cars N               The city grows to fit them (default %" PRIu64 ")\n"
        "  --ticks N              Steps of 1/60 s (default %" PRIu64 ", or no end in a window)\n"
        "  --threads N            Changes only the speed (default 0: one for each processor)\n"
        "  --seed N               The same seed gives the same result (default %" PRIu64 ")\n"
        "  --headless             Open no window, and run as fast as possible\n"
        "  --script FILE.flecs    Take the layout and the vehicles from it, and follow its edits\n"
        "  --load FILE            Go on with a saved city, which decides the cars and the seed\n"
        "  --save FILE            Save the city at the end, as JSON if FILE ends in .json\n"
        "  --screenshot FILE.png  Save a picture at the end\n"
        "  --inspect              Serve the inspector; headless with no --ticks, until Ctrl+C\n"
        "  --port N               The inspector's port; 0 picks a free one (default 8347)\n"
        "  --read-only            Let the inspector change nothing\n"
        "  --timings              Print what each system takes\n"
        "  --help                 Show this text\n"
        "\n"
        "In the window, drag or use the arrows to pan, and the wheel or + and - to zoom.\n"
        "Space pauses, R rewinds and Esc quits.\n",
        Options::default_cars, Options::headless_ticks, Options::default_seed);
}

} // namespace traffic
