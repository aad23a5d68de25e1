// Watches vehicles where they are drawn, and trusts none of the simulation's queues or counts.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include <gtest/gtest.h>

#include "support/sample.hpp"
#include "traffic/city/city.hpp"
#include "traffic/city/map.hpp"

namespace traffic {
namespace {

using varve::Entity;

constexpr int ticks_per_look = 6;
constexpr double seconds_per_look = double{ticks_per_look} / ticks_per_second;

struct Sighting {
    Entity car;
    Pose pose;
    Point half_size;
    double seconds_still = 0;
};

double dot(Point a, Point b) {
    return a.x * b.x + a.y * b.y;
}

Point wrapped(Point offset, Point period) {
    return {std::remainder(offset.x, period.x), std::remainder(offset.y, period.y)};
}

// Two rectangles are apart if a line along a side of either separates them.
bool overlap(const Sighting& a, const Sighting& b, Point offset) {
    for (const Point axis : {a.pose.forward, a.pose.right(), b.pose.forward, b.pose.right()}) {
        const auto reach = [axis](const Sighting& box) {
            return std::abs(dot(box.pose.forward, axis)) * box.half_size.x +
                   std::abs(dot(box.pose.right(), axis)) * box.half_size.y;
        };
        if (std::abs(dot(offset, axis)) > reach(a) + reach(b)) {
            return false;
        }
    }
    return true;
}

struct Survey {
    int overlaps = 0;
    int jumps = 0;
    int red_lights_run = 0;
    int left_turns = 0;
    int right_turns = 0;
    int stops = 0;
    int arrivals = 0;
    double longest_wait = 0;
    double least_moving = 1; // As a share of those alive.
    std::size_t fewest = ~std::size_t{0};
    std::size_t most = 0;
};

class Surveyor {
public:
    explicit Surveyor(const varve::World& world) : world_(world), map_(world) {
        world.each([this](const Site& site, const Signal& signal) {
            signals_[key_of(map_.centre_of(site))] = &signal; // Junctions never move.
        });
    }

    void look() {
        std::vector<Sighting> sightings;
        world_.each([&](Entity car, const Body& body) {
            const Point size{in_metres(body.length), in_metres(body.width)};
            const Pose pose = map_.pose_of(car);
            const Point middle = map_.size() * 0.5;
            const Point centre = middle + wrapped(pose.centre - middle, map_.size());
            sightings.push_back({car, {centre, pose.forward}, size * 0.5});
        });
        survey.fewest = std::min(survey.fewest, sightings.size());
        survey.most = std::max(survey.most, sightings.size());
        count_overlaps(sightings);

        double moving = 0;
        for (Sighting& now : sightings) {
            last_seen_.resize(std::max<std::size_t>(last_seen_.size(), now.car.index() + 1));
            Sighting& before = last_seen_[now.car.index()];
            if (before.car == now.car) {
                compare(before, now);
            } else {
                ++survey.arrivals;
            }
            moving += now.seconds_still == 0 ? 1 : 0;
            before = now;
        }
        survey.least_moving =
            std::min(survey.least_moving, moving / static_cast<double>(sightings.size()));
    }

    Survey survey;

private:
    // Sweeps from west to east, and on round the edge.
    void count_overlaps(std::vector<Sighting>& all) {
        constexpr double reach = 11;
        const Point size = map_.size();
        std::ranges::sort(all, {}, [](const Sighting& one) { return one.pose.centre.x; });
        for (std::size_t first = 0; first < all.size(); ++first) {
            for (std::size_t second = first + 1; second < first + all.size(); ++second) {
                const Sighting& other = all[second % all.size()];
                Point offset = other.pose.centre - all[first].pose.centre;
                offset.x += second < all.size() ? 0 : size.x;
                if (offset.x > reach) {
                    break;
                }
                offset.y = std::remainder(offset.y, size.y);
                if (std::abs(offset.y) < reach && overlap(all[first], other, offset)) {
                    ++survey.overlaps;
                }
            }
        }
    }

    void compare(const Sighting& before, Sighting& now) {
        const Point step = wrapped(now.pose.centre - before.pose.centre, map_.size());
        const double speed = std::hypot(step.x, step.y) / seconds_per_look;
        survey.jumps += speed > 14 || dot(step, now.pose.forward) < -1e-6 ? 1 : 0;
        if (speed < 0.5) {
            survey.stops += before.seconds_still == 0 ? 1 : 0;
            now.seconds_still = before.seconds_still + seconds_per_look;
            survey.longest_wait = std::max(survey.longest_wait, now.seconds_still);
        }

        if (axis_of(before.pose) != axis_of(now.pose)) {
            ++(dot(before.pose.right(), now.pose.forward) > 0 ? survey.right_turns
                                                              : survey.left_turns);
        }
        if (!is_in_junction(before) && is_in_junction(now)) {
            const Signal& signal = *signals_.at(key_of(now.pose.centre));
            survey.red_lights_run += signal.axis != axis_of(before.pose) ? 1 : 0;
        }
    }

    static int axis_of(const Pose& pose) {
        return std::abs(pose.forward.x) > std::abs(pose.forward.y) ? 0 : 1;
    }

    [[nodiscard]] bool is_in_junction(const Sighting& car) const {
        const Point bumper = car.pose.at(car.half_size.x, 0);
        const Point offset = wrapped(bumper - map_.centre_of({0, 0}), map_.pitch());
        const double half = in_metres(world_.resource<Layout>().junction_size) / 2;
        return std::max(std::abs(offset.x), std::abs(offset.y)) < half - 0.01;
    }

    [[nodiscard]] int key_of(Point place) const {
        return static_cast<int>(place.x / map_.pitch().x) * 1000 +
               static_cast<int>(place.y / map_.pitch().y);
    }

    const varve::World& world_;
    Map map_;
    std::unordered_map<int, const Signal*> signals_;
    std::vector<Sighting> last_seen_;
};

Survey survey_of(const Plan& plan, int seconds) {
    City city(plan);
    Surveyor surveyor(city.world);
    for (int tick = 0; tick <= seconds * ticks_per_second; ++tick) {
        if (tick % ticks_per_look == 0) {
            surveyor.look();
        }
        city.tick();
    }
    EXPECT_TRUE(varve::validate(city.world));
    return surveyor.survey;
}

void expect_safe(const Survey& survey) {
    EXPECT_EQ(survey.overlaps, 0);
    EXPECT_EQ(survey.jumps, 0);
    EXPECT_EQ(survey.red_lights_run, 0);
}

TEST(Traffic, QueuesTurnsAndTurnsOverWithHalfMovingAndNoneTouching) {
    const Survey survey = survey_of({.cars = 700, .seed = 3}, 50);

    expect_safe(survey);
    EXPECT_GE(survey.least_moving, 0.5);
    EXPECT_LT(survey.longest_wait, 30);
    EXPECT_GE(survey.fewest, 695U);
    EXPECT_EQ(survey.most, 700U);
    EXPECT_GT(survey.arrivals, 700 + 100);
    EXPECT_GT(survey.stops, 500);
    EXPECT_GT(survey.left_turns, 100);
    EXPECT_GT(survey.right_turns, 100);
}

// Long vehicles that always turn, in lanes that are often full.
TEST(Traffic, StaysApartAndDoesNotLockWhenCrowded) {
    if (varve::test::only_a_sample()) {
        GTEST_SKIP();
    }
    std::vector<VehicleKind> kinds = built_in_design().kinds;
    kinds.back().catalogue.share = 100;
    Layout layout = built_in_design().layout;
    layout.pitch = {metres(72), metres(72)};
    layout.cars_per_junction = 1000;
    layout.green_ticks = 10 * ticks_per_second;
    layout.turn_percent = 100;
    layout.longest_trip = 6;
    const Survey survey = survey_of({.cars = 300, .layout = layout, .kinds = kinds}, 150);

    expect_safe(survey);
    EXPECT_LT(survey.least_moving, 0.5);
    EXPECT_LT(survey.longest_wait, 90);
    EXPECT_GT(survey.arrivals, 2 * 300);
}

TEST(Traffic, KeepsAFewCarsGoingAndReplacesThem) {
    for (const std::int32_t cars : {1, 10}) {
        Plan plan{.cars = cars};
        plan.layout.longest_trip = 3;
        const Survey survey = survey_of(plan, 40);

        expect_safe(survey);
        EXPECT_EQ(survey.fewest, static_cast<std::size_t>(cars));
        EXPECT_EQ(survey.most, static_cast<std::size_t>(cars));
        EXPECT_GE(survey.arrivals, 2 * cars);
        EXPECT_LT(survey.longest_wait, 10);
    }
}

TEST(Traffic, GrowsWithTheCarsAndCountsThem) {
    const auto junctions = [](std::int32_t cars) {
        City city({.cars = cars});
        city.tick();
        EXPECT_EQ(city.world.count<Odometer>(), static_cast<std::size_t>(cars));
        EXPECT_EQ(city.world.resource<Census>().cars, cars);
        return city.world.count<Signal>();
    };
    EXPECT_GT(junctions(3000), 5 * junctions(0));
}

} // namespace
} // namespace traffic
