// Component types that many suites use.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace varve::test {

struct Position {
    int x = 0;
    int y = 0;
};

struct Velocity {
    int x = 0;
};

// Without an initialiser, so that only value-initialisation makes it zero.
struct Health {
    int hp;
};

// Its default is not all zeros.
struct Mass {
    int kg = 70;
};

// A key to group by.
inline int tens(const Mass& mass) {
    return mass.kg / 10;
}

struct Name {
    std::string text;
};

// Not plain data, but it can be hashed.
struct Label {
    std::string text;
};

inline std::uint64_t varve_hash(const Label& label) {
    return std::hash<std::string>{}(label.text);
}

struct Owned {
    std::unique_ptr<int> value;
};

struct Frozen {};
struct Enemy {};
struct Likes {};

struct Pinned {
    explicit Pinned(int initial = 0) : value(initial) {}
    Pinned(const Pinned&) = delete;
    Pinned& operator=(const Pinned&) = delete;

    int value;
};

// Counts its objects, fails the test if one is moved as bytes or destroyed twice, and can be told
// to throw.
class Counted {
public:
    struct Failure {};

    Counted();
    explicit Counted(int value);
    Counted(const Counted& other);
    Counted(Counted&& other) noexcept;
    Counted& operator=(const Counted& other);
    Counted& operator=(Counted&& other) noexcept;
    ~Counted();

    [[nodiscard]] int value() const;

    static int live();

    // Lets this many constructions or copies succeed, then throws `Failure` once. Moves never
    // throw.
    static void fail_after(int successes);
    static void never_fail();

private:
    const Counted* self_ = this;
    int value_;
};

// Too long for a string's inline buffer, so that the sanitizers see a use after free.
std::string long_text(int number = 0);

} // namespace varve::test
