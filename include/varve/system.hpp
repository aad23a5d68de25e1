#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>

#include <varve/component.hpp>
#include <varve/detail/system_body.hpp>

namespace varve {

class Schedule;

namespace detail {
struct SystemData;
}

/// One system of a schedule, to configure by chained calls. It can be copied, kept or dropped.
/// Using it once the system is removed, or its schedule destroyed, throws.
///
/// Only `enable`, `disable` and `enabled` may be called during a tick, from an exclusive system.
class System {
public:
    /// Splits the rows among threads. The callback must be safe to call from several at once.
    ///
    /// Throws if the system has no rows or is a mutable lambda, or takes a `World&`, a mutable
    /// resource, a `Local`, a query that writes or tracks changes, or a query that reads a type
    /// which the rows write. `FromParent` of such a type needs `parents_first`, or the next tick
    /// throws.
    System parallel() const;

    /// Visits the rows as `Query::parents_first` does, and in parallel a depth at a time.
    System parents_first() const;

    /// Applies the phase's commands so far as soon as this system has run.
    System flush() const;

    /// Throws if the schedule has no such phase.
    System phase(std::string_view name) const;

    /// Each orders it against another system, which may be added later. Otherwise the systems of a
    /// phase go in the order they were added. An unknown name or a cycle makes the next tick throw.
    System before(std::string_view system) const;
    System after(std::string_view system) const;

    /// Runs it in the tick in which each period ends, and at most once a tick.
    System every(double seconds) const;

    /// Runs it once for each whole step that has passed, up to `ScheduleOptions::max_steps` a tick.
    /// Neighbours with the same step take their steps in turn.
    System fixed(double seconds) const;

    /// Has each run visit the next of `parts` equal shares of the rows, to spread costly work over
    /// ticks. A row that moves meanwhile may be missed or visited twice in a round. Throws if the
    /// system has no rows, or tracks changes; the next tick throws if it goes parents first.
    System staggered(unsigned parts) const;

    /// Runs it in one tick only: the first in which it can.
    System once() const;

    /// Runs it while the schedule is paused too.
    System while_paused() const;

    /// Runs it only where `condition` gives true, which is asked just before each run. It may take
    /// `Time`, `Res<const T>`, `Local`, `EventReader`, read-only queries, views of links or `const
    /// World&`. All of several conditions must hold.
    template <class F>
    System run_if(F condition) const {
        static_assert(detail::check_system<F>());
        static_assert(detail::size_of(detail::PerRow<F>{}) == 0,
                      "a condition has no rows, so it cannot take components");
        static_assert(
            std::is_convertible_v<decltype(std::declval<detail::Caller<F>&>().call({})), bool>,
            "a condition must return a bool");
        return add_condition(detail::single_body(std::move(condition)));
    }

    /// Each declares what the callback uses of a world or a query that it has captured, or of types
    /// that are known only at run time. A write includes reading, and is through `get_mut`, or an
    /// overwrite of plain data that nobody observes.
    template <class... Ts>
    System reads() const {
        (declare(detail::component_type<Ts>(), Declared::read), ...);
        return *this;
    }

    template <class... Ts>
    System writes() const {
        (declare(detail::component_type<Ts>(), Declared::write), ...);
        return *this;
    }

    template <class T>
    System reads_resource() const {
        return declare(detail::type_info<std::remove_const_t<T>>, Declared::read_resource);
    }

    template <class T>
    System writes_resource() const {
        return declare(detail::type_info<T>, Declared::write_resource);
    }

    System reads(ComponentId id) const;
    System writes(ComponentId id) const;
    System reads_resource(ComponentId id) const;
    System writes_resource(ComponentId id) const;

    /// Makes it run alone and lets it use a captured world freely, as a `World&` parameter does.
    System exclusive() const;

    /// The timer of a disabled system stands still, and its events and changes wait for it. Being
    /// enabled is not world state.
    System enable() const;
    System disable() const;
    [[nodiscard]] bool enabled() const;

    [[nodiscard]] std::string_view name() const;

private:
    friend class Schedule;

    enum class Declared : std::uint8_t { read, write, read_resource, write_resource };

    explicit System(std::weak_ptr<detail::SystemData> data) noexcept : data_(std::move(data)) {}

    [[nodiscard]] detail::SystemData& data() const;
    [[nodiscard]] detail::SystemData& edit() const;
    System add_condition(const detail::Body& body) const;
    System declare(const detail::TypeInfo& type, Declared use) const;

    std::weak_ptr<detail::SystemData> data_;
};

} // namespace varve
