#include <chrono>
#include <csignal>
#include <stdexcept>
#include <thread>

#ifdef VARVE_HAS_INSPECTOR
#include <varve/inspector.hpp>
#endif

#include "output.hpp"
#include "subcommands.hpp"

namespace varve::command {

#ifdef VARVE_HAS_INSPECTOR

namespace {

volatile std::sig_atomic_t is_interrupted = 0;

} // namespace

// A file has no ticks, so the timeline has the file and then a record for each edit.
void run_inspect(const std::filesystem::path& file, const InspectOptions& inspect,
                 const InputOptions& options) {
    Input input = read_input(file, options);
    History history(input.world, {.ticks = InspectorOptions{}.timeline_records});
    history.record();

    InspectorOptions served{.history = &history,
                            .require_token = inspect.require_token,
                            .read_only = inspect.read_only,
                            .print_url = false,
                            .title = file.filename().string()};
    served.address = inspect.address.value_or(served.address);
    served.port = inspect.port.value_or(served.port);
    Inspector inspector = Inspector::start(input.world, served).value();
    for (const int signal : {SIGINT, SIGTERM}) {
        std::signal(signal, [](int) { is_interrupted = 1; });
    }
    print_line(inspector.url());
    flush_output();

    while (is_interrupted == 0) {
        if (inspector.update() &&
            !diff(history.at(history.newest()), snapshot(input.world)).empty()) {
            history.record();
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
}

#else

void run_inspect(const std::filesystem::path& /*file*/, const InspectOptions& /*inspect*/,
                 const InputOptions& /*options*/) {
    throw std::runtime_error("this build has no inspector. Install cpp-httplib and build again.");
}

#endif

} // namespace varve::command
