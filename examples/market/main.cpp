// A trading server. Workers settle orders in transactions, with no locks of their own, while an
// auditor checks on snapshots that no money or goods appear or vanish.
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <thread>
#include <vector>

#include <varve/history.hpp>
#include <varve/shared_world.hpp>

namespace market {
namespace {

constexpr int trader_count = 200;
constexpr int opening_coins = 1'000;
constexpr int opening_crates = 50;
constexpr std::size_t worker_count = 4;
constexpr std::size_t order_count = 20'000;

struct Money {
    int coins;
};

struct Goods {
    int crates;
};

struct Order {
    varve::Entity buyer;
    varve::Entity seller;
    int crates;
    int price;
};

struct Receipt {
    Order order;
};

// Stands for the network.
std::vector<Order> receive_orders(const std::vector<varve::Entity>& traders) {
    std::mt19937 random(1);
    std::vector<Order> orders(order_count);
    for (Order& order : orders) {
        order.buyer = traders[random() % traders.size()];
        order.seller = traders[random() % traders.size()];
        order.crates = static_cast<int>(1 + random() % 10);
        order.price = order.crates * static_cast<int>(15 + random() % 10);
    }
    return orders;
}

// False if the order is refused. After a conflict `transact` runs the callback again, on fresh
// values. It writes each value that it tests, so two orders cannot both spend the same coins.
bool settle(varve::SharedWorld& shared, const Order& order) {
    bool covered = false;
    const varve::Result<void> done = shared.transact([&](varve::Transaction& tx) {
        covered = tx.get<Money>(order.buyer).coins >= order.price &&
                  tx.get<Goods>(order.seller).crates >= order.crates;
        if (!covered) {
            tx.rollback();
            return;
        }
        tx.get_mut<Money>(order.buyer).coins -= order.price;
        tx.get_mut<Money>(order.seller).coins += order.price;
        tx.get_mut<Goods>(order.seller).crates -= order.crates;
        tx.get_mut<Goods>(order.buyer).crates += order.crates;
        tx.spawn(Receipt{order});
    });
    return done && covered;
}

// A snapshot has all of a commit or none of it, and reading it holds up no worker.
bool balances(const varve::Snapshot& books) {
    int coins = 0;
    int crates = 0;
    bool overdrawn = false;
    books.each([&](const Money& money, const Goods& goods) {
        coins += money.coins;
        crates += goods.crates;
        overdrawn = overdrawn || money.coins < 0 || goods.crates < 0;
    });
    return coins == trader_count * opening_coins && crates == trader_count * opening_crates &&
           !overdrawn;
}

int run() {
    varve::SharedWorld shared;
    std::vector<varve::Entity> traders(trader_count);
    shared.spawn_batch(traders, Money{opening_coins}, Goods{opening_crates});
    const std::vector<Order> orders = receive_orders(traders);

    std::atomic<std::size_t> next = 0;
    std::atomic<std::size_t> settled = 0;
    std::atomic<std::size_t> refused = 0;
    std::vector<std::thread> workers(worker_count);
    for (std::thread& worker : workers) {
        worker = std::thread([&] {
            for (std::size_t i = next++; i < orders.size(); i = next++) {
                ++(settle(shared, orders[i]) ? settled : refused);
            }
        });
    }

    // This thread is the auditor.
    std::size_t audits = 0;
    std::size_t failed_audits = 0;
    for (bool open = true; open; ++audits) {
        open = settled + refused < orders.size(); // Read first, so the last audit sees every order.
        if (!balances(varve::snapshot(shared))) {
            ++failed_audits;
        }
        shared.maintain();
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    for (std::thread& worker : workers) {
        worker.join();
    }

    const std::size_t receipts = shared.count<const Receipt>();
    std::printf("%zu orders settled, with %zu receipts, and %zu refused\n", settled.load(),
                receipts, refused.load());
    std::printf("%zu audits, of which %zu failed\n", audits, failed_audits);
    return failed_audits == 0 && receipts == settled && receipts != 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

} // namespace
} // namespace market

int main() {
    return market::run();
}
