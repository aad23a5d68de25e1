#include <algorithm>

#include <varve/reflect/text.hpp>

#include "node.hpp"

namespace varve {
namespace detail {
namespace {

using MaybeView = std::optional<ValueView>;

class FieldDiffer {
public:
    void add(const std::string& path, MaybeView before, MaybeView after) {
        if (!before || !after) {
            add_whole(path, before, after);
            return;
        }
        const TypeKind kind = before->type().kind();
        const bool is_alike = before->type().portable() == after->type().portable();
        if (is_alike && compare(*before, *after) == 0) {
            return;
        }
        if (kind != after->type().kind() || kind < TypeKind::structure) {
            add_whole(path, before, after);
        } else if (kind == TypeKind::structure) {
            add_fields(path.empty() ? path : path + '.', *before, *after);
        } else if (kind == TypeKind::map) {
            add_entries(path, *before, *after);
        } else if (kind == TypeKind::optional) {
            const bool has_both = before->size() + after->size() == 2;
            has_both ? add(path, before->at(0), after->at(0)) : add_whole(path, before, after);
        } else {
            add_elements(path, *before, *after);
        }
    }

    std::vector<FieldDifference> found;

private:
    void add_whole(const std::string& path, MaybeView before, MaybeView after) {
        FieldDifference one{path, before ? to_json(*before) : "", after ? to_json(*after) : ""};
        if (one.before != one.after) {
            found.push_back(std::move(one));
        }
    }

    void add_fields(const std::string& prefix, ValueView before, ValueView after) {
        for (const Field& field : before.type().fields()) {
            add(prefix + field.name, before[field],
                after.has(field.name) ? MaybeView(after[field.name]) : std::nullopt);
        }
        for (const Field& field : after.type().fields()) {
            if (!before.has(field.name)) {
                add(prefix + field.name, std::nullopt, after[field]);
            }
        }
    }

    void add_elements(const std::string& path, ValueView before, ValueView after) {
        for (std::size_t at = 0; at != std::max(before.size(), after.size()); ++at) {
            add(path + '[' + std::to_string(at) + ']',
                at < before.size() ? MaybeView(before.at(at)) : std::nullopt,
                at < after.size() ? MaybeView(after.at(at)) : std::nullopt);
        }
    }

    void add_entries(const std::string& path, ValueView before, ValueView after) {
        std::map<std::string, std::pair<MaybeView, MaybeView>> entries;
        before.each_entry([&](ValueView key, ValueView one) { entries[to_json(key)].first = one; });
        after.each_entry([&](ValueView key, ValueView one) { entries[to_json(key)].second = one; });
        for (const auto& [key, sides] : entries) {
            add(path + '[' + key + ']', sides.first, sides.second);
        }
    }
};

// A value in a snapshot. It has no type if that is not declared.
struct Side {
    std::optional<Type> type;
    const void* value = nullptr;
};

// Neither uses `find_component`, which throws for undeclared types that are spelled alike.
Side side_of(const Snapshot& snapshot, const Difference& difference) {
    if (!difference.entity) {
        for (const StoredResource& resource : StateReader(snapshot).resources()) {
            if (resource.name == difference.component) {
                return {Type::from(resource.type.schema()), resource.value};
            }
        }
        return {};
    }
    for (const ComponentValue component : snapshot.components(difference.entity)) {
        if (const ComponentInfo info = snapshot.info(component.id);
            info.name == difference.component) {
            return {Type::from(info.schema), component.value};
        }
    }
    return {};
}

Side side_of(const Snapshot& snapshot, std::span<const ComponentId> relations,
             const LinkDifference& link) {
    for (const ComponentId id : relations) {
        if (const ComponentInfo info = snapshot.info(id); info.name == link.relation) {
            return {Type::from(info.schema),
                    snapshot.relations().try_get(link.entity, id, link.target)};
        }
    }
    return {};
}

// Empty if the fields are not known. A tag has no bytes, and needs none to have no fields.
std::optional<std::vector<FieldDifference>> diff_sides(const Side& before, const Side& after) {
    if (!before.type || !after.type || before.value == nullptr || after.value == nullptr) {
        return std::nullopt;
    }
    return diff_fields({*before.type, before.value}, {*after.type, after.value});
}

// False if it has no fields to show. Only a type that has changed excuses a lack of differences.
bool append_lines(std::string& text, const std::string& subject, const Side& before,
                  const Side& after) {
    const auto fields = diff_sides(before, after);
    for (const FieldDifference& field :
         fields ? std::span(*fields) : std::span<FieldDifference>()) {
        text += subject + (field.path.empty() || field.path[0] == '[' ? "" : ".") + field.path +
                ": " + (field.before.empty() ? "absent" : field.before) + " -> " +
                (field.after.empty() ? "absent" : field.after) + '\n';
    }
    return fields && (!fields->empty() || before.type != after.type);
}

// The two resources that hold the state of schedules have no names but the compiler's.
void name_own_resources(std::vector<Difference>& resources) {
    for (Difference& resource : resources) {
        if (resource.component == "varve::detail::ScheduleState") {
            resource.component = "the state of schedules";
        } else if (resource.component == "varve::detail::ChangeCursors") {
            resource.component = "the change cursors of systems";
        }
    }
}

} // namespace
} // namespace detail

std::vector<FieldDifference> diff_fields(ValueView before, ValueView after) {
    detail::FieldDiffer differ;
    differ.add({}, before, after);
    return std::move(differ.found);
}

std::vector<FieldDifference> diff_fields(const Snapshot& before, const Snapshot& after,
                                         const Difference& difference) {
    return diff_sides(detail::side_of(before, difference), detail::side_of(after, difference))
        .value_or(std::vector<FieldDifference>());
}

std::string describe_diff(const Snapshot& before, const Snapshot& after) {
    using detail::side_of;
    Diff rest = diff(before, after);
    std::string text;
    for (std::vector<Difference>* list : {&rest.components, &rest.resources}) {
        std::erase_if(*list, [&](const Difference& one) {
            return one.kind == Difference::Kind::changed &&
                   append_lines(text,
                                (one.entity ? to_string(one.entity) : "resource") + ": " +
                                    one.component,
                                side_of(before, one), side_of(after, one));
        });
    }
    const std::vector<ComponentId> old_relations = StateReader(before).relation_ids();
    const std::vector<ComponentId> new_relations = StateReader(after).relation_ids();
    std::erase_if(rest.links, [&](const LinkDifference& one) {
        return one.kind == LinkDifference::Kind::pair_changed &&
               append_lines(text,
                            to_string(one.entity) + ": pair with " + to_string(one.target) + ": " +
                                one.relation,
                            side_of(before, old_relations, one),
                            side_of(after, new_relations, one));
    });
    detail::name_own_resources(rest.resources);
    return text + to_string(rest);
}

} // namespace varve
