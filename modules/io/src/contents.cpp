#include "contents.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include <varve/io.hpp>

#include "builtins.hpp"
#include "problem.hpp"
#include "schedules.hpp"

namespace varve::detail::io {
namespace {

constexpr std::string_view or_transient = " or give it a Type, or make it transient";

// A load would take it for something of Varve's own, in this release or a later one.
void check_not_reserved(const Entry& entry, ValueType type) {
    if (is_reserved_name(entry.name) && find_builtin(type) == nullptr) {
        refuse(Errc::invalid_name, "the name " + entry.name +
                                       " is reserved, as are all that begin with \"varve.\". "
                                       "Choose another.");
    }
}

// Collects entries, and then numbers them by name.
class EntryList {
public:
    struct Item {
        Entry entry;
        std::size_t number = 0;
    };

    explicit EntryList(const StateReader& state) noexcept : state_(state) {}

    [[nodiscard]] bool can_save(ComponentId id) { return described(id).has_value(); }

    Item& add(ComponentId id, std::string_view role) {
        if (!can_save(id)) {
            refuse_undeclared(role, state_.info(id).name, or_transient);
        }
        const auto [place, is_new] = added_.try_emplace(id);
        if (is_new) {
            if (!state_.info(id).adopted) {
                check_not_reserved(*described(id), state_.type(id));
            }
            place->second = &add(*described(id));
        }
        return *place->second;
    }

    Item& add(const Entry& entry) {
        auto place = items_.find(entry.name);
        if (place == items_.end()) {
            check_entry_name(entry);
            place = items_.emplace(entry.name, Item{entry}).first;
        } else if (place->second.entry.type != entry.type) {
            refuse(Errc::invalid_component,
                   "two types in use have the name " + entry.name + ". Rename one of them.");
        }
        return place->second;
    }

    std::vector<Entry> number() {
        if (items_.size() > limits::file_types) {
            refuse(Errc::limit_reached,
                   "a file holds up to " + std::to_string(limits::file_types) + " components.");
        }
        std::vector<Entry> entries;
        for (auto& [name, item] : items_) {
            item.number = entries.size();
            entries.push_back(item.entry);
        }
        return entries;
    }

private:
    const std::optional<Entry>& described(ComponentId id) {
        const auto [place, is_new] = by_id_.try_emplace(id);
        if (is_new) {
            place->second = entry_of(state_.type(id), state_.info(id), state_.is_named(id));
        }
        return place->second;
    }

    const StateReader& state_;
    std::unordered_map<ComponentId, std::optional<Entry>> by_id_;
    std::unordered_map<ComponentId, Item*> added_;
    std::map<std::string, Item> items_;
};

EntryList::Item& add_resource(EntryList& list, const StoredResource& resource) {
    if (resource.component) {
        return list.add(resource.component, "the resource");
    }
    const std::optional<Entry> entry = entry_of(resource.type);
    if (!entry) {
        refuse_undeclared("the resource", resource.name, ", or make it transient");
    }
    check_not_reserved(*entry, resource.type);
    return list.add(*entry);
}

} // namespace

// Until the entries are numbered, each `entry` member is a position in `uses`.
Contents::Contents(const StateReader& state) : reader(state) {
    EntryList list(state);
    std::vector<const EntryList::Item*> uses;
    const auto use = [&uses](const EntryList::Item& item) {
        uses.push_back(&item);
        return uses.size() - 1;
    };
    const auto can_save = [&list](ComponentId id) { return list.can_save(id); };
    for (std::size_t position = 0; position != state.tables().size(); ++position) {
        const StoredTable& stored = state.tables()[position];
        if (stored.size == 0 &&
            (stored.sparse || !std::ranges::all_of(stored.components, can_save))) {
            continue;
        }
        Table& table =
            (stored.sparse ? sets : tables).emplace_back(Table{position, stored.size, {}});
        for (const ComponentId id : stored.components) {
            table.columns.push_back({use(list.add(id, "the component")), table.columns.size(), id});
        }
    }
    for (const ComponentId id : state.relation_ids()) {
        if (state.relations().count(id) != 0) {
            EntryList::Item& item = list.add(id, "the relation");
            item.entry.relation = state.relations().options(id);
            relations.push_back({use(item), id});
        }
    }
    std::set<std::string, std::less<>> generated;
    for (auto& [name, value] : schedule_resources(state)) {
        generated.insert(name);
        const ValueArray& kept = made_.emplace_back(std::move(value));
        resources.push_back({use(list.add({name, kept.type()})), kept.data()});
    }
    for (const StoredResource& resource : state.resources()) {
        // One that was kept from a file gives way to the schedule's own.
        if (!generated.contains(resource.name)) {
            resources.push_back({use(add_resource(list, resource)), resource.value});
        }
    }

    entries = list.number();
    const auto renumber = [&uses]<class Item>(std::vector<Item>& items) {
        for (Item& item : items) {
            item.entry = uses[item.entry]->number;
        }
        std::ranges::sort(items, {}, &Item::entry);
    };
    for (std::vector<Table>* some : {&tables, &sets}) {
        for (Table& table : *some) {
            renumber(table.columns);
        }
    }
    std::ranges::sort(sets, {}, [](const Table& set) { return set.columns[0].entry; });
    renumber(relations);
    renumber(resources);
}

} // namespace varve::detail::io
