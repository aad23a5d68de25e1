// The routes that read several ticks.
#include <algorithm>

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

class ChangeList {
public:
    ChangeList(Reading& reading, Json& json)
        : before_(reading.snapshot("from")),
          after_(reading.snapshot("to")),
          only_(reading.has("entity") ? std::optional(reading.entity("entity")) : std::nullopt),
          pager_(reading.pager()),
          json_(json) {}

    void write() {
        const Diff changes = diff(before_, after_);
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
