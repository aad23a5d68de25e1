#include <vector>

#include "observer/journal.hpp"

namespace varve::test {
namespace {

JOURNAL_SUITE(Observing);

TEST_P(Observing, EachVerbFiresWhatItDoes) {
    watch_health();
    const Entity entity = world.spawn(Health{1});
    EXPECT_EQ(journal(), "add 0=1, set 0=1");
    world.set(entity, Health{2});
    world.assign(entity, Health{3});
    world.emplace<Health>(entity, 4);
    EXPECT_EQ(journal(), "set 0=2, set 0=3, set 0=4");
    world.remove<Health>(entity);
    world.remove<Health>(entity);
    world.add<Health>(entity);
    world.add<Health>(entity);
    EXPECT_EQ(journal(), "remove 0=4, add 0=0");
    world.clear<Health>();
    world.set(entity, Health{5});
    world.destroy(entity);
    EXPECT_EQ(journal(), "remove 0=0, add 0=5, set 0=5, remove 0=5");
}

TEST_P(Observing, ReferencesTogglesMovesAndRefusedCallsFireNothing) {
    const Entity entity = world.spawn(Health{1});
    watch_health();
    world.get_mut<Health>(entity).hp = 2;
    world.each([](Health& health) { health.hp = 3; });
    world.disable<Health>(entity);
    world.enable<Health>(entity);
    world.add<Enemy>(entity);
    world.set_resource(Health{4});
    world.shrink();
    EXPECT_ERROR(Errc::dead_entity, world.set_batch(Ids{entity, Entity{}}, Health{5}));
    world.each([&](const Health&) {
        EXPECT_ERROR(Errc::iterating, world.destroy(entity));
        EXPECT_ERROR(Errc::iterating, world.remove<Health>(entity));
    });
    EXPECT_EQ(journal(), "");
}

TEST_P(Observing, BatchesFireOnceForEachEntity) {
    watch_health();
    Ids e(2);
    world.spawn_columns(e, std::vector<Health>{{1}, {2}});
    EXPECT_EQ(sorted_journal(), "add 0=1, add 1=2, set 0=1, set 1=2");
    const Entity bare = world.spawn();
    world.set_batch(Ids{bare, e[0], bare}, std::vector<Health>{{3}, {4}, {5}});
    EXPECT_EQ(sorted_journal(), "add 2=5, set 0=4, set 2=5");
    world.remove_batch<Health>(Ids{e[0], Entity{}, e[0]});
    world.destroy_batch(Ids{bare, e[0], e[1], bare});
    EXPECT_EQ(sorted_journal(), "remove 0=4, remove 1=2, remove 2=5");
}

TEST_P(Observing, AllocatingAddsAndWritingTheRowsSets) {
    watch_health();
    Ids e(1);
    auto rows = world.allocate<Archetype<Enemy, Health>>(e);
    EXPECT_EQ(journal(), "add 0=0");
    rows.write(std::vector<Health>{{7}});
    EXPECT_EQ(journal(), "set 0=7");
}

TEST_P(Observing, GainsAreToldAfterTheWholeBatchAndLossesBeforeIt) {
    int calls = 0;
    const auto check = [&](Entity, const Health&) {
        EXPECT_EQ((world.count<Health, Position>()), 100U);
        ++calls;
    };
    const Observer added = world.on_add<Health>(check);
    const Observer removed = world.on_remove<Health>(check);
    Ids e(100);
    world.spawn_batch(e, Health{1}, Position{});
    world.destroy_batch(e);
    EXPECT_EQ(calls, 200);
}

TEST_P(Observing, ObserversOfOneEventRunInTheOrderOfRegistration) {
    const auto noting = [this](int number) {
        return world.on_add<Frozen>([this, number](Entity entity) { note("tag", entity, number); });
    };
    Observer first = noting(1);
    const Observer second = noting(2);
    const Observer third = noting(3);
    first = noting(4);
    world.spawn(Frozen{});
    EXPECT_EQ(journal(), "tag 0=2, tag 0=3, tag 0=4");
}

TEST_P(Observing, ABufferFiresItsNetTransitions) {
    const Ids e = {world.spawn(), world.spawn(Health{1}), world.spawn(Health{2}),
                   world.spawn(Health{3}), world.spawn()};
    watch_health();
    Commands commands(world);
    commands.set(e[0], Health{10});
    commands.remove<Health>(e[0]);
    commands.remove<Health>(e[1]);
    commands.set(e[1], Health{11});
    commands.set(e[2], Health{12});
    commands.remove<Health>(e[2]);
    commands.set(e[3], Health{13});
    commands.destroy(e[3]);
    commands.destroy(commands.spawn(Health{15}));
    for (int i = 0; i < 3; ++i) {
        commands.update<Health>(e[4], [](Health& health) { health.hp += 10; });
    }
    EXPECT_EQ(journal(), "");
    commands.apply();
    EXPECT_EQ(sorted_journal(), "add 4=30, remove 2=2, remove 3=3, set 1=11, set 4=30");
}

TEST_P(Observing, ABufferOfOneKindOfCommandFiresAsTheDirectLoopDoes) {
    watch_health();
    Commands commands(world);
    const Ids e = {commands.spawn(Health{1}), commands.spawn(Health{2})};
    commands.apply();
    EXPECT_EQ(sorted_journal(), "add 0=1, add 1=2, set 0=1, set 1=2");
    commands.set_batch(e, Health{3});
    commands.apply();
    commands.clear<Health>();
    commands.apply();
    EXPECT_EQ(sorted_journal(), "remove 0=3, remove 1=3, set 0=3, set 1=3");
    commands.add<Health>(e[0]);
    commands.apply();
    commands.destroy_batch(e);
    commands.apply();
    EXPECT_EQ(journal(), "add 0=0, remove 0=0");
}

TEST_P(Observing, ACascadeFiresForEachEntityWhileItsLinksAreThere) {
    world.relations().define<Hit>({.on_target_destroyed = OnTargetDestroyed::cascade});
    const Ids e = {world.spawn(Health{0}), world.spawn(Health{1}), world.spawn(Health{2})};
    world.hierarchy().attach(e[1], e[0]);
    world.relations().add_batch<Hit>(Ids{e[2], e[2]}, Ids{e[0], e[1]});
    watch_health();
    const Observer links = world.on_remove<Health>([&](Entity, const Health&) {
        EXPECT_EQ(world.hierarchy().parent(e[1]), e[0]);
        EXPECT_EQ(world.relations().count<Hit>(), 2U);
    });
    world.destroy(e[0]);
    EXPECT_EQ(sorted_journal(), "remove 0=0, remove 1=1, remove 2=2");
}

TEST_P(Observing, PrefabsAndTheirInstancesFireOnceTheyAreWhole) {
    watch_health();
    const Entity prefab = world.spawn(Prefab{}, Disabled{}, Health{1});
    world.hierarchy().attach(world.spawn(Health{2}), prefab);
    EXPECT_EQ(journal(), "add 0=1, set 0=1, add 1=2, set 1=2");
    Observer whole = world.on_add<Health>([&](Entity entity, const Health&) {
        EXPECT_EQ(world.hierarchy().children(world.hierarchy().root(entity)).size(), 1U);
    });
    world.prefabs().instantiate(prefab);
    EXPECT_EQ(sorted_journal(), "add 2=1, add 3=2, set 2=1, set 3=2");
    whole.reset();
    world.prefabs().inherit(world.spawn(Health{9}), prefab);
    EXPECT_EQ(sorted_journal(), "add 4=9, add 5=2, set 4=9, set 5=2");
}

TEST_P(Observing, ASharedValueFiresOnlyWhenItIsOverridden) {
    const ComponentId hit =
        world.component<Hit>({.storage = GetParam(), .on_instantiate = OnInstantiate::share});
    const Entity prefab = world.spawn(Prefab{}, Hit{3});
    const Observer added = world.on_add(hit, [this](Entity entity, const void* value) {
        note("add", entity, static_cast<const Hit*>(value)->damage);
    });
    const Entity instance = world.prefabs().instantiate(prefab);
    EXPECT_EQ(journal(), "");
    world.prefabs().override<Hit>(instance);
    EXPECT_EQ(journal(), "add 1=3");
}

TEST_P(Observing, ARunTimeComponentIsObservedById) {
    const ComponentId id =
        world.component({.name = "Score", .size = 4, .alignment = 4, .storage = GetParam()});
    const auto noting = [this](std::string_view what) {
        return [this, what](Entity entity, const void* value) {
            note(what, entity, *static_cast<const int*>(value));
        };
    };
    const Observer set = world.on_set(id, noting("set"));
    const Observer removed = world.on_remove(id, noting("remove"));
    const Entity entity = world.spawn();
    const int score = 8;
    world.set(entity, id, &score);
    world.remove(entity, id);
    EXPECT_EQ(journal(), "set 0=8, remove 0=8");
    EXPECT_ERROR(Errc::invalid_component, world.on_set(ComponentId{}, noting("none")));
}

} // namespace
} // namespace varve::test
