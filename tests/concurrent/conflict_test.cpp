// Which changes make a commit fail, and which do not.
#include <span>

#include "concurrent/fixture.hpp"

namespace varve::test {
namespace {

SHARED_STORAGE_SUITE(Conflicts);
using LinkConflicts = SharedTest;

// One way to write the `Health` of an entity, which is the only one with `Frozen` enabled.
struct RivalWrite {
    const char* name;
    void (*write)(SharedWorld& world, Entity entity);
};

const RivalWrite rival_writes[] = {
    {"set", [](SharedWorld& w, Entity e) { w.set(e, Health{2}); }},
    {"set to the same value", [](SharedWorld& w, Entity e) { w.set(e, Health{1}); }},
    {"assign", [](SharedWorld& w, Entity e) { w.assign(e, Health{2}); }},
    {"disable", [](SharedWorld& w, Entity e) { w.disable<Health>(e); }},
    {"disable and enable",
     [](SharedWorld& w, Entity e) {
         w.disable<Health>(e);
         w.enable<Health>(e);
     }},
    {"remove", [](SharedWorld& w, Entity e) { w.remove<Health>(e); }},
    {"destroy", [](SharedWorld& w, Entity e) { w.destroy(e); }},
    {"set_batch", [](SharedWorld& w, Entity e) { w.set_batch({&e, 1}, Health{2}); }},
    {"remove_batch", [](SharedWorld& w, Entity e) { w.remove_batch<Health>({&e, 1}); }},
    {"destroy_batch", [](SharedWorld& w, Entity e) { w.destroy_batch({&e, 1}); }},
    {"commands",
     [](SharedWorld& w, Entity e) {
         Commands commands(w);
         commands.set(e, Health{2});
         commands.apply();
     }},
    {"each", [](SharedWorld& w, Entity) { w.each<With<Frozen>>([](Health& h) { h.hp = 2; }); }},
    {"claim",
     [](SharedWorld& w, Entity e) { w.access<Write<Health>>().get_mut<Health>(e).hp = 2; }},
    {"exclusive set", [](SharedWorld& w, Entity e) { w.exclusive()->set(e, Health{2}); }},
    {"exclusive get_mut",
     [](SharedWorld& w, Entity e) { w.exclusive()->get_mut<Health>(e).hp = 2; }},
    {"transaction",
     [](SharedWorld& w, Entity e) {
         w.transact([e](Transaction& tx) { tx.set(e, Health{2}); }).value();
     }},
};

TEST_P(Conflicts, ArePerEntityAndComponentWithEveryKindOfWrite) {
    for (const RivalWrite& rival : rival_writes) {
        SCOPED_TRACE(rival.name);
        Ids ids(2);
        shared.spawn_batch(ids, Health{1}, Mass{1}, Frozen{});
        const Entity target = ids[0];
        const Entity neighbour = ids[1];
        shared.disable<Frozen>(neighbour);

        Transaction same = shared.begin();
        Transaction destroyer = shared.begin();
        Transaction other_component = shared.begin();
        Transaction other_entity = shared.begin();
        Transaction reader = shared.begin();
        same.set(neighbour, Mass{9});
        same.set(target, Health{9});
        destroyer.destroy(target);
        other_component.set(target, Mass{5});
        other_entity.set(neighbour, Health{6});

        rival.write(shared, target);
        const int written = hp_of(shared, target);
        EXPECT_TRUE(conflicts(same));
        EXPECT_TRUE(conflicts(destroyer));
        EXPECT_TRUE(shared.alive(target) ? commits(other_component) : conflicts(other_component));
        EXPECT_TRUE(commits(other_entity));
        EXPECT_EQ(hp_of(reader, target), 1);
        EXPECT_TRUE(commits(reader));

        EXPECT_EQ(hp_of(shared, target), written);
        EXPECT_EQ(hp_of(shared.begin(), target), written);
        EXPECT_EQ(shared.read<Mass>(neighbour).value().kg, 1);
        shared.destroy_batch(ids);
    }
}

TEST_P(Conflicts, ComeFromEveryKindOfWriteInTheTransaction) {
    void (*const writes[])(Transaction&, Entity) = {
        [](Transaction& tx, Entity e) { tx.assign(e, Health{1}); },
        [](Transaction& tx, Entity e) { tx.get_mut<Health>(e); },
        [](Transaction& tx, Entity e) { tx.disable<Health>(e); },
        [](Transaction& tx, Entity e) { tx.remove<Health>(e); },
        [](Transaction& tx, Entity e) { tx.set_batch({&e, 1}, Health{3}); },
        [](Transaction& tx, Entity) { tx.clear<Health>(); },
        [](Transaction& tx, Entity) { tx.each([](Health&) {}); },
    };
    const Entity entity = shared.spawn(Health{1});
    for (const auto& write : writes) {
        Transaction tx = shared.begin();
        write(tx, entity);
        shared.set(entity, Health{2});
        EXPECT_TRUE(conflicts(tx)) << "write " << &write - writes;
    }
}

TEST_P(Conflicts, DoNotComeFromRowsThatMovedOrFromEarlierWrites) {
    Ids ids(3);
    shared.spawn_batch(ids, Health{1});
    const Transaction older = shared.begin();
    shared.set(ids[2], Health{2});
    Transaction tx = shared.begin();
    tx.set_batch(std::span(ids).last(2), Health{3});
    shared.destroy(ids[0]);
    shared.set(ids[1], Velocity{});
    shared.shrink();
    EXPECT_TRUE(commits(tx));
    EXPECT_EQ(hp_of(shared, ids[1]) + hp_of(shared, ids[2]), 6);
    EXPECT_TRUE(shared.has<Velocity>(ids[1]));
}

TEST_P(Conflicts, NameTheEntityAndSpareTheNextOneInItsSlot) {
    const Entity stale = shared.spawn(Health{1});
    Transaction tx = shared.begin();
    tx.set(stale, Health{2});
    shared.destroy(stale);
    const Entity successor = shared.spawn(Health{3});
    EXPECT_TRUE(mentions(tx.commit().error().message, {to_string(stale)}));
    EXPECT_EQ(hp_of(shared, successor), 3);
}

TEST_F(LinkConflicts, AttachesThatTogetherWouldCloseACycleConflict) {
    Ids ids(4);
    shared.spawn_batch(ids);
    shared.hierarchy().attach(ids[1], ids[0]);
    shared.hierarchy().attach(ids[3], ids[2]);
    Transaction first = shared.begin();
    Transaction second = shared.begin();
    Transaction same_child = shared.begin();
    first.hierarchy().attach(ids[0], ids[3]);
    second.hierarchy().attach(ids[2], ids[1]);
    same_child.hierarchy().attach(ids[0], ids[2]);
    EXPECT_TRUE(commits(first));
    EXPECT_TRUE(conflicts(second));
    EXPECT_TRUE(conflicts(same_child));
    EXPECT_FALSE(shared.hierarchy().parent(ids[2]));
}

TEST_F(LinkConflicts, ADestructionAndANewChildOfItsVictimConflictInEitherOrder) {
    const Entity parent = shared.spawn();
    const Entity child = shared.spawn();
    Transaction destroyer = shared.begin();
    destroyer.destroy(parent);
    shared.hierarchy().attach(child, parent);
    EXPECT_TRUE(conflicts(destroyer));
    EXPECT_EQ(shared.size(), 2U);

    Transaction attacher = shared.begin();
    attacher.hierarchy().attach(attacher.spawn(), child);
    shared.destroy(parent);
    EXPECT_TRUE(conflicts(attacher));
    EXPECT_EQ(shared.size(), 0U);
}

TEST_F(LinkConflicts, ACascadeConflictsIfItsSourceHasFoundAnotherTarget) {
    Ids ids(3);
    shared.spawn_batch(ids);
    shared.exclusive()->relations().define<Likes>(
        {.exclusive = true, .on_target_destroyed = OnTargetDestroyed::cascade});
    shared.exclusive()->relations().add<Likes>(ids[0], ids[1]);
    Transaction destroyer = shared.begin();
    EXPECT_EQ(destroyer.destroy_batch({&ids[1], 1}), 2U);
    shared.exclusive()->relations().add<Likes>(ids[0], ids[2]);
    EXPECT_TRUE(conflicts(destroyer));
    EXPECT_EQ(shared.size(), 3U);
}

TEST_P(Conflicts, DoNotComeFromCallsThatChangedNothing) {
    const Entity entity = shared.spawn(Health{1});
    Transaction tx = shared.begin();
    tx.set(entity, Health{2});
    tx.set(entity, Mass{2});
    EXPECT_ERROR(Errc::missing_component, shared.assign(entity, Mass{3}));
    EXPECT_ERROR(Errc::dead_entity, shared.set_batch(Ids{entity, Entity()}, Health{3}));
    shared.add<Health>(entity);
    Commands commands(shared);
    commands.add<Health>(entity);
    commands.apply();
    EXPECT_TRUE(commits(tx));
}

TEST_P(Conflicts, DoNotComeFromAnEarlierCommitOfAValueThatCannotBeCompared) {
    const Entity entity = shared.spawn(Name{"first"});
    shared.transact([&](Transaction& tx) { tx.set(entity, Name{"second"}); }).value();
    Transaction tx = shared.begin();
    tx.set(entity, Name{"third"});
    shared.exclusive()->spawn(Mass{});
    EXPECT_TRUE(commits(tx));
}

} // namespace
} // namespace varve::test
