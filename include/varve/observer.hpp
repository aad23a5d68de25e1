#pragma once

#include <varve/detail/tether.hpp>

namespace varve {

/// Keeps one callback registered for as long as it lives.
///
/// Observers of one event run in the order they were registered, once the whole call, batch or
/// buffer has been carried out. Those of a loss run just before, while the values are there.
///
/// A callback may read the world and write values. It changes structure through its last parameter,
/// an optional `Commands&`, which is applied before the call that triggered it returns, or when the
/// outermost iteration ends. If it throws, the change and the other observers still go ahead, and
/// the first exception then leaves the call.
///
/// The commands of one event's observers are one buffer, so if the world refuses one, it drops them
/// all and the call throws. A range-for that is left early cannot throw, and leaves that to the
/// next batch, `apply` or observed change.
///
/// The handle may be dropped from any callback, its own included, and may outlive its world.
class [[nodiscard]] Observer {
public:
    Observer() noexcept = default;
    explicit Observer(detail::Tethered& state) noexcept : state_(state) {}
    Observer(Observer&&) noexcept = default;
    Observer& operator=(Observer&&) noexcept = default;
    ~Observer() = default;

    /// Unregisters the callback.
    void reset() noexcept { state_.reset(); }

    /// Leaves the callback registered for the rest of the world's life, and this handle empty.
    void release() noexcept;

    /// Whether it keeps a callback registered.
    explicit operator bool() const noexcept { return state_.get() != nullptr; }

private:
    detail::Tether state_;
};

} // namespace varve
