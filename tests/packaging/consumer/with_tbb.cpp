#include <varve/schedule.hpp>
#include <varve/tbb.hpp>

#include <cstdlib>

int main() {
    varve::World world;
    varve::TbbExecutor executor(2);
    varve::Schedule schedule(world, {.executor = &executor, .always_use_threads = true});
    schedule.add("one", [](varve::Commands& commands) { commands.spawn(); });
    schedule.add("other", [](varve::Commands& commands) { commands.spawn(); });
    schedule.tick(1);
    return world.size() == 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
