// The ten anomalies that the Hermitage suite names. Snapshot isolation prevents eight of them.
#include <string>

#include "concurrent/fixture.hpp"

namespace varve::test {
namespace {

// How a test reads and writes the number, from 0 to 7, that each of its records holds.
enum class Route : std::uint8_t { by_id, by_query, by_enabled_bits };

struct Level {
    int value = 0;
};

template <int Weight>
struct Bit {
    char unused = 0;
};

// These let a query write one record alone.
struct Left {};
struct Right {};

// Both records start at 0. Rival writes are all odd, so that they flip the same bit.
class Isolation : public SharedTest, public testing::WithParamInterface<Route> {
protected:
    Isolation() {
        shared.add<Left>(left);
        shared.add<Right>(right);
    }

    int get(const Transaction& tx, Entity record) const {
        if (GetParam() == Route::by_id) {
            return tx.get<Level>(record).value;
        }
        if (GetParam() == Route::by_enabled_bits) {
            return (tx.enabled<Bit<1>>(record) ? 1 : 0) + (tx.enabled<Bit<2>>(record) ? 2 : 0) +
                   (tx.enabled<Bit<4>>(record) ? 4 : 0);
        }
        int found = -1;
        tx.each([&](Entity entity, const Level& level) {
            found = entity == record ? level.value : found;
        });
        return found;
    }

    void put(Transaction& tx, Entity record, int value) const {
        const auto write = [value](Level& level) { level.value = value; };
        if (GetParam() == Route::by_enabled_bits) {
            put_bit<1>(tx, record, value);
            put_bit<2>(tx, record, value);
            put_bit<4>(tx, record, value);
        } else if (GetParam() == Route::by_query && record == left) {
            tx.each<With<Left>>(write);
        } else if (GetParam() == Route::by_query && record == right) {
            tx.each<With<Right>>(write);
        } else {
            tx.set(record, Level{value});
        }
    }

    Entity insert(Transaction& tx, int value) {
        records.push_back(tx.spawn<Record>(Level{}));
        put(tx, records.back(), value);
        return records.back();
    }

    // The predicate of the tests that need one.
    [[nodiscard]] Ids odd(const Transaction& tx) const {
        Ids found;
        if (GetParam() == Route::by_id) {
            for (const Entity record : records) {
                if (tx.alive(record) && get(tx, record) % 2 == 1) {
                    append(found, record);
                }
            }
        } else if (GetParam() == Route::by_query) {
            tx.each([&](Entity record, const Level& level) {
                if (level.value % 2 == 1) {
                    append(found, record);
                }
            });
        } else {
            tx.each<With<Bit<1>>>([&](Entity record) { append(found, record); });
        }
        return sorted(found);
    }

    // The left record's number, then the right one's.
    [[nodiscard]] std::string seen(const Transaction& tx) const {
        return std::to_string(get(tx, left)) + ' ' + std::to_string(get(tx, right));
    }

    std::string committed() { return seen(shared.begin()); }

    using Record = Archetype<Level, Bit<1>, Bit<2>, Bit<4>>;

    const Entity left = shared.spawn<Record>(Level{});
    const Entity right = shared.spawn<Record>(Level{});
    Ids records{left, right};

private:
    template <int Weight>
    static void put_bit(Transaction& tx, Entity record, int value) {
        if ((value & Weight) != 0) {
            tx.enable<Bit<Weight>>(record);
        } else {
            tx.disable<Bit<Weight>>(record);
        }
    }
};

std::string route_name(const testing::TestParamInfo<Route>& info) {
    constexpr const char* names[] = {"by_id", "by_query", "by_enabled_bits"};
    return names[static_cast<std::size_t>(info.param)];
}

INSTANTIATE_TEST_SUITE_P(, Isolation,
                         testing::Values(Route::by_id, Route::by_query, Route::by_enabled_bits),
                         route_name);

TEST_P(Isolation, G0InterleavedWritesNeverMix) {
    Transaction first = shared.begin();
    Transaction second = shared.begin();
    put(first, left, 1);
    put(second, left, 3);
    put(second, right, 3);
    put(first, right, 1);
    EXPECT_TRUE(commits(first));
    EXPECT_TRUE(conflicts(second));
    EXPECT_EQ(committed(), "1 1");
}

TEST_P(Isolation, G1aAWriteThatIsRolledBackIsNeverRead) {
    Transaction writer = shared.begin();
    put(writer, left, 5);
    Transaction reader = shared.begin();
    EXPECT_EQ(seen(reader), "0 0");
    writer.rollback();
    EXPECT_EQ(seen(reader), "0 0");
    EXPECT_TRUE(commits(reader));
    EXPECT_EQ(committed(), "0 0");
}

TEST_P(Isolation, G1bAnIntermediateValueIsNeverRead) {
    Transaction writer = shared.begin();
    put(writer, left, 5);
    const Transaction reader = shared.begin();
    EXPECT_EQ(seen(reader), "0 0");
    put(writer, left, 3);
    EXPECT_TRUE(commits(writer));
    EXPECT_EQ(seen(reader), "0 0");
    EXPECT_EQ(committed(), "3 0");
}

TEST_P(Isolation, G1cInformationNeverFlowsInACircle) {
    Transaction first = shared.begin();
    Transaction second = shared.begin();
    put(first, left, 1);
    put(second, right, 3);
    EXPECT_EQ(seen(first), "1 0");
    EXPECT_EQ(seen(second), "0 3");
    EXPECT_TRUE(commits(first));
    EXPECT_TRUE(commits(second));
    EXPECT_EQ(committed(), "1 3");
}

TEST_P(Isolation, OtvACommitThatWasObservedNeverVanishes) {
    Transaction first = shared.begin();
    Transaction rival = shared.begin();
    put(first, left, 1);
    put(first, right, 1);
    put(rival, left, 3);
    EXPECT_TRUE(commits(first));

    const Transaction reader = shared.begin();
    EXPECT_EQ(get(reader, left), 1);
    put(rival, right, 3);
    EXPECT_TRUE(conflicts(rival));
    Transaction later = shared.begin();
    put(later, left, 6);
    put(later, right, 6);
    EXPECT_TRUE(commits(later));
    EXPECT_EQ(seen(reader), "1 1");
    EXPECT_EQ(committed(), "6 6");
}

TEST_P(Isolation, PmpAPredicateKeepsItsMatches) {
    const Transaction reader = shared.begin();
    EXPECT_EQ(odd(reader), Ids{});
    Transaction writer = shared.begin();
    const Entity added = insert(writer, 3);
    put(writer, left, 1);
    EXPECT_TRUE(commits(writer));
    EXPECT_EQ(odd(reader), Ids{});
    EXPECT_EQ(odd(shared.begin()), sorted({left, added}));
}

TEST_P(Isolation, PmpAWriteChosenByAStalePredicateConflicts) {
    Transaction setup = shared.begin();
    put(setup, left, 1);
    EXPECT_TRUE(commits(setup));

    Transaction swapper = shared.begin();
    Transaction reaper = shared.begin();
    put(swapper, left, 0);
    put(swapper, right, 1);
    EXPECT_TRUE(commits(swapper));
    EXPECT_EQ(reaper.destroy_batch(odd(reaper)), 1U);
    EXPECT_TRUE(conflicts(reaper));
    EXPECT_EQ(committed(), "0 1");
}

TEST_P(Isolation, P4NoUpdateIsLost) {
    Transaction first = shared.begin();
    Transaction second = shared.begin();
    put(first, left, get(first, left) + 1);
    put(second, left, get(second, left) + 1);
    EXPECT_TRUE(commits(first));
    EXPECT_TRUE(conflicts(second));

    Transaction retry = shared.begin();
    put(retry, left, get(retry, left) + 1);
    EXPECT_TRUE(commits(retry));
    EXPECT_EQ(committed(), "2 0");
}

TEST_P(Isolation, GSingleReadsNeverStraddleACommit) {
    Transaction reader = shared.begin();
    EXPECT_EQ(get(reader, left), 0);
    Transaction writer = shared.begin();
    put(writer, left, 3);
    put(writer, right, 5);
    EXPECT_TRUE(commits(writer));
    EXPECT_EQ(get(reader, right), 0);
    EXPECT_EQ(odd(reader), Ids{});

    // Nor can it act on the old value.
    reader.destroy(right);
    EXPECT_TRUE(conflicts(reader));
    EXPECT_EQ(committed(), "3 5");
}

// In the last two, each transaction keeps the rule "at most one odd record" as far as it can see.

TEST_P(Isolation, G2ItemWriteSkewIsAllowed) {
    Transaction first = shared.begin();
    Transaction second = shared.begin();
    EXPECT_EQ(seen(first), "0 0");
    EXPECT_EQ(seen(second), "0 0");
    put(first, left, 1);
    put(second, right, 1);
    EXPECT_TRUE(commits(first));
    EXPECT_TRUE(commits(second));
    EXPECT_EQ(committed(), "1 1");
}

TEST_P(Isolation, G2SkewThroughAPredicateIsAllowed) {
    Transaction first = shared.begin();
    Transaction second = shared.begin();
    EXPECT_EQ(odd(first), Ids{});
    EXPECT_EQ(odd(second), Ids{});
    const Ids added{insert(first, 1), insert(second, 3)};
    EXPECT_TRUE(commits(first));
    EXPECT_TRUE(commits(second));
    EXPECT_EQ(odd(shared.begin()), sorted(added));
}

} // namespace
} // namespace varve::test
