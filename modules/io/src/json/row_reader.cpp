// The components of entities, which go to the loader in batches.
#include <algorithm>
#include <map>
#include <vector>

#include "json/expect.hpp"
#include "json/message.hpp"
#include "json/reading.hpp"
#include "json/scalar_reader.hpp"

namespace varve::detail::io::json {
namespace {

constexpr std::size_t batch_rows = 1024;
constexpr std::uint64_t batch_bytes = std::uint64_t{1} << 20U;

// Rows with the same components, whose values are still text.
struct Batch {
    void clear() noexcept {
        ids.clear();
        owners.clear();
        values.clear();
    }

    std::vector<std::size_t> entries;
    std::uint64_t row_bytes = 0;
    std::vector<Entity> ids;
    std::vector<Node> owners; // What to blame for each row.
    std::vector<Node> values; // Row by row.
};

class RowReader {
public:
    explicit RowReader(Reading& reading) noexcept : reading_(reading), loader_(reading.loader) {}

    void append_entities() {
        const std::span<const Roster::Member> members = reading_.roster.members();
        for (std::size_t position = 0; position != members.size(); ++position) {
            sort_parts(position);
            if (!std::ranges::equal(parts_, batch_.entries, {}, &Part::entry)) {
                start_batch();
            }
            add_row(members[position].id, members[position].node);
            reading_.meter.advance();
        }
        flush();
    }

    void set_sparse(Node orders) {
        for (const auto& [entry, order] : reading_.entries.sort(orders)) {
            rank(entry, order);
        }
        is_setting_ = true;
        for (auto& [entry, rows] : sparse_) {
            std::ranges::sort(rows, {}, &SparseRow::rank);
            parts_.assign(1, {entry, {}});
            start_batch();
            for (const SparseRow& row : rows) {
                parts_[0].value = row.value;
                add_row(reading_.roster.members()[row.member].id, row.value);
            }
        }
        flush();
    }

private:
    struct Part {
        std::size_t entry = 0;
        Node value;
    };

    struct SparseRow {
        static constexpr std::size_t unlisted = ~std::size_t{0};

        std::size_t member = 0;
        Node value;
        std::size_t rank = unlisted;
    };

    // Leaves the entity's table components in `parts_`, and keeps its sparse ones for later.
    void sort_parts(std::size_t member) {
        parts_.clear();
        for (const Node value : reading_.roster.members()[member].components) {
            parts_.push_back({reading_.entries.position(value.key()), value});
            // One of more than there are entries is a repeat, which is refused below.
            if (parts_.size() > loader_.entry_count()) {
                break;
            }
        }
        if (!std::ranges::is_sorted(parts_, {}, &Part::entry)) {
            std::ranges::sort(parts_, {}, &Part::entry);
        }
        if (const auto twice = std::ranges::adjacent_find(parts_, {}, &Part::entry);
            twice != parts_.end()) {
            refuse_repeated_key(twice[1].value);
        }
        const auto is_sparse = [this](const Part& part) {
            return loader_.entry(part.entry).storage == Storage::sparse;
        };
        for (const Part& part : parts_) {
            if (is_sparse(part)) {
                loader_.budget.charge(2, sizeof(SparseRow));
                sparse_[part.entry].push_back({member, part.value});
            }
        }
        std::erase_if(parts_, is_sparse);
    }

    // An id that lacks the component is passed over, so that removing one takes a single edit.
    void rank(std::size_t entry, Node order) {
        if (loader_.entry(entry).storage != Storage::sparse) {
            refuse_at(order, quote(order.key()) + " is not sparse, so its rows are in the order of "
                                                  "the entities. Remove this list.");
        }
        std::vector<SparseRow>& rows = sparse_[entry];
        std::size_t next = 0;
        for (const Node id : expect_array(order)) {
            const std::optional<std::size_t> member = reading_.roster.find(read_id(id));
            const auto row = member
                                 ? std::ranges::lower_bound(rows, *member, {}, &SparseRow::member)
                                 : rows.end();
            if (row != rows.end() && row->member == *member &&
                std::exchange(row->rank, next++) != SparseRow::unlisted) {
                refuse_at(id, quote(id.text()) + " is listed twice. Keep one.");
            }
        }
    }

    void start_batch() {
        flush();
        batch_.entries.clear();
        batch_.row_bytes = 0;
        for (const Part& part : parts_) {
            batch_.entries.push_back(part.entry);
            batch_.row_bytes += loader_.reading_type(part.entry).size() + sizeof(Node);
        }
    }

    void add_row(Entity id, Node owner) {
        batch_.ids.push_back(id);
        batch_.owners.push_back(owner);
        for (const Part& part : parts_) {
            batch_.values.push_back(part.value);
        }
        if (batch_.ids.size() == batch_rows ||
            batch_.ids.size() * batch_.row_bytes >= batch_bytes) {
            flush();
        }
    }

    void flush() {
        const std::size_t rows = batch_.ids.size();
        if (rows == 0) {
            return;
        }
        blame(batch_.owners[0], [&] { reading_.values.make_room(rows * batch_.row_bytes); });
        std::vector<ValueArray> arrays;
        arrays.reserve(batch_.entries.size());
        for (const std::size_t entry : batch_.entries) {
            arrays.emplace_back(loader_.reading_type(entry), rows);
        }
        for (std::size_t at = 0; at != batch_.values.size(); ++at) {
            reading_.values.read(batch_.values[at], arrays[at % arrays.size()][at / arrays.size()]);
        }
        try {
            give(arrays, 0, rows);
        } catch (const Problem& problem) {
            refuse_batch(arrays, problem);
        }
        batch_.clear();
    }

    // A value that cannot be converted stops a batch before any of it is written, so giving the
    // rows one by one finds whose it is.
    [[noreturn]] void refuse_batch(std::span<const ValueArray> arrays, const Problem& problem) {
        if (problem.failure.code == Errc::incompatible && batch_.ids.size() > 1) {
            for (std::size_t row = 0; row != batch_.ids.size(); ++row) {
                blame(batch_.owners[row], [&] { give(arrays, row, 1); });
            }
        }
        refuse_at(batch_.owners[0], problem);
    }

    void give(std::span<const ValueArray> arrays, std::size_t first, std::size_t rows) {
        std::vector<Loader::Column> columns;
        for (std::size_t at = 0; at != arrays.size(); ++at) {
            columns.push_back({batch_.entries[at], arrays[at][first].data()});
        }
        const std::span<const Entity> ids = std::span(batch_.ids).subspan(first, rows);
        is_setting_ ? loader_.set(ids, columns[0]) : loader_.append(ids, columns);
    }

    Reading& reading_;
    Loader& loader_;
    std::vector<Part> parts_; // Of one row, by entry.
    Batch batch_;
    bool is_setting_ = false; // The entities are alive, and a batch has one sparse component.
    std::map<std::size_t, std::vector<SparseRow>> sparse_; // By entry, and then by member.
};

} // namespace

void read_rows(Reading& reading, Node sparse_order) {
    RowReader reader(reading);
    reader.append_entities();
    reader.set_sparse(sparse_order);
}

} // namespace varve::detail::io::json
