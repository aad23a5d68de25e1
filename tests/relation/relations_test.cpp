#include <cstdint>
#include <memory>
#include <vector>

#include "relation/fixture.hpp"

namespace varve::test {
namespace {

LINK_SUITE(Pairs);
using PairCalls = WorldTest;

constexpr RelationOptions cascading = {.on_target_destroyed = OnTargetDestroyed::cascade};
constexpr RelationOptions refusing = {.on_target_destroyed = OnTargetDestroyed::refuse};

TEST_P(Pairs, BothEndsListTheirPairsOldestFirst) {
    const Ids e = spawn_points(world, 4);
    for (const Entity other : {e[3], e[1], e[0], e[2], e[3]}) {
        add_pair(e[0], likes, other);
        add_pair(other, owes, e[0]);
    }
    remove_pair(e[0], likes, e[1]);
    const RelationsView pairs = world.relations();
    EXPECT_EQ(listed(pairs.targets<Likes>(e[0])), (Ids{e[3], e[0], e[2]}));
    EXPECT_EQ(listed(pairs.sources<Owes>(e[0])), (Ids{e[3], e[1], e[0], e[2]}));
    EXPECT_EQ(pairs.target<Likes>(e[0]), e[3]);
    EXPECT_TRUE(pairs.has<Likes>(e[0], e[2]));
    EXPECT_FALSE(pairs.has<Likes>(e[2], e[0]) || pairs.has<Likes>(e[0], e[1]));
    EXPECT_EQ(pairs.count<Likes>(), 3U);
    EXPECT_EQ(pairs.of(e[0]), (std::vector{likes, owes}));
    EXPECT_FALSE(world.has<Likes>(e[0]));
}

TEST_P(Pairs, AddKeepsAValueAndSetOverwritesIt) {
    const Ids e = spawn_points(world, 3);
    const Owes nine{9};
    add_pair(e[0], owes, e[1]);
    add_pair(e[0], owes, e[2]);
    set_pair(e[0], owes, e[1], &nine);
    add_pair(e[0], owes, e[1]);
    EXPECT_EQ(world.relations().get<Owes>(e[0], e[1]).coins, 9);
    EXPECT_EQ(world.relations().get<Owes>(e[0], e[2]).coins, 5);
    EXPECT_EQ(listed(world.relations().targets<Owes>(e[0])), (Ids{e[1], e[2]}));
}

TEST_P(Pairs, AddGivesItsValueOnlyToANewPair) {
    const Ids e = spawn_points(world, 2);
    world.relations().add<Owes>(e[0], e[1], {7});
    world.relations().add<Owes>(e[0], e[1], {8});
    EXPECT_EQ(world.relations().get<Owes>(e[0], e[1]).coins, 7);
}

TEST_P(Pairs, APairAndItsValueVanishWithEitherEnd) {
    const Ids e = spawn_points(world, 3);
    const ComponentId counted = world.component<Counted>();
    add_pair(e[0], counted, e[1]);
    add_pair(e[1], counted, e[2]);
    add_pair(e[1], counted, e[1]);
    add_pair(e[0], counted, e[2]);
    destroy(e[1]);
    const Entity successor = world.spawn();
    EXPECT_EQ(Counted::live(), 1);
    EXPECT_EQ(listed(world.relations().targets<Counted>(e[0])), Ids{e[2]});
    EXPECT_EQ(listed(world.relations().sources<Counted>(e[2])), Ids{e[0]});
    EXPECT_FALSE(world.relations().has<Counted>(e[0], successor));
}

TEST_P(Pairs, AValueMayComeFromAnotherPairWhileTheRelationGrows) {
    const Ids e = spawn_points(world, 100);
    const ComponentId name = world.component<Name>();
    world.relations().set(e[0], e[0], Name{long_text()});
    for (std::size_t i = 1; i < e.size(); ++i) {
        set_pair(e[0], name, e[i], world.relations().get(e[0], name, e[i - 1]));
        set_pair(e[0], name, e[i], world.relations().get(e[0], name, e[i]));
    }
    EXPECT_EQ(world.relations().get<Name>(e[0], e.back()).text, long_text());
}

TEST_P(Pairs, AnExclusivePairReplacesTheOldOne) {
    const ComponentId name = world.relations().define<Name>({.exclusive = true});
    const Ids e = spawn_points(world, 3);
    world.relations().set(e[0], e[1], Name{long_text()});
    add_pair(e[2], name, e[1]);
    set_pair(e[0], name, e[2], world.relations().get(e[0], name, e[1]));
    EXPECT_EQ(listed(world.relations().targets<Name>(e[0])), Ids{e[2]});
    EXPECT_EQ(listed(world.relations().sources<Name>(e[1])), Ids{e[2]});
    EXPECT_EQ(world.relations().get<Name>(e[0], e[2]).text, long_text());
}

TEST_P(Pairs, ASymmetricPairIsOnePairWithOneValue) {
    world.relations().define<Owes>({.symmetric = true});
    const Ids e = spawn_points(world, 3);
    const Owes nine{9};
    add_pair(e[1], owes, e[0]);
    add_pair(e[2], owes, e[1]);
    set_pair(e[0], owes, e[1], &nine);
    const RelationsView pairs = world.relations();
    EXPECT_EQ(pairs.count<Owes>(), 2U);
    EXPECT_EQ(pairs.get<Owes>(e[1], e[0]).coins, 9);
    EXPECT_EQ(listed(pairs.targets<Owes>(e[1])), (Ids{e[2], e[0]}));
    EXPECT_EQ(listed(pairs.sources<Owes>(e[1])), (Ids{e[2], e[0]}));

    remove_pair(e[1], owes, e[2]);
    add_pair(e[2], owes, e[2]);
    EXPECT_EQ(listed(pairs.targets<Owes>(e[2])), Ids{e[2]});
}

TEST_P(Pairs, AnExclusiveSymmetricPairFreesBothOldPartners) {
    world.relations().define<Likes>({.exclusive = true, .symmetric = true});
    const Ids e = spawn_points(world, 4);
    add_pair(e[0], likes, e[1]);
    add_pair(e[2], likes, e[3]);
    add_pair(e[2], likes, e[1]);
    EXPECT_EQ(world.relations().count<Likes>(), 1U);
    EXPECT_EQ(world.relations().target<Likes>(e[1]), e[2]);
    EXPECT_EQ(world.relations().target<Likes>(e[0]), Entity{});
}

TEST_P(Pairs, ATransitiveRelationFollowsChainsThroughDiamondsAndCycles) {
    world.relations().define<Likes>({.transitive = true});
    const Ids e = spawn_points(world, 6);
    const Ids sources = {e[0], e[0], e[1], e[2], e[3], e[4]};
    const Ids targets = {e[1], e[2], e[3], e[3], e[4], e[3]};
    for (std::size_t i = 0; i < sources.size(); ++i) {
        add_pair(sources[i], likes, targets[i]);
        add_pair(sources[i], owes, targets[i]);
    }
    const RelationsView pairs = world.relations();
    EXPECT_TRUE(pairs.has<Likes>(e[0], e[4]) && pairs.has<Likes>(e[3], e[3]));
    EXPECT_FALSE(pairs.has<Likes>(e[0], e[5]) || pairs.has<Likes>(e[0], e[0]));
    EXPECT_FALSE(pairs.has_direct<Likes>(e[0], e[4]) || pairs.has<Owes>(e[0], e[4]));
    EXPECT_EQ(pairs.reachable_targets<Likes>(e[0]), (Ids{e[1], e[2], e[3], e[4]}));
    EXPECT_EQ(pairs.reachable_sources<Owes>(e[1]), Ids{e[0]});
    remove_pair(e[3], likes, e[4]);
    EXPECT_FALSE(pairs.has<Likes>(e[0], e[4]));
}

TEST_P(Pairs, ACascadeCopesWithDiamondsCyclesAndChildren) {
    world.relations().define<Likes>(cascading);
    const Ids e = spawn_points(world, 7);
    world.relations().add_batch<Likes>(Ids{e[1], e[2], e[3], e[3], e[0], e[5], e[0]},
                                       Ids{e[0], e[0], e[1], e[2], e[3], e[4], e[6]});
    world.hierarchy().attach(e[4], e[3]);
    destroy(e[0]);
    EXPECT_EQ(matches(world.query<const Position>()), Ids{e[6]});
    EXPECT_EQ(world.relations().count<Likes>(), 0U);
}

TEST_P(Pairs, ARefusingRelationKeepsItsTargetAndAllThatWouldTakeItAlong) {
    world.relations().define<Owes>(refusing);
    const Ids e = spawn_chain(world, 2);
    const Entity debtor = world.spawn();
    add_pair(debtor, owes, e[1]);
    for (const Entity doomed : e) {
        EXPECT_TRUE(mentions(EXPECT_LINKS_KEPT(world, Errc::still_targeted, destroy(doomed)),
                             {to_string(e[1]), to_string(debtor), "Owes", "Remove"}));
    }
    attach(debtor, e[0]);
    destroy(e[0]);
    EXPECT_EQ(world.size(), 0U);
}

TEST_P(Pairs, ACascadeOntoAWalkedRowThrows) {
    world.relations().define<Likes>(cascading);
    const Entity target = world.spawn(Enemy{});
    add_pair(world.spawn(Position{}), likes, target);
    world.query<const Position>().each(
        [&](const Position&) { EXPECT_LINKS_KEPT(world, Errc::iterating, destroy(target)); });
    EXPECT_EQ(world.size(), 2U);
}

TEST_P(Pairs, ARelationCanBeMadeAtRunTime) {
    const ComponentId docked =
        world.component({.name = "Docked", .size = 128, .alignment = 128, .storage = storage()});
    const ComponentId near = world.component({.name = "Near", .storage = storage()});
    world.relations().define(docked, {.exclusive = true});
    const Ids e = spawn_points(world, 3);
    alignas(128) const char bay[128] = "bay 7";
    add_pair(e[0], docked, e[1]);
    set_pair(e[0], docked, e[2], bay);
    add_pair(e[0], near, e[1]);

    const void* const value = world.relations().get(e[0], docked, e[2]);
    EXPECT_STREQ(static_cast<const char*>(value), "bay 7");
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(value) % 128, 0U);
    EXPECT_FALSE(world.relations().has(e[0], docked, e[1]));
    EXPECT_TRUE(world.relations().has_direct(e[0], near, e[1]));
    EXPECT_EQ(world.relations().options(docked), RelationOptions{.exclusive = true});
    EXPECT_LINKS_KEPT(world, Errc::invalid_component, add_pair(e[0], ComponentId{}, e[1]));
}

TEST_F(PairCalls, AskingAcceptsAnyIdAndRegistersNothing) {
    const auto [stale, successor] = reuse_a_slot(world);
    Relations pairs = world.relations();
    EXPECT_FALSE(pairs.has<Likes>(successor, successor) || pairs.remove<Likes>(stale, stale));
    EXPECT_TRUE(pairs.targets<Likes>(successor).empty());
    EXPECT_FALSE(world.find_component<Likes>());

    pairs.add<Owes>(successor, successor);
    EXPECT_FALSE(pairs.has<Owes>(stale, successor) || pairs.remove<Owes>(successor, stale));
    EXPECT_EQ(pairs.try_get_mut<Owes>(stale, stale), nullptr);
    EXPECT_EQ(pairs.remove_targets<Owes>(stale) + pairs.sources<Owes>(stale).size(), 0U);
    EXPECT_TRUE(
        mentions(EXPECT_ERROR(Errc::missing_component, pairs.get<Likes>(successor, successor)),
                 {to_string(successor), "Likes"}));
    EXPECT_TRUE(
        mentions(EXPECT_LINKS_KEPT(world, Errc::dead_entity, pairs.add<Owes>(successor, stale)),
                 {to_string(stale), "Owes"}));
    EXPECT_LINKS_KEPT(world, Errc::dead_entity, pairs.set(stale, successor, Owes{}));
}

TEST_F(PairCalls, OptionsAreChosenOnceBeforeTheFirstUse) {
    const Entity entity = world.spawn();
    Relations pairs = world.relations();
    EXPECT_EQ(pairs.define<Likes>(cascading), pairs.define<Likes>(cascading));
    EXPECT_TRUE(
        mentions(EXPECT_ERROR(Errc::invalid_component, pairs.define<Likes>(refusing)), {"Likes"}));
    pairs.add<Owes>(entity, entity);
    EXPECT_ERROR(Errc::invalid_component, pairs.define<Owes>(cascading));

    world.component<Mass>({.transient = true});
    const ComponentId pinned = world.component<Pinned>({.storage = Storage::stable});
    EXPECT_ERROR(Errc::invalid_component, pairs.add<Mass>(entity, entity));
    EXPECT_ERROR(Errc::invalid_component, pairs.define(pinned, {}));
}

TEST_F(PairCalls, PairsAreRemovedBySourceByTargetOrAll) {
    const Ids e = spawn_points(world, 3);
    Relations pairs = world.relations();
    for (const Entity source : e) {
        pairs.add_batch<Counted>(Ids(3, source), e);
    }
    EXPECT_EQ(pairs.remove_targets<Counted>(e[0]), 3U);
    EXPECT_EQ(pairs.remove_sources<Counted>(e[1]), 2U);
    EXPECT_EQ(listed(pairs.targets<Counted>(e[1])), (Ids{e[0], e[2]}));
    EXPECT_EQ(pairs.remove_batch<Counted>(Ids{e[1], e[1], Entity{}}, Ids(3, e[0])), 1U);
    EXPECT_EQ(pairs.clear<Counted>(), 3U);
    EXPECT_EQ(Counted::live(), 0);
}

TEST_F(PairCalls, ABatchIsItsVerbForEachPairInTurn) {
    const Ids e = spawn_points(world, 3);
    Relations pairs = world.relations();
    pairs.define<Owes>({.exclusive = true});
    pairs.set_batch(Ids{e[0], e[1], e[0], e[0]}, Ids{e[1], e[2], e[2], e[2]},
                    std::vector<Owes>{{1}, {2}, {3}, {4}});
    EXPECT_EQ(listed(pairs.sources<Owes>(e[2])), (Ids{e[1], e[0]}));
    EXPECT_EQ(pairs.get_mut<Owes>(e[0], e[2]).coins, 4);
    EXPECT_EQ(pairs.count<Owes>(), 2U);

    pairs.set(e[0], e[1], Owned{std::make_unique<int>(7)});
    EXPECT_EQ(*pairs.get<Owned>(e[0], e[1]).value, 7);
}

TEST_F(PairCalls, ABatchIsAllOrNothing) {
    const Ids e = spawn_points(world, 3);
    Relations pairs = world.relations();
    pairs.set(e[0], e[0], Counted(1));
    EXPECT_LINKS_KEPT(world, Errc::invalid_batch, pairs.add_batch<Counted>(e, Ids{e[0]}));
    EXPECT_LINKS_KEPT(world, Errc::invalid_batch, pairs.remove_batch<Counted>(e, Ids{e[0]}));
    EXPECT_LINKS_KEPT(world, Errc::invalid_batch, pairs.set_batch(e, e, std::vector<Counted>(2)));
    EXPECT_LINKS_KEPT(world, Errc::dead_entity, pairs.add_batch<Counted>(e, Ids{e[1], e[2], {}}));

    const Counted value(2);
    Counted::fail_after(2);
    EXPECT_ROLLED_BACK(world, pairs.set_batch(e, e, value));
    EXPECT_EQ(pairs.count<Counted>(), 1U);
    EXPECT_EQ(pairs.get<Counted>(e[0], e[0]).value(), 1);
}

TEST_F(PairCalls, ARefusedTargetCanGoInOneBatchWithItsSources) {
    world.relations().define<Owes>(refusing);
    const Ids e = spawn_points(world, 3);
    world.relations().add_batch<Owes>(Ids{e[1], e[2]}, Ids(2, e[0]));
    EXPECT_LINKS_KEPT(world, Errc::still_targeted, world.destroy_batch(Ids{e[1], e[0]}));
    EXPECT_EQ(world.destroy_batch(e), 3U);
}

TEST_F(PairCalls, ALoopMayRemoveThePairItIsAtOrDestroyItsEnd) {
    const Entity hub = world.spawn();
    const Ids e = spawn_points(world, 20);
    Relations pairs = world.relations();
    pairs.add_batch<Likes>(Ids(e.size(), hub), e);
    pairs.add_batch<Likes>(e, Ids(e.size(), hub));
    Ids targets;
    for (const Entity target : pairs.targets<Likes>(hub)) {
        append(targets, target);
        pairs.remove<Likes>(hub, target);
    }
    Ids sources;
    for (const Entity source : pairs.sources<Likes>(hub)) {
        append(sources, source);
        world.destroy(source);
    }
    EXPECT_EQ(targets, e);
    EXPECT_EQ(sources, e);
}

} // namespace
} // namespace varve::test
