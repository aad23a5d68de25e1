#include "values/random.hpp"

#include <bit>
#include <cmath>

namespace varve::detail::script {
namespace {

// Adding zero turns -0 into 0, so that each corner has one set of bits.
double slope_at(double corner_x, double corner_y, double x, double y) noexcept {
    const std::uint64_t bits =
        random_bits(random_bits(std::bit_cast<std::uint64_t>(corner_x + 0.0), 0),
                    std::bit_cast<std::uint64_t>(corner_y + 0.0));
    return ((bits & 1U) != 0 ? x - corner_x : corner_x - x) +
           ((bits & 2U) != 0 ? y - corner_y : corner_y - y);
}

double blend(double from, double to, double part) noexcept {
    return from + (to - from) * (part * part * part * (part * (part * 6 - 15) + 10));
}

} // namespace

std::uint64_t random_bits(std::uint64_t seed, std::uint64_t position) noexcept {
    std::uint64_t bits = seed + (position + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30U) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27U) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31U;
}

double random_fraction(std::uint64_t bits) noexcept {
    return static_cast<double>(bits >> 11U) * 0x1p-53;
}

double perlin(double x, double y) noexcept {
    const double left = std::floor(x);
    const double low = std::floor(y);
    const auto along = [&](double row) {
        return blend(slope_at(left, row, x, y), slope_at(left + 1, row, x, y), x - left);
    };
    return blend(along(low), along(low + 1), y - low);
}

} // namespace varve::detail::script
