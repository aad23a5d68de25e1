#include <cstddef>
#include <set>
#include <string>

#include "catalogue.hpp"
#include "output.hpp"
#include "printable.hpp"
#include "progress.hpp"
#include "subcommands.hpp"

namespace varve::command {
namespace {

// The names that have a line break, each with what comes before it in a description.
void find_broken_names(const Snapshot& snapshot, std::set<std::string>& found) {
    const auto add = [&found](const char* before, std::string_view name) {
        if (name.find('\n') != std::string_view::npos) {
            found.insert(before + std::string(name));
        }
    };
    const auto add_fields = [&add](const Type& type) {
        for (const Field& field : type.fields()) {
            add(".", field.name);
        }
    };
    const StateReader state(snapshot);
    const Catalogue catalogue(state);
    for (const auto* items : {&catalogue.components, &catalogue.relations, &catalogue.resources}) {
        for (const Catalogue::Item& item : *items) {
            add(": ", item.name);
            add_fields(item.type);
        }
    }
    for (const Type& type : catalogue.nested_types()) {
        add_fields(type);
    }
}

std::string with_escaped(const std::string& text, const std::string& name) {
    std::string result;
    std::size_t copied = 0;
    for (std::size_t at = text.find(name); at != std::string::npos; at = text.find(name, copied)) {
        result.append(text, copied, at - copied) += printable(name);
        copied = at + name.size();
    }
    return result.append(text, copied);
}

// Its only line breaks are those between differences.
std::string differences(const Snapshot& before, const Snapshot& after) {
    const ProgressMeter meter("comparing");
    std::string text = describe_diff(before, after);
    std::set<std::string> names;
    find_broken_names(before, names);
    find_broken_names(after, names);
    // Backwards, so that a name comes before those that it starts with.
    for (auto name = names.rbegin(); name != names.rend(); ++name) {
        text = with_escaped(text, *name);
    }
    return text;
}

} // namespace

bool run_diff(const std::filesystem::path& before, const std::filesystem::path& after,
              const InputOptions& options) {
    const Snapshot first = snapshot(read_input(before, options).world);
    const Snapshot second = snapshot(read_input(after, options).world);
    const std::string text = differences(first, second);
    print_lines(text);
    return text.empty();
}

} // namespace varve::command
