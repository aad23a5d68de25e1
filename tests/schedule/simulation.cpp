#include "schedule/simulation.hpp"

#include <cstddef>
#include <iterator>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include <varve/history.hpp>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

constexpr std::size_t first_population = 3000;
constexpr std::size_t most_entities = 5000;

struct Body {
    float place = 0;
    float speed = 1;
};

struct Heat {
    float degrees = 0;
};

struct Height {
    float above_root = 0;
};

struct Marked {};
struct Follows {};

struct Ping {
    Entity from;
};

struct Energy {
    float joules = 0;

    Energy& operator+=(const Energy& other) {
        joules += other.joules;
        return *this;
    }
};

// Depends on everything that was noted in it, and on the order.
struct Ledger {
    std::uint64_t digest = 0;

    void note(std::uint64_t value) { digest = digest * 1'000'003 + value; }
};

struct Landmarks {
    Entity hub;
    Entity prefab;
};

// Chance that needs no state, so that it is the same on any thread and after a rewind.
struct Luck {
    [[nodiscard]] bool one_in(std::uint64_t odds, Time time, Entity entity = {}) const {
        std::uint64_t bits = (entity.bits() ^ salt) * 0x9e3779b97f4a7c15U + time.tick;
        bits = (bits ^ (bits >> 31U)) * 0xd6e8feb86659fd93U;
        return (bits >> 32U) % odds == 0;
    }

    std::uint64_t salt;
};

// What each kind of system is made from.
struct Draw {
    template <class... Filters, class F>
    [[nodiscard]] System plain(F callback) const {
        return schedule.add<Filters...>(name, std::move(callback));
    }

    template <class... Filters, class F>
    [[nodiscard]] System maybe_parallel(F callback) const {
        const System system = plain<Filters...>(std::move(callback));
        return luck.salt % 4 != 0 ? system.parallel() : system;
    }

    Schedule& schedule;
    std::string name;
    Luck luck;
};

System move(const Draw& draw) {
    return draw.maybe_parallel([](Body& body, const Heat* heat, Time time) {
        body.place += body.speed * time.dt + (heat != nullptr ? heat->degrees / 64 : time.alpha);
    });
}

System warm(const Draw& draw) {
    return draw.maybe_parallel<Marked>(
        [](Heat& heat, Res<const Energy> energy) { heat.degrees = energy->joules / 1e6F; });
}

System measure(const Draw& draw) {
    return draw.maybe_parallel(
        [](const Body& body, Reduce<Energy> energy) { energy->joules += body.place / 3; });
}

System spawn_steadily(const Draw& draw) {
    return draw.maybe_parallel(
        [luck = draw.luck](Entity entity, const Body& body, Commands& commands, Time time) {
            if (luck.one_in(60, time, entity)) {
                commands.add_pair<Follows>(commands.spawn(body, Heat{}), entity);
            }
        });
}

System spawn_in_bursts(const Draw& draw) {
    const auto burst = [luck = draw.luck](Entity entity, const Heat&, Commands& commands,
                                          Time time) {
        if (luck.one_in(3, time) && luck.one_in(400, time, entity)) {
            Entity ids[150];
            commands.spawn_batch(ids, Body{}, Height{});
            commands.attach_batch(ids, entity);
        }
    };
    return draw.maybe_parallel(burst).run_if(
        [](const World& world) { return world.size() < most_entities; });
}

System instantiate(const Draw& draw) {
    return draw.maybe_parallel<With<Height>>([luck = draw.luck](Entity entity, Commands& commands,
                                                                Res<const Landmarks> known,
                                                                Time time) {
        if (luck.one_in(100, time, entity)) {
            const Entity parent = luck.one_in(7, time, entity) ? known->hub : entity;
            commands.attach(commands.instantiate(known->prefab), parent);
        }
    });
}

System destroy(const Draw& draw) {
    return draw.maybe_parallel<With<Body>>(
        [luck = draw.luck](Entity entity, Commands& commands, Time time) {
            if (luck.one_in(50, time, entity)) {
                commands.destroy(entity);
            }
        });
}

System reshape(const Draw& draw) {
    return draw.maybe_parallel([luck = draw.luck](Entity entity, const Body&, Commands& commands,
                                                  RelationsView relations, Time time) {
        if (luck.one_in(90, time, entity)) {
            commands.remove<Marked>(entity);
            commands.disable<Heat>(entity);
        } else if (luck.one_in(41, time, entity)) {
            commands.add<Marked>(entity);
            commands.set(relations.target<Follows>(entity), Heat{1});
        }
    });
}

System stack(const Draw& draw) {
    const System system = draw.plain([](Height& height, FromParent<const Height> below, Time time) {
        height.above_root = time.dt + (below != nullptr ? below->above_root : 0);
    });
    return system.parents_first().parallel();
}

System report_changes(const Draw& draw) {
    return draw.maybe_parallel<Changed<Heat>>(
        [](Entity entity, EventWriter<Ping> pings) { pings.send({entity}); });
}

System greet(const Draw& draw) {
    return draw.maybe_parallel<Added<Body>>([](Body& body) { body.speed += 0.1F; });
}

System listen(const Draw& draw) {
    return draw.plain([](EventReader<Ping> pings, Local<Ledger> heard, Query<Body>& bodies) {
        for (const Ping& ping : pings) {
            heard->note(ping.from.bits());
            if (Body* const body = bodies.try_get_mut<Body>(ping.from)) {
                body->speed = static_cast<float>(heard->digest % 8);
            }
        }
    });
}

System audit(const Draw& draw) {
    return draw.plain(
        [](Query<Changed<Height>, Added<Marked>>& rows, Res<Ledger> ledger, Commands& commands) {
            rows.each([&](Entity entity) { ledger->note(entity.bits()); });
            ledger->note(commands.spawn(Body{}).bits());
        });
}

System meddle(const Draw& draw) {
    return draw.plain([](World& world, Local<Entity> last) {
        world.destroy(*last);
        *last = world.spawn(Heat{}, Marked{});
        world.resource_mut<Ledger>().note(last->bits() + world.size());
    });
}

using Kind = System (*)(const Draw&);

constexpr Kind kinds[] = {move,    warm,  measure, spawn_steadily, spawn_in_bursts,
                          destroy, stack, reshape, instantiate,    report_changes,
                          greet,   audit, listen,  meddle};

void configure(const System& system, std::mt19937& dice, Luck luck) {
    constexpr const char* phases[] = {"pre_update", "update", "update", "post_update"};
    system.phase(phases[dice() % std::size(phases)]);
    switch (dice() % 10) {
    case 0:
        system.every(0.04);
        break;
    case 1:
    case 2:
        system.fixed(0.015);
        break;
    case 3:
        system.run_if([luck](Time time) { return luck.one_in(2, time); });
        break;
    default:
        break;
    }
    if (dice() % 6 == 0) {
        system.flush();
    }
}

} // namespace

void populate(World& world, std::uint32_t seed) {
    const auto storage = [seed](std::uint32_t offset) {
        return storages[(seed + offset * (seed / 4)) % std::size(storages)];
    };
    world.component<Body>({.storage = storage(0)});
    world.component<Heat>({.storage = storage(1)});
    world.component<Height>({.storage = storage(2)});
    world.component<Marked>({.storage = storage(3)});

    Ids ids(first_population);
    world.spawn_batch(ids, Body{}, Height{});
    world.set_batch(every_nth(ids, 2), Heat{});
    world.set_batch(every_nth(ids, 5), Marked{});
    for (std::size_t i = ids.size() / 2; i < ids.size(); ++i) {
        world.hierarchy().attach(ids[i], ids[i - ids.size() / 4]);
    }
    const Entity prefab = world.spawn(Prefab{}, Body{}, Height{});
    world.hierarchy().attach(world.spawn(Heat{}, Height{}), prefab);
    world.set_resource(Landmarks{world.spawn(), prefab});
    world.set_resource(Energy{});
    world.set_resource(Ledger{});
}

void add_random_systems(Schedule& schedule, std::uint32_t seed) {
    std::mt19937 dice(seed);
    std::vector<Kind> drawn(std::begin(kinds), std::end(kinds));
    for (int extra = 0; extra < 4; ++extra) {
        drawn.push_back(kinds[dice() % std::size(kinds)]);
    }
    while (!drawn.empty()) {
        std::swap(drawn[dice() % drawn.size()], drawn.back());
        const Luck luck{dice()};
        configure(drawn.back()({schedule, std::to_string(drawn.size()), luck}), dice, luck);
        drawn.pop_back();
    }
}

std::uint64_t advance(World& world, Schedule& schedule) {
    constexpr float lengths[] = {0.016F, 0.007F, 0.033F};
    schedule.tick(lengths[schedule.ticks() % std::size(lengths)]);
    return state_hash(world);
}

} // namespace varve::test
