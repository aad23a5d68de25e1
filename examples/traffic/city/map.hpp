// Where things are, in metres from the north-west corner. Only drawing needs to know.
#pragma once

#include <varve/snapshot.hpp>
#include <varve/world.hpp>

#include "components.hpp"

namespace traffic {

struct Point {
    double x = 0;
    double y = 0;

    friend bool operator==(Point, Point) = default;
    friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
    friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
    friend Point operator*(Point a, double scale) { return {a.x * scale, a.y * scale}; }
};

struct Pose {
    Point centre;
    Point forward{1, 0}; ///< Of length 1.

    [[nodiscard]] Point right() const { return {-forward.y, forward.x}; }

    [[nodiscard]] Point at(double ahead, double to_the_right) const {
        return centre + forward * ahead + right() * to_the_right;
    }
};

constexpr double in_metres(Length length) {
    return static_cast<double>(length) / metre;
}

/// A view of a world, or a snapshot, that holds a city.
class Map {
public:
    explicit Map(const varve::World& world);
    explicit Map(const varve::Snapshot& snapshot);

    /// From one junction to the next, and across the whole city.
    [[nodiscard]] Point pitch() const;
    [[nodiscard]] Point size() const;

    [[nodiscard]] Point centre_of(const Site& site) const;

    /// The middle of the lane's stop line.
    [[nodiscard]] Pose end_of(const Lane& lane) const;

    /// Its middle, with both bumpers on its path. Near an edge this may be off the map, and then
    /// stands for the place that it wraps round to.
    [[nodiscard]] Pose pose_of(varve::Entity car) const;

private:
    [[nodiscard]] Point on_path(varve::Entity car, Length reading) const;

    template <class T>
    [[nodiscard]] const T& get(varve::Entity entity) const {
        return world_ != nullptr ? world_->get<T>(entity) : snapshot_->get<T>(entity);
    }

    [[nodiscard]] bool is_turning(varve::Entity car) const {
        return world_ != nullptr ? world_->has<Turning>(car) : snapshot_->has<Turning>(car);
    }

    const varve::World* world_ = nullptr;
    const varve::Snapshot* snapshot_ = nullptr;
    Layout layout_;
    Grid grid_;
};

} // namespace traffic
