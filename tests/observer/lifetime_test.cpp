#include <memory>
#include <utility>

#include "observer/journal.hpp"
#include "support/counting_resource.hpp"

namespace varve::test {
namespace {

JOURNAL_SUITE(Handles);

TEST_P(Handles, ACallbackLivesAsLongAsItsHandle) {
    Observer handle = world.on_add<Frozen>(
        [this, held = Counted(7)](Entity entity) { note("add", entity, held.value()); });
    Observer moved = std::move(handle);
    world.spawn(Frozen{});
    EXPECT_TRUE(moved);
    moved.reset();
    EXPECT_FALSE(moved);
    EXPECT_EQ(Counted::live(), 0);
    world.spawn(Frozen{});
    EXPECT_EQ(journal(), "add 0=7");
}

TEST_P(Handles, AReleasedCallbackLivesAsLongAsTheWorld) {
    Observer handle = world.on_add<Frozen>(
        [this, held = Counted(7)](Entity entity) { note("add", entity, held.value()); });
    handle.release();
    EXPECT_FALSE(handle);
    handle.reset();
    World moved = std::move(world);
    world = World();
    moved.spawn(Frozen{});
    EXPECT_EQ(journal(), "add 0=7");
}

TEST_P(Handles, ACallbackMayDropItsOwnHandleAndOthers) {
    Observer self;
    Observer next;
    self = world.on_add<Frozen>([&, held = std::make_unique<Counted>(1)](Entity entity) {
        self.reset();
        next.reset();
        note("self", entity, held->value());
    });
    next = world.on_add<Frozen>([this](Entity entity) { note("next", entity); });
    const Observer last = world.on_add<Frozen>([this](Entity entity) { note("last", entity); });
    Ids e(2);
    world.spawn_batch(e, Frozen{});
    EXPECT_EQ(journal(), "self 0=1, last 0, last 1");
    EXPECT_EQ(Counted::live(), 0);
}

TEST_P(Handles, ObserversMadeInACallbackSeeLaterChanges) {
    int calls = 0;
    Observer maker = world.on_add<Frozen>([&](Entity) {
        for (int i = 0; i < 100; ++i) {
            observers.push_back(world.on_add<Frozen>([&calls](Entity) { ++calls; }));
        }
    });
    world.spawn(Frozen{});
    maker.reset();
    EXPECT_EQ(calls, 0);
    world.spawn(Frozen{});
    EXPECT_EQ(calls, 100);
}

TEST_P(Handles, ACallbackMayOwnAnotherHandle) {
    Observer inner = world.on_add<Frozen>([this](Entity entity) { note("inner", entity); });
    Observer outer = world.on_add<Frozen>([held = std::move(inner)](Entity) {});
    world.spawn(Frozen{});
    outer.reset();
    world.spawn(Frozen{});
    EXPECT_EQ(journal(), "inner 0");
}

TEST_P(Handles, AHandleMayOutliveItsWorld) {
    CountingResource memory;
    Observer handle;
    {
        World brief({.memory = &memory});
        handle = brief.on_add<Frozen>([held = Counted(1)](Entity) {});
        brief.on_enter<Frozen>([held = Counted(2)](Entity) {}).release();
    }
    EXPECT_EQ(memory.bytes(), 0U);
    EXPECT_EQ(Counted::live(), 0);
    EXPECT_FALSE(handle);
    handle.release();
}

TEST_P(Handles, ADyingWorldTellsItsObserversWhileResourcesAndLinksAreThere) {
    {
        World dying;
        register_components(dying, GetParam());
        dying.set_resource(Counted(7));
        const Entity parent = dying.spawn(Health{1}, Disabled{});
        const Entity child = dying.spawn(Health{2});
        dying.hierarchy().attach(child, parent);
        dying.relations().define<Hit>({.on_target_destroyed = OnTargetDestroyed::refuse});
        dying.relations().add<Hit>(parent, child);
        observers.push_back(dying.on_remove<Health>(
            [this, &dying, parent, child](Entity entity, const Health&, Commands& commands) {
                EXPECT_EQ(dying.hierarchy().parent(child), parent);
                note("remove", entity, dying.resource<Counted>().value());
                commands.spawn(Health{3}, Counted(3));
                throw 1;
            }));
        observers.push_back(dying.on_exit<With<Health>>([this](Entity at) { note("exit", at); }));
        observers.push_back(dying.relations().on_remove<Hit>(
            [this](Entity source, Entity, const Hit&) { note("pair", source); }));
    }
    EXPECT_EQ(sorted_journal(), "exit 1, pair 0, remove 0=7, remove 1=7");
}

} // namespace
} // namespace varve::test
