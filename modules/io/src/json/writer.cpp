// The state of a world as the sections of a file.
#include <algorithm>
#include <vector>

#include "json/entry_writer.hpp"
#include "json/json.hpp"
#include "json/meter.hpp"
#include "json/printer.hpp"
#include "json/words.hpp"

namespace varve::detail::io {
namespace json {
namespace {

std::size_t count_steps(const Contents& contents) {
    std::size_t steps = contents.reader.size();
    for (const Contents::Relation& relation : contents.relations) {
        steps += contents.reader.relations().count(relation.id);
    }
    return steps;
}

class ContentsWriter {
public:
    ContentsWriter(const Contents& contents, Sink& sink, const Progress& progress)
        : contents_(contents),
          reader_(contents.reader),
          out_(sink),
          meter_(progress, count_steps(contents), 0),
          rows_in_order_(contents.sets.size()) {}

    void write() {
        out_.open('{');
        out_.key("format").string(format_word);
        out_.key("version").word(std::to_string(format_version));
        write_entries(contents_.entries, out_);
        index_sparse_rows();
        out_.key("entities").open('[');
        for (const Contents::Table& table : contents_.tables) {
            write_rows(table);
        }
        out_.close();
        write_pairs();
        write_resources();
        write_free_ids();
        write_table_order();
        write_sparse_order();
        out_.close();
        out_.finish();
        meter_.finish();
    }

private:
    static constexpr Printer::Layout one_line = Printer::Layout::one_line;

    struct SparseRow {
        std::uint32_t slot;
        std::uint32_t set;
        std::uint32_t row;
    };

    struct Part {
        std::size_t entry;
        const void* value;
        bool is_disabled;
    };

    template <class Visit>
    void each_row(const Contents::Table& table, Visit visit) const {
        for (std::size_t row = 0; row != table.size;) {
            for (const Entity entity : reader_.entities(table.position, row)) {
                visit(entity, row++);
            }
        }
    }

    [[nodiscard]] const std::string& name_of(std::size_t entry) const {
        return contents_.entries[entry].name;
    }

    void index_sparse_rows() {
        for (std::uint32_t set = 0; set != contents_.sets.size(); ++set) {
            each_row(contents_.sets[set], [&](Entity entity, std::size_t row) {
                sparse_rows_.push_back({entity.index(), set, static_cast<std::uint32_t>(row)});
            });
        }
        std::ranges::sort(sparse_rows_, {}, &SparseRow::slot);
    }

    void add_parts(const Contents::Table& table, std::size_t row) {
        for (const Contents::Column& column : table.columns) {
            const RowRun run = reader_.values(table.position, column.position, row);
            parts_.push_back({column.entry, run.values, (run.disabled & 1U) != 0});
        }
    }

    void write_rows(const Contents::Table& table) {
        each_row(table, [&](Entity entity, std::size_t row) {
            parts_.clear();
            add_parts(table, row);
            for (const SparseRow& sparse :
                 std::ranges::equal_range(sparse_rows_, entity.index(), {}, &SparseRow::slot)) {
                add_parts(contents_.sets[sparse.set], sparse.row);
                rows_in_order_[sparse.set] += rows_in_order_[sparse.set] == sparse.row ? 1U : 0U;
            }
            std::ranges::sort(parts_, {}, &Part::entry);
            write_entity(entity);
            meter_.advance();
        });
    }

    void write_entity(Entity entity) {
        out_.item().open('{');
        out_.key("id").string(to_string(entity));
        if (const std::string_view name = reader_.names().get(entity); !name.empty()) {
            out_.key("name").string(name);
        }
        if (!parts_.empty()) {
            out_.key("components").open('{');
            for (const Part& part : parts_) {
                out_.key(name_of(part.entry))
                    .value({contents_.entries[part.entry].type, part.value});
            }
            out_.close();
        }
        std::erase_if(parts_, [](const Part& part) { return !part.is_disabled; });
        if (!parts_.empty()) {
            out_.key("disabled").open('[', one_line);
            for (const Part& part : parts_) {
                out_.item().string(name_of(part.entry));
            }
            out_.close();
        }
        if (const EntityRange children = reader_.hierarchy().children(entity); !children.empty()) {
            out_.key("children").open('[');
            for (const Entity child : children) {
                out_.item().string(to_string(child));
            }
            out_.close();
        }
        out_.close();
    }

    void write_pairs() {
        if (contents_.relations.empty()) {
            return;
        }
        out_.key("pairs").open('{');
        for (const Contents::Relation& relation : contents_.relations) {
            const Entry& entry = contents_.entries[relation.entry];
            out_.key(entry.name).open('[');
            for (const std::uint32_t number : reader_.pairs(relation.id)) {
                const StoredPair pair = reader_.pair(relation.id, number);
                out_.item().open('{', one_line);
                out_.key("source").string(to_string(pair.source));
                out_.key("target").string(to_string(pair.target));
                if (!is_fieldless(entry.type)) {
                    out_.key("value").value({entry.type, pair.value});
                }
                out_.close();
                meter_.advance();
            }
            out_.close();
        }
        out_.close();
    }

    void write_resources() {
        if (contents_.resources.empty()) {
            return;
        }
        out_.key("resources").open('{');
        for (const Contents::Resource& resource : contents_.resources) {
            const Entry& entry = contents_.entries[resource.entry];
            out_.key(entry.name).value({entry.type, resource.value});
        }
        out_.close();
    }

    void write_free_ids() {
        bool is_open = false;
        for (std::size_t slot = 0, slots = reader_.slots(); slot != slots; ++slot) {
            const Entity last = reader_.occupant(static_cast<std::uint32_t>(slot));
            if (last.generation() != 0 && !reader_.alive(last)) {
                if (!std::exchange(is_open, true)) {
                    out_.key("free_ids").open('[');
                }
                out_.item().string(to_string(last));
            }
        }
        if (is_open) {
            out_.close();
        }
    }

    void write_table_order() {
        if (contents_.tables.empty()) {
            return;
        }
        out_.key("tables").open('[');
        for (const Contents::Table& table : contents_.tables) {
            out_.item().open('[', one_line);
            for (const Contents::Column& column : table.columns) {
                out_.item().string(name_of(column.entry));
            }
            out_.close();
        }
        out_.close();
    }

    // Only for the sets whose order is not that of the entities.
    void write_sparse_order() {
        if (std::ranges::equal(rows_in_order_, contents_.sets, {}, {}, &Contents::Table::size)) {
            return;
        }
        out_.key("sparse_order").open('{');
        for (std::size_t at = 0; at != contents_.sets.size(); ++at) {
            if (const Contents::Table& set = contents_.sets[at]; rows_in_order_[at] != set.size) {
                out_.key(name_of(set.columns[0].entry)).open('[');
                each_row(set, [this](Entity entity, std::size_t) {
                    out_.item().string(to_string(entity));
                });
                out_.close();
            }
        }
        out_.close();
    }

    const Contents& contents_;
    const StateReader& reader_;
    Printer out_;
    Meter meter_;
    std::vector<SparseRow> sparse_rows_;     // By slot.
    std::vector<std::size_t> rows_in_order_; // By set: how many rows have come in their turn.
    std::vector<Part> parts_;                // Of one entity, by entry.
};

} // namespace
} // namespace json

void write_json(const Contents& contents, Sink& sink, const Progress& progress) {
    json::ContentsWriter(contents, sink, progress).write();
}

} // namespace varve::detail::io
