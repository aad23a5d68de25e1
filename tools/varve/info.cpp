#include <algorithm>
#include <cstddef>
#include <string>
#include <system_error>
#include <vector>

#include "catalogue.hpp"
#include "output.hpp"
#include "subcommands.hpp"

namespace varve::command {
namespace {

std::string counted(std::uintmax_t count, const char* one, const char* many) {
    return std::to_string(count) + ' ' + (count == 1 ? one : many);
}

void print_heading(const char* title, std::size_t count) {
    print_line("");
    print_line(std::string(title) + ": " + std::to_string(count));
}

void print_type(std::string_view name, const std::string& remarks, const Type& type) {
    std::string notes = remarks;
    const auto note = [&notes](const std::string& text) {
        notes += (notes.empty() ? "" : ", ") + text;
    };
    if (is_tag(type)) {
        note("tag");
    } else if (type.kind() == TypeKind::enumeration) {
        note("enum of " + type.element().name());
    } else if (type.kind() == TypeKind::bitmask) {
        note("bitmask of " + type.element().name());
    } else if (type.kind() != TypeKind::structure) {
        note(type.name());
    }
    if (type.version() != 0) {
        note("version " + std::to_string(type.version()));
    }
    print_line("  " + std::string(name) + (notes.empty() ? "" : " (" + notes + ')'));

    for (const Field& field : type.fields()) {
        print_line("    " + field.name + ": " + field.type.name());
    }
    for (const Constant& constant : type.constants()) {
        print_line("    " + constant.name + " = " +
                   (type.element().kind() == TypeKind::u64
                        ? std::to_string(static_cast<std::uint64_t>(constant.value))
                        : std::to_string(constant.value)));
    }
}

std::string remarks_on(const ComponentInfo& info) {
    constexpr const char* storages[] = {", table", ", interleaved", ", sparse", ", stable"};
    constexpr const char* inheritances[] = {"", ", shared with instances",
                                            ", not passed to instances"};
    return std::string(storages[static_cast<int>(info.storage)]) +
           inheritances[static_cast<int>(info.on_instantiate)];
}

std::string remarks_on(const RelationOptions& options) {
    constexpr const char* fates[] = {"", ", cascades", ", protects its targets"};
    return std::string(options.exclusive ? ", exclusive" : "") +
           (options.symmetric ? ", symmetric" : "") + (options.transitive ? ", transitive" : "") +
           fates[static_cast<int>(options.on_target_destroyed)];
}

void print_file(const std::filesystem::path& file, const LoadReport& report) {
    print_line(report.format == SaveFormat::json ? "format: JSON" : "format: binary");
    print_line("version: " + std::to_string(report.version));
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(file, error);
    print_line("size: " + (error ? "unknown" : counted(size, "byte", "bytes")));
    print_line(report.is_compressed ? "compression: zstd" : "compression: none");
}

} // namespace

void run_info(const std::filesystem::path& file, const InputOptions& options) {
    const Input input = read_input(file, options);
    const StateReader state(input.world);
    const Catalogue catalogue(state);

    is_script(file) ? print_line("format: script") : print_file(file, input.report);
    print_line("entities: " + std::to_string(state.size()));
    const auto is_in_use = [](const StoredTable& table) {
        return !table.sparse && table.size != 0;
    };
    print_line("tables: " + std::to_string(std::ranges::count_if(state.tables(), is_in_use)));

    print_heading("components", catalogue.components.size());
    for (const Catalogue::Item& item : catalogue.components) {
        const std::string owners = counted(item.count, "entity", "entities");
        print_type(item.name, owners + remarks_on(state.info(item.id)), item.type);
    }
    print_heading("relations", catalogue.relations.size());
    for (const Catalogue::Item& item : catalogue.relations) {
        const std::string pairs = counted(item.count, "pair", "pairs");
        print_type(item.name, pairs + remarks_on(state.relations().options(item.id)), item.type);
    }
    print_heading("resources", catalogue.resources.size());
    for (const Catalogue::Item& item : catalogue.resources) {
        print_type(item.name, "", item.type);
    }
    const std::vector<Type> nested = catalogue.nested_types();
    print_heading("types of fields", nested.size());
    for (const Type& type : nested) {
        print_type(type.name(), "", type);
    }
}

} // namespace varve::command
