// Checks on calls that must throw. They are compiled once, which keeps the suites quick to build.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include <gtest/gtest.h>

#include <varve/varve.hpp>

// The expression must throw an `Error` with this code.
#define EXPECT_ERROR(code, ...) \
    ::varve::test::expect_error(nullptr, code, VARVE_TEST_CALL(__VA_ARGS__))

// The same, and it must leave the world as it was.
#define EXPECT_REFUSED(world, code, ...) \
    ::varve::test::expect_error(&(world), code, VARVE_TEST_CALL(__VA_ARGS__))

// The expression must let a `Counted::Failure` through and leave the world as it was.
#define EXPECT_ROLLED_BACK(world, ...) \
    ::varve::test::expect_rolled_back(world, VARVE_TEST_CALL(__VA_ARGS__))

#define VARVE_TEST_CALL(...) \
    ::varve::test::Call([&] { static_cast<void>(__VA_ARGS__); }, __FILE__, __LINE__)

namespace varve::test {

// A view of a callable, and where it was written.
struct Call {
    template <class F>
    Call(const F& callable, const char* in_file, int at_line)
        : closure(&callable),
          run([](const void* from) { (*static_cast<const F*>(from))(); }),
          file(in_file),
          line(at_line) {}

    const void* closure;
    void (*run)(const void*);
    const char* file;
    int line;
};

// Returns the error's message.
std::string expect_error(const World* unchanged, Errc code, const Call& call);

void expect_rolled_back(const World& world, const Call& call);

testing::AssertionResult mentions(const std::string& message,
                                  std::initializer_list<std::string_view> parts);

testing::AssertionResult is_valid(const World& world);

} // namespace varve::test
