// Iterations, pins and claims: who waits for them, and who is refused.
#include <atomic>
#include <chrono>
#include <string>
#include <thread>

#include "concurrent/fixture.hpp"

namespace varve::test {
namespace {

SHARED_STORAGE_SUITE(Pins);
using Holds = SharedTest;
using Claims = SharedTest;
using AccessTracking = SharedTest;

enum class Hold : std::uint8_t { iteration, pin, claim };

constexpr Hold all_holds[] = {Hold::iteration, Hold::pin, Hold::claim};

// Makes the call while it holds the `T` of an entity, which must be the only one with a `T`.
template <class T>
void holding(SharedWorld& shared, Hold hold, Entity entity, const Call& call) {
    if (hold == Hold::iteration) {
        shared.each([&](const T&) { call.run(call.closure); });
    } else if (hold == Hold::pin) {
        const Pin<T> pin = shared.pin<T>(entity);
        call.run(call.closure);
    } else {
        const auto claim = shared.access<Read<T>>();
        static_cast<void>(claim.template get<T>(entity));
        call.run(call.closure);
    }
}

// One way to take an entity out of its table, by giving it `Mass` or taking its `Velocity`.
struct RowMove {
    const char* name;
    void (*move)(SharedWorld& world, Entity entity);
};

const RowMove row_moves[] = {
    {"destroy", [](SharedWorld& w, Entity e) { w.destroy(e); }},
    {"set", [](SharedWorld& w, Entity e) { w.set(e, Mass{}); }},
    {"remove", [](SharedWorld& w, Entity e) { w.remove<Velocity>(e); }},
    {"clear", [](SharedWorld& w, Entity) { w.clear<Velocity>(); }},
    {"destroy_batch", [](SharedWorld& w, Entity e) { w.destroy_batch({&e, 1}); }},
    {"set_batch", [](SharedWorld& w, Entity e) { w.set_batch({&e, 1}, Mass{}); }},
    {"remove_batch", [](SharedWorld& w, Entity e) { w.remove_batch<Velocity>({&e, 1}); }},
    {"cascade", [](SharedWorld& w, Entity e) { w.destroy(w.hierarchy().parent(e)); }},
    {"commands",
     [](SharedWorld& w, Entity e) {
         Commands commands(w);
         commands.destroy(e);
         commands.apply();
     }},
    {"commit",
     [](SharedWorld& w, Entity e) { w.transact([e](Transaction& tx) { tx.destroy(e); }).value(); }},
    {"exclusive", [](SharedWorld& w, Entity e) { w.exclusive()->destroy(e); }},
    {"shrink",
     [](SharedWorld& w, Entity e) {
         w.shrink();
         w.destroy(e);
     }},
};

Entity spawn_movable(SharedWorld& shared) {
    const Entity entity = shared.spawn(Position{}, Velocity{});
    shared.hierarchy().attach(entity, shared.spawn());
    return entity;
}

bool has_moved(const SharedWorld& shared, Entity entity) {
    return !shared.has<Velocity>(entity) || shared.has<Mass>(entity);
}

TEST_F(Holds, AMoveWaitsForAnotherThreads) {
    for (const Hold hold : all_holds) {
        for (const RowMove& row : row_moves) {
            SCOPED_TRACE(row.name + (" beside hold " + std::to_string(static_cast<int>(hold))));
            const Entity entity = spawn_movable(shared);
            StoppedTask holder(
                [&] { holding<Position>(shared, hold, entity, VARVE_TEST_CALL(stop_here())); });
            Task mover([&] { row.move(shared, entity); });
            EXPECT_TRUE(mover.waits());
            EXPECT_FALSE(has_moved(shared, entity));
            holder.resume();
            EXPECT_EQ(mover.finish(), no_error);
            EXPECT_TRUE(has_moved(shared, entity));
            shared.destroy(entity);
        }
    }
}

TEST_F(Holds, AMoveIsRefusedUnderTheThreadsOwn) {
    for (const Hold hold : all_holds) {
        for (const RowMove& row : row_moves) {
            SCOPED_TRACE(row.name + (" under hold " + std::to_string(static_cast<int>(hold))));
            const Entity entity = spawn_movable(shared);
            const auto move = [&] { EXPECT_ERROR(Errc::iterating, row.move(shared, entity)); };
            holding<Position>(shared, hold, entity, VARVE_TEST_CALL(move()));
            EXPECT_FALSE(has_moved(shared, entity));
            shared.destroy(entity);
        }
    }
}

TEST_F(Holds, OtherTablesChangeFreelyEvenWhileAMoveWaits) {
    for (const Hold hold : all_holds) {
        const Entity entity = spawn_movable(shared);
        StoppedTask holder(
            [&] { holding<Position>(shared, hold, entity, VARVE_TEST_CALL(stop_here())); });
        const Task mover([&] { shared.destroy(entity); });
        EXPECT_TRUE(mover.waits());

        const Entity other = shared.spawn(Health{1});
        shared.set(other, Mass{});
        shared.each([](Health& health) { ++health.hp; });
        EXPECT_EQ(shared.pin<Health>(other)->hp, 2);
        EXPECT_TRUE(shared.destroy(other));
        shared.spawn(Velocity{});
        EXPECT_TRUE(shared.alive(entity));
        holder.resume();
    }
}

TEST_F(Holds, EndWhenACallbackThrows) {
    const Entity entity = shared.spawn(Position{});
    for (const Hold hold : all_holds) {
        const auto fail = [&] { shared.add<Health>(Entity()); };
        EXPECT_ERROR(Errc::dead_entity,
                     holding<Position>(shared, hold, entity, VARVE_TEST_CALL(fail())));
    }
    EXPECT_TRUE(shared.destroy(entity));
}

// Holds its own entity's `Mine`. Once resumed, it needs the end of the next thread's hold.
template <class Mine, class Next>
StoppedTask ring_member(SharedWorld& shared, Hold hold, Entity mine, Hold next_hold, Entity next) {
    return StoppedTask([=, &shared] {
        const auto reach = [&] {
            stop_here();
            if (next_hold == Hold::claim) {
                const auto claim = shared.access<Write<Next>>();
            } else {
                shared.destroy(next);
            }
        };
        holding<Mine>(shared, hold, mine, VARVE_TEST_CALL(reach()));
    });
}

void expect_one_deadlock(std::initializer_list<Task*> ring) {
    for (Task* task : ring) {
        task->resume();
    }
    int refused = 0;
    for (Task* task : ring) {
        if (const Errc error = task->finish(); error != no_error) {
            EXPECT_EQ(error, Errc::deadlock);
            ++refused;
        }
    }
    EXPECT_EQ(refused, 1);
}

TEST_F(Holds, OneOfTwoThreadsThatWaitForEachOtherIsRefused) {
    for (const Hold first : all_holds) {
        for (const Hold second : all_holds) {
            const Ids ids{shared.spawn(Position{}), shared.spawn(Health{})};
            StoppedTask a = ring_member<Position, Health>(shared, first, ids[0], second, ids[1]);
            StoppedTask b = ring_member<Health, Position>(shared, second, ids[1], first, ids[0]);
            expect_one_deadlock({&a, &b});
            shared.destroy_batch(ids);
        }
    }
}

TEST_F(Holds, OneOfThreeThreadsThatWaitInARingIsRefused) {
    using enum Hold;
    const Ids ids{shared.spawn(Position{}), shared.spawn(Health{}), shared.spawn(Mass{})};
    StoppedTask a = ring_member<Position, Health>(shared, iteration, ids[0], pin, ids[1]);
    StoppedTask b = ring_member<Health, Mass>(shared, pin, ids[1], claim, ids[2]);
    StoppedTask c = ring_member<Mass, Position>(shared, claim, ids[2], iteration, ids[0]);
    expect_one_deadlock({&a, &b, &c});
}

TEST_F(Holds, AThreadMayHoldAgainWhatAWriterWaitsFor) {
    const Entity entity = shared.spawn(Health{1});
    Pin<Health> pin = shared.pin<Health>(entity);
    const Task writer([&] { shared.destroy(entity); });
    EXPECT_TRUE(writer.waits());
    shared.each([&](const Health&) { EXPECT_TRUE(shared.pin<Health>(entity)); });
    pin.reset();
}

// Each reader stays in until the other has come in again, so the table is free only if new
// iterations are held back. A writer that starves is stopped by the watchdog.
TEST_F(Holds, OverlappingIterationsDoNotStarveAWriter) {
    const Entity entity = shared.spawn(Position{});
    std::atomic<int> entries = 0;
    on_threads(3, [&](int thread) {
        if (thread == 0) {
            while (entries < 4) {
                std::this_thread::yield();
            }
            shared.destroy(entity);
        }
        while (shared.alive(entity)) {
            shared.each([&](const Position&) {
                const int mine = ++entries;
                for (int patience = 50; patience > 0 && entries == mine; --patience) {
                    std::this_thread::sleep_for(std::chrono::milliseconds(1));
                }
            });
        }
    });
    EXPECT_EQ(shared.size(), 0U);
}

TEST_F(Holds, AnObserversCommandsTakeEffectOnlyOnceTheHoldEnds) {
    Entity victim;
    const Observer observer = shared.exclusive()->on_add<Enemy>(
        [&](Entity, Commands& commands) { commands.destroy(victim); });
    for (const Hold hold : all_holds) {
        SCOPED_TRACE(static_cast<int>(hold));
        victim = shared.spawn(Position{});
        {
            StoppedTask holder(
                [&] { holding<Position>(shared, hold, victim, VARVE_TEST_CALL(stop_here())); });
            const Task trigger([&] { shared.spawn(Enemy{}); });
            static_cast<void>(trigger.waits()); // It may wait, or leave the commands for later.
            EXPECT_TRUE(shared.alive(victim));
            holder.resume();
        }
        EXPECT_FALSE(shared.destroy(victim));
    }

    victim = shared.spawn(Position{});
    shared.each([&](const Position&) {
        shared.spawn(Enemy{});
        EXPECT_TRUE(shared.alive(victim));
    });
    EXPECT_FALSE(shared.alive(victim));
}

TEST_F(Holds, AnAppendDoesNotWaitForTheCommandsOfAnotherThreadsObserver) {
    const Entity victim = shared.spawn(Position{});
    const Observer killer = shared.exclusive()->on_add<Enemy>(
        [&](Entity, Commands& commands) { commands.destroy(victim); });
    const Observer idler = shared.exclusive()->on_add<Frozen>([](Entity) {});
    const StoppedTask holder([&] {
        shared.each([&](const Position&) {
            shared.spawn(Enemy{});
            stop_here();
        });
    });
    shared.spawn(Frozen{});
    EXPECT_TRUE(shared.alive(victim));
}

TEST_F(Holds, AnObserverThatThrowsAsAPinEndsDoesSoOnItsOwnThread) {
    const Entity victim = shared.spawn(Position{});
    const Observer killer = shared.exclusive()->on_add<Enemy>(
        [&](Entity, Commands& commands) { commands.destroy(victim); });
    const Observer thrower = shared.exclusive()->on_remove<Position>(
        [&](Entity, const Position&) { static_cast<void>(World().get<Mass>(victim)); });
    {
        const Pin<Position> pin = shared.pin<Position>(victim);
        shared.spawn(Enemy{});
    }
    EXPECT_FALSE(shared.alive(victim));
    EXPECT_EQ(Task([&] { shared.spawn(Enemy{}); }).finish(), no_error);
    EXPECT_ERROR(Errc::dead_entity, shared.spawn());
}

TEST_F(Holds, ABufferWaitsForWhatItLinksToTheDoomedInAnyOrder) {
    Ids chain(50);
    shared.spawn_batch(chain);
    shared.set(chain.back(), Position{});
    Pin<Position> pin = shared.pin<Position>(chain.back());
    Task destroyer([&] {
        Commands commands(shared);
        commands.destroy(chain.front());
        for (std::size_t at = chain.size() - 1; at != 0; --at) {
            commands.attach(chain[at], chain[at - 1]);
        }
        commands.apply();
    });
    EXPECT_TRUE(destroyer.waits());
    pin.reset();
    EXPECT_EQ(destroyer.finish(), no_error);
    EXPECT_EQ(shared.size(), 0U);
}

// The system gives the next thread the id of the one that has just ended.
TEST_F(Holds, AreNotInheritedFromAThreadThatHasEnded) {
    const Entity entity = shared.spawn(Position{});
    Pin<Position> pin;
    Task([&] { pin = shared.pin<Position>(entity); }).finish();
    Task destroyer([&] { shared.destroy(entity); });
    EXPECT_TRUE(destroyer.waits());
    pin.reset();
    EXPECT_EQ(destroyer.finish(), no_error);
}

TEST_P(Pins, AreNullWithoutAValueAndThenHoldNothing) {
    const Entity entity = shared.spawn(Position{});
    const Pin<Health> pin = shared.pin<Health>(entity);
    EXPECT_FALSE(pin || shared.pin<Position>(Entity()));
    EXPECT_TRUE(mentions(EXPECT_ERROR(Errc::missing_component, *pin), {"Health"}));
    EXPECT_TRUE(shared.destroy(entity));
}

TEST_P(Pins, KeepAValueInPlaceWhereverTheyAreMoved) {
    const Entity first = shared.spawn(Name{long_text(1)});
    const Entity entity = shared.spawn(Name{long_text(2)});
    Pin<Name> pin;
    {
        Pin<Name> taken = shared.pin<Name>(entity);
        pin = std::move(taken);
    }
    Ids ids(many);
    shared.spawn_batch(ids, Name{});
    shared.maintain();
    EXPECT_ERROR(Errc::iterating, shared.remove<Name>(entity));

    Task destroyer([&] { shared.destroy_batch(Ids{first, entity}); });
    EXPECT_TRUE(destroyer.waits());
    EXPECT_EQ(pin->text, long_text(2));
    EXPECT_EQ(Task([&] { pin.reset(); }).finish(), no_error);
    EXPECT_EQ(destroyer.finish(), no_error);
    EXPECT_FALSE(shared.alive(entity));
}

template <class... Uses>
void claim_and_stop(SharedWorld& shared) {
    const auto claim = shared.access<Uses...>();
    stop_here();
}

TEST_F(Claims, ReadersShareATypeAndKeepAWriterOut) {
    StoppedTask first([&] { claim_and_stop<Read<Health>>(shared); });
    StoppedTask second([&] { claim_and_stop<Read<Health>, Write<Mass>>(shared); });
    Task writer([&] { const auto claim = shared.access<Write<Health>>(); });
    EXPECT_EQ(first.finish(), no_error);
    EXPECT_TRUE(writer.waits());
    second.resume();
    EXPECT_EQ(writer.finish(), no_error);
}

TEST_F(Claims, AWriterKeepsOutOtherClaimsOfItsTypeAlone) {
    StoppedTask owner([&] { claim_and_stop<Write<Health>>(shared); });
    const Task reader([&] { const auto claim = shared.access<Read<Health>>(); });
    const Task writer([&] { const auto claim = shared.access<Write<Health>>(); });
    EXPECT_TRUE(reader.waits() && writer.waits());
    claim_and_stop<Write<Position>>(shared);
    shared.set(shared.spawn(), Health{1}); // Claims bind only those who take them.
    owner.resume();
}

TEST_F(Claims, NestOnOneThreadButDoNotUpgrade) {
    {
        const auto outer = shared.access<Read<Health>, Write<Mass>>();
        claim_and_stop<Read<Health>, Write<Mass>>(shared);
        claim_and_stop<Read<Mass>>(shared);
        const auto upgrade = [&] { claim_and_stop<Write<Position>, Write<Health>>(shared); };
        EXPECT_TRUE(mentions(EXPECT_ERROR(Errc::deadlock, upgrade()), {"Health"}));
        // The refused claim took nothing.
        const StoppedTask other([&] { claim_and_stop<Write<Position>>(shared); });
    }
    const StoppedTask other([&] { claim_and_stop<Write<Mass>, Write<Health>>(shared); });
}

TEST_F(Claims, TheEndOfAnInnerOneLeavesTheOuterInForce) {
    StoppedTask owner([&] {
        const auto outer = shared.access<Write<Health>>();
        static_cast<void>(shared.access<Write<Health>>());
        stop_here();
    });
    const Task reader([&] { const auto claim = shared.access<Read<Health>>(); });
    EXPECT_TRUE(reader.waits());
    owner.resume();
}

TEST_F(Claims, GuardValuesInWhateverOrderTheyNameTheirTypes) {
    const Entity entity = shared.spawn(Health{0}, Mass{0});
    on_threads(4, [&](int thread) {
        for (int i = 0; i < 300; ++i) {
            if (thread % 2 == 0) {
                const auto claim = shared.access<Write<Health>, Write<Mass>>();
                claim.get_mut<Mass>(entity).kg = ++claim.get_mut<Health>(entity).hp;
            } else {
                shared.access<Write<Mass>, Write<Health>>().each(
                    [](Health& health, Mass& mass) { health.hp = ++mass.kg; });
            }
        }
    });
    const auto claim = shared.access<Read<Health>>();
    EXPECT_EQ(claim.get<Health>(entity).hp, 1200);
    EXPECT_FALSE(claim.try_get<Health>(Entity()));
    EXPECT_ERROR(Errc::dead_entity, claim.get<Health>(Entity()));
    EXPECT_ERROR(Errc::missing_component, claim.get<Health>(shared.spawn()));
}

// Tracking is compiled out under NDEBUG, and then the call must go through.
void expect_race(const Call& call) {
#ifdef NDEBUG
    EXPECT_NO_THROW(call.run(call.closure));
#else
    const std::string message = expect_error(nullptr, Errc::data_race, call);
    EXPECT_TRUE(mentions(message, {"Health", "physics", "audio"}));
#endif
}

TEST_F(AccessTracking, NamesTheTypeAndBothThreadsWhenAWriteOverlapsAHold) {
    SharedWorld tracked({.track_access = true});
    tracked.name_thread("audio");
    const Entity entity = tracked.spawn(Health{1}, Mass{});
    for (const Hold hold : all_holds) {
        {
            const StoppedTask reader([&] {
                tracked.name_thread("physics");
                holding<Health>(tracked, hold, entity, VARVE_TEST_CALL(stop_here()));
            });
            expect_race(VARVE_TEST_CALL(tracked.set(entity, Health{2})));
            expect_race(VARVE_TEST_CALL(tracked.each([](Health&) {})));
            tracked.set(entity, Mass{hp_of(tracked, entity)});
        }
        holding<Health>(tracked, hold, entity, VARVE_TEST_CALL(tracked.set(entity, Health{3})));
    }
}

TEST_F(AccessTracking, CatchesAReadBesideAnIterationThatWrites) {
    SharedWorld tracked({.track_access = true});
    tracked.name_thread("audio");
    const Entity entity = tracked.spawn(Health{1});
    const StoppedTask writer([&] {
        tracked.name_thread("physics");
        tracked.each([](Health&) { stop_here(); });
    });
    expect_race(VARVE_TEST_CALL(hp_of(tracked, entity)));
    expect_race(VARVE_TEST_CALL(tracked.pin<Health>(entity)));
}

TEST_F(AccessTracking, IsOffUnlessItIsAskedFor) {
    const Entity entity = shared.spawn(Health{1});
    const StoppedTask writer([&] { shared.each([](Health&) { stop_here(); }); });
    EXPECT_EQ(hp_of(shared, entity), 1);
}

} // namespace
} // namespace varve::test
