#include "support/components.hpp"

#include <gtest/gtest.h>

namespace varve::test {
namespace {

int live_objects = 0;
int successes_left = -1;

void maybe_fail() {
    if (successes_left < 0) {
        return;
    }
    if (successes_left-- == 0) {
        throw Counted::Failure{};
    }
}

} // namespace

Counted::Counted() : Counted(0) {}

Counted::Counted(int value) : value_(value) {
    maybe_fail();
    ++live_objects;
}

Counted::Counted(const Counted& other) : Counted(other.value()) {}

Counted::Counted(Counted&& other) noexcept : value_(other.value()) {
    other.value_ = -1;
    ++live_objects;
}

Counted& Counted::operator=(const Counted& other) {
    if (this != &other) {
        maybe_fail();
        value_ = other.value();
    }
    return *this;
}

Counted& Counted::operator=(Counted&& other) noexcept {
    value_ = other.value();
    other.value_ = -1;
    return *this;
}

Counted::~Counted() {
    static_cast<void>(value());
    // Volatile, or the compiler drops a store to an object that is about to die.
    *static_cast<const Counted* volatile*>(&self_) = nullptr;
    --live_objects;
}

int Counted::value() const {
    EXPECT_EQ(self_, this) << "the object was moved as bytes, or is not alive";
    return value_;
}

int Counted::live() {
    return live_objects;
}

void Counted::fail_after(int successes) {
    successes_left = successes;
}

void Counted::never_fail() {
    successes_left = -1;
}

std::string long_text(int number) {
    return "a text that lives on the heap, number " + std::to_string(number);
}

} // namespace varve::test
