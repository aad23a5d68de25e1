// A row stays if both states have its entity at the same place in the same table. Every other row
// of the earlier state departs, and every other row of the later one arrives.
#include "binary/changes.hpp"

namespace varve::detail::io {
namespace {

using TableKey = std::vector<std::string_view>;

TableKey key_of(const Side& side, const Contents::Table& table) {
    TableKey key;
    for (const Contents::Column& column : table.columns) {
        key.push_back(side.contents.entries[column.entry].name);
    }
    return key;
}

void add_row(std::vector<RowRange>& ranges, std::size_t row) {
    if (!ranges.empty() && ranges.back().first + ranges.back().size == row) {
        ++ranges.back().size;
    } else {
        ranges.push_back({row, 1});
    }
}

// Calls `visit(Entity, row)` for the rows from `first` on.
template <class Visit>
void for_each_from(const Side& side, const Contents::Table& table, std::size_t first, Visit visit) {
    for (std::size_t row = first; row < table.size;) {
        for (const Entity entity : side.reader.entities(table.position, row)) {
            visit(entity, row++);
        }
    }
}

// The other state's component for a column, if it has one.
struct Counterpart {
    ComponentId id;
    std::optional<Type> type{};
};

std::vector<Counterpart> counterparts(const Side& side, const Contents::Table& table,
                                      const Side& other) {
    std::vector<Counterpart> found;
    for (const Contents::Column& column : table.columns) {
        const ComponentInfo own = side.reader.info(column.id);
        const ComponentId id = other.snapshot.find_component(own.name);
        found.push_back({id, id ? Type::from(other.snapshot.info(id).schema) : std::nullopt});
    }
    return found;
}

class TableDiffer {
public:
    // Either table may be null.
    TableDiffer(const Side& before, const Side& after, const Contents::Table* was,
                const Contents::Table* is, RowChanges& all)
        : before_(before), after_(after), was_(was), is_(is), all_(all), changes_{is} {
        changes_.written.resize(is != nullptr ? is->columns.size() : 0);
        const std::size_t common =
            was != nullptr && is != nullptr ? std::min(was->size, is->size) : 0;
        for (std::size_t row = 0; row < common;) {
            const std::size_t shared =
                after_.reader.shared_rows(is->position, row, before_.reader, was->position);
            row += shared != 0 ? shared : compare_run(row);
        }
        if (was != nullptr) {
            for_each_from(before_, *was, common,
                          [this](Entity entity, std::size_t) { depart(entity); });
        }
        if (is != nullptr) {
            for_each_from(after_, *is, common,
                          [this](Entity entity, std::size_t row) { arrive(entity, row); });
            finish();
        }
    }

private:
    // Returns how many rows it has compared.
    std::size_t compare_run(std::size_t first) {
        const std::span<const Entity> old_ids = before_.reader.entities(was_->position, first);
        const std::span<const Entity> ids = after_.reader.entities(is_->position, first);
        const std::size_t count = std::min(old_ids.size(), ids.size());
        std::uint64_t stayed = 0;
        for (std::size_t at = 0; at != count; ++at) {
            if (old_ids[at] == ids[at]) {
                stayed |= std::uint64_t{1} << at;
            } else {
                depart(old_ids[at]);
                arrive(ids[at], first + at);
            }
        }
        for (std::size_t column = 0; column != is_->columns.size(); ++column) {
            compare_column(column, first, stayed);
        }
        return count;
    }

    void compare_column(std::size_t column, std::size_t first, std::uint64_t rows) {
        const RowRun was =
            before_.reader.values(was_->position, was_->columns[column].position, first);
        const RowRun is = after_.reader.values(is_->position, is_->columns[column].position, first);
        const Type& old_type = before_.contents.entries[was_->columns[column].entry].type;
        const Type& type = after_.contents.entries[is_->columns[column].entry].type;
        const std::uint64_t toggled = was.disabled ^ is.disabled;
        const bool is_same = type == old_type && (was.values == is.values || is_fieldless(type));
        for (rows &= is_same ? toggled : rows; rows != 0; rows &= rows - 1) {
            const auto at = static_cast<std::size_t>(std::countr_zero(rows));
            if ((toggled >> at & 1U) != 0 || !are_equal({old_type, was.values + at * was.stride},
                                                        {type, is.values + at * is.stride})) {
                add_row(changes_.written[column], first + at);
            }
        }
    }

    void depart(Entity entity) {
        ++departures_;
        all_.is_structural = true;
        if (!after_.reader.alive(entity)) {
            return;
        }
        if (in_after_.empty()) {
            in_after_ = counterparts(before_, *was_, after_);
        }
        for (std::size_t column = 0; column != in_after_.size(); ++column) {
            if (!in_after_[column].id || !after_.snapshot.owns(entity, in_after_[column].id)) {
                all_.removed[was_->columns[column].entry].push_back(entity);
            }
        }
    }

    void arrive(Entity entity, std::size_t row) {
        all_.is_structural = true;
        changes_.places.push_back({entity, row});
        if (!before_.reader.alive(entity) && !after_.reader.tables()[is_->position].sparse) {
            add_row(changes_.born, row);
            return;
        }
        if (in_before_.empty()) {
            in_before_ = counterparts(after_, *is_, before_);
        }
        for (std::size_t column = 0; column != in_before_.size(); ++column) {
            if (!keeps_value(entity, row, column)) {
                add_row(changes_.written[column], row);
            }
        }
    }

    [[nodiscard]] bool keeps_value(Entity entity, std::size_t row, std::size_t column) const {
        const Counterpart& old = in_before_[column];
        if (!old.id || !before_.snapshot.owns(entity, old.id)) {
            return false;
        }
        const RowRun is = after_.reader.values(is_->position, is_->columns[column].position, row);
        const Type& type = after_.contents.entries[is_->columns[column].entry].type;
        return before_.snapshot.enabled(entity, old.id) == ((is.disabled & 1U) == 0) &&
               (old.type ? are_equal({*old.type, before_.snapshot.get(entity, old.id)},
                                     {type, is.values})
                         : is_fieldless(type));
    }

    // The receiver fills each gap with a table's last row. So of the rows that stay, only those
    // can move that are among the last as many as depart.
    void finish() {
        std::vector<RowPlace>& places = changes_.places;
        const auto is_born = [this](const RowPlace& place) {
            return !before_.reader.alive(place.entity);
        };
        const bool only_grows = departures_ == 0 && !after_.reader.tables()[is_->position].sparse &&
                                std::ranges::all_of(places, is_born);
        if (only_grows) {
            places.clear();
        } else if (departures_ != 0) {
            const std::size_t tail = was_->size - departures_;
            std::erase_if(places, [tail](const RowPlace& place) { return place.row >= tail; });
            for_each_from(after_, *is_, tail,
                          [&](Entity entity, std::size_t row) { places.push_back({entity, row}); });
        }
        const auto has_rows = [](const std::vector<RowRange>& ranges) { return !ranges.empty(); };
        if (!changes_.born.empty() || !places.empty() ||
            std::ranges::any_of(changes_.written, has_rows)) {
            all_.tables.push_back(std::move(changes_));
        }
    }

    const Side& before_;
    const Side& after_;
    const Contents::Table* was_;
    const Contents::Table* is_;
    RowChanges& all_;
    TableChanges changes_;
    std::size_t departures_ = 0;
    std::vector<Counterpart> in_before_;
    std::vector<Counterpart> in_after_;
};

// Returns whether both have the same tables in the same order.
bool compare_tables(const Side& before, const Side& after,
                    std::vector<Contents::Table> Contents::* list, RowChanges& changes) {
    const std::vector<Contents::Table>& old_tables = before.contents.*list;
    const std::vector<Contents::Table>& tables = after.contents.*list;
    std::map<TableKey, const Contents::Table*> unmatched;
    for (const Contents::Table& table : old_tables) {
        unmatched.emplace(key_of(before, table), &table);
    }
    bool is_same = old_tables.size() == tables.size();
    for (std::size_t at = 0; at != tables.size(); ++at) {
        const auto match = unmatched.extract(key_of(after, tables[at]));
        const Contents::Table* const was = match ? match.mapped() : nullptr;
        is_same = is_same && was == &old_tables[at];
        const TableDiffer differ(before, after, was, &tables[at], changes);
    }
    for (const auto& [key, table] : unmatched) {
        const TableDiffer differ(before, after, table, nullptr, changes);
    }
    return is_same;
}

} // namespace

bool are_equal(ValueView left, ValueView right) {
    const Type& type = left.type();
    if (type == right.type() && type.is_packed()) {
        return std::memcmp(left.data(), right.data(), type.size()) == 0;
    }
    return type.portable() == right.type().portable() && compare(left, right) == 0;
}

RowChanges::RowChanges(const Side& before, const Side& after) {
    has_new_order = !compare_tables(before, after, &Contents::tables, *this);
    compare_tables(before, after, &Contents::sets, *this);
}

} // namespace varve::detail::io
