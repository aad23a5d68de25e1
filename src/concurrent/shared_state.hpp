#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string_view>

#include <varve/shared_world.hpp>

#include "concurrent/direct_editor.hpp"
#include "concurrent/journal.hpp"
#include "concurrent/latch.hpp"
#include "concurrent/participant.hpp"
#include "concurrent/reclaimer.hpp"
#include "concurrent/stripes.hpp"
#include "concurrent/version.hpp"
#include "world/state.hpp"

namespace varve::detail {

enum class LatchMode : std::uint8_t { shared, sole };

// Everything behind a SharedWorld: a World, and what lets threads take turns with it.
//
// The latch is held for one step, such as a verb or one refill of an iteration, and never while a
// thread waits for a hold or a query's callback runs.
class SharedState final : public SharedLookup, public Sharing {
public:
    SharedState(const SharedWorldOptions& options, bool tracks);
    SharedState(const SharedState&) = delete;
    SharedState& operator=(const SharedState&) = delete;
    ~SharedState();

    [[nodiscard]] VARVE_INLINE Participant& this_thread() {
        thread_local std::uint64_t known_serial = 0;
        thread_local Participant* known = nullptr;
        if (known_serial != serial) [[unlikely]] {
            known = &participants.find_or_add_this_thread();
            known_serial = serial;
        }
        return *known;
    }

    // Takes the latch, unless the thread has it. Another thread may still be the owner afterwards.
    VARVE_INLINE void open_session(Participant& me, LatchMode mode) {
        if (me.depth != 0) [[unlikely]] {
            check_nested(me, mode);
        } else {
            me.is_sole = mode == LatchMode::sole;
            acquire(me);
        }
        ++me.depth;
    }

    VARVE_INLINE void close_session(Participant& me) noexcept {
        if (--me.depth == 0) [[likely]] {
            release(me);
        }
    }

    // As `open_session` in sole mode, but false if that would wait or nest.
    [[nodiscard]] bool try_open_session(Participant& me) noexcept;

    VARVE_INLINE void wait_out_owner(Participant& me) noexcept {
        if (owner != nullptr && owner != &me) [[unlikely]] {
            queue_behind_owner(me);
        }
    }

    // Gives up the latch until `wake` or the deadline. False in the latter case.
    using Deadline = std::chrono::steady_clock::time_point;
    bool sleep(Participant& me, std::optional<Deadline> deadline = {}) noexcept;

    // For when a hold or a wait ends. It needs the latch.
    VARVE_INLINE void wake() noexcept {
        if (sleepers_.load(std::memory_order_relaxed) != 0) [[unlikely]] {
            wake_sleepers();
        }
    }

    // Hand the world to one thread, and take it back. Nobody may have a hold.
    void lend(Participant& me) noexcept;
    void take_back() noexcept;

    // For a change that cannot say what it writes.
    void note_unseen_writes() noexcept;

    // Comes before a change that takes the next id.
    VARVE_INLINE void touch_next_id() noexcept {
        std::uint32_t slot = 0;
        if (world.index.can_take_one()) [[likely]] {
            world.index.list_upcoming({&slot, 1});
            versions.touch(bit(slot));
        } else {
            versions.touch_all();
        }
    }

    [[nodiscard]] VARVE_INLINE bool finds_chores() const noexcept {
        return !reclaimer.empty() || !journal.empty() || world.untidy != nullptr ||
               world.after_iterations != nullptr;
    }

    void free_spare_buffers() noexcept;

    void enter() override;
    void leave() noexcept override;
    [[nodiscard]] std::uint64_t pause(Guest guest) noexcept override;
    void resume(std::uint64_t paused) noexcept override;
    void note_observer_commands() noexcept override;
    std::size_t apply(CommandBuffer& buffer) override;

    Allocator allocator; // For what is not the World's.
    Participants participants{*this, allocator.bookkeeping};
    std::optional<World> lifetime; // The destructor ends it before the other members.
    World& whole = *lifetime;
    WorldState& world;
    DirectEditor editor{*this};
    const bool maintains_on_query;

    // `maintain` may find work. It is seldom written, unlike all that follows.
    alignas(cache_line) std::atomic<bool> has_chores{false};

    Latch latch{participants};

    // These change under the sole latch.
    Participant* owner = nullptr;      // The thread that has an Exclusive.
    Participant* sole = nullptr;       // The one that has the latch.
    std::uint32_t priority_wishes = 0; // How many waiters new holds must give way to.
    Word written_types = 0; // Has `ClaimList::written` of every claim, and of some that have ended.
    Stripes versions{*this, world};
    Reclaimer reclaimer{versions, participants, allocator.bookkeeping};
    Journal journal{allocator.history};
    Shared<Version> published;     // Null unless it is the world as it is now.
    std::uint64_t turns_given = 0; // Those who ask for an Exclusive queue by these two.
    std::uint64_t turns_taken = 0;
    bool may_pause = true;
    bool are_holds_linked = false;
    CommandBuffer* commit_buffer = nullptr; // Spare: a commit takes it for its duration.
    Walker* pin_walker = nullptr;
    Vector<const Table*> pinned_tables{&allocator.bookkeeping};

    std::atomic<std::uint32_t> behind_owner{0}; // Threads that go before the next Exclusive.

private:
    VARVE_INLINE void acquire(Participant& me) noexcept {
        if (me.is_sole) {
            latch.lock();
            begin_sole(me);
        } else {
            latch.lock_shared(me);
        }
    }

    VARVE_INLINE void begin_sole(Participant& me) noexcept {
        sole = &me;
        reclaimer.in_session = true;
    }

    VARVE_INLINE void release(Participant& me) noexcept {
        if (!me.is_sole) {
            Latch::unlock_shared(me);
            return;
        }
        if (owner == nullptr) [[likely]] {
            end_sole();
        }
        reclaimer.in_session = false;
        latch.unlock();
    }

    VARVE_INLINE void end_sole() noexcept {
        if (versions.touched() != 0) {
            versions.steady();
        }
        if (!reclaimer.empty()) [[unlikely]] {
            reclaimer.collect();
        }
        const bool chores = finds_chores();
        if (chores != has_chores.load(std::memory_order_relaxed)) [[unlikely]] {
            has_chores.store(chores, std::memory_order_relaxed);
        }
    }

    static void check_nested(const Participant& me, LatchMode mode);
    void queue_behind_owner(Participant& me) noexcept;
    void wake_sleepers() noexcept;

    std::atomic<std::uint32_t> sleepers_{0};
    std::mutex sleep_mutex_;
    std::condition_variable woken_;
    std::uint64_t wakings_ = 0;
};

inline SharedState& shared_state_of(SharedLookup& lookup) noexcept {
    return static_cast<SharedState&>(lookup);
}

// The latch for a scope, with no other thread owning the world.
class [[nodiscard]] Session {
public:
    struct BesideOwner {};

    VARVE_INLINE Session(SharedState& shared, LatchMode mode) : Session(shared, mode, {}) {
        state.wait_out_owner(me);
    }

    // This one may only look at holds, as another thread may own the world.
    VARVE_INLINE Session(SharedState& shared, LatchMode mode, BesideOwner /*tag*/)
        : state(shared), me(shared.this_thread()) {
        state.open_session(me, mode);
    }

    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    VARVE_INLINE ~Session() { state.close_session(me); }

    // Whether the thread had the world to itself already, and so neither waits nor takes holds.
    [[nodiscard]] VARVE_INLINE bool is_direct() const noexcept {
        return me.depth > 1 || state.owner != nullptr;
    }

    SharedState& state;
    Participant& me;
};

} // namespace varve::detail
