#include <cstddef>
#include <cstdio>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "catalogue.hpp"
#include "dump_line.hpp"
#include "holdings.hpp"
#include "output.hpp"
#include "paths.hpp"
#include "progress.hpp"
#include "subcommands.hpp"

namespace varve::command {
namespace {

// Prints entities, which it is given in order, with the resources among them as singletons.
class DumpPrinter {
public:
    DumpPrinter(const World& world, const StateReader& state)
        : catalogue_(state), holdings_(world, state, catalogue_), line_(state) {
        std::erase_if(catalogue_.resources,
                      [](const Catalogue::Item& item) { return is_generated(item.name); });
        resources_ = catalogue_.resources;
        print_line(R"({"entities":[)");
    }

    void add(Entity entity, std::string_view path) {
        while (!resources_.empty() && resources_.front().name < path) {
            print(take_resource());
        }
        if (!resources_.empty() && resources_.front().name == path) {
            take_resource();
        }
        holdings_.add_to(line_, entity);
        print(path);
    }

    void finish() {
        while (!resources_.empty()) {
            print(take_resource());
        }
        if (!waiting_.empty()) {
            print_line(waiting_);
        }
        print_line("]}");
    }

private:
    // Adds it to the line, and returns its name.
    std::string_view take_resource() {
        const Catalogue::Item& resource = resources_.front();
        resources_ = resources_.subspan(1);
        line_.add(resource.name, {resource.type, resource.value});
        return resource.name;
    }

    void print(std::string_view path) {
        std::string line = line_.take(path);
        if (line.empty()) {
            return;
        }
        if (!waiting_.empty()) {
            print_line(waiting_ += ',');
        }
        waiting_ = std::move(line);
    }

    Catalogue catalogue_;
    Holdings holdings_;
    DumpLine line_;
    std::span<const Catalogue::Item> resources_; // Those still to come.
    std::string waiting_;                        // It needs a comma if another line follows.
};

} // namespace

void run_dump(const std::filesystem::path& file, const InputOptions& options) {
    const Input input = read_input(file, options);
    const StateReader state(input.world);

    // On a terminal, a meter would write over the dump.
    std::optional<ProgressMeter> meter;
    if (!is_terminal(stdout)) {
        meter.emplace("dumping");
    }
    DumpPrinter printer(input.world, state);
    std::size_t done = 0;
    each_by_path(state, [&](Entity entity, std::string_view path) {
        printer.add(entity, path);
        if (++done % 256 == 0 && meter) {
            meter->show(static_cast<double>(done) / static_cast<double>(state.size()));
        }
    });
    printer.finish();
}

} // namespace varve::command
