#include "model/kept_snapshot.hpp"

#include <algorithm>
#include <tuple>

#include <varve/validate.hpp>

#include "model/link_contents.hpp"
#include "model/link_differences.hpp"
#include "model/matching.hpp"

namespace varve::model {
namespace {

using Change = Difference::Kind;

template <class Source>
std::vector<Entity> list_rows(Source& source) {
    std::vector<Entity> rows;
    const auto list = [&](Entity entity) { rows.push_back(entity); };
    source.each(list);
    source.template each<With<Disabled>>(list);
    source.template each<With<Prefab>>(list);
    source.template each<With<Flag>, Without<Mark>>(list);
    source.template each<AnyOf<Mark, Large>>(list);
    source.each([&](Entity entity, const Plain& value) {
        REQUIRE(&value == source.template try_get<Plain>(entity), entity);
        list(entity);
    });
    source.each([&](Entity entity, const Text& value, const Aligned* optional) {
        REQUIRE(&value == source.template try_get<Text>(entity), entity);
        REQUIRE((optional != nullptr) == source.template enabled<Aligned>(entity), entity);
        REQUIRE(!optional || optional == source.template try_get<Aligned>(entity), entity);
        list(entity);
    });
    return rows;
}

template <class Source>
void compare_being(const Source& source, const PerKind<ComponentId>& ids, const Model& model,
                   const Being& being) {
    REQUIRE(source.alive(being.id), being.id);
    std::size_t count = 0;
    for (const Kind kind : all_kinds) {
        const Being* const holder = owner(model, being, kind);
        const std::optional<Value>& value = (holder != nullptr ? *holder : being).values[kind];
        REQUIRE((ids[kind] && source.has(being.id, ids[kind])) == value.has_value(), being.id,
                kind);
        if (value) {
            REQUIRE(source.enabled(being.id, ids[kind]) == value->enabled, being.id, kind);
            const int number = read_number(kind, source.get(being.id, ids[kind]));
            REQUIRE(number == value->number, being.id, kind, "is", number, "and not",
                    value->number);
            count += holder == &being ? 1 : 0;
        }
    }
    REQUIRE(source.components(being.id).size() == count, being.id);
}

template <class Source>
const void* find_resource(const Source& source, ComponentId id, Kind kind) {
    if (!is_typed(kind)) {
        return id ? source.try_resource(id) : nullptr;
    }
    return with_type(
        kind, [&]<class T>(Type<T>) -> const void* { return source.template try_resource<T>(); });
}

template <class Source>
void compare_source(Source& source, const KeptSnapshot& kept) {
    const Model& model = kept.model;
    PerKind<ComponentId> ids{};
    for (const Kind kind : all_kinds) {
        ids[kind] = find_id(source, kind);
        const void* const value = find_resource(source, ids[kind], kind);
        REQUIRE((value != nullptr) == model.resources[kind].has_value(), kind);
        REQUIRE(value == nullptr || read_number(kind, value) == model.resources[kind], kind);
    }
    REQUIRE(source.size() == model.beings.size(), source.size(), model.beings.size());
    for (const auto& [slot, being] : model.beings) {
        compare_being(source, ids, model, being);
    }
    for (const Entity entity : model.dead) {
        REQUIRE(!source.alive(entity) && !source.template has<Plain>(entity), entity);
    }
    compare_links(LinkViews(source), model);
    REQUIRE(list_rows(source) == kept.order);
    REQUIRE(state_hash(source) == kept.hash);
}

std::optional<Change> change_between(std::optional<int> was, std::optional<int> is) {
    if (was == is) {
        return {};
    }
    if (was && is) {
        return Change::changed;
    }
    return is ? Change::added : Change::removed;
}

void list_differences(const Being& before, const Being& after, std::vector<Difference>& list) {
    const auto number = [](const std::optional<Value>& value) {
        return value ? std::optional(value->number) : std::nullopt;
    };
    for (const Kind kind : all_kinds) {
        const std::optional<Value>& was = before.values[kind];
        const std::optional<Value>& is = after.values[kind];
        if (const std::optional<Change> change = change_between(number(was), number(is))) {
            list.push_back({before.id, registered_name(kind), *change});
        }
        if (was && is && was->enabled != is->enabled) {
            list.push_back({before.id, registered_name(kind),
                            is->enabled ? Change::enabled : Change::disabled});
        }
    }
}

Diff expected_diff(const Model& before, const Model& after) {
    Diff expected;
    expected.links = link_differences(before, after);
    for (const auto& [slot, being] : before.beings) {
        if (const Being* const later = after.find(being.id)) {
            list_differences(being, *later, expected.components);
        } else {
            expected.removed.push_back(being.id);
        }
    }
    for (const auto& [slot, being] : after.beings) {
        if (before.find(being.id) == nullptr) {
            expected.added.push_back(being.id);
        }
    }
    for (const Kind kind : all_kinds) {
        if (const auto change = change_between(before.resources[kind], after.resources[kind])) {
            expected.resources.push_back({{}, registered_name(kind), *change});
        }
    }
    for (std::vector<Difference>* list : {&expected.components, &expected.resources}) {
        std::ranges::sort(*list, {}, [](const Difference& item) {
            return std::tuple(item.entity.index(), std::string_view(item.component), item.kind);
        });
    }
    return expected;
}

} // namespace

std::vector<Entity> order_of(World& world) {
    return list_rows(world);
}

void compare_snapshot(const KeptSnapshot& kept) {
    compare_source(kept.snapshot, kept);
}

void compare_copy(World& world, const KeptSnapshot& kept) {
    const Result<void> valid = validate(world);
    REQUIRE(valid, valid.error().message);
    compare_source(world, kept);
}

void compare_diff(const Diff& found, const KeptSnapshot& before, const KeptSnapshot& after) {
    const Diff expected = expected_diff(before.model, after.model);
    REQUIRE(found.added == expected.added && found.removed == expected.removed &&
                found.components == expected.components && found.links == expected.links &&
                found.resources == expected.resources,
            "found\n", found, "and not\n", expected);
    REQUIRE(found.empty() == (before.hash == after.hash), found);
    if (expected.empty() && before.order != after.order) {
        REQUIRE(found.reordered);
    }
}

} // namespace varve::model
