// What a transaction sees, and how it ends.
#include <new>
#include <optional>
#include <string>

#include "concurrent/fixture.hpp"
#include "concurrent/model.hpp"

namespace varve::test {
namespace {

SHARED_STORAGE_SUITE(Transactions);
using TransactionLife = SharedTest;

template <class... Filters>
Ids matching(const Transaction& tx) {
    Ids ids;
    tx.each<Filters...>([&](Entity entity) { append(ids, entity); });
    return sorted(ids);
}

TEST_P(Transactions, ReadTheirOwnWritesWhichNobodyElseSeesOrHearsOfBeforeCommit) {
    const Entity hurt = shared.spawn(Health{1});
    const Entity doomed = shared.spawn(Health{2});
    Ids added;
    Ids written;
    Ids removed;
    const Observer observers[] = {
        shared.exclusive()->on_add<Health>([&](Entity e, const Health&) { append(added, e); }),
        shared.exclusive()->on_set<Health>([&](Entity e, const Health&) { append(written, e); }),
        shared.exclusive()->on_remove<Health>(
            [&](Entity e, const Health&) { append(removed, e); })};

    Transaction tx = shared.begin();
    tx.set(hurt, Health{10});
    tx.destroy(doomed);
    const Entity born = tx.spawn(Health{3});
    tx.get_mut<Health>(born).hp += 30;
    EXPECT_EQ(hp_of(tx, hurt), 10);
    EXPECT_EQ(hp_of(tx, born), 33);
    EXPECT_ERROR(Errc::dead_entity, tx.get<Health>(doomed));
    EXPECT_ERROR(Errc::missing_component, tx.get_mut<Mass>(hurt));
    EXPECT_EQ(matching<With<Health>>(tx), sorted({hurt, born}));

    EXPECT_EQ(hp_of(shared, hurt), 1);
    EXPECT_TRUE(shared.alive(doomed));
    EXPECT_FALSE(shared.alive(born) || snapshot(shared).alive(born) || shared.begin().alive(born));
    EXPECT_EQ(added.size() + written.size() + removed.size(), 0U);

    EXPECT_TRUE(commits(tx));
    EXPECT_EQ(hp_of(shared, hurt), 10);
    EXPECT_EQ(hp_of(shared, born), 33);
    EXPECT_EQ(added, Ids{born});
    EXPECT_EQ(sorted(written), sorted({hurt, born}));
    EXPECT_EQ(removed, Ids{doomed});
}

TEST_P(Transactions, QueriesFollowTheirOwnChangesToFiltersAndOptionalTerms) {
    Ids ids(3);
    shared.spawn_batch(ids, Position{}, Health{1});
    Transaction tx = shared.begin();
    tx.remove<Health>(ids[0]);
    tx.disable<Health>(ids[1]);
    tx.get_mut<Health>(ids[2]).hp = 7;
    int sum = 0;
    tx.each([&](const Position&, const Health* health) { sum += health ? health->hp : 100; });
    EXPECT_EQ(sum, 207);
    EXPECT_EQ(matching<Without<Health>>(tx), sorted({ids[0], ids[1]}));

    tx.add<Disabled>(ids[2]);
    EXPECT_EQ(matching<With<Health>>(tx), Ids{});
    EXPECT_EQ(matching<With<Disabled>>(tx), Ids{ids[2]});
}

TEST_P(Transactions, FromParentFollowsTheirOwnLinksAndValues) {
    const Entity root = shared.spawn(Health{1});
    const Entity middle = shared.spawn();
    const Entity leaf = shared.spawn(Position{});
    shared.hierarchy().attach(middle, root);
    Transaction tx = shared.begin();
    const auto inherited = [&] {
        int hp = -1;
        tx.each(
            [&](const Position&, FromParent<const Health> above) { hp = above ? above->hp : 0; });
        return hp;
    };
    EXPECT_EQ(inherited(), 0);
    tx.hierarchy().attach(leaf, middle);
    EXPECT_EQ(inherited(), 1);
    tx.set(middle, Health{2});
    EXPECT_EQ(inherited(), 2);
    tx.disable<Health>(middle);
    tx.set(root, Health{3});
    EXPECT_EQ(inherited(), 3);
    EXPECT_ERROR(Errc::cycle, tx.hierarchy().attach(root, leaf));
    EXPECT_FALSE(shared.hierarchy().parent(leaf));
    EXPECT_TRUE(commits(tx));
    EXPECT_EQ(shared.hierarchy().parent(leaf), middle);
}

TEST_P(Transactions, RelatedForgetsATargetThatTheyDestroyed) {
    const Entity fan = shared.spawn(Health{1});
    const Entity idol = shared.spawn();
    shared.exclusive()->relations().add<Likes>(fan, idol);
    Transaction tx = shared.begin();
    tx.set(fan, Health{2});
    EXPECT_EQ(matching<Related<Likes>>(tx), Ids{fan});
    tx.destroy(idol);
    EXPECT_EQ(matching<Related<Likes>>(tx), Ids{});
    EXPECT_EQ(matching<Without<Related<Likes>>>(tx), Ids{fan});
}

TEST_P(Transactions, SeeTheirOwnWritesThroughWhatAPrefabShares) {
    shared.component<Velocity>({.storage = GetParam(), .on_instantiate = OnInstantiate::share});
    const Entity prefab = shared.spawn(Prefab{}, Velocity{1});
    Ids ids(2);
    shared.exclusive()->prefabs().instantiate(prefab, ids);
    Transaction tx = shared.begin();
    const auto total = [&] {
        int sum = 0;
        tx.each([&](const Velocity& velocity) { sum += velocity.x; });
        return sum;
    };
    EXPECT_EQ(total(), 2);
    EXPECT_FALSE(tx.owns<Velocity>(ids[0]));
    tx.set(prefab, Velocity{10});
    tx.set(ids[1], Velocity{500});
    EXPECT_EQ(tx.get<Velocity>(ids[0]).x, 10);
    EXPECT_EQ(total(), 510);
    tx.remove<Velocity>(ids[1]);
    EXPECT_EQ(total(), 20);
    EXPECT_TRUE(commits(tx));
    EXPECT_EQ(shared.read<Velocity>(ids[1]).value().x, 10);
}

TEST_P(Transactions, DestroyCascadesThroughChildrenAndRelations) {
    Ids ids(5);
    shared.spawn_batch(ids, Health{1});
    shared.hierarchy().attach_batch(Ids{ids[1], ids[4]}, ids[0]);
    shared.exclusive()->relations().define<Likes>(
        {.on_target_destroyed = OnTargetDestroyed::cascade});
    shared.exclusive()->relations().add<Likes>(ids[2], ids[1]);

    Transaction tx = shared.begin();
    tx.hierarchy().attach(ids[3], ids[2]);
    tx.hierarchy().attach(tx.spawn(Health{2}), ids[3]);
    tx.hierarchy().detach(ids[4]);
    EXPECT_TRUE(tx.destroy(ids[0]));
    EXPECT_EQ(matching<With<Health>>(tx), Ids{ids[4]});
    EXPECT_EQ(shared.size(), 5U);
    EXPECT_TRUE(commits(tx));
    EXPECT_EQ(shared.size(), 1U);
    EXPECT_TRUE(shared.alive(ids[4]));
}

TEST_P(Transactions, ACallbackIsNotCalledForWhatItSpawnsOrDestroys) {
    Ids ids(100);
    shared.spawn_batch(ids, Health{1});
    Transaction tx = shared.begin();
    int calls = 0;
    tx.each([&](Health&) {
        ++calls;
        tx.spawn(Health{2});
        tx.destroy_batch(ids);
    });
    EXPECT_EQ(calls, 1);
    EXPECT_TRUE(commits(tx));
    EXPECT_EQ(shared.size(), 1U);
}

TEST_P(Transactions, RandomVerbsMeanWhatTheyDoOnAWorld) {
    const auto heal = [](Health& health, const Velocity&) { ++health.hp; };
    World model;
    register_components(model, GetParam());
    Ids ids{shared.spawn()};
    Ids model_ids{model.spawn()};
    Dice dice(static_cast<int>(GetParam()));
    Dice model_dice = dice;
    for (int round = 0; round < (is_abridged ? 3 : 25); ++round) {
        SCOPED_TRACE(round);
        const std::string before = describe(model, model_ids);
        const Transaction reader = shared.begin();
        Transaction tx = shared.begin();
        for (int step = 0; step < 40; ++step) {
            ASSERT_EQ(random_verb(tx, ids, dice), random_verb(model, model_ids, model_dice));
            if (step == round) {
                tx.each(heal);
                model.each(heal);
            }
        }
        const std::string expected = describe(model, model_ids);
        ASSERT_EQ(describe(tx, ids), expected);
        ASSERT_TRUE(commits(tx));
        ASSERT_EQ(describe(*shared.exclusive(), ids), expected);
        ASSERT_EQ(describe(reader, ids), before);

        // A short list keeps the verbs meeting on the same entities.
        while (ids.size() > 50) {
            ASSERT_EQ(shared.destroy(ids.front()), model.destroy(model_ids.front()));
            ids.erase(ids.begin());
            model_ids.erase(model_ids.begin());
        }
        ASSERT_EQ(describe(shared.begin(), ids), describe(model, model_ids));
    }
}

// Sets up a world, and runs a transaction of every kind of change in it with a failure planned.
// Returns whether it committed.
template <class Plan>
bool is_all_or_nothing(Storage storage, const Plan& plan) {
    MeteredResource memory;
    SharedWorld shared({.memory = &memory});
    register_components(shared, storage);
    Ids ids(80);
    shared.spawn_batch(std::span(ids).first(6), Health{1}, Counted(1));
    shared.hierarchy().attach(ids[1], ids[0]);
    const std::string before = describe(*shared.exclusive(), ids);

    std::string expected = before;
    bool committed = false;
    try {
        plan(memory);
        Transaction tx = shared.begin();
        tx.destroy(ids[0]);
        tx.set(ids[2], Counted(2));
        tx.set(ids[3], Velocity{3});
        tx.remove<Counted>(ids[4]);
        tx.disable<Health>(ids[5]);
        ids[6] = tx.spawn(Counted(6));
        tx.spawn_batch(std::span(ids).subspan(7), Counted(7));
        tx.hierarchy().attach(ids[7], ids[2]);
        const std::string after = describe(tx, ids);
        committed = commits(tx);
        expected = after;
    } catch (const std::bad_alloc&) {   // NOLINT(bugprone-empty-catch): checked below.
    } catch (const Counted::Failure&) { // NOLINT(bugprone-empty-catch)
    }
    Counted::never_fail();
    memory.never_fail();
    EXPECT_EQ(describe(shared.begin(), ids), expected);
    EXPECT_EQ(describe(*shared.exclusive(), ids), expected);
    EXPECT_TRUE(is_valid(*shared.exclusive()));
    return committed;
}

TEST_P(Transactions, AreAllOrNothingWhenACopyThrows) {
    int successes = 0;
    const auto plan = [&](MeteredResource&) { Counted::fail_after(successes); };
    while (!is_all_or_nothing(GetParam(), plan)) {
        ASSERT_FALSE(HasFailure()) << "after " << successes << " copies";
        ASSERT_EQ(Counted::live(), 0);
        successes += successes < 20 && !is_abridged ? 1 : 17; // The rest are rows of the batch.
    }
    EXPECT_GT(successes, 0);
}

TEST_P(Transactions, AreAllOrNothingWhenMemoryRunsOut) {
    int successes = 0;
    const auto plan = [&](MeteredResource& resource) { resource.fail_after(successes); };
    while (!is_all_or_nothing(GetParam(), plan)) {
        ASSERT_FALSE(HasFailure()) << "after " << successes << " allocations";
        ASSERT_EQ(Counted::live(), 0);
        successes += is_abridged ? 11 : 1;
    }
    EXPECT_GT(successes, 0);
}

TEST_F(TransactionLife, EveryVerbThrowsOnceItHasEnded) {
    const Entity entity = shared.spawn(Health{1});
    Transaction ended[] = {shared.begin(), shared.begin(), shared.begin(), shared.begin()};
    ended[0].set(entity, Health{2});
    ended[1].set(entity, Health{3});
    EXPECT_TRUE(commits(ended[0]));
    EXPECT_TRUE(conflicts(ended[1]));
    ended[2].rollback();
    const Transaction moved = std::move(ended[3]);
    EXPECT_TRUE(moved.active());
    for (Transaction& tx : ended) {
        EXPECT_FALSE(tx.active());
        EXPECT_ERROR(Errc::detached, tx.alive(entity));
        EXPECT_ERROR(Errc::detached, tx.get<Health>(entity));
        EXPECT_ERROR(Errc::detached, tx.set(entity, Health{4}));
        EXPECT_ERROR(Errc::detached, matching<With<Health>>(tx));
        EXPECT_ERROR(Errc::detached, tx.commit());
        tx.rollback();
    }
    EXPECT_EQ(hp_of(shared, entity), 2);
}

TEST_F(TransactionLife, DroppingOneFreesItsValuesAndItsIdsStayDead) {
    Entity unborn;
    {
        Transaction tx = shared.begin();
        unborn = tx.spawn(Counted(1));
    }
    EXPECT_EQ(Counted::live(), 0);
    EXPECT_NE(shared.spawn(), unborn);
    EXPECT_FALSE(shared.alive(unborn));
}

TEST_F(TransactionLife, ItMayOutliveItsWorld) {
    std::optional<SharedWorld> brief(std::in_place, SharedWorldOptions{.memory = &memory});
    const Entity entity = brief->spawn(Counted(1));
    {
        Transaction tx = brief->begin();
        tx.set(entity, Counted(2));
        brief.reset();
        EXPECT_FALSE(tx.active());
        EXPECT_ERROR(Errc::detached, tx.alive(entity));
        EXPECT_ERROR(Errc::detached, tx.commit());
    }
    EXPECT_EQ(Counted::live(), 0);
}

TEST_F(TransactionLife, TransactRetriesAConflictUntilItsAttemptsRunOut) {
    const Entity entity = shared.spawn(Health{0});
    int attempts = 0;
    const auto work = [&](Transaction& tx) {
        tx.get_mut<Health>(entity).hp += 100;
        if (++attempts < 6) {
            shared.set(entity, Health{attempts});
        }
    };
    EXPECT_EQ(shared.transact(work, 3).error().code, Errc::conflict);
    EXPECT_EQ(attempts, 3);
    EXPECT_TRUE(shared.transact(work));
    EXPECT_EQ(hp_of(shared, entity), 105);
}

TEST_F(TransactionLife, TransactChangesNothingIfTheWorkRollsBackOrThrows) {
    bool throws = false;
    const auto work = [&](Transaction& tx) {
        tx.spawn();
        throws ? tx.add<Health>(Entity()) : tx.rollback();
    };
    EXPECT_TRUE(shared.transact(work));
    throws = true;
    EXPECT_ERROR(Errc::dead_entity, shared.transact(work));
    EXPECT_EQ(shared.size(), 0U);
}

TEST_F(TransactionLife, AnOldVersionIsFreedWhenItsLastReaderEnds) {
    Ids ids(many);
    shared.spawn_batch(ids, Wide{{1}});
    Transaction first = shared.begin();
    Transaction last = shared.begin();
    shared.set_batch(ids, Wide{{2}});
    EXPECT_EQ(shared.begin().get<Wide>(ids[0]).words[0], 2U);

    first.rollback();
    EXPECT_EQ(last.get<Wide>(ids[0]).words[0], 1U);
    const std::size_t held = memory.bytes();
    last.rollback();
    EXPECT_LE(memory.bytes() + many * sizeof(Wide), held);
}

TEST_F(TransactionLife, AnOldReaderOutlastsThousandsOfCommits) {
    Ids ids(101);
    shared.spawn_batch(ids, Health{0});
    const auto commit_many = [&] {
        for (std::size_t i = 0; i < 6000; ++i) {
            Transaction tx = shared.begin();
            ++tx.get_mut<Health>(ids[i < 10 ? 0 : 1 + i % 99]).hp;
            ASSERT_TRUE(commits(tx));
        }
    };
    Transaction stale = shared.begin();
    Transaction apart = shared.begin();
    const Health& kept = stale.get<Health>(ids[1]);
    commit_many();
    EXPECT_EQ(kept.hp + hp_of(stale, ids[0]) + hp_of(stale, ids[50]), 0);
    stale.set(ids[0], Health{-5});
    apart.set(ids[100], Health{7});
    EXPECT_TRUE(conflicts(stale)); // With the oldest commits alone.
    EXPECT_TRUE(commits(apart));

    // With no reader left, commits leave nothing behind.
    const std::size_t peak = memory.take_peak();
    commit_many();
    EXPECT_LE(memory.take_peak(), peak + 64 * 1024);
    int sum = 0;
    shared.begin().each([&](const Health& health) { sum += health.hp; });
    EXPECT_EQ(sum, 12007);
}

TEST_F(TransactionLife, TransactRefusesWorkThatCommitsByItself) {
    EXPECT_ERROR(Errc::reentered, shared.transact([](Transaction& tx) {
        tx.spawn();
        static_cast<void>(tx.commit());
    }));
    EXPECT_EQ(shared.size(), 0U);
}

TEST_F(TransactionLife, ASpawnPassesOverSlotsThatItStillSeesFilledAndThenFreesThem) {
    const Snapshot empty = snapshot(shared);
    Ids ids(100);
    shared.spawn_batch(ids, Health{1});
    Transaction tx = shared.begin();
    restore(*shared.exclusive(), empty);
    for (int count = 0; count < 3; ++count) {
        EXPECT_GT(tx.spawn(Health{2}).index(), ids.back().index());
    }
    EXPECT_EQ(hp_of(tx, ids[0]), 1);
    EXPECT_TRUE(commits(tx));
    EXPECT_EQ(shared.spawn(), ids[0]);
}

TEST_P(Transactions, KeepPrefabOffWhatTheyTookItFrom) {
    Ids ids(3);
    shared.spawn_batch(ids);
    shared.hierarchy().attach(ids[1], ids[0]);
    Transaction tx = shared.begin();
    tx.add<Prefab>(ids[0]);
    EXPECT_TRUE(tx.remove<Prefab>(ids[1]));
    tx.hierarchy().attach(ids[2], ids[1]);
    EXPECT_TRUE(commits(tx));
    EXPECT_TRUE(shared.has<Prefab>(ids[0]));
    EXPECT_FALSE(shared.has<Prefab>(ids[1]) || shared.has<Prefab>(ids[2]));
}

TEST_F(TransactionLife, ComponentsListsCommittedValuesAndItsOwn) {
    const Entity entity = shared.spawn(Health{1}, Position{});
    shared.transact([&](Transaction& tx) { tx.set(entity, Mass{2}); }).value();
    Transaction tx = shared.begin();
    tx[entity].remove<Position>().set(Mass{3}).add<Frozen>();
    const std::vector<ComponentValue> values = tx[entity].components();
    ASSERT_EQ(values.size(), 3U);
    EXPECT_EQ(values[0].id, shared.component<Health>());
    EXPECT_EQ(values[1].id, shared.component<Mass>());
    EXPECT_EQ(values[1].value, &tx[entity].get<Mass>());
    EXPECT_EQ(values[2].id, shared.component<Frozen>());
    EXPECT_TRUE(tx.components(Entity()).empty());
}

} // namespace
} // namespace varve::test
