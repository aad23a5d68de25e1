#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "history/scene.hpp"

namespace varve::test {
namespace {

// Few of these fit in a page.
struct Bulky {
    int numbers[2000] = {};
};

void append_all(std::string& text, const char* title, const EntityRange& range) {
    for (const Entity entity : range) {
        text += title + to_string(entity);
    }
}

// All the links of these entities, read without the hash.
template <class State>
std::string links_of(const State& state, const Ids& ids) {
    const RelationsView pairs = state.relations();
    std::string text;
    for (const Entity entity : ids) {
        const Entity parent = state.hierarchy().parent(entity);
        const std::string_view name = state.names().get(entity);
        EXPECT_TRUE(name.empty() || state.names().find_child(parent, name) == entity);
        text += '\n' + to_string(entity) + " under " + to_string(parent) + ' ' + std::string(name);
        append_all(text, " child ", state.hierarchy().children(entity));
        append_all(text, " likes ", pairs.targets<Likes>(entity));
        append_all(text, " liked by ", pairs.sources<Likes>(entity));
        append_all(text, " labelled by ", pairs.sources<Label>(entity));
        for (const Entity target : pairs.targets<Label>(entity)) {
            text += " labels " + to_string(target) + pairs.get<Label>(entity, target).text;
        }
        for (const Entity target : pairs.targets<Bulky>(entity)) {
            text += " weighs " + std::to_string(pairs.get<Bulky>(entity, target).numbers[1999]);
        }
    }
    return text;
}

class LinkHistory : public WorldTest {
protected:
    LinkHistory() { world.spawn_batch(ids); }

    // One change to a link of any kind, or to who is alive.
    void mutate() {
        const Entity one = pick();
        const Entity other = pick();
        const int number = static_cast<int>(random_() % 100000);
        Relations pairs = world.relations();
        switch (random_() % 12) {
        case 0:
        case 1:
            if (one != other && !world.hierarchy().is_ancestor(one, other)) {
                world.hierarchy().attach(one, other);
            }
            break;
        case 2:
            world.hierarchy().detach(one);
            break;
        case 3:
            world.names().set(one, std::string(random_() % 3 == 0 ? random_() % 4000 : 0, 'x') +
                                       to_string(one));
            break;
        case 4:
            world.names().remove(one);
            break;
        case 5:
        case 6:
            pairs.add<Likes>(one, other);
            break;
        case 7:
            pairs.set(one, other, Label{long_text(number)});
            break;
        case 8:
            pairs.add<Bulky>(one, other);
            pairs.get_mut<Bulky>(one, pairs.target<Bulky>(one)).numbers[1999] = number;
            break;
        case 9:
            pairs.remove<Likes>(one, pairs.target<Likes>(one));
            break;
        case 10:
            pairs.remove_sources<Label>(one);
            break;
        default:
            if (number % 4 == 0) {
                world.destroy(one);
            }
        }
    }

    void mutate(std::size_t times) {
        for (; times != 0; --times) {
            mutate();
        }
    }

    std::size_t below(std::size_t limit) { return random_() % limit; }

    Ids ids = Ids(700);

private:
    // Half of the picks are among a few, which gives those long lists.
    Entity pick() {
        Entity& entity = ids[below(2) == 0 ? below(20) * 35 : below(ids.size())];
        return world.alive(entity) ? entity : entity = world.spawn();
    }

    std::mt19937 random_{7};
};

TEST_F(LinkHistory, SnapshotsComeBackInAnyOrder) {
    struct Saved {
        Snapshot snapshot;
        Ids ids;
        std::string links;
        std::uint64_t hash;
    };
    world.relations().define<Label>({.symmetric = true});
    std::vector<Saved> saved;
    mutate(3000);
    for (int round = 0; round < 40; ++round) {
        saved.push_back({snapshot(world), ids, links_of(world, ids), state_hash(world)});
        ASSERT_EQ(state_hash(saved.back().snapshot), saved.back().hash);
        mutate(below(2) == 0 ? below(4) : below(300));
        if (below(4) == 0) {
            world.shrink();
        }
        if (below(2) == 0) {
            const Saved& past = saved[below(saved.size())];
            ASSERT_EQ(diff(past.snapshot, saved.back().snapshot).empty(),
                      past.hash == saved.back().hash);
            restore(world, past.snapshot);
            ids = past.ids;
            ASSERT_TRUE(is_valid(world));
            ASSERT_EQ(state_hash(world), past.hash);
            ASSERT_EQ(links_of(world, ids), past.links);
            ASSERT_EQ(links_of(past.snapshot, ids), past.links);
        }
    }
}

TEST_F(LinkHistory, PagesThatShrinkFreedComeBack) {
    const Snapshot bare = snapshot(world);
    const Ids first = ids;
    mutate(2000);
    const Snapshot linked = snapshot(world);
    const std::string links = links_of(world, ids);

    restore(world, bare);
    EXPECT_EQ(links_of(world, first), links_of(bare, first));
    world.shrink();
    EXPECT_EQ(state_hash(world), state_hash(bare));
    restore(world, linked);
    EXPECT_EQ(links_of(world, ids), links);

    world.destroy_batch(ids);
    world.shrink();
    EXPECT_EQ(state_hash(world), state_hash(snapshot(world)));
    restore(world, linked);
    EXPECT_EQ(links_of(world, ids), links);
    EXPECT_EQ(state_hash(world), state_hash(linked));
}

TEST_F(LinkHistory, LinksGoToAForkAndToAWorldWithOtherIds) {
    mutate(2000);
    const Snapshot saved = snapshot(world);
    World other;
    const Entity stranger = other.spawn(Position{});
    other.relations().set(stranger, stranger, Position{1, 2});
    other.relations().set(stranger, stranger, Label{long_text()});
    other.names().set(stranger, "stranger");
    static_cast<void>(state_hash(other));
    restore(other, saved);
    World copy = fork(saved);

    for (const World* restored : {&other, &copy}) {
        EXPECT_TRUE(is_valid(*restored));
        EXPECT_EQ(links_of(*restored, ids), links_of(world, ids));
        EXPECT_EQ(state_hash(*restored), state_hash(world));
        EXPECT_EQ(to_string(diff(saved, snapshot(*restored))), "");
    }
}

TEST_F(LinkHistory, ASnapshotCopiesOnlyTheBlocksThatChanged) {
    Ids children(many);
    world.spawn_batch(children);
    world.hierarchy().attach_batch(children, ids[0]);
    world.relations().add_batch<Likes>(children, shuffled(children));
    const Snapshot before = snapshot(world);
    EXPECT_EQ(snapshot(world).bytes(before), 0U);

    world.hierarchy().detach(children[5000]);
    const Snapshot after = snapshot(world);
    EXPECT_EQ(after.hierarchy().parent(children[5000]), Entity{});
    EXPECT_GT(before.bytes(), std::size_t{many} * 72);
    EXPECT_LT(after.bytes(before), 8000U);
}

TEST_F(LinkHistory, OptionsTravelEvenWithoutPairs) {
    struct Follow {
        int gap;
        Entity leader;
    };
    const RelationOptions options{.exclusive = true,
                                  .on_target_destroyed = OnTargetDestroyed::cascade};
    const ComponentId likes = world.component<Likes>();
    const ComponentId follow = world.component<Follow>(
        {.on_instantiate = OnInstantiate::skip, .entity_fields = {&Follow::leader}});
    const Snapshot undefined = snapshot(world);
    world.relations().define<Likes>(options);
    const Snapshot saved = snapshot(world);
    EXPECT_EQ(state_hash(saved), state_hash(undefined));

    const World copy = fork(saved);
    EXPECT_EQ(saved.relations().options(likes), options);
    EXPECT_EQ(copy.relations().options(likes), options);
    for (const ComponentInfo& info : {saved.info(follow), copy.info(follow)}) {
        EXPECT_EQ(info.on_instantiate, OnInstantiate::skip);
        ASSERT_EQ(info.entity_fields.size(), 1U);
        EXPECT_EQ(info.entity_fields[0].offset(), offsetof(Follow, leader));
    }

    World plain_relation;
    plain_relation.relations().define<Likes>({});
    EXPECT_TRUE(
        mentions(EXPECT_REFUSED(plain_relation, Errc::incompatible, restore(plain_relation, saved)),
                 {"Likes", "options"}));
    EXPECT_FALSE(plain_relation.find_component<Follow>());
    World copied;
    copied.component<Follow>({.entity_fields = {&Follow::leader}});
    EXPECT_REFUSED(copied, Errc::incompatible, restore(copied, saved));
    World no_fields;
    no_fields.component<Follow>({.on_instantiate = OnInstantiate::skip});
    EXPECT_REFUSED(no_fields, Errc::incompatible, restore(no_fields, saved));
}

TEST_F(LinkHistory, APairWhoseCopyThrowsChangesNothing) {
    world.relations().set_batch(ids, shuffled(ids), Counted(1));
    Counted::fail_after(600);
    EXPECT_ROLLED_BACK(world, snapshot(world));

    const Snapshot before = snapshot(world);
    const std::size_t removed =
        world.relations().remove_batch<Counted>(every_nth(ids, 2), every_nth(shuffled(ids), 2));
    Counted::fail_after(600);
    EXPECT_ROLLED_BACK(world, restore(world, before));
    EXPECT_EQ(world.relations().count<Counted>(), ids.size() - removed);
    restore(world, before);
    EXPECT_EQ(world.relations().count<Counted>(), ids.size());
    EXPECT_EQ(Counted::live(), 2 * static_cast<int>(ids.size()));
}

TEST_F(LinkHistory, PairsThatCannotBeCopiedOrHashedAreNamed) {
    const std::uint64_t bare = state_hash(world);
    world.relations().set(ids[0], ids[1], Owned{});
    EXPECT_TRUE(mentions(EXPECT_ERROR(Errc::invalid_component, snapshot(world)), {"Owned"}));
    EXPECT_TRUE(mentions(EXPECT_ERROR(Errc::invalid_component, state_hash(world)), {"Owned"}));
    world.relations().clear<Owned>();
    EXPECT_EQ(state_hash(world), bare);
    EXPECT_EQ(state_hash(snapshot(world)), bare);
}

TEST_F(LinkHistory, UndoingALinkGivesTheOldHash) {
    const std::uint64_t bare = state_hash(world);
    std::vector<std::uint64_t> hashes{bare};
    world.hierarchy().attach(ids[600], ids[0]);
    hashes.push_back(state_hash(world));
    world.names().set(ids[1], "one");
    hashes.push_back(state_hash(world));
    world.relations().add<Likes>(ids[0], ids[1]);
    hashes.push_back(state_hash(world));
    EXPECT_EQ(std::ranges::adjacent_find(hashes), hashes.end());

    world.relations().remove<Likes>(ids[0], ids[1]);
    EXPECT_EQ(state_hash(world), hashes[2]);
    world.names().remove(ids[1]);
    EXPECT_EQ(state_hash(world), hashes[1]);
    world.hierarchy().detach(ids[600]);
    EXPECT_EQ(state_hash(world), bare);
}

TEST_F(LinkHistory, TheHashIgnoresWhereUnrelatedPairsAndNamesAreKept) {
    World other = fork(snapshot(world));
    const auto link = [](World& in, Entity entity) {
        in.relations().set(entity, entity, Label{to_string(entity)});
        in.names().set(entity, to_string(entity));
    };
    const Ids reordered = shuffled(ids);
    for (std::size_t at = 0; at < ids.size(); ++at) {
        link(world, ids[at]);
        link(other, reordered[at]);
    }
    EXPECT_EQ(state_hash(world), state_hash(other));
    EXPECT_TRUE(diff(snapshot(world), snapshot(other)).empty());
}

TEST_F(LinkHistory, AKeptQueryFollowsARestoredHierarchy) {
    const Entity first = world.spawn(Position{});
    const Entity second = world.spawn(Position{});
    world.hierarchy().attach(first, second);
    const Snapshot saved = snapshot(world);
    world.hierarchy().detach(first);
    world.hierarchy().attach(second, first);
    auto query = world.query<const Position>();
    EXPECT_EQ(visited(query.parents_first()), (Ids{first, second}));
    restore(world, saved);
    EXPECT_EQ(visited(query.parents_first()), (Ids{second, first}));
}

TEST_F(LinkHistory, AChainAMillionDeepNeedsNoRecursion) {
    Ids chain(1'000'000);
    world.spawn_batch(chain);
    for (std::size_t at = 1; at < chain.size(); ++at) {
        world.hierarchy().attach(chain[at], chain[at - 1]);
    }
    const Snapshot saved = snapshot(world);
    world.destroy(chain[0]);
    restore(world, saved);
    EXPECT_EQ(world.hierarchy().root(chain.back()), chain[0]);
    EXPECT_EQ(saved.hierarchy().depth(chain.back()), chain.size() - 1);
    EXPECT_EQ(state_hash(world), state_hash(saved));
}

} // namespace
} // namespace varve::test
