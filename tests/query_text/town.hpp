// A small world with one of everything, and a short way to write what a query finds.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <varve/commands.hpp>
#include <varve/query_text.hpp>
#include <varve/reflect.hpp>

namespace varve::query_test {

struct Spot {
    int x = 0;
};
VARVE_REFLECT(Spot, "Spot", x);

struct Pace {
    int x = 0;
};
VARVE_REFLECT(Pace, "Pace", x);

struct Armour {
    int plates = 0;
};
VARVE_REFLECT(Armour, "gear.Armour", plates);

struct Leash {
    int length = 0;
    Entity holder;
};
VARVE_REFLECT(Leash, "Leash", length, holder);

struct Owes {
    int coins = 0;
};
VARVE_REFLECT(Owes, "Owes", coins);

struct Weather {
    int wind = 0;
};
VARVE_REFLECT(Weather, "Weather", wind);

struct Unused {};
VARVE_REFLECT(Unused, "Unused");

struct Undeclared {};

inline ComponentId tag(World& world, std::string_view name) {
    const ComponentId known = world.find_component(name);
    return known ? known : world.component({.name = name});
}

/// The entity of this path, which is made if need be. Its parent must exist.
inline Entity at(World& world, std::string_view path) {
    if (const Entity known = world.names().find(path)) {
        return known;
    }
    const Entity entity = world.spawn();
    const std::size_t dot = path.rfind('.');
    if (dot != std::string_view::npos) {
        world.hierarchy().attach(entity, world.names().find(path.substr(0, dot)));
    }
    world.names().set(entity, path.substr(dot + 1));
    return entity;
}

inline void relate(World& world, const char* source, const char* relation, const char* target) {
    const Entity from = at(world, source);
    world.relations().add(from, tag(world, relation), at(world, target));
}

inline World town() {
    World world;
    world.component<Armour>({.on_instantiate = OnInstantiate::share});
    world.component({.name = "Wet", .storage = Storage::sparse});
    world.relations().define(tag(world, "In"), {.transitive = true});
    world.relations().define(tag(world, "Near"), {.symmetric = true});
    const auto mark = [&](const char* name, std::initializer_list<const char*> paths) {
        for (const char* path : paths) {
            world.add(at(world, path), tag(world, name));
        }
    };
    mark("Folk", {"ada", "bo", "Zoë"});
    mark("Wet", {"bo", "dog"});
    for (const char* path : {"ada", "bo", "dog", "cart", "cart.seat", "Knight", "ghost"}) {
        world.set(at(world, path), Spot{static_cast<int>(std::string_view(path).size())});
    }
    mark("Part", {"cart.seat", "cart.axle", "cart.axle.pin", "cart.seat.nail"});
    world.set(at(world, "ada"), Pace{1});
    world.set(at(world, "dog"), Pace{2});
    world.set(at(world, "bo"), Pace{3});
    world.disable<Pace>(at(world, "bo"));
    world.add<Disabled>(at(world, "ghost"));
    world.add<Undeclared>(at(world, "dog"));
    world.set(at(world, "dog"), Leash{2, at(world, "ada")});
    world.set(at(world, "cart"), Leash{});
    world.set_resource(Weather{7});

    world.set(at(world, "Knight"), Armour{5});
    world.add<Prefab>(at(world, "Knight"));
    world.prefabs().add_slot(at(world, "Knight"), at(world, "Knight.sword"));
    world.names().set(world.prefabs().instantiate(at(world, "Knight")), "kay");
    world.names().set(world.prefabs().instantiate(at(world, "Knight")), "tor");
    world.set(at(world, "tor"), Armour{9});

    relate(world, "ada", "Likes", "bo");
    relate(world, "ada", "Likes", "dog");
    relate(world, "bo", "Likes", "ada");
    relate(world, "dog", "Likes", "dog");
    relate(world, "Zoë", "Fears", "dog");
    relate(world, "ada", "Fears", "dog");
    relate(world, "ada", "Near", "cart");
    relate(world, "ada", "In", "inn");
    relate(world, "inn", "In", "city");
    relate(world, "city", "In", "land");
    world.relations().set(at(world, "bo"), at(world, "ada"), Owes{4});

    // As a script has them: entities that stand for tags, and traits as tags on those.
    Commands commands(world);
    commands.add_base(at(world, "Hound"), at(world, "Beast"));
    commands.apply();
    mark("Hound", {"dog"});
    mark("Beast", {"bear"});
    mark("flecs.core.Transitive", {"After"});
    relate(world, "june", "After", "may");
    relate(world, "may", "After", "april");
    return world;
}

inline std::string name_of(NamesView names, const QueryId& id) {
    return id.name.empty() ? names.path(id.entity) : std::string(id.name);
}

/// Each row as "this/variable/variable", with "-" for what is not set, in the order of the run.
template <class State>
std::vector<std::string> rows_in_order(const State& state, const TextQuery& query,
                                       const QueryRunOptions& options = {}) {
    std::vector<std::string> rows;
    const auto add = [&](const QueryRow& row) {
        const auto text = [&](std::string_view variable) {
            const QueryId id = row.variable(variable);
            return id ? name_of(state.names(), id) : "-";
        };
        rows.push_back(text("this"));
        for (const std::string& variable : query.variables()) {
            rows.back() += '/' + text(variable);
        }
    };
    query.each(state, add, options).value();
    return rows;
}

inline std::string sorted_and_joined(std::vector<std::string> rows) {
    std::ranges::sort(rows);
    std::string text;
    for (const std::string& row : rows) {
        text += (text.empty() ? "" : " ") + row;
    }
    return text;
}

template <class State>
std::string rows_of(const State& state, std::string_view text) {
    const Result<TextQuery> query = TextQuery::compile(state, text);
    return query ? sorted_and_joined(rows_in_order(state, query.value())) : query.error().message;
}

} // namespace varve::query_test
