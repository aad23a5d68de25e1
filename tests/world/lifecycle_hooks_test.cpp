// What a component's copy constructor, move constructor and destructor may do with the world.
#include <functional>
#include <utility>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

std::function<void()> on_copy;
std::function<void()> on_move;
std::function<void()> on_destroy;

void run(const std::function<void()>& hook) {
    if (hook) {
        hook();
    }
}

// The destructor of one that was moved from runs no hook.
struct Hooked {
    Hooked() = default;
    Hooked(const Hooked& /*other*/) noexcept { run(on_copy); }
    Hooked(Hooked&& other) noexcept : owns(std::exchange(other.owns, false)) { run(on_move); }

    ~Hooked() {
        if (owns) {
            run(on_destroy);
        }
    }

    bool owns = true;
};

class LifecycleHooks : public StorageTest {
protected:
    LifecycleHooks() { world.component<Hooked>({.storage = GetParam()}); }
    ~LifecycleHooks() override { on_copy = on_move = on_destroy = nullptr; }

    // A hook that expects every kind of query to be refused.
    std::function<void()> refused_queries() {
        return [this, query = world.query<const Health>()] {
            ++calls;
            EXPECT_ERROR(Errc::reentered, query.count());
            EXPECT_ERROR(Errc::reentered, query.begin());
            EXPECT_ERROR(Errc::reentered, world.count<Health>());
            EXPECT_ERROR(Errc::reentered, world.each([](const Health&) {}));
        };
    }

    bool hook_ran() { return std::exchange(calls, 0) != 0; }

    const Hooked original{};
    int calls = 0;
};

INSTANTIATE_TEST_SUITE_P(, LifecycleHooks, testing::ValuesIn(storages), storage_name);

TEST_P(LifecycleHooks, AConstructorMayRecordASpawnDuringADirectOne) {
    Commands commands(world);
    Ids recorded;
    on_copy = [&] { append(recorded, commands.spawn(Health{})); };
    Ids direct;
    for (int i = 0; i < many; ++i) {
        append(direct, world.spawn(original, Position{}));
    }
    EXPECT_TRUE(is_valid(world));
    commands.apply();
    EXPECT_EQ(matches(world.query<const Position>()), sorted(direct));
    EXPECT_EQ(matches(world.query<const Health>()), sorted(recorded));
    EXPECT_EQ(world.size(), 2U * many);
}

// The batch fills a page of ids exactly, so the one that the constructor takes needs another.
TEST_P(LifecycleHooks, AConstructorMayRecordASpawnDuringABatch) {
    Commands commands(world);
    Entity recorded;
    on_copy = [&] { recorded = recorded ? recorded : commands.spawn(Health{}); };
    Ids batch(4096);
    world.spawn_batch(batch, original, Position{});
    EXPECT_TRUE(is_valid(world));
    EXPECT_FALSE(world.alive(recorded));
    commands.apply();
    EXPECT_EQ(matches(world.query<const Position>()), sorted(batch));
    EXPECT_EQ(matches(world.query<const Health>()), Ids{recorded});
    EXPECT_EQ(world.size(), 4097U);
}

TEST_P(LifecycleHooks, AConstructorMayQueryAndSeesTheWorldAsItWas) {
    const Ids ids = {world.spawn(Health{}), world.spawn(Health{})};
    const auto query = world.query<const Health>();
    Ids before = ids;
    on_copy = [&] {
        ++calls;
        EXPECT_EQ(matches(query), before);
    };
    world.set(ids[0], original);
    world.set(ids[0], original);
    world.set_batch(ids, original);
    append(before, world.spawn(original, Health{}));
    append(before, world.spawn(original, Health{})); // A shape that the world now knows.
    Ids batch(2);
    world.spawn_batch(batch, original, Health{});
    EXPECT_EQ(calls, 8);
}

TEST_P(LifecycleHooks, AnUpdateCallbackMayQuery) {
    const Ids ids = {world.spawn(Health{5}), world.spawn(Health{6})};
    Commands commands(world);
    commands.update<Mass>(ids[0], [&](Mass& mass) {
        world.each([&](const Health& health) { mass.kg += health.hp; });
    });
    commands.apply();
    EXPECT_EQ(world.get<Mass>(ids[0]).kg, 81);
}

TEST_P(LifecycleHooks, ADestructorCannotQuery) {
    Ids ids(7);
    world.spawn_batch(ids, original, Health{}, Name{long_text()});
    on_destroy = refused_queries();
    EXPECT_TRUE(world.destroy(ids[0]) && hook_ran());
    EXPECT_TRUE(world.remove<Hooked>(ids[1]) && hook_ran());
    EXPECT_TRUE(world.destroy_batch({&ids[2], 1}) == 1 && hook_ran());
    EXPECT_TRUE(world.remove_batch<Hooked>({&ids[3], 1}) == 1 && hook_ran());
    world.set(ids[4], original);
    EXPECT_TRUE(hook_ran());
    Commands commands(world);
    commands.destroy(ids[5]);
    commands.apply();
    EXPECT_TRUE(hook_ran());
    EXPECT_TRUE(world.clear<Hooked>() == 2 && hook_ran());
    EXPECT_EQ(world.count<Health>(), 4U);
}

TEST_P(LifecycleHooks, AMoveConstructorCannotQueryWhileRowsMove) {
    const Ids ids = {world.spawn(Hooked{}, Health{}), world.spawn(Hooked{}, Health{})};
    on_move = refused_queries();
    world.remove<Hooked>(ids[0]);
    EXPECT_EQ(hook_ran(), GetParam() != Storage::stable);
    world.add<Enemy>(ids[1]);
    EXPECT_EQ(hook_ran(), GetParam() == Storage::table || GetParam() == Storage::interleaved);
}

// A move into a new row may run before the row counts, where a query is safe, or after.
TEST_P(LifecycleHooks, AMoveConstructorNeverSeesAHalfMadeEntity) {
    world.destroy(world.spawn(Hooked{}, Health{7}));
    on_move = [&] {
        ++calls;
        try {
            EXPECT_EQ(world.count<Health>(), 0U);
        } catch (const Error& error) {
            EXPECT_EQ(error.code(), Errc::reentered);
        }
    };
    world.spawn(Hooked{}, Health{42});
    EXPECT_TRUE(hook_ran());
}

TEST_P(LifecycleHooks, ADestructorRunByRemoveCanLookUpTheEntitysOtherValues) {
    struct RegisteredLater {
        int value;
    };
    const auto spawn = [&](int n) {
        return world.spawn(original, Health{n}, Name{long_text(n)}, RegisteredLater{n});
    };
    const Entity entity = spawn(42);
    spawn(1);
    // Leaves other values in the row that the entity moves to.
    world.destroy(world.spawn(Health{7}, Name{}, RegisteredLater{7}));
    on_destroy = [&] {
        ++calls;
        EXPECT_EQ(world.get<Health>(entity).hp, 42);
        EXPECT_EQ(world.get<Name>(entity).text, long_text(42));
        EXPECT_EQ(world.get<RegisteredLater>(entity).value, 42);
    };
    world.remove<Hooked>(entity);
    EXPECT_EQ(calls, 1);
    world.set(entity, original);
    world.remove_batch<Hooked>({&entity, 1});
    EXPECT_EQ(calls, 2);
    world.set(entity, original);
    Commands commands(world);
    commands.remove<Hooked>(entity);
    commands.apply();
    EXPECT_EQ(calls, 3);
}

} // namespace
} // namespace varve::test
