#include <varve/handle.hpp>

#include "relation/fixture.hpp"

namespace varve::test {
namespace {

LINK_SUITE(Tree);
using TreeCalls = WorldTest;

TEST_P(Tree, ChildrenKeepTheirOrderWhateverComponentsTheyGain) {
    const Ids e = spawn_points(world, 4);
    for (const Entity child : {e[3], e[1], e[2]}) {
        attach(child, e[0]);
    }
    world.set(e[1], Health{1});
    world.add<Enemy>(e[3]);
    world.remove<Position>(e[2]);
    world.shrink();
    EXPECT_EQ(children_of(world, e[0]), (Ids{e[3], e[1], e[2]}));
}

TEST_P(Tree, AttachingAgainMakesTheChildTheLast) {
    const Ids e = spawn_points(world, 4);
    world.hierarchy().attach_batch(Ids{e[1], e[2], e[3]}, e[0]);
    attach(e[1], e[0]);
    EXPECT_EQ(children_of(world, e[0]), (Ids{e[2], e[3], e[1]}));
}

TEST_P(Tree, ReparentingTakesTheSubtreeAlong) {
    const Ids e = spawn_chain(world, 4);
    const Entity other = world.spawn();
    attach(e[2], other);
    const HierarchyView tree = world.hierarchy();
    EXPECT_EQ(children_of(world, e[1]), Ids{});
    EXPECT_EQ(listed(tree.ancestors(e[3])), (Ids{e[2], other}));
    EXPECT_EQ(tree.depth(e[3]), 2U);
    EXPECT_EQ(tree.root(e[3]), other);
    EXPECT_TRUE(tree.is_ancestor(other, e[3]));
    EXPECT_FALSE(tree.is_ancestor(e[0], e[3]));
    EXPECT_FALSE(tree.is_ancestor(e[3], e[3]));

    detach(e[2]);
    EXPECT_EQ(tree.parent(e[2]), Entity{});
    EXPECT_EQ(tree.root(e[2]), e[2]);
    EXPECT_EQ(tree.depth(e[3]), 1U);
    EXPECT_EQ(children_of(world, other), Ids{});
}

TEST_P(Tree, AttachBeforePutsTheChildAheadOfASibling) {
    const Ids e = spawn_points(world, 5);
    world.hierarchy().attach_batch(Ids{e[1], e[2]}, e[0]);
    attach_before(e[3], e[1]);
    attach_before(e[4], e[2]);
    EXPECT_EQ(children_of(world, e[0]), (Ids{e[3], e[1], e[4], e[2]}));
    attach_before(e[2], e[3]);
    attach_before(e[1], e[4]);
    EXPECT_EQ(children_of(world, e[0]), (Ids{e[2], e[3], e[1], e[4]}));
    EXPECT_TRUE(mentions(EXPECT_LINKS_KEPT(world, Errc::invalid_link, attach_before(e[1], e[0])),
                         {to_string(e[0])}));
}

TEST_P(Tree, ReorderTakesEachChildExactlyOnce) {
    const Ids e = spawn_points(world, 5);
    world.hierarchy().attach_batch(Ids{e[1], e[2], e[3]}, e[0]);
    reorder(e[0], {e[3], e[1], e[2]});
    EXPECT_EQ(children_of(world, e[0]), (Ids{e[3], e[1], e[2]}));
    for (const Ids& order : {Ids{e[1], e[2]}, Ids{e[1], e[2], e[2]}, Ids{e[1], e[2], e[4]},
                             Ids{e[1], e[2], e[3], e[4]}}) {
        EXPECT_TRUE(mentions(EXPECT_LINKS_KEPT(world, Errc::invalid_link, reorder(e[0], order)),
                             {to_string(e[0])}));
    }
}

TEST_P(Tree, RefusesToMakeAnEntityItsOwnAncestor) {
    const Ids e = spawn_chain(world, 4);
    EXPECT_TRUE(mentions(EXPECT_LINKS_KEPT(world, Errc::cycle, attach(e[1], e[3])),
                         {to_string(e[1]), to_string(e[3]), "cycle", "etach"}));
    EXPECT_LINKS_KEPT(world, Errc::cycle, attach(e[0], e[1]));
    EXPECT_LINKS_KEPT(world, Errc::cycle, attach(e[3], e[3]));
    EXPECT_LINKS_KEPT(world, Errc::cycle, attach_before(e[0], e[3]));
    EXPECT_LINKS_KEPT(world, Errc::cycle, attach_before(e[2], e[3]));
}

TEST_P(Tree, DestroyingAnEntityDestroysItsDescendantsAndNothingElse) {
    const Ids e = spawn_chain(world, 4);
    const Entity sibling = put_under(world, e[0], world.spawn(Counted(1)));
    put_under(world, e[2], world.spawn(Counted(2), Enemy{}));
    destroy(e[1]);
    EXPECT_EQ(world.size(), 2U);
    EXPECT_EQ(children_of(world, e[0]), Ids{sibling});
    EXPECT_EQ(Counted::live(), 1);
}

TEST_P(Tree, ADestroyedChildIsGoneFromItsParentsChildren) {
    const Entity parent = world.spawn();
    const Ids e = spawn_points(world, 5);
    world.hierarchy().attach_batch(e, parent);
    for (const Entity child : {e[0], e[4], e[2]}) {
        destroy(child);
    }
    EXPECT_EQ(children_of(world, parent), (Ids{e[1], e[3]}));
}

TEST_P(Tree, TheNextEntityInASlotHasNoneOfItsLinks) {
    const Ids old = spawn_chain(world, 3);
    destroy(old[0]);
    const Ids e = spawn_points(world, 3);
    EXPECT_EQ(children_of(world, e[0]), Ids{});
    EXPECT_EQ(world.hierarchy().parent(e[2]), Entity{});

    attach(e[1], e[0]);
    detach(old[1]);
    EXPECT_EQ(children_of(world, e[0]), Ids{e[1]});
    EXPECT_EQ(children_of(world, old[0]), Ids{});
    EXPECT_FALSE(world.hierarchy().is_ancestor(old[0], e[1]));
}

TEST_P(Tree, DisablingASubtreeHidesTheDescendantsThatItHasNow) {
    const Ids e = spawn_chain(world, 4);
    disable_subtree(e[1]);
    const Entity later = put_under(world, e[2], world.spawn(Position{}));
    EXPECT_EQ(matches(world.query<const Position>()), (Ids{e[0], later}));
    enable_subtree(e[2]);
    EXPECT_EQ(matches(world.query<const Position>()), (Ids{e[0], e[2], e[3], later}));
    EXPECT_EQ(world.get<Position>(e[3]).x, 3);
}

TEST_P(Tree, LinksMakeNoTablesAndMoveNoRows) {
    const Ids e = spawn_points(world, 50);
    const Position* const address = &world.get<Position>(e[7]);
    const std::size_t tables = world.memory().tables.reserved;
    for (std::size_t i = 1; i < e.size(); ++i) {
        attach(e[i], e[i - 1]);
        set_name(e[i], "link");
        add_pair(e[i], likes, e[i - 1]);
    }
    EXPECT_EQ(world.memory().tables.reserved, tables);
    EXPECT_EQ(&world.get<Position>(e[7]), address);
    EXPECT_EQ(visited(world.query<const Position>()), e);
}

TEST_P(Tree, WhatWouldMoveAWalkedDescendantThrows) {
    const Entity root = world.spawn(Enemy{});
    const Entity child = put_under(world, root, world.spawn(Position{}));
    const Entity prefab = world.spawn(Prefab{});
    world.query<const Position>().each([&](const Position&) {
        EXPECT_TRUE(mentions(EXPECT_LINKS_KEPT(world, Errc::iterating, destroy(root)),
                             {to_string(child), "Commands"}));
        EXPECT_LINKS_KEPT(world, Errc::iterating, disable_subtree(root));
        EXPECT_LINKS_KEPT(world, Errc::iterating, attach(root, prefab));
        EXPECT_LINKS_KEPT(world, Errc::iterating, world.add<Prefab>(root));
    });
    EXPECT_TRUE(world.alive(child));
}

TEST_F(TreeCalls, DescendantsComeDepthFirst) {
    const Ids e = spawn_points(world, 7);
    world.hierarchy().attach_batch(Ids{e[4], e[1], e[6]}, e[0]);
    world.hierarchy().attach_batch(Ids{e[3], e[2]}, e[4]);
    world[e[5]].attach(e[2]);
    EXPECT_EQ(listed(world.hierarchy().descendants(e[0])),
              (Ids{e[4], e[3], e[2], e[5], e[1], e[6]}));
    EXPECT_EQ(listed(world.hierarchy().descendants(e[4])), (Ids{e[3], e[2], e[5]}));
    EXPECT_EQ(listed(world.hierarchy().descendants(e[3])), Ids{});
}

TEST_F(TreeCalls, AskingAcceptsADeadIdAndChangingNamesIt) {
    const auto [stale, successor] = reuse_a_slot(world);
    const Entity root = world.spawn();
    const Entity leaf = put_under(world, put_under(world, root, successor), world.spawn());
    Hierarchy tree = world.hierarchy();
    for (const Entity dead : {stale, Entity{}, Entity::from_bits(0x1234'0000'5678)}) {
        EXPECT_EQ(tree.parent(dead), Entity{});
        EXPECT_EQ(tree.root(dead), Entity{});
        EXPECT_EQ(tree.depth(dead), 0U);
        EXPECT_TRUE(tree.children(dead).empty() && tree.ancestors(dead).empty());
        EXPECT_TRUE(tree.descendants(dead).empty());
        EXPECT_FALSE(tree.is_ancestor(dead, leaf) || tree.detach(dead));

        EXPECT_TRUE(mentions(EXPECT_LINKS_KEPT(world, Errc::dead_entity, tree.attach(dead, root)),
                             {to_string(dead)}));
        EXPECT_TRUE(mentions(EXPECT_LINKS_KEPT(world, Errc::dead_entity, tree.attach(leaf, dead)),
                             {to_string(dead)}));
        EXPECT_LINKS_KEPT(world, Errc::dead_entity, tree.attach_before(leaf, dead));
        EXPECT_LINKS_KEPT(world, Errc::dead_entity, tree.reorder(dead, {}));
        EXPECT_LINKS_KEPT(world, Errc::dead_entity, tree.disable_subtree(dead));
    }
}

TEST_F(TreeCalls, ABatchIsAllOrNothing) {
    const Ids e = spawn_chain(world, 3);
    const Entity first = put_under(world, e[0], world.spawn(), "twin");
    const Entity second = put_under(world, e[1], world.spawn(), "twin");
    Hierarchy tree = world.hierarchy();
    EXPECT_LINKS_KEPT(world, Errc::cycle, tree.attach_batch(Ids{first, e[0]}, e[2]));
    EXPECT_LINKS_KEPT(world, Errc::dead_entity, tree.attach_batch(Ids{first, Entity{}}, e[2]));
    EXPECT_LINKS_KEPT(world, Errc::duplicate_name, tree.attach_batch(Ids{first, second}, e[2]));
    EXPECT_LINKS_KEPT(world, Errc::duplicate_name, tree.detach_batch(Ids{e[1], first, second}));
    EXPECT_EQ(tree.detach_batch(Ids{e[0], first, Entity{}, first, e[2]}), 2U);
}

TEST_F(TreeCalls, ABatchMayDestroyParentsAndTheirChildrenInAnyOrder) {
    const Ids e = spawn_chain(world, 200);
    world.destroy_batch(shuffled(every_nth(Ids(e.begin() + 1, e.end()), 3)));
    EXPECT_EQ(world.size(), 1U);
    EXPECT_EQ(children_of(world, e[0]), Ids{});
}

TEST_F(TreeCalls, ALoopMayUnlinkOrDestroyTheChildItIsAt) {
    const Entity parent = world.spawn();
    const Entity other = world.spawn();
    const Ids e = spawn_points(world, 6);
    world.hierarchy().attach_batch(e, parent);
    Ids seen;
    for (const Entity child : world.hierarchy().children(parent)) {
        append(seen, child);
        if (seen.size() % 3 == 0) {
            world.destroy(child);
        } else if (seen.size() % 3 == 1) {
            world.hierarchy().detach(child);
        } else {
            world.hierarchy().attach(child, other);
        }
    }
    EXPECT_EQ(seen, e);
    EXPECT_EQ(children_of(world, other), (Ids{e[1], e[4]}));
}

TEST_F(TreeCalls, ALoopThatLosesItsPlaceThrows) {
    const Entity parent = world.spawn();
    const Ids e = spawn_points(world, 3);
    world.hierarchy().attach_batch(e, parent);
    auto at = world.hierarchy().children(parent).begin();
    world.destroy_batch(Ids{e[0], e[1]});
    EXPECT_TRUE(mentions(EXPECT_ERROR(Errc::iterating, ++at), {to_string(parent), "vector"}));
}

TEST_F(TreeCalls, ALoopOverAncestorsMayDetachEach) {
    const Ids e = spawn_chain(world, 4);
    Ids seen;
    for (const Entity ancestor : world.hierarchy().ancestors(e[3])) {
        append(seen, ancestor);
        world.hierarchy().detach(ancestor);
    }
    EXPECT_EQ(seen, (Ids{e[2], e[1], e[0]}));
}

TEST_F(TreeCalls, ALoopThatWouldSkipAChildThrows) {
    const Ids e = spawn_points(world, 4);
    world.hierarchy().attach_batch(Ids{e[1], e[2], e[3]}, e[0]);
    auto child = world.hierarchy().children(e[0]).begin();
    world.hierarchy().attach_before(world.spawn(), e[2]);
    ++child;
    EXPECT_EQ(*++child, e[2]);
    EXPECT_REFUSED(world, Errc::iterating, ++child);
}

TEST_F(TreeCalls, ALoopOverDescendantsThrowsOnlyIfItsWayDownMoves) {
    const Ids e = spawn_chain(world, 3);
    const Entity uncle = put_under(world, e[0], world.spawn());
    Ids seen;
    for (const Entity descendant : world.hierarchy().descendants(e[0])) {
        append(seen, descendant);
        world.hierarchy().attach(world.spawn(), world.spawn());
    }
    EXPECT_EQ(seen, (Ids{e[1], e[2], uncle}));

    for (const Entity moved : {e[1], e[2]}) {
        world.hierarchy().reorder(e[0], Ids{e[1], uncle});
        auto descendant = world.hierarchy().descendants(e[0]).begin();
        EXPECT_EQ(*++descendant, e[2]);
        world.hierarchy().attach(moved, e[0]);
        EXPECT_REFUSED(world, Errc::iterating, ++descendant);
    }
}

} // namespace
} // namespace varve::test
