// The components that every library stores.
#pragma once

#include <cstdint>
#include <utility>

namespace bench {

struct Position {
    float x, y, z;
};
struct Velocity {
    float x, y, z;
};
struct Health {
    std::int32_t hp, max;
};
struct Burning {
    float damage;
};

inline constexpr int tag_count = 10;
template <int N>
struct Tag {};

struct Dirty {
    std::uint8_t flag;
};
struct Transform {
    float x, y, rotation, scale;
};
struct Render {
    void* sprite;
};

struct Local {
    float x, y, z;
};
struct Global {
    float x, y, z;
};

// A relation with no value.
struct Touches {};

// Calls f(Tag<N>{}) for every bit N that is set in mask.
template <class F>
void for_each_tag(unsigned mask, F&& f) {
    [&]<int... N>(std::integer_sequence<int, N...>) {
        ((mask >> N & 1u ? f(Tag<N>{}) : void()), ...);
    }(std::make_integer_sequence<int, tag_count>{});
}

} // namespace bench
