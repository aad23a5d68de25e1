// A script's loop that makes entities with two components, from its text to the finished world.
#include <algorithm>
#include <chrono>
#include <cstddef>
#include <string>

#include <varve/script.hpp>

#include "harness/suite.hpp"

namespace {

using namespace bench;

template <std::size_t Count, bool IsNamed>
Result script_loop() {
    const std::string text = "struct Position {\n x = f32\n y = f32\n}\n"
                             "struct Velocity {\n x = f32\n y = f32\n}\n"
                             "for i in 0.." +
                             std::to_string(Count) + (IsNamed ? " {\n \"e_$i\"" : " {\n _") +
                             " {\n Position: {i, i * 2}\n Velocity: {1, 2}\n }\n}\n";
    double best = 0;
    std::size_t made = 0;
    for (int round = 0; round != 5; ++round) {
        varve::World world;
        const auto start = std::chrono::steady_clock::now();
        varve::ScriptRunner(world).run(varve::Script::parse(text).value()).value();
        const std::chrono::duration<double, std::micro> taken =
            std::chrono::steady_clock::now() - start;
        best = round == 0 ? taken.count() : std::min(best, taken.count());
        made = world.query({{world.find_component("Velocity"), varve::Use::read}}).count();
    }
    return {best, made};
}

} // namespace

int main(int argc, char** argv) {
    Suite suite(argc, argv);
    suite.run("varve", "script_unnamed_100k", "us", script_loop<100'000, false>);
    suite.run("varve", "script_named_100k", "us", script_loop<100'000, true>);
    suite.run("varve", "script_unnamed_1m", "us", script_loop<1'000'000, false>);
    suite.run("varve", "script_named_1m", "us", script_loop<1'000'000, true>);
}
