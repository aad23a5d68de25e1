#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include <varve/detail/unicode.hpp>
#include <varve/query_text.hpp>
#include <varve/reflect/text.hpp>

#include "output.hpp"
#include "paths.hpp"
#include "printable.hpp"
#include "subcommands.hpp"

namespace varve::command {
namespace {

using detail::count_characters;

// The width of a table's columns comes from this many rows, so that the rest need not be kept.
constexpr std::size_t measured_rows = 1000;

// Puts the parts of a row into words.
class RowText {
public:
    explicit RowText(const StateReader& state) noexcept : state_(state) {}

    [[nodiscard]] std::string name(const QueryId& id) const {
        return id.name.empty() ? path_of(state_, id.entity) : std::string(id.name);
    }

    [[nodiscard]] std::string id(const QueryField& field) const {
        return field.is_pair ? '(' + name(field.first) + ',' + name(field.second) + ')'
                             : name(field.first);
    }

    // Empty if it goes without saying.
    [[nodiscard]] std::string source(const QueryField& field) const {
        return field.is_on_this ? std::string() : name(field.source);
    }

    // As JSON. Empty if there is none, or its type is not described.
    [[nodiscard]] std::string value(const QueryField& field) const {
        std::string text;
        if (const std::optional<Type> type = Type::from(field.schema)) {
            const NamesView names = state_.names();
            append_json(text, ValueView(*type, field.value), &names);
        }
        return text;
    }

private:
    const StateReader& state_;
};

void append_member(std::string& line, std::string_view key, std::string_view text) {
    line += line.back() == '{' ? "" : ",";
    append_json(line, key);
    append_json(line += ':', text);
}

std::string as_json(const TextQuery& query, const QueryRow& row, const RowText& words) {
    std::string line = "{";
    if (const QueryId self = row.variable("this")) {
        append_member(line, "this", words.name(self));
        line += ',';
    }
    line += R"("vars":{)";
    for (const std::string& name : query.variables()) {
        if (const QueryId value = row.variable(name)) {
            append_member(line, name, words.name(value));
        }
    }
    line += R"(},"fields":[)";
    for (std::size_t term = 0; term < query.terms().size(); ++term) {
        line += term != 0 ? "," : "";
        const QueryField field = row.field(term);
        if (!field) {
            line += "null";
            continue;
        }
        append_member(line += '{', "id", words.id(field));
        if (const std::string source = words.source(field); !source.empty()) {
            append_member(line, "src", source);
        }
        if (const std::string value = words.value(field); !value.empty()) {
            line += R"(,"value":)" + value;
        }
        line += '}';
    }
    return line + "]}";
}

// `$this`, the variables, and then for each term what its text does not already say.
std::vector<std::string> as_cells(const TextQuery& query, const QueryRow& row,
                                  const RowText& words) {
    std::vector<std::string> cells{words.name(row.variable("this"))};
    for (const std::string& name : query.variables()) {
        cells.push_back(words.name(row.variable(name)));
    }
    for (std::size_t term = 0; term < query.terms().size(); ++term) {
        const QueryField field = row.field(term);
        const std::string& text = query.terms()[term];
        const std::string value = words.value(field);
        const std::string source = words.source(field);
        const std::string id = words.id(field);
        const bool is_id_plain =
            text.find(id) != std::string::npos && text.find("||") == std::string::npos;
        std::string& cell = cells.emplace_back(value.empty() ? id
                                               : is_id_plain ? value
                                                             : id + ' ' + value);
        cell += source.empty() ? "" : " on " + source;
    }
    return cells;
}

class TablePrinter {
public:
    TablePrinter(const TextQuery& query, std::size_t rows)
        : is_measured_whole_(rows <= measured_rows) {
        std::vector<std::string> titles{"$this"};
        for (const std::string& name : query.variables()) {
            titles.push_back('$' + name);
        }
        for (std::string title : query.terms()) {
            std::ranges::replace_if(
                title, [](char c) { return c == '\n' || c == '\r' || c == '\t'; }, ' ');
            titles.push_back(std::move(title));
        }
        widths_.resize(titles.size());
        is_used_.resize(titles.size());
        add(std::move(titles));
    }

    void add(std::vector<std::string> cells) {
        for (std::string& cell : cells) {
            cell = printable(cell);
        }
        if (has_begun_) {
            print(cells);
            return;
        }
        for (std::size_t column = 0; column < cells.size(); ++column) {
            widths_[column] = std::max(widths_[column], count_characters(cells[column]));
            is_used_[column] = is_used_[column] || (!waiting_.empty() && !cells[column].empty());
        }
        waiting_.push_back(std::move(cells));
        if (waiting_.size() > measured_rows) {
            flush();
        }
    }

    void flush() {
        has_begun_ = true;
        if (waiting_.size() > 1 && std::ranges::count(is_used_, true) != 0) {
            std::ranges::for_each(waiting_, [this](const auto& cells) { print(cells); });
        }
        waiting_.clear();
    }

private:
    // A column that is known to be empty in every row is left out.
    void print(const std::vector<std::string>& cells) const {
        std::string line;
        for (std::size_t column = 0; column < cells.size(); ++column) {
            if (is_used_[column] || (column != 0 && !is_measured_whole_)) {
                const std::string_view cell = cells[column].empty() ? "-" : cells[column].c_str();
                line.append(cell).append(
                    2 + widths_[column] - std::min(widths_[column], count_characters(cell)), ' ');
            }
        }
        print_line(line.erase(line.find_last_not_of(' ') + 1));
    }

    std::vector<std::vector<std::string>> waiting_;
    std::vector<std::size_t> widths_;
    std::vector<bool> is_used_;
    bool is_measured_whole_;
    bool has_begun_ = false;
};

} // namespace

void run_query(const std::filesystem::path& file, const std::string& text,
               const QueryOutput& output, const InputOptions& options) {
    const Input input = read_input(file, options);
    const Result<TextQuery> compiled = TextQuery::compile(input.world, text);
    if (!compiled) {
        throw TextError(compiled.error().message);
    }
    const TextQuery& query = compiled.value();

    // Counting first lets a runaway query fail before it has printed anything.
    const QueryRunOptions limits{.max_steps = output.max_steps};
    const Result<std::size_t> counted = query.count(input.world, limits);
    if (!counted) {
        throw TextError(counted.error().message + "\nThe option --max-steps raises that limit.");
    }
    const std::size_t rows = counted.value();
    const QueryRunOptions unlimited{.max_steps = ~std::uint64_t{0}};

    const StateReader state(input.world);
    const RowText words(state);
    if (output.json) {
        print_line(R"({"rows":[)");
        std::size_t left = rows;
        const auto print = [&](const QueryRow& row) {
            print_line(as_json(query, row, words) + (--left != 0 ? "," : ""));
        };
        query.each(input.world, print, unlimited).value();
        print_line("]}");
        return;
    }
    TablePrinter table(query, rows);
    const auto add = [&](const QueryRow& row) { table.add(as_cells(query, row, words)); };
    query.each(input.world, add, unlimited).value();
    table.flush();
    print_line(std::to_string(rows) + (rows == 1 ? " row" : " rows"));
}

} // namespace varve::command
