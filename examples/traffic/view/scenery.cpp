// Streets and blocks. What stands on a block follows from its place, and is no part of the world.
#include <algorithm>
#include <cmath>
#include <cstdint>

#include "../city/dice.hpp"
#include "layers.hpp"

namespace traffic {

namespace {

constexpr std::uint32_t marking = 0xE4E7EC;
constexpr std::uint32_t kerb = 0xE6E2DA;
constexpr std::uint32_t pavement = 0xC4C1BA;
constexpr std::uint32_t footpath = 0xE3D5B2;
constexpr std::uint32_t grass = 0x93C07A;
constexpr std::uint32_t water = 0x72BBDD;
constexpr std::uint32_t leaves[] = {0x4F9659, 0x5FA55C, 0x3F8758, 0x78B05A};
constexpr std::uint32_t roofs[] = {0xC9785B, 0xDB9B72, 0x8E9DB0, 0xE7DCC8, 0xA9B5BF, 0xB5665A};

constexpr double shoulder = 0.6;
constexpr double pavement_width = 4.4;
constexpr Point sunlight{0.6, 0.8};

double between(Dice& dice, double least, double most) {
    return least + (most - least) * dice.roll(1000) / 1000;
}

template <std::int32_t Count>
std::uint32_t any_of(Dice& dice, const std::uint32_t (&colours)[Count]) {
    return colours[dice.roll(Count)];
}

Box inset(Box box, double by) {
    return {box.pose, box.length - 2 * by, box.width - 2 * by, std::max(box.rounding - by, 0.0)};
}

Box moved(Box box, Point by) {
    box.pose.centre = box.pose.centre + by;
    return box;
}

bool is_detailed(const Canvas& canvas) {
    return canvas.camera().zoom >= detail_zoom;
}

void paint_tree(Canvas& canvas, Point at, double size, Dice& dice) {
    const std::uint32_t colour = any_of(dice, leaves);
    canvas.fill(disc(at + sunlight * (size / 5), size), shadow, 0.22);
    canvas.fill(disc(at, size), colour);
    canvas.fill(disc(at - sunlight * (size / 8), size * 0.6), blend(colour, 0xE8F5A0, 0.22));
}

void paint_pitched_roof(Canvas& canvas, const Box& plot, std::uint32_t colour) {
    const bool ridge_runs_east = plot.length > plot.width;
    Box slope = plot;
    (ridge_runs_east ? slope.width : slope.length) /= 2;
    const Point down = ridge_runs_east ? Point{0, slope.width / 2} : Point{slope.length / 2, 0};
    canvas.fill(moved(slope, down), blend(colour, shadow, 0.16));
    canvas.fill(moved({plot.pose, 1.2, 1.2}, down * -1 + Point{down.y, down.x}),
                blend(colour, shadow, 0.4));
}

void paint_flat_roof(Canvas& canvas, const Box& plot, std::uint32_t colour, Dice& dice) {
    canvas.fill(inset(plot, 0.6), blend(colour, shadow, 0.12));
    const Box deck = inset(plot, 2.4);
    if (dice.roll(3) == 0) {
        for (int panel = 0; panel < static_cast<int>(deck.width / 5); ++panel) {
            const Point at = deck.pose.at(0, 0.9 + panel * 2.3 - deck.width / 2);
            canvas.fill({{at}, deck.length, 1.7}, 0x45608C);
        }
    }
    for (int vent = dice.roll(3); vent >= 0; --vent) {
        const Box box{{deck.pose.at(deck.length / 2 - 1 - vent * 2.8, deck.width / 2 - 1)}, 2, 2};
        canvas.fill(moved(box, sunlight * 0.5), shadow, 0.22);
        canvas.fill(box, 0xEDEDEA);
        canvas.fill(disc(box.pose.centre, 1.2), 0x9AA1AA);
    }
}

void paint_building(Canvas& canvas, const Box& plot, Dice dice) {
    const std::uint32_t colour = any_of(dice, roofs);
    if (!is_detailed(canvas)) {
        canvas.fill(plot, colour);
        return;
    }
    const Point cast = sunlight * between(dice, 1.2, 2.6);
    canvas.fill({{plot.pose.centre + cast * 0.5}, plot.length + cast.x, plot.width + cast.y},
                shadow, 0.25);
    canvas.fill(plot, colour);
    if (colour >> 16U > (colour & 0xFFU) + 60) { // Tiles are red.
        paint_pitched_roof(canvas, plot, colour);
    } else {
        paint_flat_roof(canvas, plot, colour, dice);
    }
}

// Two rows of buildings, back to back across a garden.
void paint_houses(Canvas& canvas, const Box& land, Dice& dice) {
    const Point centre = land.pose.centre;
    for (const double side : {-1.0, 1.0}) {
        double left = -land.length / 2;
        for (int plots = 3 + dice.roll(3); plots > 0; --plots) {
            const double share = (land.length / 2 - left) / plots;
            const double length = plots == 1 ? share : share * between(dice, 0.8, 1.25);
            const double depth = land.width * between(dice, 0.3, 0.42);
            const Point at = centre + Point{left + length / 2, side * (land.width - depth) / 2};
            paint_building(canvas, inset({{at}, length, depth}, 0.9), {dice.state + 1});
            left += length;
        }
    }
    for (int tree = 0; tree < 6 && is_detailed(canvas); ++tree) {
        const double along = (tree + between(dice, 0.2, 0.8)) / 6 - 0.5;
        const double across = between(dice, -2, 2);
        paint_tree(canvas, land.pose.at(along * land.length, across), between(dice, 4, 6.5), dice);
    }
}

void paint_park(Canvas& canvas, const Box& land, Dice& dice) {
    const Point centre = land.pose.centre;
    const Box pond{land.pose, land.length * between(dice, 0.25, 0.45), 16, 8};
    canvas.fill({land.pose, land.length, 2.4}, footpath);
    canvas.fill({land.pose, 2.4, land.width}, footpath);
    canvas.fill(inset(pond, -3.2), footpath);
    canvas.fill(inset(pond, -0.5), kerb);
    canvas.fill(pond, blend(water, shadow, 0.1));
    canvas.fill(inset(moved(pond, sunlight * 0.35), 0.35), water);
    for (int column = -4; column <= 4 && is_detailed(canvas); ++column) {
        for (int row = -3; row <= 3; ++row) {
            const Point at{(column + between(dice, -0.25, 0.25)) * land.length / 9.5,
                           (row + between(dice, -0.25, 0.25)) * land.width / 7.5};
            const bool by_pond = std::abs(at.x) < pond.length / 2 + 5 && std::abs(at.y) < 14;
            if (column != 0 && row != 0 && !by_pond && dice.roll(4) != 0) {
                paint_tree(canvas, centre + at, between(dice, 4.5, 7.5), dice);
            }
        }
    }
}

void paint_block(Canvas& canvas, const Box& block, int column, int row) {
    Dice dice{static_cast<std::uint64_t>(column) << 32U ^ static_cast<std::uint64_t>(row)};
    const Box land = inset(block, pavement_width);
    canvas.fill(block, kerb);
    canvas.fill(inset(block, 0.4), pavement);
    canvas.fill(land, grass);
    if (dice.roll(5) == 0) {
        paint_park(canvas, land, dice);
    } else {
        paint_houses(canvas, land, dice);
    }
    for (int tree = -2; tree <= 2 && is_detailed(canvas); ++tree) {
        for (const double side : {-1.0, 1.0}) {
            const Point at = block.pose.at(tree * block.length / 7, side * (block.width / 2 - 2));
            paint_tree(canvas, at, between(dice, 2.6, 3.2), dice);
        }
    }
}

void paint_stroke(Canvas& canvas, Point from, Point to) {
    const Point line = to - from;
    const double length = std::hypot(line.x, line.y);
    canvas.fill({{from + line * 0.5, line * (1 / length)}, length + 0.25, 0.25, 0.12}, marking);
}

void paint_arrow(Canvas& canvas, const Pose& tip, double length) {
    paint_stroke(canvas, tip.at(-length, 0), tip.centre);
    paint_stroke(canvas, tip.at(-0.7, -0.45), tip.centre);
    paint_stroke(canvas, tip.at(-0.7, 0.45), tip.centre);
}

void paint_markings(Canvas& canvas, const varve::World& world, const Lane& lane, const Pose& end) {
    const double width = in_metres(world.resource<Layout>().lane_width);
    const double length = in_metres(lane.length);
    canvas.fill({{end.at(0, 0), end.forward}, 0.5, width}, marking);
    for (const double ahead : {2.6, -length - 2.6}) {
        for (const double across : {-width / 3, 0.0, width / 3}) {
            canvas.fill({{end.at(ahead, across), end.forward}, 2.8, 0.6}, marking);
        }
    }
    if (lane.index > 0) {
        canvas.fill({{end.at(-5, -width / 2), end.forward}, 10, 0.18}, marking);
        for (int dash = 0; dash < static_cast<int>((length - 10) / 5); ++dash) {
            canvas.fill({{end.at(-13.8 - dash * 5, -width / 2), end.forward}, 2.4, 0.18}, marking);
        }
    }

    paint_arrow(canvas, {end.at(-3, 0), end.forward}, 4);
    const Street& side_street = world.get<Exits>(lane.junction).streets[1 - axis_of(lane.heading)];
    const bool right_turn = is_right_turn(lane.heading, world.get<Lane>(side_street[0]).heading);
    if (lane.index == (right_turn ? lanes_per_street - 1 : 0)) {
        const double side = right_turn ? 1 : -1;
        const Point slant = (end.forward + end.right() * side) * std::sqrt(0.5);
        paint_arrow(canvas, {end.at(-5, side * 1.2), slant}, 1.65);
    }
}

} // namespace

void paint_scenery(Canvas& canvas, const varve::World& world) {
    const Map map(world);
    const Grid& grid = world.resource<Grid>();
    const Camera& camera = canvas.camera();
    const Point pitch = map.pitch();
    const double street =
        lanes_per_street * in_metres(world.resource<Layout>().lane_width) + 2 * shoulder;

    for (int row = 0; row <= grid.rows; ++row) {
        for (int column = 0; column <= grid.columns; ++column) {
            const Box block{
                {{column * pitch.x, row * pitch.y}}, pitch.x - street, pitch.y - street, 6.5};
            if (camera.sees(block.pose.centre, pitch.x + pitch.y)) {
                paint_block(canvas, block, column % grid.columns, row % grid.rows);
            }
        }
    }
    if (is_detailed(canvas)) {
        each_lane_in_view(camera, world, [&](varve::Entity lane, Point shift) {
            const Lane& geometry = world.get<Lane>(lane);
            const Pose end = map.end_of(geometry);
            paint_markings(canvas, world, geometry, {end.centre + shift, end.forward});
        });
    }
}

} // namespace traffic
