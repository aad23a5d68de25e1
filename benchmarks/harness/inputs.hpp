// Component values and shuffles, the same on every run and platform.
#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "harness/components.hpp"

namespace bench {

inline constexpr std::uint32_t million = 1'000'000;

inline Position position_of(std::uint32_t i) {
    return {float(i & 1023), float(i >> 10 & 1023), float(i >> 20)};
}
inline Velocity velocity_of(std::uint32_t i) {
    return {float(1 + (i & 3)), float(1 + (i >> 2 & 3)), float(1 + (i >> 4 & 3))};
}
inline Health health_of(std::uint32_t i) {
    return {std::int32_t(i), std::int32_t(i + 100)};
}
inline Burning burning_of(std::uint32_t i) {
    return {float(1 + (i & 255))};
}
inline Local local_of(std::uint32_t i) {
    return {float(i & 63), float(i >> 6 & 63), float(i >> 12)};
}

// Parallel source arrays for the entities numbered first .. first + count - 1.
struct Bodies {
    std::vector<Position> positions;
    std::vector<Velocity> velocities;
    std::vector<Health> healths;

    explicit Bodies(std::uint32_t count, std::uint32_t first = 0)
        : positions(count), velocities(count), healths(count) {
        for (std::uint32_t i = 0; i < count; ++i) {
            positions[i] = position_of(first + i);
            velocities[i] = velocity_of(first + i);
            healths[i] = health_of(first + i);
        }
    }
    std::size_t size() const { return positions.size(); }
};

inline std::uint64_t scramble(std::uint64_t x) {
    for (int round = 0; round < 2; ++round) {
        x = (x ^ x >> 32) * 0xd6e8feb86659fd93u;
    }
    return x ^ x >> 32;
}

// Counter-based, so the sequence does not depend on the standard library.
class Random {
public:
    explicit Random(std::uint64_t seed) : counter_(seed << 32) {}
    std::uint32_t below(std::uint32_t bound) {
        return std::uint32_t((scramble(++counter_) >> 32) * bound >> 32);
    }

private:
    std::uint64_t counter_;
};

// Moves a uniform random choice of `count` items, in random order, to the front.
inline void shuffle_front(std::vector<std::uint32_t>& items, std::uint32_t count, Random& random) {
    const auto size = std::uint32_t(items.size());
    for (std::uint32_t i = 0; i < count; ++i) {
        std::swap(items[i], items[i + random.below(size - i)]);
    }
}

// `count` distinct numbers below `bound`, in random order.
inline std::vector<std::uint32_t> sample(std::uint32_t count, std::uint32_t bound,
                                         std::uint64_t seed) {
    std::vector<std::uint32_t> items(bound);
    std::iota(items.begin(), items.end(), 0u);
    Random random(seed);
    shuffle_front(items, count, random);
    return {items.begin(), items.begin() + count};
}

} // namespace bench
