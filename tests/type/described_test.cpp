#include <new>
#include <string>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

// Describes `Counted` as a script or a C program would. The context counts calls.
Lifecycle counted_lifecycle(int& calls) {
    return {
        .construct =
            [](void* to, void* context) {
                ++*static_cast<int*>(context);
                ::new (to) Counted(70);
            },
        .copy = [](void* to, const void* from,
                   void*) { ::new (to) Counted(*static_cast<const Counted*>(from)); },
        .relocate =
            [](void* to, void* from, void*) {
                ::new (to) Counted(static_cast<Counted&&>(*static_cast<Counted*>(from)));
                static_cast<Counted*>(from)->~Counted();
            },
        .destroy = [](void* value, void*) { static_cast<Counted*>(value)->~Counted(); },
        .context = &calls,
    };
}

ComponentInfo counted_info(Storage storage, int& calls) {
    return {"Scripted", sizeof(Counted), alignof(Counted), storage, counted_lifecycle(calls)};
}

STORAGE_SUITE(DescribedComponent);

TEST_P(DescribedComponent, PlainDataStartsAsZerosAndIsCopiedAsBytes) {
    const ComponentId id = world.component({.name = "Code", .size = 3, .storage = GetParam()});
    const Ids ids = spawn_movers(world, 100);
    for (const Entity entity : ids) {
        world.set(entity, id, "abc");
    }
    world.remove(ids[0], id);
    world.add(ids[0], id);
    world.add<Enemy>(ids[1]);
    const auto text = [&](Entity entity) {
        return std::string(static_cast<const char*>(world.get(entity, id)), 3);
    };
    EXPECT_EQ(text(ids[0]), std::string(3, '\0'));
    EXPECT_EQ(text(ids[1]), "abc");
    EXPECT_EQ(text(ids[99]), "abc");
}

TEST_P(DescribedComponent, OfSizeZeroIsATag) {
    const ComponentId id = world.component({.name = "Marked", .storage = GetParam()});
    const Ids ids = spawn_movers(world, 3);
    world.add(ids[0], id);
    world.set(ids[2], id, nullptr);
    EXPECT_EQ(matches(world.query({{id, Use::with}})), sorted({ids[0], ids[2]}));
}

TEST_P(DescribedComponent, IsMadeMovedAndDestroyedThroughItsLifecycle) {
    int constructions = 0;
    const ComponentId id = world.component(counted_info(GetParam(), constructions));
    const auto value_of = [&](Entity entity) {
        return static_cast<const Counted*>(world.get(entity, id))->value();
    };
    const Ids ids = spawn_movers(world, 3);
    world.add(ids[0], id);
    {
        const Counted value(5);
        world.set(ids[1], id, &value);
        Commands commands(world);
        commands.set(ids[2], id, &value);
        commands.apply();
    }
    world.add<Enemy>(ids[0]);
    world.destroy(ids[1]);
    EXPECT_EQ(constructions, 1);
    EXPECT_EQ(value_of(ids[0]), 70);
    EXPECT_EQ(value_of(ids[2]), 5);
    EXPECT_EQ(Counted::live(), 2);
}

TEST_P(DescribedComponent, WithADestructorButNoCopyCannotBeCopied) {
    int constructions = 0;
    ComponentInfo info = counted_info(GetParam(), constructions);
    info.lifecycle.copy = nullptr;
    const ComponentId id = world.component(info);
    const Entity entity = world.spawn();
    const Counted value(1);
    EXPECT_REFUSED(world, Errc::invalid_component, world.set(entity, id, &value));
}

TEST_P(DescribedComponent, GetsTheSameIdOnlyForTheSameDescription) {
    ComponentInfo info{.name = "Block", .size = 16, .alignment = 8, .storage = GetParam()};
    const ComponentId id = world.component(info);
    EXPECT_EQ(world.component(info), id);
    EXPECT_EQ(world.component(world.info(id)), id);
    EXPECT_EQ(world.find_component("Block"), id);
    info.size = 24;
    EXPECT_ERROR(Errc::invalid_component, world.component(info));
}

TEST_P(DescribedComponent, NeedsANameAndALayoutThatCanExist) {
    const ComponentInfo bad[] = {
        {.name = "", .size = 4},
        {.name = "Bad", .size = 4, .alignment = 0},
        {.name = "Bad", .size = 6, .alignment = 3},
        {.name = "Bad", .size = 6, .alignment = 4},
    };
    for (ComponentInfo info : bad) {
        info.storage = GetParam();
        EXPECT_ERROR(Errc::invalid_component, world.component(info));
    }
    EXPECT_FALSE(world.find_component("Bad"));
}

} // namespace
} // namespace varve::test
