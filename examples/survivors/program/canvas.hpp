// A small software renderer, for the window and for screenshots alike.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "../game/components.hpp"

namespace survivors {

/// The colour `share` of the way from one 0xRRGGBB to another.
std::uint32_t blend(std::uint32_t from, std::uint32_t to, float share);

/// A picture of the arena's size. Everything is drawn about its centre, and may be partly outside.
class Canvas {
public:
    static constexpr int width = static_cast<int>(arena.x);
    static constexpr int height = static_cast<int>(arena.y);

    void fill(Vec2 centre, Vec2 size, std::uint32_t colour, float opacity = 1);

    /// In capitals, with a shadow.
    void write(Vec2 centre, std::string_view text, std::uint32_t colour, float size = 1);

    /// 0xRRGGBB, row by row.
    [[nodiscard]] std::span<const std::uint32_t> pixels() const { return pixels_; }

private:
    std::vector<std::uint32_t> pixels_ = std::vector<std::uint32_t>(std::size_t{width} * height);
};

} // namespace survivors
