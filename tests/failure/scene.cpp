#include "failure/scene.hpp"

#include <memory>

#include "failure/links.hpp"

namespace varve::failure {
namespace {

struct Probe {};

constexpr int no_value = -100;

int number_of(const void* fragile) {
    return fragile != nullptr ? static_cast<const Fragile*>(fragile)->number() : no_value;
}

} // namespace

std::string to_string(const Layout& layout) {
    static constexpr std::array names{"table ", "interleaved ", "sparse ", "stable "};
    std::string text;
    for (const Storage storage : layout.storage) {
        text += names[static_cast<std::size_t>(storage)];
    }
    return text + "with " + std::to_string(layout.population) + (layout.worn ? ", worn" : "");
}

ComponentInfo describe_fragile(std::string_view name, Storage storage) {
    constexpr Lifecycle lifecycle{
        .construct = [](void* to, void*) { ::new (to) Fragile(); },
        .copy = [](void* to, const void* from,
                   void*) { ::new (to) Fragile(*static_cast<const Fragile*>(from)); },
        .relocate =
            [](void* to, void* from, void*) {
                ::new (to) Fragile(std::move(*static_cast<Fragile*>(from)));
                std::destroy_at(static_cast<Fragile*>(from));
            },
        .destroy = [](void* value, void*) { std::destroy_at(static_cast<Fragile*>(value)); },
        .hash = [](const void* value,
                   void*) { return varve_hash(*static_cast<const Fragile*>(value)); },
    };
    return {name, sizeof(Fragile), alignof(Fragile), storage, lifecycle};
}

Scene::Scene(const Layout& layout) {
    common = world.component<Common>({.storage = layout.storage[0]});
    partial = world.component<Partial>({.storage = layout.storage[1]});
    absent = world.component<Absent>({.storage = layout.storage[2]});
    world.component<Plain>({.storage = layout.storage[3]});
    world.component<Tag>({.storage = layout.storage[0]});
    described = world.component(describe_fragile("described", layout.storage[1]));

    populate(layout.population);
    if (layout.worn) {
        wear();
    }
}

void Scene::populate(std::size_t population) {
    for (std::size_t i = 0; i < population; ++i) {
        const int number = static_cast<int>(i) + 1;
        ids.push_back(i % 2 == 0 ? world.spawn(Common(number), Partial(number))
                                 : world.spawn(Common(number), Plain{number}));
    }
    with_partial = ids[0];
    without_partial = ids[1];

    for (std::size_t i = 0; i < population - population / 8; ++i) {
        scattered.push_back(ids[i * 37 % population]);
    }
    scattered.push_back(scattered[1]);
    spawned.resize(scattered.size());
    for (std::size_t i = 0; i < scattered.size(); ++i) {
        const int number = static_cast<int>(i) + 100'000;
        commons.emplace_back(number);
        partials.emplace_back(number);
        plains.push_back({number});
    }
}

void Scene::wear() {
    std::vector<Entity> gone(3);
    world.spawn_batch(gone, Tag{});
    ids.push_back(world.spawn(Common(7)));
    world.destroy_batch(gone);

    queries.push_back(world.query({{common, Use::read}, {partial, Use::without}}));
    queries.push_back(world.query({{common, Use::changed}}));
    queries.push_back(world.query({{partial, Use::changed}}));
    queries.push_back(world.query({{absent, Use::added}}));
    for (const DynamicQuery& query : queries) {
        query.each([](Entity, std::span<void* const>) {});
    }

    world.assign(ids[2], Common(8));
    world.disable<Common>(without_partial);
    world.disable<Partial>(with_partial);
    world.set_resource(Common(9));
}

Observation Scene::observe() {
    Observation seen{.order = {},
                     .values = {static_cast<int>(world.size())},
                     .query_rows = {},
                     .resources = {number_of(world.try_resource<Common>()),
                                   number_of(world.try_resource<Unseen>()),
                                   number_of(world.try_resource(described))},
                     .results = results_,
                     .links = owes ? list_links(world) : std::vector<std::uint64_t>(),
                     .told = told,
                     .buffer_empty = commands.empty()};

    const ComponentId plain = world.component<Plain>();
    const ComponentId tag = world.component<Tag>();
    world.query<>().each([&](Entity entity) {
        seen.order.push_back(entity.bits());
        seen.values.push_back(number_of(world.try_get<Unseen>(entity)));
    });
    for (const ComponentId id : {common, partial, absent, described, plain, tag}) {
        seen.order.push_back(0);
        world.query({{id, Use::present}}).each([&](Entity entity, std::span<void* const>) {
            seen.order.push_back(entity.bits());
            seen.values.push_back(world.enabled(entity, id) ? 1 : 0);
            if (id != tag) {
                seen.values.push_back(id == plain ? world.get<Plain>(entity).number
                                                  : number_of(world.get(entity, id)));
            }
        });
    }

    for (const DynamicQuery& query : queries) {
        seen.query_rows.push_back(0);
        query.slice(0, world.size()).each([&](Entity entity, std::span<void* const>) {
            seen.query_rows.push_back(entity.bits());
        });
    }
    return seen;
}

void Scene::probe() {
    std::vector<Entity> next(6);
    world.spawn_batch(next, Probe{});
    keep(next);
}

void Scene::keep(const std::vector<Entity>& entities) {
    for (const Entity entity : entities) {
        keep(entity);
    }
}

} // namespace varve::failure
