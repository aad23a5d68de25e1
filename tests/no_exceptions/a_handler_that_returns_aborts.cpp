#include <csignal>
#include <cstdlib>

#include <varve/varve.hpp>

#include "support/components.hpp"

namespace {

volatile std::sig_atomic_t handled = 0;

} // namespace

int main() {
    std::signal(SIGABRT, [](int) { std::_Exit(handled != 0 ? EXIT_SUCCESS : EXIT_FAILURE); });
    varve::set_error_handler([](const varve::Error&) { handled = 1; });
    varve::World world;
    world.set(varve::Entity{}, varve::test::Health{});
    return EXIT_FAILURE;
}
