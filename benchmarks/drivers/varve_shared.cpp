// Varve's SharedWorld. The variants of a row do the same work, so their checksums must agree.
//   varve               a SharedWorld, changed directly unless the row is about transactions
//   varve-plain         a World
//   varve-single        a SharedWorld with one reader, where `varve` has BENCH_THREADS (default 2)
//   varve-plain-single  a World with one reader
//   varve-transaction   a SharedWorld, changed in a transaction
//   shared_mutex        a std::shared_mutex for each type, in place of a claim
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <mutex>
#include <shared_mutex>
#include <span>
#include <thread>
#include <type_traits>
#include <vector>

#include <varve/shared_world.hpp>

#include "drivers/varve_adapter.hpp"
#include "harness/clock.hpp"
#include "harness/expect.hpp"
#include "harness/suite.hpp"
#include "workloads/access.hpp"
#include "workloads/iteration.hpp"
#include "workloads/lifetime.hpp"
#include "workloads/readers.hpp"
#include "workloads/scaling.hpp"
#include "workloads/setup.hpp"

namespace {

using namespace bench;
using varve::Entity;
using varve::Read;
using varve::Write;

template <class World>
class Adapter : public VarveAdapter<World> {
public:
    void end_frame() {
        if constexpr (is_shared) {
            world_.maintain();
        }
    }

    void integrate() {
        world_.each([](Position& p, const Velocity& v) { advance(p, v); });
    }

    Position position(Entity id) const {
        if constexpr (is_shared) {
            return world_.template read<Position>(id).value();
        } else {
            return VarveAdapter<World>::position(id);
        }
    }

    template <class F>
    void each_position(F f) const {
        world_.each([&](const Position& p) { f(p); });
    }

    World& world() { return world_; }

private:
    static constexpr bool is_shared = std::is_same_v<World, varve::SharedWorld>;

    using VarveAdapter<World>::world_;
};

using Plain = Adapter<varve::World>;
using Shared = Adapter<varve::SharedWorld>;

struct Transactional : Shared {
    void spawn_batch(const Bodies& bodies, Id* out) {
        varve::Transaction transaction = world().begin();
        transaction.spawn_columns(std::span(out, bodies.size()), bodies.positions,
                                  bodies.velocities, bodies.healths);
        transaction.commit().value();
    }
};

template <class W>
Result add() {
    constexpr std::uint32_t count = 100'000;
    W world;
    const auto ids = pick_shuffled(populate(world, count), count);
    Result result{never, 0};
    for (int cycle = 0; cycle < 5; ++cycle) {
        const double ns = time_ns([&] {
            for (std::uint32_t i = 0; i < count; ++i) {
                world.ignite(ids[i], burning_of(i));
            }
        });
        result = {std::min(result.value, ns / count),
                  chain(burning_checksum(world), body_checksum(world))};
        for (const Entity id : ids) {
            world.extinguish(id);
        }
    }
    return result;
}

// Each `with` calls `f` while it has Position, Velocity and Health, and writes as many as it says.
class Claims {
public:
    Claims() { populate(bodies_, 1'000); }

    template <int Writes, class F>
    void with(F f) {
        const auto claim = bodies_.world()
                               .access<Use<Position, (Writes > 0)>, Use<Velocity, (Writes > 1)>,
                                       Use<Health, (Writes > 2)>>();
        f();
    }

private:
    template <class T, bool Writes>
    using Use = std::conditional_t<Writes, Write<T>, Read<T>>;

    Shared bodies_;
};

class Mutexes {
public:
    template <int Writes, class F>
    void with(F f) {
        const Lock<(Writes > 0)> position(position_);
        const Lock<(Writes > 1)> velocity(velocity_);
        const Lock<(Writes > 2)> health(health_);
        f();
    }

private:
    template <bool Writes>
    using Lock = std::conditional_t<Writes, std::unique_lock<std::shared_mutex>,
                                    std::shared_lock<std::shared_mutex>>;

    std::shared_mutex position_, velocity_, health_;
};

template <class Guard, int Writes>
Result claim() {
    constexpr int claims = 50'000;
    Guard guard;
    std::uint64_t taken = 0;
    const double ns = best_ns(20, [&] {
        for (int i = 0; i < claims; ++i) {
            guard.template with<Writes>([&] { clobber(++taken); });
        }
    });

    // If one of those claims was never released, the rival waits until the row times out.
    std::atomic<bool> entered = false;
    std::thread rival;
    guard.template with<Writes>([&] {
        rival = std::thread([&] { guard.template with<3>([&] { entered = true; }); });
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
        expect(!entered, "a claim to keep a writer out");
    });
    rival.join();
    return {ns / claims, taken};
}

Result idle_maintain() {
    constexpr std::uint32_t count = 100'000;
    constexpr int calls = 200'000;
    Shared bodies;
    populate_fragmented(bodies, count);
    const auto finds_work = [&] {
        const varve::MaintenanceReport report = bodies.world().maintain();
        return report.work_left || report.tables_compacted != 0 || report.bytes_freed != 0;
    };
    while (finds_work()) {
    }

    bool worked = false;
    const double ns = best_ns(20, [&] {
        for (int call = 0; call < calls; ++call) {
            worked |= finds_work();
            clobber(bodies);
        }
    });
    const std::uint64_t checksum = body_checksum(bodies);
    expect(!worked, "maintain to have nothing to do");
    expect(checksum == model_checksum(Bodies(count)), "maintain to change no body");
    return {ns / calls, checksum};
}

template <std::uint32_t Count>
Result transact() {
    constexpr std::uint32_t warm_up = 50'000, timed = 100'000;
    struct Transfer {
        Entity from, to;
    };

    Shared bodies;
    const auto ids = populate(bodies, Count);
    Bodies model(Count);
    std::vector<Transfer> transfers(warm_up + timed);
    Random random(4);
    for (Transfer& transfer : transfers) {
        const std::uint32_t from = random.below(Count);
        const std::uint32_t to = (from + 1 + random.below(Count - 1)) % Count;
        transfer = {ids[from], ids[to]};
        --model.healths[from].hp;
        ++model.healths[to].hp;
    }

    const auto settle = [&](std::span<const Transfer> some) {
        for (const auto [from, to] : some) {
            varve::Transaction transaction = bodies.world().begin();
            const Health giver = transaction.get<Health>(from);
            const Health taker = transaction.get<Health>(to);
            transaction.set(from, Health{giver.hp - 1, giver.max});
            transaction.set(to, Health{taker.hp + 1, taker.max});
            transaction.commit().value();
        }
    };
    settle(std::span(transfers).first(warm_up));
    const double ns = time_ns([&] { settle(std::span(transfers).last(timed)); });

    const std::uint64_t checksum = body_checksum(bodies);
    expect(checksum == model_checksum(model), "every transfer to take effect once");
    return {ns / timed, checksum};
}

unsigned reader_count() {
    const char* text = std::getenv("BENCH_THREADS");
    const long count = text != nullptr ? std::strtol(text, nullptr, 10) : 2;
    expect(count >= 1, "BENCH_THREADS to be a positive number");
    return unsigned(count);
}

template <Result (*Workload)(unsigned readers)>
Result on_many() {
    return Workload(reader_count());
}

template <Result (*Workload)(unsigned readers)>
Result on_one() {
    return Workload(1);
}

// glibc leaves out atomic instructions until a process has a second thread. This one sleeps until
// the row's process ends.
void start_idle_thread() {
    std::thread([] { pause(); }).detach();
}

} // namespace

int main(int argc, char** argv) {
    using Workload = Result (*)();
    Suite suite(argc, argv);
    const auto run = [&](const char* library, const char* row, Workload workload) {
        suite.run(library, row, "ns", [=] {
            start_idle_thread();
            return workload();
        });
    };
    const auto against_plain = [&](const char* row, Workload shared, Workload plain) {
        run("varve", row, shared);
        run("varve-plain", row, plain);
    };

    against_plain("shared_iterate_10k", iterate<Shared, 10'000, 40, 50>,
                  iterate<Plain, 10'000, 40, 50>);
    against_plain("shared_iterate_1m", iterate<Shared, million, 40, 1>,
                  iterate<Plain, million, 40, 1>);
    against_plain("shared_has_100k", has<Shared, 100'000, 20>, has<Plain, 100'000, 20>);
    against_plain("shared_has_1m", has<Shared, million, 4>, has<Plain, million, 4>);
    against_plain("shared_read_100k", get<Shared, 100'000, 20>, get<Plain, 100'000, 20>);
    against_plain("shared_read_1m", get<Shared, million, 4>, get<Plain, million, 4>);

    constexpr std::uint32_t batch = 200'000;
    against_plain("shared_spawn_batch_200k", spawn_batch<Shared, batch>, spawn_batch<Plain, batch>);
    against_plain("shared_set_batch_200k", set_batch<Shared, batch>, set_batch<Plain, batch>);
    against_plain("shared_destroy_batch_200k", destroy<Shared, true, batch>,
                  destroy<Plain, true, batch>);
    against_plain("shared_add_100k", add<Shared>, add<Plain>);
    against_plain("shared_destroy_100k", destroy<Shared, false, 100'000>,
                  destroy<Plain, false, 100'000>);

    against_plain("readers_by_id", on_many<read_by_id<Shared>>, on_many<read_by_id<Plain>>);
    run("varve-single", "readers_by_id", on_one<read_by_id<Shared>>);
    run("varve-plain-single", "readers_by_id", on_one<read_by_id<Plain>>);
    against_plain("readers_each", on_many<read_each<Shared>>, on_many<read_each<Plain>>);
    run("varve-single", "readers_each", on_one<read_each<Shared>>);
    run("varve-plain-single", "readers_each", on_one<read_each<Plain>>);

    run("varve", "claim_read", claim<Claims, 0>);
    run("shared_mutex", "claim_read", claim<Mutexes, 0>);
    run("varve", "claim_write", claim<Claims, 1>);
    run("shared_mutex", "claim_write", claim<Mutexes, 1>);
    run("varve", "maintain_idle", idle_maintain);

    run("varve", "transaction_10k", transact<10'000>);
    run("varve", "transaction_1m", transact<million>);
    run("varve-transaction", "shared_spawn_batch_1m", spawn_batch<Transactional>);
    run("varve", "shared_spawn_batch_1m", spawn_batch<Shared>);
    return suite.exit_code();
}
