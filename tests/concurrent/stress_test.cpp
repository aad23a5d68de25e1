// Many threads at once. Each does a fixed, seeded amount of work; only their interleaving varies.
#include <algorithm>
#include <atomic>
#include <iterator>
#include <limits>
#include <thread>
#include <vector>

#include "concurrent/fixture.hpp"
#include "concurrent/model.hpp"

namespace varve::test {
namespace {

SHARED_STORAGE_SUITE(Stress);

constexpr unsigned until_it_commits = std::numeric_limits<unsigned>::max();

// The money of an account is its `Health`.
template <class View>
int money_in(const View& view) {
    int sum = 0;
    view.each([&](const Health& account) { sum += account.hp; });
    return sum;
}

TEST_P(Stress, EverySnapshotAndTransactionSeesTheSameTotalOfMoney) {
    constexpr int tellers = 8;
    constexpr int total = 16 * 1000;
    SharedWorld bank; // With the built-in allocator.
    register_components(bank, GetParam());
    Ids accounts(16);
    bank.spawn_batch(accounts, Health{1000});
    std::vector<std::atomic<int>> ledger(accounts.size());

    const auto transfer = [&](Dice& dice) {
        const std::size_t from = dice.place_in(accounts);
        const std::size_t to = dice.place_in(accounts);
        const int amount = dice.roll(50);
        const auto work = [&](Transaction& tx) {
            tx.get_mut<Health>(accounts[from]).hp -= amount;
            if (amount % 8 == 0) {
                std::this_thread::yield();
            }
            tx.set(accounts[to], Health{hp_of(tx, accounts[to]) + amount});
            EXPECT_EQ(money_in(tx), total);
        };
        bank.transact(work, until_it_commits).value();
        ledger[from] -= amount;
        ledger[to] += amount;
    };
    const auto lend = [&](Dice& dice) {
        const Entity lender = accounts[dice.place_in(accounts)];
        Entity loan;
        const auto open_or_repay = [&](Transaction& tx) {
            const bool repaid = tx.destroy(loan);
            tx.get_mut<Health>(lender).hp += repaid ? 5 : -5;
            loan = repaid ? loan : tx.spawn(Health{5});
        };
        bank.transact(open_or_repay, until_it_commits).value();
        bank.transact(open_or_repay, until_it_commits).value();
    };
    const auto churn = [&](Dice& dice) {
        Ids empty(5);
        bank.spawn_batch(empty, Health{0});
        const Entity moved = accounts[dice.place_in(accounts)];
        bank.add<Enemy>(moved);
        bank.destroy_batch(empty);
        bank.remove<Enemy>(moved);
        bank.maintain();
    };
    on_threads(tellers + 3, [&](int thread) {
        Dice dice(thread);
        for (int round = 0; round < 100; ++round) {
            if (thread < tellers) {
                transfer(dice);
            } else if (thread == tellers) {
                lend(dice);
            } else {
                churn(dice);
            }
            if (thread >= tellers) {
                ASSERT_EQ(money_in(snapshot(bank)), total);
                std::this_thread::yield();
            }
        }
    });

    for (std::size_t i = 0; i < accounts.size(); ++i) {
        EXPECT_EQ(hp_of(bank, accounts[i]), 1000 + ledger[i]);
    }
    EXPECT_EQ(bank.size(), accounts.size());
    EXPECT_TRUE(is_valid(*bank.exclusive()));
}

// Every word tells whose value it is, and which.
Wide stamped(Entity owner, int version) {
    Wide wide{};
    std::fill(std::begin(wide.words), std::end(wide.words),
              (std::uint64_t{owner.index()} << 32U) + static_cast<std::uint64_t>(version));
    return wide;
}

bool is_whole(const std::optional<Wide>& wide, Entity owner) {
    return wide && wide->words[0] >> 32U == owner.index() &&
           std::count(std::begin(wide->words), std::end(wide->words), wide->words[0]) == 16;
}

TEST_P(Stress, AReadIsNeverTornOrAnotherEntitys) {
    Ids ids(48);
    shared.spawn_batch(ids);
    for (const Entity entity : ids) {
        shared.set(entity, stamped(entity, 0));
    }
    const auto disturb = [&](Dice& dice, int round) {
        const Entity entity = ids[dice.place_in(ids)];
        shared.set(entity, stamped(entity, round));
        if (!shared.remove<Velocity>(entity)) {
            shared.add<Velocity>(entity);
        }
        if (round % 100 == 0) {
            Ids crowd(static_cast<std::size_t>(round) * 3);
            shared.spawn_batch(crowd, Wide{});
            shared.destroy_batch(crowd);
            round % 500 == 0 ? shared.shrink() : static_cast<void>(shared.maintain());
        }
    };
    std::atomic<int> writers = 2;
    on_threads(4, [&](int thread) {
        Dice dice(thread);
        if (thread < 2) {
            for (int round = 1; round <= 1000; ++round) {
                disturb(dice, round);
            }
            --writers;
        }
        do {
            for (const Entity entity : ids) {
                ASSERT_TRUE(shared.alive(entity) && shared.has<Wide>(entity));
                ASSERT_TRUE(is_whole(shared.read<Wide>(entity), entity));
            }
            std::this_thread::yield(); // On few cores, the writers would hardly run.
        } while (writers != 0);
    });
}

// Only `Position` is reached by reference, always under a claim, and its x and y stay equal.
void random_use(SharedWorld& shared, Commands& commands, Ids& ids, Dice& dice) {
    const Entity entity = ids[dice.place_in(ids)];
    switch (dice.roll(20)) {
    case 0:
        shared.access<Write<Position>>().each([](Position& at) { at.y = ++at.x; });
        break;
    case 1: {
        const auto claim = shared.access<Read<Position>>();
        if (const Pin<Position> pin = shared.pin<Position>(entity)) {
            std::this_thread::yield();
            EXPECT_EQ(pin->x, pin->y);
        }
        break;
    }
    case 2:
        shared.each<With<Health>>([&](Entity held) {
            if (held == entity) {
                commands.remove<Health>(held);
                random_verb(shared, ids, dice);
            }
        });
        break;
    case 3:
        commands.set(entity, Name{long_text()});
        commands.destroy(ids[dice.place_in(ids)]);
        append(ids, commands.spawn(Position{}, Health{}));
        commands.apply();
        break;
    case 4:
    case 5: {
        Transaction tx = shared.begin();
        for (int step = 0; step < 4; ++step) {
            random_verb(tx, ids, dice);
        }
        const Result<void> done = tx.commit();
        EXPECT_TRUE(done || done.error().code == Errc::conflict);
        break;
    }
    case 6:
        snapshot(shared).each([](const Position& at) { ASSERT_EQ(at.x, at.y); });
        break;
    case 7:
        EXPECT_TRUE(shared.read<Name>(entity).value_or(Name{"a text"}).text.starts_with("a text"));
        shared.maintain();
        break;
    case 8:
        dice.roll(4) == 0 ? shared.shrink()
                          : static_cast<void>(random_verb(*shared.exclusive(), ids, dice));
        break;
    default:
        random_verb(shared, ids, dice);
    }
}

TEST_P(Stress, RandomVerbsFromSeveralThreadsLeaveAValidWorld) {
    std::atomic<int> named = 0;
    const Observer observers[] = {
        shared.exclusive()->on_add<Name>([&](Entity, const Name&) { ++named; }),
        shared.exclusive()->on_remove<Name>([&](Entity, const Name&) { --named; })};
    for (int round = 0; round < 3; ++round) {
        Ids common(60);
        shared.spawn_batch(common, Position{}, Health{1});
        on_threads(4, [&](int thread) {
            Dice dice(round * 4 + thread);
            Ids ids = common;
            Commands commands(shared);
            for (int step = 0; step < 150; ++step) {
                try {
                    random_use(shared, commands, ids, dice);
                } catch (const Error& error) {
                    ASSERT_TRUE(error.code() == Errc::iterating || error.code() == Errc::deadlock)
                        << error.what();
                }
                // Back to the entities that all the threads know, and a few of its own.
                ids.resize(std::min<std::size_t>(ids.size(), 64));
            }
        });
        ASSERT_TRUE(is_valid(*shared.exclusive()));
        const std::string published = describe(shared.begin(), common);
        const std::string live = describe(*shared.exclusive(), common);
        ASSERT_EQ(published, live);
    }
    shared.clear<Name>();
    EXPECT_EQ(named, 0);
}

} // namespace
} // namespace varve::test
