#include "painter.hpp"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>

namespace survivors {

namespace {

constexpr Vec2 middle{arena.x / 2, arena.y / 2};
constexpr std::uint32_t white = 0xFFFFFF;
constexpr std::uint32_t black = 0x05060A;

// On whole pixels, so that all of a picture's dots move at once.
Vec2 snapped(Vec2 place) {
    return {std::floor(place.x), std::floor(place.y)};
}

Canvas paint_floor() {
    Canvas floor;
    floor.fill(middle, arena, 0x12151F);
    for (int y = 15; y < Canvas::height; y += 30) {
        for (int x = 15; x < Canvas::width; x += 30) {
            const Vec2 tile{static_cast<float>(x), static_cast<float>(y)};
            const float shade = length(tile - middle) / 300 + ((x + y) % 60 == 0 ? 0.12F : 0);
            floor.fill(tile, {29, 29}, blend(0x232A3D, 0x12151F, shade));
        }
    }
    return floor;
}

std::uint32_t ink(char dot, std::uint32_t colour) {
    switch (dot) {
    case '+':
        return blend(colour, white, 0.5F);
    case '-':
        return blend(colour, black, 0.4F);
    case 'o':
        return white;
    case 'x':
        return black;
    default:
        return colour;
    }
}

void paint_sprite(Canvas& canvas, Vec2 place, const Sprite& sprite, const Health* health) {
    const bool is_hit = health != nullptr && health->flash > 0;
    const float opacity = health != nullptr && health->safe_for > 0 && !is_hit ? 0.55F : 1;
    Vec2 pen = snapped(place) - Vec2{0, static_cast<float>(sprite.rows.size()) / 2 - 0.5F};
    for (const std::string& row : sprite.rows) {
        pen.x = std::floor(place.x) - static_cast<float>(row.size()) / 2 + 0.5F;
        for (const char dot : row) {
            if (dot != '.') {
                canvas.fill(pen, {1, 1}, is_hit ? white : ink(dot, sprite.colour), opacity);
            }
            ++pen.x;
        }
        ++pen.y;
    }
}

void paint_arena(Canvas& canvas, const varve::World& world) {
    const auto sprite = [&](const Place& place, const Sprite& picture, const Health* health) {
        paint_sprite(canvas, place, picture, health);
    };
    world.each([&](const Place& place, const Body& body, const Health&) {
        canvas.fill(snapped(place) + Vec2{0, body.radius + 1}, {2 * body.radius, 3}, black, 0.4F);
    });
    // From the floor up: pickups, foes, the hero, and what flies.
    world.each<varve::With<Pickup>>(sprite);
    world.each<varve::With<Health>, varve::Without<Hero>>(sprite);
    world.each<varve::With<Hero>>(sprite);
    world.each<varve::Without<Pickup, Health>>(sprite);
    world.each([&](const Place& place, const Spark& spark, const Lifetime& lifetime) {
        canvas.fill(place, {2, 2}, spark.colour, lifetime.left * 5);
    });
}

void paint_box(Canvas& canvas, Vec2 place, const Box& box) {
    const float filled = box.width * confined(box.full, 0, 1);
    if (filled < box.width) {
        canvas.fill(place, {box.width, box.height}, blend(box.colour, black, 0.75F));
    }
    canvas.fill(place - Vec2{(box.width - filled) / 2, 0}, {filled, box.height}, box.colour);
}

// Parents first, so that a panel lies under what is on it.
void paint_hud(Canvas& canvas, const varve::World& world) {
    const Stage stage = world.resource<Run>().stage;
    auto widgets =
        world.query<const Place, varve::Optional<const Box>, varve::Optional<const Label>,
                    varve::FromParent<const Screen>, varve::AnyOf<Box, Label>>();
    widgets.parents_first().each(
        [&](const Place& place, const Box* box, const Label* label, const Screen* screen) {
            if (screen != nullptr && screen->stage != stage) {
                return;
            }
            if (box != nullptr) {
                paint_box(canvas, snapped(place), *box);
            }
            if (label != nullptr) {
                canvas.write(snapped(place), label->text, label->colour, label->size);
            }
        });
}

// What is not of the world's own time.
void paint_overlay(Canvas& canvas, const Game& game) {
    if (game.is_rewinding()) {
        for (int y = 0; y < Canvas::height; y += 2) {
            canvas.fill({middle.x, static_cast<float>(y)}, {arena.x, 1}, 0x4F8CFF, 0.15F);
        }
        canvas.write({middle.x, 40}, "<< Rewind", 0x9CC2FF, 2);
    } else if (game.schedule.paused()) {
        canvas.fill(middle, arena, black, 0.3F);
        canvas.write({middle.x, 40}, "Paused", white, 3);
    }
    if (!game.notice().empty()) {
        const std::string line = game.notice().substr(0, game.notice().find('\n')).substr(0, 78);
        canvas.fill({middle.x, 244}, {6 * static_cast<float>(line.size()) + 8, 11}, black, 0.8F);
        canvas.write({middle.x, 244}, line, 0xFFD75E);
    }
}

} // namespace

Canvas paint(const Game& game) {
    static const Canvas floor = paint_floor();
    Canvas canvas = floor;
    paint_arena(canvas, game.world);
    if (game.world.resource<Run>().stage != Stage::playing) {
        canvas.fill(middle, arena, black, 0.45F);
    } else if (game.world.get<Health>(game.world.resource<Run>().hero).flash > 0) {
        canvas.fill(middle, arena, 0xFF2040, 0.15F);
    }
    paint_hud(canvas, game.world);
    paint_overlay(canvas, game);
    return canvas;
}

} // namespace survivors
