// A simulation in integers only, whose state is the same with every compiler and on every platform.
#pragma once

#include <cstdint>

#include <varve/schedule.hpp>

namespace varve::test {

// Ants hatch, wander, pick up loads, quarrel and die. Between them they use every storage, the
// hierarchy, names, relations, prefabs, events and parallel systems with commands.
class Colony {
public:
    // What has happened so far. It is a resource, so it is part of the state.
    struct Annals {
        std::uint32_t died = 0;
        std::uint32_t loads_taken = 0;
        std::uint32_t quarrels = 0;
    };

    Colony(unsigned threads, Loop loop);

    void run(int ticks);

    World world;

private:
    Schedule schedule_;
};

} // namespace varve::test
