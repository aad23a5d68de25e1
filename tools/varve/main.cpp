// The command line. This is the only file that includes CLI11, which is slow to compile.
#include <charconv>
#include <cstdint>
#include <exception>
#include <functional>
#include <limits>
#include <new>
#include <string>
#include <string_view>
#include <utility>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "output.hpp"
#include "subcommands.hpp"

namespace varve::command {
namespace {

constexpr int status_failed = 1;
constexpr int status_different = 1;
constexpr int status_trouble = 2;

std::uint64_t parse_size(const std::string& text) {
    std::uint64_t number = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, number);
    const std::size_t unit = stop == end       ? 0
                             : stop + 1 == end ? std::string_view("bBkKmMgGtT").find(*stop) / 2
                                               : std::string_view::npos;
    if (error != std::errc{} || unit > 4 ||
        number > std::numeric_limits<std::uint64_t>::max() >> (10 * unit)) {
        throw UsageError("--max-bytes needs a size such as 500M or 16G, not '" + text + "'.");
    }
    return number << (10 * unit);
}

std::uint64_t parse_steps(const std::string& text) {
    std::uint64_t number = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, number);
    if (error != std::errc{} || stop != end) {
        throw UsageError("--max-steps needs a whole number, not '" + text + "'.");
    }
    return number;
}

std::uint16_t parse_port(const std::string& text) {
    std::uint16_t number = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, number);
    if (error != std::errc{} || stop != end) {
        throw UsageError("--port needs a whole number from 0 to 65535, not '" + text + "'.");
    }
    return number;
}

Compression parse_compression(const std::string& text) {
    if (text != "none" && text != "fast" && text != "small") {
        throw UsageError("--compression needs none, fast or small, not '" + text + "'.");
    }
    return text == "none"   ? Compression::none
           : text == "fast" ? Compression::fast
                            : Compression::small;
}

class CommandLine {
public:
    CommandLine() {
        app_.set_version_flag("--version", "varve " VARVE_VERSION, "Print the version and exit");
        app_.require_subcommand(0, 1);
        app_.footer("Run 'varve SUBCOMMAND --help' for a subcommand's arguments.");

        add("info", "Print a file's format, size and types", "FILE",
            [this] { run_info(first_, input()); });
        add("dump", "Print every entity as JSON, sorted by path", "FILE",
            [this] { run_dump(first_, input()); });
        add_convert();
        add_diff();
        add_query();
        add_inspect();
        add("check", "Load a file and validate the world", "FILE",
            [this] { run_check(first_, input()); });
    }

    // Returns the exit status.
    int run(int argc, char** argv) {
        try {
            parse_and_run(argc, argv);
            flush_output();
            return status_;
        } catch (const CLI::ParseError& error) {
            print_error(std::string(error.what()) + ". Try --help.");
            return status_trouble;
        } catch (const UsageError& error) {
            print_error(error.what());
            return status_trouble;
        } catch (const TextError& error) {
            print_error_lines(error.what());
        } catch (const std::bad_alloc&) {
            print_error("out of memory.");
        } catch (const std::exception& error) {
            print_error(error.what());
        }
        return status_on_error_;
    }

private:
    // A subcommand whose first argument is a world to read.
    CLI::App& add(const char* name, const char* summary, const char* argument,
                  std::function<void()> action) {
        CLI::App& subcommand = *app_.add_subcommand(name, summary);
        subcommand.callback(std::move(action))->footer("");
        subcommand.add_option(argument, first_, "A save, in either format")->required();
        subcommand
            .add_option("--max-bytes", max_bytes_,
                        "Refuse a file that needs more memory, such as 500M (default " +
                            std::to_string(InputOptions{}.max_bytes >> 30U) + "G)")
            ->type_name("SIZE");
        return subcommand;
    }

    void add_convert() {
        CLI::App& convert = add("convert", "Write a file as binary or as JSON", "IN", [this] {
            run_convert(first_, second_, parse_compression(compression_), input());
        });
        convert.add_option("OUT", second_, "A .varve or .json file to write")->required();
        convert.add_option("--compression", compression_, "none (default), fast or small")
            ->type_name("LEVEL");
    }

    void add_diff() {
        CLI::App& diff = add("diff", "Print what differs between two files, by field", "A", [this] {
            status_on_error_ = status_trouble;
            status_ = run_diff(first_, second_, input()) ? 0 : status_different;
        });
        diff.add_option("B", second_, "The save to compare it with")->required();
        diff.footer("Exits with 0 if they are equal, 1 if they differ, and 2 on an error.");
    }

    void add_query() {
        CLI::App& query = add("query", "Print the rows of a text query", "FILE", [this] {
            query_.max_steps = parse_steps(max_steps_);
            run_query(first_, second_, query_, input());
        });
        query.add_option("QUERY", second_, "Such as 'Position, (Likes, $friend)'")->required();
        query.add_flag("--json", query_.json, "Print JSON in place of a table");
        query
            .add_option("--max-steps", max_steps_,
                        "Stop a query that takes more steps (default " + max_steps_ + ")")
            ->type_name("COUNT");
    }

    void add_inspect() {
        CLI::App& inspect = add("inspect", "Serve a page that shows the world", "FILE",
                                [this] { run_inspect(first_, inspect_, input()); });
        inspect
            .add_option_function<std::string>(
                "--port", [this](const std::string& text) { inspect_.port = parse_port(text); },
                "The port to listen on; 0 picks a free one (default 8347)")
            ->type_name("PORT");
        inspect
            .add_option_function<std::string>(
                "--address", [this](const std::string& text) { inspect_.address = text; },
                "The address to listen on (default 127.0.0.1); others need the URL's token")
            ->type_name("IP");
        inspect.add_flag("--require-token", inspect_.require_token, "Need a token on loopback too");
        inspect.add_flag("--read-only", inspect_.read_only, "Refuse edits");
        inspect.footer("Edits change only the world in memory, never the file. Ctrl+C ends it.");
    }

    void parse_and_run(int argc, char** argv) {
        try {
            app_.parse(argc, argv);
            if (app_.get_subcommands().empty()) {
                throw UsageError("a subcommand is needed. Try --help.");
            }
        } catch (const CLI::CallForVersion& version) {
            print_line(version.what());
        } catch (const CLI::Success&) {
            print_lines(app_.help());
        }
    }

    [[nodiscard]] InputOptions input() const { return {.max_bytes = parse_size(max_bytes_)}; }

    CLI::App app_{"Reads and converts Varve's save files, without the program that wrote them.",
                  "varve"};
    std::string first_;
    std::string second_;
    std::string max_bytes_ = std::to_string(InputOptions{}.max_bytes);
    std::string compression_ = "none";
    InspectOptions inspect_;
    QueryOutput query_;
    std::string max_steps_ = std::to_string(query_.max_steps);
    int status_ = 0;
    int status_on_error_ = status_failed;
};

} // namespace
} // namespace varve::command

int main(int argc, char** argv) {
    return varve::command::CommandLine().run(argc, argv);
}
