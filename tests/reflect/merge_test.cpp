#include <cstddef>
#include <memory_resource>
#include <new>
#include <stdexcept>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <varve/merge.hpp>

#include "fixture.hpp"
#include "support/fixtures.hpp"

namespace varve::test::merge_test {
namespace {

using game::Crew;
using game::Follows;
using Entities = std::vector<Entity>;

template <class Range>
Entities list(const Range& range) {
    return {range.begin(), range.end()};
}

// The target has entities already, so that no copy gets the id of its original.
class Merge : public WorldTest {
protected:
    Merge() { world.spawn_batch(residents, Velocity{}); }

    EntityMap run(const MergeOptions& options = {}) {
        return merge(world, snapshot(source), options);
    }

    World source;
    Entities residents = Entities(10);
};

STORAGE_SUITE(MergeValues);

TEST_P(MergeValues, AreCopiedInOrderWithTheirEnabledBits) {
    World source;
    register_components(source, GetParam());
    Entities ids(150);
    for (std::size_t at = 0; at != ids.size(); ++at) {
        const int number = static_cast<int>(at);
        ids[at] = source.spawn(Health{number}, Name{long_text(number)}, Frozen{}, Counted(number));
        if (at % 7 == 0) {
            source.disable<Health>(ids[at]);
            source.disable<Frozen>(ids[at]);
        }
    }
    ids.push_back(source.spawn());
    world.spawn(Health{-1});

    const EntityMap map = merge(world, snapshot(source));
    ASSERT_EQ(map.entities().size(), ids.size());
    EXPECT_EQ(world.size(), ids.size() + 1);
    for (std::size_t at = 0; at != 150; ++at) {
        const Entity copy = map[ids[at]];
        EXPECT_EQ(copy, map.entities()[at]);
        EXPECT_EQ(world.get<Health>(copy).hp, static_cast<int>(at));
        EXPECT_EQ(world.get<Name>(copy).text, long_text(static_cast<int>(at)));
        EXPECT_EQ(world.enabled<Health>(copy), at % 7 != 0);
        EXPECT_EQ(world.enabled<Frozen>(copy), at % 7 != 0);
    }
    Entities order;
    world.each([&](Entity entity, const Name&) { order.push_back(entity); });
    order.push_back(map[ids.back()]);
    EXPECT_EQ(order, map.entities());
}

TEST_F(Merge, IntoAnEmptyWorldGivesTheSameState) {
    const Entity a = source.spawn(game::everything());
    source.get_mut<game::Everything>(a).friend_of = a;
    const Entity b = source.spawn(Follows{a}, Disabled{});
    source[b].attach(a).set_name("b");
    source.relations().add<Likes>(a, b);
    source.set_resource(Follows{b});
    World empty;
    merge(empty, snapshot(source));
    EXPECT_EQ(describe_diff(snapshot(source), snapshot(empty)), "");
    EXPECT_EQ(state_hash(empty), state_hash(source));
}

TEST_F(Merge, ReferencesPointToTheCopiesBeforeAnyObserverRuns) {
    const Entity a = source.spawn();
    const Entity b = source.spawn(Crew{.members = {a}, .orders = {{a, {a}}}});
    source.set(a, Follows{b});
    source.set_resource(Follows{a});
    int calls = 0;
    const Observer watch = world.on_add<Follows>([&](Entity entity, const Follows& follows) {
        const Crew& crew = world.get<Crew>(follows.leader);
        EXPECT_EQ(crew.members, Entities{entity});
        EXPECT_EQ(crew.orders.at(entity).leader, entity);
        EXPECT_EQ(world.resource<Follows>().leader, entity);
        ++calls;
    });
    run();
    EXPECT_EQ(calls, 1);
}

TEST_F(Merge, AReferenceToADeadEntityBecomesNull) {
    const Entity dead = source.spawn();
    source.destroy(dead);
    const Entity heir = source.spawn();
    const Entity unknown = residents.back();
    source.set(heir, Crew{.members = {dead, heir, unknown, {}},
                          .orders = {{dead, {heir}}, {unknown, {}}}});
    const EntityMap map = run();
    const Crew& crew = world.get<Crew>(map[heir]);
    EXPECT_EQ(map[dead], Entity{});
    EXPECT_EQ(crew.members, (Entities{{}, map[heir], {}, {}}));
    EXPECT_EQ(crew.orders.size(), 1U);
    EXPECT_TRUE(crew.orders.contains({}));
}

struct Listed {
    Entity other;
};

TEST_F(Merge, AListedFieldIsRemappedOnceEvenIfItIsDeclaredToo) {
    source.component<Listed>({.entity_fields = {&Listed::other}});
    source.component<Follows>({.entity_fields = {&Follows::leader}});
    const Entity a = source.spawn();
    source[a].set(Listed{a}).set(Follows{a});
    const Entity copy = run()[a];
    EXPECT_EQ(world.get<Listed>(copy).other, copy);
    EXPECT_EQ(world.get<Follows>(copy).leader, copy);
}

TEST_F(Merge, ChildrenKeepTheirOrderAndNames) {
    const Entity ship = source.spawn();
    const Entity first = source.spawn();
    const Entity second = source.spawn();
    const Entity buoy = source.spawn();
    source.names().set(ship, "ship");
    source[second].attach(ship).set_name("ship");
    source[first].attach(ship);
    world.hierarchy().attach(residents[1], residents[0]);
    world.names().set(residents[2], "ship");

    const EntityMap map = run({.parent = residents[0]});
    EXPECT_EQ(list(world.hierarchy().children(residents[0])),
              (Entities{residents[1], map[ship], map[buoy]}));
    EXPECT_EQ(list(world.hierarchy().children(map[ship])), (Entities{map[second], map[first]}));
    EXPECT_EQ(world.names().find(residents[0], "ship.ship"), map[second]);
}

TEST_F(Merge, ARefusalLeavesTheWorldAsItWas) {
    source.names().set(source.spawn(Follows{}), "ship");
    source.set_resource(game::Point{});
    world.names().set(residents[0], "ship");
    world.destroy(residents[1]);
    const Snapshot before = snapshot(world);

    EXPECT_REFUSED(world, Errc::duplicate_name, run());
    EXPECT_REFUSED(world, Errc::dead_entity, run({.parent = residents[1]}));
    source.component<Velocity>({.storage = Storage::sparse});
    EXPECT_REFUSED(world, Errc::incompatible, run());
    EXPECT_EQ(state_hash(world), state_hash(before));
    EXPECT_EQ(world.spawn(), fork(before).spawn());
}

TEST_F(Merge, PairsKeepTheirOrderValuesAndOptions) {
    Entities ids(3);
    source.spawn_batch(ids);
    source.relations().define<Likes>({.symmetric = true});
    source.relations().add<Likes>(ids[2], ids[0]);
    source.relations().set(ids[0], ids[2], Follows{ids[1]});
    source.relations().set(ids[1], ids[1], Follows{});
    source.relations().set(ids[0], ids[1], Follows{});
    const EntityMap map = run();
    const auto relations = world.relations();
    EXPECT_TRUE(relations.has<Likes>(map[ids[0]], map[ids[2]]));
    EXPECT_EQ(relations.get<Follows>(map[ids[0]], map[ids[2]]).leader, map[ids[1]]);
    EXPECT_EQ(list(relations.targets<Follows>(map[ids[0]])), (Entities{map[ids[2]], map[ids[1]]}));
    EXPECT_EQ(list(relations.sources<Follows>(map[ids[1]])), (Entities{map[ids[1]], map[ids[0]]}));
}

TEST_F(Merge, InstancesBelongToTheCopiesOfTheirPrefabs) {
    source.component<Mass>({.on_instantiate = OnInstantiate::share});
    source.component<Health>({.on_instantiate = OnInstantiate::share});
    const Entity prefab = source.spawn(Prefab{}, Mass{5}, Health{1});
    const Entity part = source.spawn();
    const Entity untagged = source.spawn();
    source.hierarchy().attach(part, prefab);
    source.prefabs().add_slot(prefab, part);
    const Entity instance = source.prefabs().instantiate(prefab);
    source.hierarchy().attach(untagged, prefab);
    source.remove<Prefab>(untagged);
    source.disable<Health>(prefab);

    // The second time, the world has instances already.
    for (int round = 0; round != 2; ++round) {
        const EntityMap map = run();
        EXPECT_EQ(world.prefabs().prefab_of(map[instance]), map[prefab]);
        EXPECT_EQ(world.prefabs().slot(map[instance], map[part]),
                  map[source.prefabs().slot(instance, part)]);
        EXPECT_EQ(world.get<Mass>(map[instance]).kg, 5);
        EXPECT_FALSE(world.owns<Mass>(map[instance]));
        EXPECT_FALSE(world.enabled<Health>(map[prefab]));
        EXPECT_TRUE(world.has<Prefab>(map[part]));
        EXPECT_FALSE(world.has<Prefab>(map[untagged]));
        EXPECT_FALSE(world.has<Prefab>(map[instance]));
    }
}

TEST_F(Merge, UnderAPrefabEverythingBecomesPartOfIt) {
    const Entity root = source.spawn(Prefab{});
    const Entity child = source.spawn();
    const Entity other = source.spawn();
    source.hierarchy().attach(child, source.spawn());
    const EntityMap map = run({.parent = world.spawn(Prefab{})});
    for (const Entity entity : {root, child, other}) {
        EXPECT_TRUE(world.has<Prefab>(map[entity]));
    }
}

TEST_F(Merge, AddsOnlyTheResourcesThatTheWorldLacks) {
    const Type score = Type::structure("Score", {{"points", Type::of<int>()}});
    const int points = 3;
    source.set_resource(source.component(score.component()), &points);
    source.set_resource(Health{1});
    source.set_resource(Mass{1});
    world.set_resource(Mass{2});
    EXPECT_TRUE(run().entities().empty());
    EXPECT_EQ(world.resource<Health>().hp, 1);
    EXPECT_EQ(world.resource<Mass>().kg, 2);
    EXPECT_EQ(*static_cast<const int*>(world.try_resource(world.find_component("Score"))), 3);
}

TEST_F(Merge, AWorldCanTakeItsOwnSnapshotDuringAnIteration) {
    world.set(residents[0], Follows{residents[1]});
    const Snapshot own = snapshot(world);
    EntityMap map;
    world.each([&](const Follows&) { map = merge(world, own); });
    EXPECT_EQ(world.size(), 20U);
    EXPECT_EQ(world.get<Follows>(map[residents[0]]).leader, map[residents[1]]);
}

TEST_F(Merge, AnObserverThatThrowsLeavesItDone) {
    source.spawn(Health{});
    source.set_resource(Mass{});
    const Observer watch =
        world.on_add<Health>([](Entity, const Health&) { throw std::runtime_error("late"); });
    EXPECT_THROW(run(), std::runtime_error);
    EXPECT_EQ(world.count<Health>(), 1U);
    EXPECT_EQ(world.resource<Mass>().kg, 70);
}

// Refuses one allocation.
class Refusing final : public std::pmr::memory_resource {
public:
    int successes = -1;

private:
    void* do_allocate(std::size_t size, std::size_t alignment) override {
        if (std::exchange(successes, std::max(successes - 1, -1)) == 0) {
            throw std::bad_alloc();
        }
        return std::pmr::new_delete_resource()->allocate(size, alignment);
    }

    void do_deallocate(void* memory, std::size_t size, std::size_t alignment) override {
        std::pmr::new_delete_resource()->deallocate(memory, size, alignment);
    }

    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }
};

TEST_F(Merge, AFailureAtAnyCopyOrAllocationLeavesTheWorldAsItWas) {
    const Entity a = source.spawn(Follows{});
    game::Ledger ledger;
    ledger.debts[a];
    source[source.spawn(ledger)].attach(a).set_name("b");
    source.relations().set(a, a, ledger);
    source.set_resource(ledger);
    const Snapshot scene = snapshot(source);

    for (const bool fails_copies : {true, false}) {
        int failures = 0;
        for (bool is_done = false; !is_done;) {
            Refusing memory;
            World target({.memory = &memory});
            const Entity parent = target.spawn(Follows{});
            const auto before = state_hash(target);
            fails_copies ? Counted::fail_after(failures) : void(memory.successes = failures);
            try {
                merge(target, scene, {.parent = parent});
                is_done = true;
            } catch (...) {
                ++failures;
            }
            Counted::never_fail();
            memory.successes = -1;
            ASSERT_LT(failures, 1000);
            ASSERT_EQ(state_hash(target) != before, is_done) << failures;
            ASSERT_TRUE(is_valid(target)) << failures;
        }
        EXPECT_GT(failures, 3);
    }
}

} // namespace
} // namespace varve::test::merge_test
