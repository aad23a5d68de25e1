// Vehicles and traffic lights.
#include <algorithm>
#include <cstdint>

#include "layers.hpp"

namespace traffic {

using varve::Entity;

namespace {

constexpr std::uint32_t glass = 0x1E2B3D;
constexpr std::uint32_t white = 0xF7F7F4;
constexpr std::uint32_t red = 0xFF3B3B;
constexpr std::uint32_t amber = 0xFFB020;
constexpr std::uint32_t green = 0x35E68A;

// Draws the parts of one vehicle, by their distance ahead of its middle and to the right of it.
struct Brush {
    Canvas& canvas;
    Pose pose;
    double opacity;

    void operator()(double ahead, double right, double length, double width, double rounding,
                    std::uint32_t rgb) const {
        canvas.fill({{pose.at(ahead, right), pose.forward}, length, width, rounding}, rgb, opacity);
    }
};

void paint_body(const Brush& part, Shape shape, const Body& body, std::uint32_t paint) {
    const double length = in_metres(body.length);
    const double width = in_metres(body.width);
    const double front = length / 2;
    const std::uint32_t roof = blend(paint, white, 0.15);
    switch (shape) {
    case Shape::car:
    case Shape::taxi:
        part(0, 0, length, width, 0.6, paint);
        part(-0.25, 0, length * 0.6, width - 0.3, 0.5, glass);
        part(-0.4, 0, length * 0.32, width - 0.4, 0.2, roof);
        if (shape == Shape::taxi) {
            part(-0.4, 0, 0.35, 0.9, 0.1, glass);
        }
        break;
    case Shape::van:
        part(0, 0, length, width, 0.45, paint);
        part(front - 1.3, 0, 0.8, width - 0.3, 0.3, glass);
        part(-0.85, 0, length - 2.2, width - 0.5, 0.15, blend(paint, shadow, 0.1));
        break;
    case Shape::lorry:
        part(front - 1.2, 0, 2.4, width - 0.2, 0.45, paint);
        part(front - 0.65, 0, 0.5, width - 0.5, 0.2, glass);
        part(-1.1, 0, length - 2.2, width, 0.1, white);
        part(-1.1, 0, length - 3, 0.5, 0.1, paint);
        break;
    case Shape::bus:
        part(0, 0, length, width, 0.5, paint);
        part(front - 0.55, 0, 0.55, width - 0.35, 0.2, glass);
        part(-0.4, 0, length - 1.8, width - 0.8, 0.3, white);
        part(1.5, 0, 1.8, 1.1, 0.2, 0xB4BCC6);
        part(-2.6, 0, 1, 1, 0.2, 0xB4BCC6);
        break;
    }
}

void paint_lamps(const Brush& part, const varve::World& world, Entity car) {
    const Body& body = world.get<Body>(car);
    const double front = in_metres(body.length) / 2 - 0.15;
    const double side = in_metres(body.width) / 2 - 0.4;
    const bool held = world.get<Speed>(car).per_tick < metres_per_second(2);
    for (const double right : {-side, side}) {
        part(front, right, 0.25, 0.45, 0.1, 0xFFF6CF);
        part(-front, right, 0.25, 0.45, 0.1, held ? red : 0x8F1F26);
        if (held) {
            part.canvas.fill(disc(part.pose.at(-front - 0.2, right), 0.7), red, part.opacity / 2,
                             0.6);
        }
    }
    if (world.has<Turning>(car)) {
        const Heading from = world.get<Lane>(world.get<Crossing>(car).from).heading;
        const Heading to = world.get<Lane>(world.get<Route>(car).lane).heading;
        const double right = (is_right_turn(from, to) ? 1 : -1) * (side + 0.3);
        for (const double ahead : {front, -front}) {
            part.canvas.fill(disc(part.pose.at(ahead, right), 0.75), amber, 1, 0.4);
        }
    }
}

// A vehicle fades in over the first metres of its trip, and out over the last.
double opacity_of(const varve::World& world, Entity car) {
    const Length reading = world.get<Odometer>(car).reading;
    const Destination* const destination = world.try_get<Destination>(car);
    const Length distance = destination ? std::min(reading, destination->at - reading) : reading;
    return std::clamp(0.4 + in_metres(distance) / 5, 0.0, 1.0);
}

void paint_vehicle(Canvas& canvas, const varve::World& world, Entity car, const Pose& pose) {
    const Body& body = world.get<Body>(car);
    const std::uint32_t paint = world.get<Paint>(car).rgb;
    Box outline{pose, in_metres(body.length), in_metres(body.width), 0.6};
    if (canvas.camera().zoom < detail_zoom) {
        canvas.fill(outline, paint);
        return;
    }
    const Brush part{canvas, pose, opacity_of(world, car)};
    outline.pose.centre = pose.centre + Point{0.25, 0.35};
    canvas.fill(outline, shadow, part.opacity / 2, 0.3);
    paint_body(part, world.get<Shape>(car), body, paint);
    paint_lamps(part, world, car);
}

// A bar of light on the stop line, and a signal head on each pavement.
void paint_light(Canvas& canvas, const varve::World& world, const Lane& lane, const Pose& end) {
    const Signal& signal = world.get<Signal>(lane.junction);
    const int lit = signal.axis != axis_of(lane.heading) ? 0 : signal.light == Light::amber ? 1 : 2;
    constexpr std::uint32_t lamps[] = {red, amber, green};
    const double width = lanes_per_street * in_metres(world.resource<Layout>().lane_width);
    const Box bar{{end.at(0.5, 0), end.forward}, 0.5, width, 0.2};
    if (canvas.camera().zoom < detail_zoom) {
        canvas.fill({bar.pose, 2, width}, lamps[lit]);
        return;
    }
    canvas.fill({bar.pose, 1.4, width, 0.7}, lamps[lit], 0.3, 1);
    canvas.fill(bar, lamps[lit]);
    for (const double right : {-width / 2 - 2.2, width / 2 + 2.2}) {
        const Pose head{end.at(-2, right), end.forward};
        canvas.fill({head, 4.1, 1.6, 0.7}, 0x1A1E26);
        for (int lamp = 0; lamp < 3; ++lamp) {
            canvas.fill(disc(head.at(1.25 - lamp * 1.25, 0), 1.05), lamps[lamp],
                        lamp == lit ? 1 : 0.15);
        }
        canvas.fill(disc(head.at(1.25 - lit * 1.25, 0), 1.9), lamps[lit], 0.35, 1);
    }
}

} // namespace

// Walking the queues in view costs the same in a city of any size.
void paint_traffic(Canvas& canvas, const varve::World& world) {
    const Map map(world);
    each_lane_in_view(canvas.camera(), world, [&](Entity id, Point shift) {
        const Lane& lane = world.get<Lane>(id);
        if (lane.index == lanes_per_street / 2) {
            const Pose end = map.end_of(lane);
            paint_light(canvas, world, lane, {end.centre + shift, end.forward});
        }
    });
    each_lane_in_view(canvas.camera(), world, [&](Entity lane, Point shift) {
        for (Entity car = world.get<Queue>(lane).first; car; car = world.get<Behind>(car).car) {
            const Pose pose = map.pose_of(car);
            paint_vehicle(canvas, world, car, {pose.centre + shift, pose.forward});
        }
    });
}

} // namespace traffic
