// What a SharedWorld keeps for each thread that has used it.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <span>
#include <string>
#include <thread>

#include <varve/detail/shared_lookup.hpp>
#include <varve/detail/shared_walk.hpp>

#include "base/allocator.hpp"
#include "query/walker.hpp"

namespace varve::detail {

class SharedState;

struct Hold {
    enum class Kind : std::uint8_t { iteration, pin, claim, exclusive };

    // Whether `accept(TypeUse)` takes a type whose values it reaches.
    template <class Accept>
    [[nodiscard]] bool uses(Accept accept) const {
        if (walker == nullptr) {
            return use.type != nullptr ? accept(use) : std::ranges::any_of(claims, accept);
        }
        const auto fields = std::span(walker->plan.terms).first(walker->plan.field_count);
        return std::ranges::any_of(fields, [&](const PlanTerm& term) {
            return term.component != nullptr &&
                   accept(TypeUse{&term.component->type, term.writes()});
        });
    }

    template <class Visit>
    void for_each_use(Visit visit) const {
        static_cast<void>(uses([&visit](TypeUse one) {
            visit(one);
            return false;
        }));
    }

    // Whether it has handed out mutable references. A claim does that only through its pins.
    [[nodiscard]] bool is_writing() const noexcept { return use.writes; }

    [[nodiscard]] bool reaches(const Table& other) const noexcept {
        return walker != nullptr ? walker->reaches(other) : table == &other;
    }

    Kind kind = Kind::pin;
    bool is_for_claim = false;
    std::uint32_t tickets = 1; // Pins of one type in one table share a hold.
    TypeUse use{};             // An iteration has no one type, but says here whether it writes.
    std::span<const TypeUse> claims{};
    Walker* walker = nullptr;
    const Table* table = nullptr; // A pin's.
    std::uint64_t number = 0;     // That of its ticket. A claim's pins have the claim's.
};

// Types are told apart by the hash of their name here, so that they need not be registered.
inline bool clash(TypeUse left, TypeUse right) noexcept {
    return left.type->hash == right.type->hash && (left.writes || right.writes);
}

// A hold, named in a way that stays safe after it has ended.
struct Blocker {
    [[nodiscard]] bool is_there() const noexcept;

    const Participant* holder = nullptr;
    std::uint64_t number = 0;
};

// What a thread is waiting for.
struct Wish {
    explicit Wish(Account& account) noexcept : blockers(&account), tables(&account) {}

    // Whether a new hold would be in its way.
    [[nodiscard]] bool is_against(const Hold& hold) const noexcept;

    Vector<Blocker> blockers;
    Vector<const Table*> tables;
    std::span<const TypeUse> claims;
    bool no_holds = false;
    bool no_writers = false;

    bool has_priority = false;
    std::chrono::steady_clock::time_point since;
};

// Tells apart threads that have had one id. Each binary that links Varve statically counts its own.
struct ThreadMark {
    static ThreadMark of_this_thread() noexcept;

    const void* binary = nullptr;
    std::uint64_t number = 0;
};

// Its own thread changes it under the latch in either mode, and others look only in sole mode. The
// wish is the exception: it changes in sole mode, and all may look.
struct Participant {
    Participant(SharedState& state, Account& account) noexcept
        : holds(&account), world(state), idle_walkers(&account), wish(account), name(&account) {}

    // As error messages give it.
    [[nodiscard]] std::string label() const;

    alignas(cache_line) Announcement announcement{Reading::no};

    alignas(cache_line) std::atomic<bool> shares_latch{false};
    Participant* next = nullptr;
    const std::thread::id id = std::this_thread::get_id();
    Vector<Hold> holds;
    std::atomic<bool> has_holds{false}; // The same, for the next thread with this id.

    alignas(cache_line) SharedState& world;
    ThreadMark mark = ThreadMark::of_this_thread();
    std::uint32_t depth = 0; // Of its sessions.
    bool is_sole = false;
    bool owes_commands = false;    // It has triggered observers, whose commands may still wait.
    std::exception_ptr late_error; // What those threw where it could not be passed on.
    std::uint64_t last_number = 0;
    Vector<Walker*> idle_walkers;
    Wish wish;
    std::pmr::string name;
};

// A list that only grows. A thread that gets the id of one that has ended takes its place, unless
// that one has left holds behind.
class Participants {
public:
    Participants(SharedState& state, Account& account) noexcept
        : state_(state), account_(account) {}
    Participants(const Participants&) = delete;
    Participants& operator=(const Participants&) = delete;
    ~Participants();

    [[nodiscard]] Participant& find_or_add_this_thread();

    [[nodiscard]] VARVE_INLINE Participant* first() const noexcept { return first_.load(); }

    // Whether `accept(const Participant&, const Hold&)` takes any hold. It needs the sole latch.
    template <class Accept>
    [[nodiscard]] VARVE_INLINE bool any_hold(Accept accept) const {
        for (const Participant* holder = first(); holder != nullptr; holder = holder->next) {
            for (const Hold& hold : holder->holds) {
                if (accept(*holder, hold)) {
                    return true;
                }
            }
        }
        return false;
    }

    [[nodiscard]] VARVE_INLINE bool any_hold() const noexcept {
        return any_hold([](const Participant&, const Hold&) { return true; });
    }

    template <class Visit>
    void for_each_hold(Visit visit) const {
        static_cast<void>(any_hold([&](const Participant& holder, const Hold& hold) {
            visit(holder, hold);
            return false;
        }));
    }

private:
    SharedState& state_;
    Account& account_;
    std::atomic<Participant*> first_{nullptr};
};

} // namespace varve::detail
