// A world whose hash is the same with every compiler.
#pragma once

#include <cstdint>

#include <varve/history.hpp>

namespace varve::test {

struct Padded {
    std::uint8_t kind;
    double weight;
    std::uint16_t count;
};

struct Heading {
    float x;
    float y;
};

struct Target {
    Entity entity;
    bool locked;
};

struct Marked {};

inline World fixed_world(Loop loop) {
    World world({.loop = loop});
    world.component<Padded>({.name = "Padded"});
    world.component<Heading>({.name = "Heading", .storage = Storage::interleaved});
    world.component<Target>({.name = "Target", .storage = Storage::sparse});
    world.component<Marked>({.name = "Marked"});
    Entity previous;
    for (std::uint16_t i = 0; i < 300; ++i) {
        const Entity entity =
            world.spawn(Padded{7, i * 0.25, i}, Heading{static_cast<float>(i), -0.5F});
        if (i % 3 == 1) {
            world.set(entity, Target{previous, true});
            world.add<Marked>(entity);
            world.disable<Heading>(previous);
        } else if (i % 30 == 2) {
            world.destroy(previous);
        }
        previous = entity;
    }
    world.each([](Heading& heading) { heading.y += heading.x / 3; });
    world.each([](Padded& padded) { padded.weight = padded.weight / 7 + padded.count; });
    world.set_resource(Padded{1, 2.5, 3});
    return world;
}

} // namespace varve::test
