// The routes that read several ticks.
#include <algorithm>

#include <varve/scan.hpp>

#include "numbers.hpp"
#include "reads.hpp"
#include "values.hpp"

namespace varve::detail::inspector {

namespace {

constexpr std::size_t max_changed_fields = 32;
constexpr std::size_t max_side_bytes = 1024;

// In slots.
constexpr std::size_t smallest_part = 8192;
constexpr std::size_t largest_part = 131'072;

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

// False for those in which the library keeps its clocks and cursors.
bool has_resource(const Snapshot& snapshot, const Difference& difference) {
    return std::ranges::count(resources_of(snapshot), difference.component,
                              &StoredResource::name) != 0;
}

class ChangeList {
public:
    ChangeList(const Reading& reading, Json& json)
        : reading_(reading),
          before_(reading.snapshot("from")),
          after_(reading.snapshot("to")),
          only_(reading.has("entity") ? std::optional(reading.entity("entity")) : std::nullopt),
          pager_(reading.pager()),
          json_(json) {}

    void write() {
        json_.key("changes").array([&] {
            only_ ? add_part(only_->index(), 1) : add_parts();
            if (!pager_.has_counted_enough()) {
                add_links();
            }
        });
        json_.key("more").flag(pager_.has_more());
        json_.key("total").count(pager_.seen());
        json_.key("exact").flag(!pager_.has_counted_enough());
    }

private:
    // In parts, so that a world in which everything moves costs no more than its first page.
    void add_parts() {
        const std::size_t slots =
            std::max(StateReader(before_).slots(), StateReader(after_).slots());
        std::size_t first = 0;
        do {
            reading_.check_time();
            const std::size_t count = std::clamp(first, smallest_part, largest_part);
            add_part(first, count);
            first += count;
        } while (first < slots && !pager_.has_counted_enough());
    }

    void add_part(std::size_t first, std::size_t count) {
        const Diff changes = diff_part(before_, after_, first, count);
        if (first == 0 && !only_) {
            for (const Difference& difference : changes.resources) {
                if (has_resource(before_, difference) || has_resource(after_, difference)) {
                    add_values(difference);
                }
            }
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
    }

    void add_links() {
        for (const LinkDifference& link : diff_links(before_, after_)) {
            add(link.entity, change_name(link.kind), link.relation,
                [&] { json_.key("target").id(link.target); });
        }
    }

    template <class F>
    void add(Entity entity, std::string_view kind, std::string_view component,
             const F& write_rest) {
        if (entity != only_.value_or(entity) || !pager_.take()) {
            return;
        }
        reading_.check_time();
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

    const Reading& reading_;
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
