// Reading and comparing the links of snapshots.
#include <vector>

#include "history/scene.hpp"

namespace varve::test {
namespace {

using LinkChange = LinkDifference::Kind;
using LinkDifferences = std::vector<LinkDifference>;

struct Owes {
    int coins = 0;
};

struct Mesh {
    int id = 0;
};

template <class... Filters, class State>
Ids positioned(const State& state) {
    Ids ids;
    state.template each<Filters...>(
        [&ids](Entity entity, const Position&) { append(ids, entity); });
    return ids;
}

template <class State>
std::vector<std::pair<Entity, int>> meshes(const State& state) {
    std::vector<std::pair<Entity, int>> seen;
    state.each([&seen](Entity entity, const Mesh& mesh) { seen.emplace_back(entity, mesh.id); });
    return seen;
}

STORAGE_SUITE(SnapshotLinks);

TEST_P(SnapshotLinks, TermsOnRelationsMatchInTheWorldsOrder) {
    const Ids ids = shuffled(spawn_movers(world, 300));
    EXPECT_EQ((snapshot(world).count<Position, Without<Related<Likes>>>()), 300U);
    world.relations().define<Owes>({.symmetric = true});
    for (std::size_t at = 0; at < 100; ++at) {
        world.relations().add<Likes>(ids[at], ids[299 - at]);
        world.add<Likes>(ids[at + 50]);
    }
    world.relations().add<Owes>(ids[0], ids[1]);
    const Snapshot saved = snapshot(world);

    EXPECT_EQ(saved.count<Related<Likes>>(), 100U);
    EXPECT_EQ(saved.count<Related<Owes>>(), 2U);
    EXPECT_EQ(saved.count<Related<Mesh>>(), 0U);
    EXPECT_EQ((saved.count<Position, FromParent<const Mass>>()), 300U);
    EXPECT_EQ(positioned<Related<Likes>>(saved), positioned<Related<Likes>>(world));
    EXPECT_EQ(positioned<Without<Related<Likes>>>(saved),
              positioned<Without<Related<Likes>>>(world));
}

TEST_P(SnapshotLinks, FromParentGivesTheNearestAncestorsEnabledValue) {
    const Ids chain = {world.spawn(Position{1}), world.spawn(Position{2}), world.spawn(),
                       world.spawn(Position{4})};
    for (std::size_t at = 1; at < chain.size(); ++at) {
        world.hierarchy().attach(chain[at], chain[at - 1]);
    }
    world.disable<Position>(chain[1]);
    std::vector<std::pair<float, float>> seen;
    snapshot(world).each([&](const Position& own, FromParent<const Position> above) {
        seen.emplace_back(own.x, above != nullptr ? above->x : 0);
    });
    EXPECT_EQ(seen, (std::vector<std::pair<float, float>>{{1, 0}, {4, 1}}));
}

TEST_P(SnapshotLinks, InstancesSeeWhatTheirPrefabShares) {
    world.component<Mesh>({.storage = GetParam(), .on_instantiate = OnInstantiate::share});
    const Entity base = world.spawn(Prefab{}, Mesh{1}, Position{});
    Ids ids(100);
    world.prefabs().instantiate(world.prefabs().variant(base), ids);
    world.set(ids[1], Mesh{2});
    world.set(ids[2], Mesh{3});
    world.disable<Mesh>(ids[2]);
    const Entity plain = world.spawn(Position{});
    const Snapshot saved = snapshot(world);

    EXPECT_TRUE(saved.has<Mesh>(ids[0]) && saved.enabled<Mesh>(ids[0]));
    EXPECT_FALSE(saved.owns<Mesh>(ids[0]));
    EXPECT_TRUE(saved.owns<Mesh>(ids[1]));
    EXPECT_EQ(&saved.get<Mesh>(ids[0]), &saved.get<Mesh>(base));
    EXPECT_EQ(saved.get<Mesh>(ids[1]).id, 2);
    EXPECT_FALSE(saved.has<Mesh>(plain));
    EXPECT_EQ(saved.count<With<Mesh>>(), 99U);
    EXPECT_EQ((saved.count<AnyOf<Mesh, Enemy>>()), 99U);
    EXPECT_EQ(meshes(saved), meshes(world));
    EXPECT_EQ(positioned<Without<Mesh>>(saved), positioned<Without<Mesh>>(world));

    world.disable<Mesh>(base);
    EXPECT_EQ(snapshot(world).enabled<Mesh>(ids[0]), world.enabled<Mesh>(ids[0]));
    EXPECT_EQ(meshes(snapshot(world)), meshes(world));
    restore(world, saved);
    EXPECT_EQ(meshes(world), meshes(saved));
    EXPECT_EQ(meshes(fork(saved)), meshes(saved));
}

// Whether a sparse set or the tables lead the scan depends on which has fewer rows.
TEST_P(SnapshotLinks, ExcludingASharedComponentKeepsTheWorldsOrder) {
    world.component<Mesh>({.on_instantiate = OnInstantiate::share});
    Ids ids(20);
    world.spawn_batch(ids, Velocity{});
    for (const Entity entity : shuffled(ids)) {
        world.set(entity, Position{});
    }
    world.spawn_batch(ids, Velocity{}, Mesh{});
    EXPECT_EQ((positioned<With<Velocity>, Without<Mesh>>(snapshot(world))),
              (positioned<With<Velocity>, Without<Mesh>>(world)));
}

class LinkDiffs : public WorldTest {
protected:
    LinkDiffs() {
        world.component<Likes>({.name = "Likes"});
        world.component<Owes>({.name = "Owes"});
        world.spawn_batch(ids);
        for (std::size_t at = 1; at <= 3; ++at) {
            world.hierarchy().attach(ids[at], ids[0]);
            world.relations().add<Likes>(ids[0], ids[at]);
            world.relations().set(ids[at], ids[0], Owes{1});
        }
        world.names().set(ids[1], "one");
        before = snapshot(world);
    }

    // The same with and without shared blocks.
    LinkDifferences changes() {
        const Snapshot after = snapshot(world);
        const Diff found = diff(before, after);
        EXPECT_EQ(found.empty(), state_hash(world) == state_hash(before));
        World other;
        other.component<Mesh>();
        restore(other, after);
        EXPECT_EQ(to_string(diff(before, snapshot(other))), to_string(found));
        return found.links;
    }

    Ids ids = Ids(6);
    Snapshot before;
};

TEST_F(LinkDiffs, ListParentsAndNamesButNoOrderThatFollowsFromThem) {
    world.hierarchy().detach(ids[2]);
    world.hierarchy().attach_before(ids[4], ids[1]);
    world.names().remove(ids[1]);
    world.names().set(ids[5], "one");
    EXPECT_EQ(changes(), (LinkDifferences{{ids[1], LinkChange::name_changed},
                                          {ids[2], LinkChange::parent_changed},
                                          {ids[4], LinkChange::parent_changed},
                                          {ids[5], LinkChange::name_changed}}));
}

TEST_F(LinkDiffs, ListEachKindOfReordering) {
    world.hierarchy().attach(ids[1], ids[0]);
    EXPECT_EQ(changes(), (LinkDifferences{{ids[0], LinkChange::children_reordered}}));

    restore(world, before);
    world.relations().remove<Likes>(ids[0], ids[1]);
    world.relations().add<Likes>(ids[0], ids[1]);
    EXPECT_EQ(changes(), (LinkDifferences{{ids[0], LinkChange::targets_reordered, "Likes"}}));

    restore(world, before);
    world.relations().remove<Owes>(ids[1], ids[0]);
    world.relations().set(ids[1], ids[0], Owes{1});
    EXPECT_EQ(changes(), (LinkDifferences{{ids[0], LinkChange::sources_reordered, "Owes"}}));
}

TEST_F(LinkDiffs, ListPairsAndPrintThem) {
    world.relations().remove<Likes>(ids[0], ids[1]);
    world.relations().add<Likes>(ids[0], ids[4]);
    world.relations().get_mut<Owes>(ids[2], ids[0]).coins = 2;
    EXPECT_EQ(changes(), (LinkDifferences{{ids[0], LinkChange::pair_added, "Likes", ids[4]},
                                          {ids[0], LinkChange::pair_removed, "Likes", ids[1]},
                                          {ids[2], LinkChange::pair_changed, "Owes", ids[0]}}));
    EXPECT_TRUE(
        mentions(to_string(diff(before, snapshot(world))),
                 {to_string(ids[2]) + ": Owes pair with " + to_string(ids[0]) + " changed\n"}));
}

TEST_F(LinkDiffs, TellASlotsNewEntityFromItsOldOne) {
    world.destroy(ids[3]);
    const Entity successor = world.spawn();
    ASSERT_EQ(successor.index(), ids[3].index());
    world.hierarchy().attach_before(successor, ids[1]);
    world.relations().add<Likes>(ids[0], successor);
    EXPECT_EQ(changes(), (LinkDifferences{{ids[0], LinkChange::pair_added, "Likes", successor},
                                          {ids[0], LinkChange::pair_removed, "Likes", ids[3]}}));
}

TEST_F(LinkDiffs, SayWhenAPairsValueCannotBeCompared) {
    world.relations().set(ids[0], ids[1], Name{"old"});
    before = snapshot(world);
    world.relations().get_mut<Name>(ids[0], ids[1]).text = "new";
    const Diff found = diff(before, snapshot(world));
    ASSERT_EQ(found.links.size(), 1U);
    EXPECT_EQ(found.links[0].kind, LinkChange::pair_unknown);
}

} // namespace
} // namespace varve::test
