// The routes that read several ticks.
#include <algorithm>
#include <cstring>

#include <varve/state.hpp>

#include "numbers.hpp"
#include "reads.hpp"
#include "values.hpp"

namespace varve::detail::inspector {

namespace {

constexpr std::size_t max_changed_fields = 32;
constexpr std::size_t max_side_bytes = 1024;

std::string_view change_name(Difference::Kind kind) {
    constexpr std::string_view names[] = {"added",   "removed",  "changed",
                                          "enabled", "disabled", "unknown"};
    return names[static_cast<std::size_t>(kind)];
}

std::string_view change_name(LinkDifference::Kind kind) {
    constexpr std::string_view names[] = {
        "parent_changed", "children_reordered", "name_changed",
        "pair_added",     "pair_removed",       "pair_changed",
        "pair_unknown",   "targets_reordered",  "sources_reordered"};
    return names[static_cast<std::size_t>(kind)];
}

// What `diff` would say of one value, except that undeclared types are compared as bytes.
std::optional<Difference::Kind> compare_values(const ComponentInfo& info, const void* before,
                                               const void* after) {
    if (const std::optional<Type> type = Type::from(info.schema)) {
        return compare({*type, before}, {*type, after}) == 0
                   ? std::nullopt
                   : std::optional(Difference::Kind::changed);
    }
    return std::memcmp(before, after, info.size) == 0 ? std::nullopt
                                                      : std::optional(Difference::Kind::unknown);
}

// `diff` for one entity, without reading the components of all the others.
Diff diff_entity(const Snapshot& before, const Snapshot& after, Entity entity) {
    Diff changes;
    if (before.alive(entity) != after.alive(entity)) {
        (after.alive(entity) ? changes.added : changes.removed).push_back(entity);
        return changes;
    }
    const Snapshot& later =
        after.component_ids().size() >= before.component_ids().size() ? after : before;
    for (const ComponentId id : later.component_ids()) {
        const ComponentInfo info = later.info(id);
        const auto note = [&](std::optional<Difference::Kind> kind) {
            if (kind) {
                changes.components.push_back({entity, std::string(info.name), *kind});
            }
        };
        if (before.owns(entity, id) != after.owns(entity, id)) {
            note(after.owns(entity, id) ? Difference::Kind::added : Difference::Kind::removed);
        } else if (after.owns(entity, id)) {
            if (info.size != 0) {
                note(compare_values(info, before.get(entity, id), after.get(entity, id)));
            }
            if (before.enabled(entity, id) != after.enabled(entity, id)) {
                note(after.enabled(entity, id) ? Difference::Kind::enabled
                                               : Difference::Kind::disabled);
            }
        }
    }
    changes.links = diff_links(before, after);
    return changes;
}

class ChangeList {
public:
    ChangeList(Reading& reading, Json& json)
        : before_(reading.snapshot("from")),
          after_(reading.snapshot("to")),
          only_(reading.has("entity") ? std::optional(reading.entity("entity")) : std::nullopt),
          pager_(reading.pager()),
          json_(json) {}

    void write() {
        const Diff changes = only_ ? diff_entity(before_, after_, *only_) : diff(before_, after_);
        json_.key("changes").array([&] {
            for (const Difference& difference : changes.resources) {
                add_values(difference);
            }
            for (const Entity entity : changes.added) {
                add(entity, "spawned", "", [] {});
            }
            for (const Entity entity : changes.removed) {
                add(entity, "destroyed", "", [] {});
            }
            for (const Difference& difference : changes.components) {
                add_values(difference);
            }
            for (const LinkDifference& link : changes.links) {
                add(link.entity, change_name(link.kind), link.relation,
                    [&] { json_.key("target").id(link.target); });
            }
        });
        json_.key("more").flag(pager_.has_more());
        json_.key("total").count(pager_.seen());
    }

private:
    template <class F>
    void add(Entity entity, std::string_view kind, std::string_view component,
             const F& write_rest) {
        if (entity != only_.value_or(entity) || !pager_.take()) {
            return;
        }
        json_.object([&] {
            write_label(json_.key("entity"), after_.alive(entity) ? after_ : before_, entity);
            json_.key("kind").text(kind);
            json_.key("component").text(component);
            write_rest();
        });
    }

    // Both sides are text, which keeps 64-bit integers exact.
    void add_values(const Difference& difference) {
        add(difference.entity, change_name(difference.kind), difference.component, [&] {
            if (difference.kind != Difference::Kind::changed) {
                return;
            }
            std::vector<FieldDifference> fields = diff_fields(before_, after_, difference);
            fields.resize(std::min(fields.size(), max_changed_fields));
            json_.key("fields").list(fields, [&](const FieldDifference& field) {
                json_.object([&] {
                    json_.key("path").text(field.path);
                    json_.key("before").text(field.before.substr(0, max_side_bytes));
                    json_.key("after").text(field.after.substr(0, max_side_bytes));
                });
            });
        });
    }

    const Snapshot& before_;
    const Snapshot& after_;
    std::optional<Entity> only_;
    Pager pager_;
    Json& json_;
};

} // namespace

void write_diff(Reading& reading, Json& json) {
    if (!reading.has("from")) {
        refuse_input("the parameter 'from' is missing.");
    }
    ChangeList(reading, json).write();
}

void write_series(Reading& reading, Json& json) {
    const Entity entity = reading.entity("entity");
    const NumberField field =
        find_number(reading.snapshot(), reading.options(), reading.text("field"));
    json.key("points").list(reading.frame().timeline, [&](const Moment& moment) {
        reading.step();
        const std::optional<double> number = field.read(moment.snapshot, entity);
        json.array([&] {
            json.count(moment.tick);
            number ? json.real(*number) : json.null();
        });
    });
}

} // namespace varve::detail::inspector
