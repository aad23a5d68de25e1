#pragma once

#include <cmath>

#include <varve/reflect.hpp>

namespace survivors {

/// In pixels, with y downwards.
struct Vec2 {
    float x = 0;
    float y = 0;

    friend Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
    friend Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
    friend Vec2 operator*(Vec2 a, float scale) { return {a.x * scale, a.y * scale}; }
    void operator+=(Vec2 step) { *this = *this + step; }
};
VARVE_REFLECT(Vec2, "Vec2", x, y);

inline float length(Vec2 v) {
    return std::sqrt(v.x * v.x + v.y * v.y);
}

/// Of length one, or zero if `v` is.
inline Vec2 direction(Vec2 v) {
    const float size = length(v);
    return size > 0 ? v * (1 / size) : Vec2{};
}

inline Vec2 turned(Vec2 v, float radians) {
    return v * std::cos(radians) + Vec2{-v.y, v.x} * std::sin(radians);
}

/// Unlike std::clamp it also brings a NaN into the range, so the result is safe to make an int.
inline float confined(float value, float low, float high) {
    return value > high ? high : (value > low ? value : low);
}

} // namespace survivors
