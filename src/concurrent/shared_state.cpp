#include "concurrent/shared_state.hpp"

#include "base/fail.hpp"

namespace varve::detail {
namespace {

// Each binary that links Varve statically has a counter of its own, at an address of its own.
std::uint64_t next_serial() noexcept {
    static std::atomic<std::uint64_t> made{0};
    return (mix(key_of(&made)) + 2 * made.fetch_add(1)) | 1U;
}

} // namespace

SharedState::SharedState(const SharedWorldOptions& options, bool tracks)
    : allocator(options.memory),
      lifetime(std::in_place, WorldOptions{options.memory, options.loop}),
      world(WorldAccess::state(whole)),
      maintains_on_query(options.maintain_on_query) {
    serial = next_serial();
    tracks_access = tracks;
    world.sharing = this;
    reclaimer.watch(world.allocator);
}

// The world goes as a thread's own would, so that its observers and destructors can still call.
SharedState::~SharedState() {
    if (participants.any_hold()) {
        abort_with(Errc::iterating, "a SharedWorld was destroyed while a thread had an iteration, "
                                    "a pin, a claim or an Exclusive on it. End those first.");
    }
    if (participants.first() != nullptr) {
        if_memory_allows([this] { owner = &this_thread(); });
    }
    reclaimer.stop_watching(world.allocator);
    world.sharing = nullptr;
    published = {};
    free_spare_buffers();
    lifetime.reset();
}

void SharedState::free_spare_buffers() noexcept {
    for (Participant* one = participants.first(); one != nullptr; one = one->next) {
        for (Walker* walker : one->idle_walkers) {
            world.allocator.scratch.dispose(walker);
        }
        one->idle_walkers.clear();
    }
    if (pin_walker != nullptr) {
        world.allocator.scratch.dispose(std::exchange(pin_walker, nullptr));
    }
    if (commit_buffer != nullptr) {
        std::exchange(commit_buffer, nullptr)->dispose();
    }
}

void SharedState::check_nested(const Participant& me, LatchMode mode) {
    if (mode == LatchMode::sole && !me.is_sole) {
        fail(Errc::reentered, "cannot change or iterate a SharedWorld from a copy constructor that "
                              "its read is running. Do it afterwards.");
    }
}

bool SharedState::try_open_session(Participant& me) noexcept {
    if (me.depth != 0 || !latch.try_lock()) {
        return false;
    }
    me.depth = 1;
    me.is_sole = true;
    begin_sole(me);
    return true;
}

bool SharedState::sleep(Participant& me, std::optional<Deadline> deadline) noexcept {
    bool woken = true;
    {
        std::unique_lock lock(sleep_mutex_);
        const auto was_woken = [this, before = wakings_] { return wakings_ != before; };
        sleepers_.fetch_add(1, std::memory_order_relaxed);
        lock.unlock();
        release(me);
        lock.lock();
        if (deadline) {
            woken = woken_.wait_until(lock, *deadline, was_woken);
        } else {
            woken_.wait(lock, was_woken);
        }
        sleepers_.fetch_sub(1, std::memory_order_relaxed);
    }
    acquire(me);
    return woken;
}

void SharedState::wake_sleepers() noexcept {
    {
        const std::lock_guard lock(sleep_mutex_);
        ++wakings_;
    }
    woken_.notify_all();
}

void SharedState::queue_behind_owner(Participant& me) noexcept {
    ++behind_owner;
    while (owner != nullptr) {
        sleep(me);
    }
    if (--behind_owner == 0) {
        wake();
    }
}

void SharedState::lend(Participant& me) noexcept {
    note_unseen_writes();
    reclaimer.stop_watching(world.allocator);
    // The owner may drop tables that a waiter, which has yet to wake, still lists.
    for (Participant* one = participants.first(); one != nullptr; one = one->next) {
        one->wish.tables.clear();
    }
    owner = &me;
}

void SharedState::take_back() noexcept {
    if (!WorldAccess::holds(whole, world) || world.busy() || world.ticking) {
        abort_with(Errc::iterating,
                   "an Exclusive ended during an iteration, change or tick of its world, or after "
                   "the World was moved from or assigned to. Keep it until those are over.");
    }
    note_unseen_writes();
    reclaimer.watch(world.allocator);
    versions.expect_new_layout();
    owner = nullptr;
}

void SharedState::note_unseen_writes() noexcept {
    journal.advance();
    journal.note_all_unseen();
    published = {};
}

void SharedState::enter() {
    Participant& me = this_thread();
    open_session(me, LatchMode::sole);
    wait_out_owner(me);
}

void SharedState::leave() noexcept {
    close_session(*sole);
}

// What observers do, and what their commands then move, cannot be known.
std::uint64_t SharedState::pause(Guest guest) noexcept {
    if (owner != nullptr || !reclaimer.in_session) {
        return 0;
    }
    Word touched = versions.touched();
    if (guest == Guest::observers) {
        note_unseen_writes();
        touched = all_bits;
    }
    if (may_pause && world.phase == Phase::building) {
        versions.steady();
    }
    return touched;
}

void SharedState::note_observer_commands() noexcept {
    if (owner == nullptr && reclaimer.in_session) {
        sole->owes_commands = true;
    }
}

// A constructor may have taken the id that was next.
void SharedState::resume(std::uint64_t paused) noexcept {
    if (paused != 0) {
        versions.touch(paused);
        touch_next_id();
    }
}

} // namespace varve::detail
