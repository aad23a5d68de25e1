#include "portability/colony.hpp"

#include <string>
#include <vector>

namespace varve::test {
namespace {

constexpr std::uint32_t nests = 7;
constexpr std::uint32_t first_ants = 6000; // More than a page.
constexpr std::uint32_t field_width = 4096;

struct Place {
    std::uint32_t x;
    std::uint32_t y;
};

struct Stride {
    std::uint32_t x;
    std::uint32_t y;
};

// With padding, which the hash must leave out.
struct Vigour {
    std::uint8_t left;
    std::uint64_t seed;
};

struct Burden {
    std::int16_t grams;
};

struct Diary {
    std::uint64_t steps;
    Entity nest;
};

struct Offset {
    std::uint32_t x;
};

struct Caste {
    std::uint32_t rank;
};

struct Grudge {
    std::int32_t depth;
};

struct Soldier {};
struct Serves {};

struct Death {
    Entity nest;
};

struct Distance {
    std::uint64_t sum = 0;

    void operator+=(const Distance& part) { sum += part.sum; }
};

// The distributions of <random> differ between standard libraries.
std::uint32_t roll(std::uint64_t& seed, std::uint32_t sides) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return static_cast<std::uint32_t>(seed >> 33U) % sides;
}

Vigour fresh_vigour(std::uint64_t seed) {
    const auto left = static_cast<std::uint8_t>(5 + roll(seed, 40));
    return {left, seed};
}

void name_types(World& world) {
    world.component<Place>({.name = "Place"});
    world.component<Stride>({.name = "Stride", .storage = Storage::interleaved});
    world.component<Vigour>({.name = "Vigour", .storage = Storage::interleaved});
    world.component<Burden>({.name = "Burden", .storage = Storage::sparse});
    world.component<Diary>({.name = "Diary", .storage = Storage::stable});
    world.component<Offset>({.name = "Offset"});
    world.component<Caste>({.name = "Caste", .on_instantiate = OnInstantiate::share});
    world.component<Grudge>({.name = "Grudge"});
    world.component<Soldier>({.name = "Soldier"});
    world.component<Serves>({.name = "Serves"});
    world.component<Distance>({.name = "Distance"});
    world.component<Colony::Annals>({.name = "Annals"});
    world.relations().define<Grudge>({.symmetric = true});
    world.relations().define<Serves>({.exclusive = true});
}

void populate(World& world) {
    world.set_resource(Colony::Annals{});
    const Entity soldier = world.spawn(Prefab{}, Soldier{}, Caste{2}, Place{}, Stride{3, 1});
    world.names().set(soldier, "soldier");
    world.hierarchy().attach(world.spawn(Offset{1}, Place{}), soldier);

    std::vector<Entity> homes(nests);
    world.spawn_batch(homes, Place{field_width / 2, field_width / 2});
    for (std::uint32_t at = 0; at < nests; ++at) {
        world.names().set(homes[at], "nest_" + std::to_string(at));
    }
    std::uint64_t seed = 1;
    for (std::uint32_t at = 0; at < first_ants; ++at) {
        const Place place{roll(seed, field_width), roll(seed, field_width)};
        const Stride stride{roll(seed, 9), roll(seed, 9)};
        const Entity nest = homes[roll(seed, nests)];
        const Entity ant = world.spawn(place, stride, fresh_vigour(seed), Diary{0, nest});
        world.relations().add<Serves>(ant, nest);
    }
}

void walk(Place& place, const Stride& stride) {
    place.x = (place.x + stride.x) % field_width;
    place.y = (place.y + stride.y) % field_width;
}

void follow(const Offset& offset, Place& place, FromParent<const Place> parent) {
    place = {parent->x + offset.x, parent->y};
}

void forage(Entity ant, Vigour& vigour, const Place& place, const Burden* burden,
            Commands& commands) {
    const std::uint32_t luck = roll(vigour.seed, 100);
    if (luck < 3 && burden == nullptr) {
        const Entity load = commands.spawn(Offset{luck + 1}, place);
        commands.attach(load, ant);
        commands.set(ant, Burden{static_cast<std::int16_t>(-1 - static_cast<int>(luck))});
    } else if (luck < 10) {
        commands.remove<Burden>(ant);
    } else if (luck < 12) {
        commands.disable<Stride>(ant);
    } else if (luck < 20) {
        commands.enable<Stride>(ant);
    }
}

void age(Entity ant, Vigour& vigour, Diary& diary, Commands& commands, EventWriter<Death> deaths) {
    ++diary.steps;
    if (--vigour.left == 0) {
        commands.destroy(ant);
        deaths.send({diary.nest});
    }
}

// Each death makes room for an egg, and every eighth of those is a soldier.
void hatch(EventReader<Death> deaths, NamesView names, Res<Colony::Annals> annals,
           Commands& commands) {
    for (const Death& death : deaths) {
        const std::uint32_t number = ++annals->died;
        const Entity ant = number % 8 == 0 ? commands.instantiate(names.find("soldier"))
                                           : commands.spawn(Place{}, Stride{number % 5, 2});
        commands.set(ant, fresh_vigour(number));
        commands.set(ant, Diary{0, death.nest});
        commands.add_pair<Serves>(ant, death.nest);
    }
}

// Row order decides who meets whom.
void quarrel(Query<const Caste, With<Soldier>>& soldiers, Res<Colony::Annals> annals,
             Commands& commands) {
    Entity previous;
    soldiers.each([&](Entity soldier, const Caste& caste) {
        if (previous) {
            const auto depth = static_cast<std::int32_t>(++annals->quarrels * caste.rank);
            commands.set_pair(previous, soldier, Grudge{-depth});
        }
        previous = previous ? Entity{} : soldier;
    });
}

} // namespace

Colony::Colony(unsigned threads, Loop loop)
    : world({.loop = loop}), schedule_(world, {.threads = threads, .always_use_threads = true}) {
    name_types(world);
    populate(world);
    schedule_.add("walk", [](Place& place, const Stride& stride) { walk(place, stride); })
        .parallel();
    schedule_.add("follow", follow).parents_first().parallel();
    schedule_.add("forage", forage).parallel();
    schedule_.add<Added<Burden>>("tally",
                                 [](Entity, Res<Annals> annals) { ++annals->loads_taken; });
    schedule_.add("age", age).phase("post_update").parallel();
    schedule_.add("hatch", hatch).phase("post_update");
    schedule_.add("quarrel", quarrel).phase("render").every(3);
    schedule_
        .add<Changed<Place>>("measure",
                             [](const Place& place, Reduce<Distance> distance) {
                                 distance->sum += std::uint64_t{place.x} * place.y;
                             })
        .phase("render")
        .parallel();
}

void Colony::run(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
        schedule_.tick(1);
    }
}

} // namespace varve::test
