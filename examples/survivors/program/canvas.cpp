#include "canvas.hpp"

#include "font.hpp"

namespace survivors {

std::uint32_t blend(std::uint32_t from, std::uint32_t to, float share) {
    const auto weight = static_cast<std::uint32_t>(confined(share, 0, 1) * 256);
    const auto mix = [&](std::uint32_t mask) {
        return ((from & mask) * (256 - weight) + (to & mask) * weight) >> 8U & mask;
    };
    return mix(0xFF00FF) | mix(0x00FF00);
}

void Canvas::fill(Vec2 centre, Vec2 size, std::uint32_t colour, float opacity) {
    const auto edge = [](float at, float most) {
        return static_cast<std::size_t>(confined(at + 0.5F, 0, most));
    };
    const std::size_t left = edge(centre.x - size.x / 2, arena.x);
    const std::size_t right = edge(centre.x + size.x / 2, arena.x);
    const std::size_t bottom = edge(centre.y + size.y / 2, arena.y);
    for (std::size_t y = edge(centre.y - size.y / 2, arena.y); y < bottom; ++y) {
        for (std::size_t at = y * width + left; at < y * width + right; ++at) {
            pixels_[at] = opacity < 1 ? blend(pixels_[at], colour, opacity) : colour;
        }
    }
}

void Canvas::write(Vec2 centre, std::string_view text, std::uint32_t colour, float size) {
    const auto stamp = [&](Vec2 shift, std::uint32_t ink) {
        Vec2 pen = centre + shift + Vec2{1 - 3 * static_cast<float>(text.size()), -2} * size;
        for (const char letter : text) {
            for (unsigned dot = 0; dot < 25; ++dot) {
                const unsigned column = dot % 5;
                const unsigned row = dot / 5;
                if (has_dot(letter, column, row)) {
                    const Vec2 within{static_cast<float>(column), static_cast<float>(row)};
                    fill(pen + within * size, {size, size}, ink);
                }
            }
            pen.x += 6 * size;
        }
    };
    stamp({1, 1}, 0x05060A);
    stamp({}, colour);
}

} // namespace survivors
