// Systems, and the schedule that runs them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <varve/detail/system_body.hpp>
#include <varve/executor.hpp>
#include <varve/system.hpp>
#include <varve/system_parameters.hpp>
#include <varve/tracer.hpp>
#include <varve/varve.hpp>

namespace varve {

namespace detail {
struct ScheduleData;
}

struct ScheduleOptions {
    /// Counts the caller, and is at most `limits::threads`. Zero takes one for each processor.
    unsigned threads = 1;
    /// Supplies the threads in place of the built-in pool, and must outlive the schedule.
    Executor* executor = nullptr;
    /// The most steps that a fixed system takes in one tick. Time beyond that is dropped.
    unsigned max_steps = 16;
    /// The most events of one type that wait for a slow reader from one tick to the next. Past
    /// that, the oldest are dropped until half as many are left, and `EventReader::missed` says so.
    std::size_t max_events = std::size_t{1} << 20U;
    /// Times every run of every system. Otherwise only some ticks are timed.
    bool time_every_tick = false;
    /// Uses the threads even for work too small to gain from them. For tests of determinism.
    bool always_use_threads = false;
    /// What the world knows its clock, timers and cursors by. Namesakes are told apart by the order
    /// in which they were made.
    std::string_view name{};
};

/// How long a system takes, in seconds on the wall clock, without the playback of its commands.
struct SystemTiming {
    std::string name;
    std::string phase;
    std::uint64_t runs = 0;
    std::uint64_t timed_runs = 0; ///< The runs that the rest are about.
    double last = 0;
    double mean = 0;
    double longest = 0;
    unsigned thread = 0; ///< Which of the threads that took part last began it, from 0.
};

/// A time that one thread spent on one system, in seconds since the tick began.
struct SystemSpan {
    std::size_t system = 0; ///< Its place in `Schedule::timings`.
    unsigned thread = 0;    ///< As in `SystemTiming`.
    double begin = 0;
    double end = 0;
};

/// Runs systems on one `World` object, which must outlive every call but the destructor.
///
/// A tick gives the result of running the systems one by one, in order, on one thread: the same
/// ids, order and state on any number of threads. Systems run side by side where what they declare
/// does not conflict. What they share through captures is theirs to guard.
///
/// Each system has its own `Commands`. They are applied in the order of the systems, at the end of
/// the phase. Unless a system is exclusive, a use of a captured world that it has not declared
/// throws. Asking what is alive, what has a component, and what is linked needs no declaration.
/// Reads through a `Ref` or `components` need one, but are not checked.
///
/// The clock, timers, `Local`s, event queues and what `Changed` has seen are world state, so a
/// restore rewinds them. Captures, pausing, the time scale and enabling are not.
class Schedule {
public:
    /// Its phases are "input", "pre_update", "update", "post_update" and "render", and systems
    /// start in "update".
    explicit Schedule(World& world, const ScheduleOptions& options = {});
    Schedule(Schedule&& other) noexcept;
    Schedule& operator=(Schedule&& other) noexcept;
    ~Schedule();

    /// Adds a system, whose signature declares what it uses. Throws if the name is empty or taken.
    ///
    /// With an `Entity`, components, `FromParent` or filters among its parameters, it is called for
    /// each match, as by `World::each`. Otherwise it is called once. In any order beside those, it
    /// may take `Time`, `Commands&`, `Query<...>&`, `Res`, `Local`, `EventReader`, `EventWriter`,
    /// `Reduce`, the four views of links, `const World&`, which reads everything, and `World&`,
    /// which makes it exclusive.
    template <class... Filters, class F>
    System add(std::string_view name, F callback) {
        static_assert(detail::check_system<F>());
        static_assert(detail::size_of(detail::FieldsOf<Filters...>{}) == 0,
                      "Schedule::add takes only filters as template arguments");
        if constexpr (sizeof...(Filters) + detail::size_of(detail::PerRow<F>{}) == 0) {
            return add_body(name, detail::single_body(std::move(callback)), nullptr);
        } else {
            return add_rows<Filters...>(name, std::move(callback),
                                        decltype(detail::terms_for(detail::PerRow<F>{})){});
        }
    }

    /// A system over the rows of a query of this world, in the order that the query has now. It
    /// cannot be a slice or a group. The system takes an argument for each data term, and keeps its
    /// own record of what `Changed` has seen.
    template <class... Terms, class F>
    System add(std::string_view name, const Query<Terms...>& rows, F callback) {
        static_assert(detail::check_system<F>());
        return add_body(name, detail::row_body<detail::FieldsOf<Terms...>>(std::move(callback)),
                        &detail::QueryAccess::core(rows));
    }

    /// The callback takes `std::span<void* const>` for the data terms. With an `Entity` or without,
    /// it is called for each row. After a `std::span<const Entity>`, it is called for each run.
    template <class F>
    System add(std::string_view name, const DynamicQuery& rows, F callback) {
        static_assert(detail::check_system<F>());
        return add_body(name, detail::dynamic_body(std::move(callback)),
                        &detail::QueryAccess::core(rows));
    }

    /// False if there is no such system.
    bool remove(std::string_view name);
    [[nodiscard]] bool contains(std::string_view name) const;

    /// Throws if there is none.
    [[nodiscard]] System system(std::string_view name);

    /// Each throws if the name is empty or taken, or the other phase is unknown.
    void add_phase(std::string_view name);
    void add_phase_before(std::string_view name, std::string_view next);
    void add_phase_after(std::string_view name, std::string_view previous);

    /// Makes `Module(World&, Schedule&, args...)`, which registers components and adds systems,
    /// unless this schedule has one already. It lives as long as the schedule. If its constructor
    /// throws, the systems and phases that it added are taken out again.
    template <class Module, class... Args>
    Module& import_module(Args&&... args) {
        auto make = [&](World& world) -> std::shared_ptr<void> {
            return std::make_shared<Module>(world, *this, std::forward<Args>(args)...);
        };
        return *static_cast<Module*>(
            import_module(detail::module_info<Module>, &make, [](void* maker, World& world) {
                return (*static_cast<decltype(make)*>(maker))(world);
            }));
    }

    /// Advances the clock by `dt` seconds and runs the systems that are due.
    ///
    /// An exception from a system leaves it once no thread is running, with the world valid. The
    /// commands that were still waiting are dropped, and the tick counts as taken. Which later rows
    /// and systems have run depends on the threads, so restore a snapshot to go on
    /// deterministically.
    void tick(float dt);

    /// One tick, even while paused.
    void step(float dt);

    /// Runs one system now, whatever its timer, conditions and being enabled say, and applies its
    /// commands. The clock stands still.
    void run(std::string_view name, float dt = 0);

    /// Starts the clock, timers, `Local`s and change cursors afresh; events that wait are still
    /// delivered. Without this, a schedule goes on from where the last of its name left the world.
    void reset();

    /// While paused, a tick runs only the systems marked `while_paused`, and the clock stands
    /// still.
    void pause();
    void resume();
    [[nodiscard]] bool paused() const;

    /// Multiplies each tick's `dt`. Throws unless it is finite and not negative.
    void set_time_scale(float scale);
    [[nodiscard]] float time_scale() const;

    /// The ticks taken and the seconds they came to.
    [[nodiscard]] std::uint64_t ticks() const;
    [[nodiscard]] double elapsed() const;

    /// `Time::alpha` of a system.
    [[nodiscard]] float alpha(std::string_view name) const;

    /// Sends an event from outside a tick, or from an exclusive system.
    template <class Event>
    void send(Event event) {
        queue(detail::listed_type<Event>()).template emplace<Event>(std::move(event));
    }

    /// The events sent since the last tick began. Valid until the next tick, `run`, `send` or
    /// restore.
    template <class Event>
    [[nodiscard]] EventReader<Event> events() const {
        return EventReader<Event>(recent_events(detail::listed_type<Event>()));
    }

    [[nodiscard]] unsigned threads() const;

    /// All three are in the order of the systems, and throw as a tick would if there is no such
    /// order.
    [[nodiscard]] std::vector<SystemTiming> timings() const;

    /// The latest timed tick, by system and then by thread: a span for the thread that began a
    /// system, and one for each that helped, from its first task to its last. That may enclose the
    /// thread's work on another system. Of several steps, it has each thread's last.
    [[nodiscard]] std::vector<SystemSpan> spans() const;

    /// The systems by phase in Graphviz's language, with the reason for each edge.
    [[nodiscard]] std::string graph() const;

private:
    template <class... Filters, class F, class... Terms>
    System add_rows(std::string_view name, F callback, detail::List<Terms...> /*terms*/) {
        return add_body(name, detail::row_body<detail::FieldsOf<Terms...>>(std::move(callback)),
                        detail::term_list<Terms..., Filters...>);
    }

    System add_body(std::string_view name, const detail::Body& body, const detail::QueryCore* rows);
    System add_body(std::string_view name, const detail::Body& body,
                    std::span<const detail::TermSpec> terms);
    void* import_module(const detail::TypeInfo& type, void* maker,
                        std::shared_ptr<void> (*make)(void* maker, World& world));
    [[nodiscard]] detail::ValueList& queue(const detail::TypeInfo& type);
    [[nodiscard]] detail::EventView recent_events(const detail::TypeInfo& type) const;
    [[nodiscard]] detail::ScheduleData& data() const;

    std::unique_ptr<detail::ScheduleData> data_;
};

} // namespace varve
