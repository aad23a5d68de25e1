#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <varve/world.hpp>

#include "observer/agenda.hpp"
#include "query/host.hpp"
#include "relation/cascade.hpp"
#include "storage/selection.hpp"
#include "world/blueprint.hpp"
#include "world/playback.hpp"
#include "world/reaction.hpp"
#include "world/resources.hpp"
#include "world/rules.hpp"
#include "world/sharing.hpp"
#include "world/spawner.hpp"

namespace varve::detail {

struct EventQueue;
struct ScheduleData;

// State that a higher layer keeps for a world.
class Attachment {
public:
    // Destroys the object and frees its memory.
    virtual void dispose() noexcept = 0;
    virtual void shrink() noexcept = 0;

    // What it holds outside the world's own allocator.
    [[nodiscard]] virtual MemoryUse memory() const noexcept = 0;

protected:
    ~Attachment() = default;
};

// Everything behind a World.
//
// Every structural change has the same three steps. It checks, which throws on misuse. It reserves
// room and constructs new values in rows that do not count yet, which throws if memory or a
// constructor fails. Then it commits, which cannot fail.
struct WorldState : QueryHost {
    explicit WorldState(const WorldOptions& options) noexcept;
    ~WorldState();

    // Whether a structural change has more to check than its arguments.
    [[nodiscard]] VARVE_INLINE bool restricted() const noexcept {
        return ownership.in_force() || busy();
    }

    // The same for one that has checked the claim, or came by a type slot and so knows of none.
    [[nodiscard]] VARVE_INLINE bool busy() const noexcept { return changing() || walkers.any(); }

    // Ends a structural change. Pages wait for a later one while anything iterates.
    VARVE_INLINE void settle() noexcept {
        if (untidy != nullptr && !walkers.any()) [[unlikely]] {
            tidy();
        }
    }

    // Ends a change that has no reaction, once it has left its phase.
    VARVE_INLINE void finish_unobserved() {
        if (dispatch.recording != nullptr) [[unlikely]] {
            apply_stray_commands(*this);
        }
    }

    template <class T>
    T& resource_or_default() {
        if (resources.read(type_info<T>) == nullptr) {
            resources.set(type_info<T>, {});
        }
        return *static_cast<T*>(resources.write(type_info<T>));
    }

    Resources resources{allocator};
    Spawner spawner{*this};
    Selection selection{*this};
    LinkEditor editor{*this};
    Cascade cascade{*this, editor};
    Blueprint blueprint{*this, allocator.scratch};
    Observers observers{*this};
    Agenda agenda{observers};
    Dispatch dispatch;
    Playback playback{*this};
    Attachment* history = nullptr;
    std::uint64_t restores = 0;
    Sharing* sharing = nullptr; // Set in the world of a SharedWorld.

    // What schedules share.
    Vector<ScheduleData*> schedules{&allocator.bookkeeping}; // Oldest first.
    Vector<const EventQueue*> events_being_read{&allocator.bookkeeping};
    // `restores` when the systems last found their event readers. Empty if the systems have
    // changed.
    std::optional<std::uint64_t> readers_bound_at;
    bool ticking = false;
};

inline WorldState& state_of(const Lookup& world) noexcept {
    return static_cast<WorldState&>(const_cast<Lookup&>(world));
}

// These two throw if the world's claim forbids it to this thread.
VARVE_INLINE WorldState& state_to_read(const Lookup& world, std::string_view verb,
                                       std::string_view object = {}) {
    state_of(world).ownership.check_read(verb, object);
    return state_of(world);
}

VARVE_INLINE WorldState& state_to_write(const Lookup& world, std::string_view verb,
                                        std::string_view object = {}) {
    state_of(world).ownership.check_write(verb, object);
    return state_of(world);
}

// For a verb, which needs the claim as well. A command buffer has only the QueryHost, and so gets
// the check of permit.hpp: any thread may record.
VARVE_INLINE void check_unguarded(const WorldState& world, std::string_view verb,
                                  std::string_view object = {}) {
    world.ownership.check_write(verb, object);
    check_unguarded(static_cast<const Store&>(world), verb, object);
}

// The same for a verb that only reads.
inline void check_unguarded_read(const Store& world, std::string_view verb) {
    world.ownership.check_read(verb);
    check_unguarded(world, verb);
}

struct WorldAccess {
    static WorldState& state(const World& world) noexcept { return state_of(*world.state_); }
    static bool holds(const World& world, const Lookup& state) noexcept {
        return world.state_ == &state;
    }
    static Relations relations(Lookup& world) noexcept { return Relations(world); }
    static Commands commands(Lookup& world) { return Commands(world); }

    // Null if it has no world.
    static CommandBuffer* buffer(const Commands& commands) noexcept {
        return static_cast<CommandBuffer*>(commands.recorder_.tethered());
    }

    static CommandBuffer& checked_buffer(const Commands& commands) {
        return commands.recorder_.buffer();
    }

    static std::size_t size(const Commands& commands) noexcept {
        return buffer(commands) != nullptr ? buffer(commands)->commands.size() : 0;
    }
};

// Makes one change out of the commands that `record(CommandBuffer&)` gives. If it fails, not even
// an id has been used up.
template <class Record>
void apply_at_once(WorldState& world, Record record) {
    check_not_changing(world, "change links or prefabs");
    CommandBuffer buffer(world);
    buffer.is_private = true;
    {
        const Scoped building(world.phase, Phase::building);
        record(buffer);
    }
    world.playback.apply(buffer);
}

// Gives `Prefab` to the entities by `op`, and so to their descendants. Throws if one is dead.
void tag_prefabs(WorldState& world, std::span<const Entity> ids, Op op);

} // namespace varve::detail
