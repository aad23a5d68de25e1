// The verbs on bodies that Varve's drivers have in common, for a World or a SharedWorld.
#pragma once

#include <span>
#include <vector>

#include <varve/varve.hpp>

#include "workloads/setup.hpp"

namespace bench {

template <class Host = varve::World>
class VarveAdapter {
public:
    using Id = varve::Entity;

    VarveAdapter() = default;
    explicit VarveAdapter(const varve::WorldOptions& options) : world_(options) {}

    Id spawn(const Position& p, const Velocity& v, const Health& h) {
        return world_.spawn(p, v, h);
    }

    void spawn_batch(const Bodies& bodies, Id* out) {
        world_.spawn_columns(std::span(out, bodies.size()), bodies.positions, bodies.velocities,
                             bodies.healths);
    }

    void destroy(Id id) { world_.destroy(id); }
    void destroy_batch(const std::vector<Id>& ids) { world_.destroy_batch(ids); }
    void end_frame() {}

    Position position(Id id) const { return world_.template get<Position>(id); }
    void set_position(Id id, const Position& p) { world_.set(id, p); }

    void ignite(Id id, Burning b) { world_.set(id, b); }
    void extinguish(Id id) { world_.template remove<Burning>(id); }
    bool is_burning(Id id) const { return world_.template has<Burning>(id); }

    void ignite_batch(const std::vector<Id>& ids, const std::vector<Burning>& values) {
        world_.set_batch(ids, values);
    }

    void add_tags(Id id, unsigned mask) {
        for_each_tag(mask, [&]<class T>(T) { world_.template add<T>(id); });
    }

    template <class F>
    void each_body(F f) const {
        world_.each([&](const Position& p, const Velocity& v, const Health& h) { f(p, v, h); });
    }

    template <class F>
    void each_burning(F f) const {
        world_.each([&](const Position& p, const Burning& b) { f(p, b); });
    }

protected:
    Host world_;
};

} // namespace bench
