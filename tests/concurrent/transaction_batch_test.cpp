// Batches inside a transaction.
#include <span>
#include <vector>

#include "concurrent/fixture.hpp"

namespace varve::test {
namespace {

SHARED_STORAGE_SUITE(TransactionBatches);

// Less than a block, and many blocks.
constexpr std::size_t batch_sizes[] = {40, is_abridged ? 307 : 10'007};

std::vector<Health> rising_health(std::size_t count) {
    std::vector<Health> values(count);
    for (std::size_t i = 0; i < count; ++i) {
        values[i].hp = static_cast<int>(i);
    }
    return values;
}

// The entities have these values, or none for -1, and a query finds just those. That must hold in
// the transaction, not before its commit, and afterwards both in the world and in the next one.
void expect_batch(SharedWorld& shared, Transaction& tx, const Ids& ids,
                  const std::vector<Health>& expected) {
    const auto wrong_in = [&](const auto& world) {
        int wrong = 0;
        std::int64_t sum = 0;
        for (std::size_t i = 0; i < ids.size(); ++i) {
            const int hp = world.template enabled<Health>(ids[i]) ? hp_of(world, ids[i]) : -1;
            wrong += hp != expected[i].hp ? 1 : 0;
            sum += expected[i].hp + 1;
        }
        world.each([&](const Health& health) { sum -= health.hp + 1; });
        return wrong + (sum != 0 ? 1 : 0);
    };
    SCOPED_TRACE(ids.size());
    EXPECT_EQ(wrong_in(tx), 0);
    EXPECT_EQ(shared.size(), 0U);
    const std::size_t size = tx.size();
    EXPECT_TRUE(commits(tx));
    EXPECT_EQ(wrong_in(shared), 0);
    EXPECT_EQ(wrong_in(shared.begin()), 0);
    EXPECT_TRUE(is_valid(*shared.exclusive()));
    EXPECT_EQ(shared.destroy_batch(ids), size);
}

TEST_P(TransactionBatches, SpawnBatchCopiesItsValuesAndIsObservedOnlyAtCommit) {
    std::size_t added = 0;
    const Observer observer =
        shared.exclusive()->on_add<Health>([&](Entity, const Health&) { ++added; });
    for (const std::size_t size : batch_sizes) {
        Ids ids(size);
        Transaction tx = shared.begin();
        tx.spawn_batch(ids, Health{7}, Name{long_text()}, Frozen{});
        EXPECT_EQ(tx.get<Name>(ids.back()).text, long_text());
        EXPECT_EQ(added, 0U);
        expect_batch(shared, tx, ids, std::vector(size, Health{7}));
        EXPECT_EQ(std::exchange(added, 0), size);
    }
}

TEST_P(TransactionBatches, AllocatedRowsAreDisabledUntilTheyAreWritten) {
    for (const std::size_t size : batch_sizes) {
        Ids ids(size);
        std::vector<Health> values = rising_health(size);
        Transaction tx = shared.begin();
        const auto rows = tx.allocate<Archetype<Health, Velocity>>(ids);
        EXPECT_EQ(tx.count<With<Health>>(), 0U);
        rows.write(std::vector<Velocity>(size));
        rows.write(std::span(values).subspan(size / 2), size / 2);
        rows.write(std::span(values).subspan(3, size / 2 - 3), 3);
        values[0] = values[1] = values[2] = Health{-1};
        EXPECT_EQ(tx.count<With<Velocity>>(), size);
        expect_batch(shared, tx, ids, values);
    }
}

TEST_P(TransactionBatches, SpawnedColumnsTakeLaterWritesAndDestruction) {
    for (const std::size_t size : batch_sizes) {
        Ids ids(size);
        std::vector<Health> values = rising_health(size);
        Transaction tx = shared.begin();
        tx.spawn_columns(ids, values, std::vector<Velocity>(size));
        tx.each([](Health& health) { health.hp *= 2; });
        tx.set(ids[1], Health{500});
        tx.set(ids[2], Mass{});
        tx.remove<Health>(ids[3]);
        tx.disable<Health>(ids[4]);
        tx.hierarchy().attach(ids[5], ids[0]);
        tx.destroy_batch(every_nth(ids, 7));
        for (std::size_t i = 0; i < size; ++i) {
            values[i].hp = i % 7 == 0 || (i >= 3 && i <= 5) ? -1 : values[i].hp * 2;
        }
        values[1].hp = 500;
        EXPECT_EQ(tx.size(), size - (size + 6) / 7 - 1);
        expect_batch(shared, tx, ids, values);
    }
}

TEST_P(TransactionBatches, UnequalSpansAreRefusedAndChangeNothing) {
    for (const std::size_t size : batch_sizes) {
        Ids ids(size);
        const std::vector<Health> values = rising_health(size);
        const std::span short_column = std::span(values).subspan(1);
        Transaction tx = shared.begin();
        EXPECT_ERROR(Errc::invalid_batch, tx.spawn_columns(ids, short_column));
        EXPECT_EQ(tx.size(), 0U);
        const auto rows = tx.allocate<Archetype<Health, Velocity>>(ids);
        rows.write(values);
        EXPECT_ERROR(Errc::invalid_batch, rows.write(short_column));
        EXPECT_ERROR(Errc::invalid_batch, rows.write(short_column, 2));
        EXPECT_ERROR(Errc::invalid_batch, tx.set_batch(ids, short_column));
        expect_batch(shared, tx, ids, values);
        EXPECT_ERROR(Errc::detached, rows.write(values));
    }
}

TEST_P(TransactionBatches, AConflictDropsTheWholeBatch) {
    const Entity contested = shared.spawn(Health{1});
    for (const std::size_t size : batch_sizes) {
        Ids ids(size);
        Transaction tx = shared.begin();
        tx.spawn_batch(ids, Counted(1));
        tx.set(contested, Health{2});
        shared.set(contested, Health{3});
        EXPECT_TRUE(conflicts(tx));
        EXPECT_EQ(Counted::live(), 0);
        EXPECT_EQ(shared.destroy_batch(ids), 0U);
    }
}

// `spawn(world, ids)` gives each id a `Wide` whose first word is 1.
template <class Spawn>
void expect_held_once(SharedWorld& shared, MeteredResource& memory, Storage storage, Spawn spawn) {
    Ids ids(30'000);
    const std::size_t empty = memory.bytes();
    std::size_t direct = 0;
    {
        SharedWorld twin({.memory = &memory});
        register_components(twin, storage);
        twin.spawn(Wide{});
        spawn(twin, ids);
        direct = memory.take_peak() - empty;
    }
    shared.spawn(Wide{}); // So that the batch does not start on a page boundary.
    memory.take_peak();
    Transaction tx = shared.begin();
    spawn(tx, ids);
    EXPECT_TRUE(commits(tx));
    EXPECT_LT(memory.take_peak() - empty, direct + ids.size() * sizeof(Wide) / 2);
    EXPECT_EQ(shared.read<Wide>(ids.back()).value().words[0], 1U);
}

TEST_P(TransactionBatches, ALargeOneIsNotHeldTwiceAtCommit) {
    expect_held_once(shared, memory, GetParam(),
                     [](auto& world, Ids& ids) { world.spawn_batch(ids, Wide{{1}}); });
}

// One value for all rows is staged once, but a column is staged row by row.
TEST_P(TransactionBatches, ALargeColumnIsNotHeldTwiceAtCommit) {
    expect_held_once(shared, memory, GetParam(), [](auto& world, Ids& ids) {
        world.spawn_columns(ids, std::vector(ids.size(), Wide{{1}}));
    });
}

struct Serial {
    static inline int last = 0;
    int number = ++last;
};

TEST_P(TransactionBatches, EachRowGetsADefaultValueOfItsOwn) {
    for (const std::size_t count : batch_sizes) {
        Ids ids(count);
        Serial::last = 0;
        shared.transact([&](Transaction& tx) { tx.spawn_batch<Archetype<Serial>>(ids); }).value();
        for (std::size_t row = 0; row < count; ++row) {
            ASSERT_EQ(shared.read<Serial>(ids[row]).value().number, static_cast<int>(row) + 1);
        }
    }
}

// Slots that come free meanwhile put later batches below and among the earlier ones.
TEST_P(TransactionBatches, ManyWithInterleavedSlotsEachKeepTheirValues) {
    Transaction tx = shared.begin();
    Ids fillers(600);
    shared.spawn_batch(fillers);
    Ids all;
    std::vector<Health> expected;
    for (std::size_t batch = 0; batch < 12; ++batch) {
        for (std::size_t at = 11 - batch; at < fillers.size(); at += 12) {
            shared.destroy(fillers[at]);
        }
        Ids ids(70);
        const Health health{static_cast<int>(batch)};
        tx.spawn_batch(ids, health);
        all.insert(all.end(), ids.begin(), ids.end());
        expected.insert(expected.end(), ids.size(), health);
    }
    expect_batch(shared, tx, all, expected);
}

} // namespace
} // namespace varve::test
