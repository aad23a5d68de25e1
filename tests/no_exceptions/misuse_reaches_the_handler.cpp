#include <cstdlib>
#include <string_view>

#include <varve/varve.hpp>

#include "no_exceptions/check.hpp"
#include "support/components.hpp"

namespace {

void ignore(const varve::Error& /*error*/) {}

void pass_if_expected(const varve::Error& error) {
    CHECK(error.code() == varve::Errc::missing_component);
    CHECK(std::string_view(error.what()).find("Health") != std::string_view::npos);
    std::_Exit(EXIT_SUCCESS);
}

} // namespace

int main() {
    varve::set_error_handler(ignore);
    CHECK(varve::set_error_handler(pass_if_expected) == ignore);
    varve::World world;
    static_cast<void>(world.get<varve::test::Health>(world.spawn()));
    return EXIT_FAILURE;
}
