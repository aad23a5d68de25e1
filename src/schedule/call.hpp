#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include <varve/detail/system_body.hpp>

#include "schedule/schedule_state.hpp"
#include "world/change_cursors.hpp"
#include "world/state.hpp"

namespace varve::detail {

// What a system's calls need in order to find their state in the world.
struct Binder {
    WorldState& world;
    ScheduleState& state;
    SystemState& system;
    std::string prefix;
    std::list<ValueList>::iterator next_local;
    std::size_t keys = 0;

    [[nodiscard]] std::string next_key() { return prefix + std::to_string(keys++); }
};

// Throws if an exclusive system further up the stack is reading the queue, which a send could move.
void check_not_being_read(const WorldState& world, const EventQueue& queue);
bool is_being_read(const WorldState& world, const EventQueue& queue) noexcept;

// A system's query, whose Changed and Added terms keep their cursors in the world.
class SystemQuery {
public:
    explicit SystemQuery(QueryCore query) noexcept : core(std::move(query)) {}

    [[nodiscard]] bool tracks() const noexcept;

    void bind(Binder& binder);

    // Gives the watched components their stamps, which cannot be done in a guarded world.
    void prepare() const;

    // Around each run.
    void load_cursors() const;
    void store_cursors() const noexcept;

    QueryCore core;

private:
    struct Tracked {
        std::size_t spec = 0;
        ChangeCursor* cursor = nullptr;
    };

    std::vector<Tracked> tracked_;
};

// A system's or a condition's callback, with the arguments that all its tasks share.
class Call {
public:
    Call(World& world, const Body& callback);

    void bind(Binder& binder, Time& time);

    // The readers' keys are the prefix and a number, which this counts on.
    void bind_readers(ScheduleState& state, const std::string& prefix, std::size_t& number);
    [[nodiscard]] bool reads_events() const noexcept;

    // What cannot be done in a guarded world: making stamps, and the resources of reductions.
    void prepare(WorldState& world) const;
    void prepare_results(WorldState& world) const;

    // Around each run. `begin` fills in the arguments, and throws if a resource is missing.
    void begin(WorldState& world, std::string_view system);
    void end() noexcept;

    // Its readers no longer hold events back.
    void retire() noexcept;

    [[nodiscard]] bool uses_resources() const noexcept { return uses_resources_; }

    // Whether it has more to do around a run than to look up resources.
    [[nodiscard]] bool keeps_books() const noexcept { return keeps_books_; }
    [[nodiscard]] bool needs_preparing() const noexcept;

    [[nodiscard]] EventQueue& queue(std::size_t request) const noexcept {
        return *supplies_[request].queue;
    }

    // Adds the queues that it reads.
    void list_queues(Vector<const EventQueue*>& queues) const;

    Body body;
    std::vector<void*> arguments; // Those of a task's own are null.

private:
    struct Supply {
        std::shared_ptr<void> typed_query;
        std::unique_ptr<SystemQuery> query;
        EventQueue* queue = nullptr;
        EventQueue::Reader* reader = nullptr;
        EventView events;
    };

    std::vector<Supply> supplies_;
    bool keeps_books_ = false;
    bool uses_resources_ = false;
};

} // namespace varve::detail
