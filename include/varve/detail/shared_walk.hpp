// Holds on a SharedWorld, and the loops that run under them.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include <varve/detail/callback.hpp>
#include <varve/detail/loop.hpp>
#include <varve/detail/term_list.hpp>
#include <varve/detail/walk.hpp>

namespace varve::detail {

struct Participant;
struct SharedLookup;

// Owns the holds that one thread took under one number.
class Ticket {
public:
    Ticket() noexcept = default;
    Ticket(Participant& holder, std::uint64_t number, bool is_sole) noexcept
        : holder_(&holder), number_(number), is_sole_(is_sole) {}
    Ticket(Ticket&& other) noexcept
        : holder_(std::exchange(other.holder_, nullptr)),
          number_(other.number_),
          is_sole_(other.is_sole_) {}

    Ticket& operator=(Ticket other) noexcept {
        std::swap(holder_, other.holder_);
        std::swap(number_, other.number_);
        std::swap(is_sole_, other.is_sole_);
        return *this;
    }

    ~Ticket() {
        if (holder_ != nullptr) {
            release();
        }
    }

    // Releases them as the destructor does, but can throw what observers' commands throw.
    void finish();

    // Throws if it was moved from.
    [[nodiscard]] Participant& holder() const;
    [[nodiscard]] std::uint64_t number() const noexcept { return number_; }

private:
    void release() noexcept;

    Participant* holder_ = nullptr;
    std::uint64_t number_ = 0;
    bool is_sole_ = false; // Ending them takes the latch in sole mode.
};

struct TypeUse {
    const TypeInfo* type = nullptr;
    bool writes = false;
};

struct ClaimList {
    constexpr explicit ClaimList(std::span<const TypeUse> list) noexcept : uses(list) {
        for (const TypeUse use : uses) {
            const std::uint64_t bit = std::uint64_t{1} << (use.type->hash % 64);
            all |= bit;
            written |= use.writes ? bit : 0;
        }
    }

    std::span<const TypeUse> uses; // They must outlive the claim.
    std::uint64_t all = 0;         // A bit for each type, by its hash.
    std::uint64_t written = 0;
};

Ticket claim_types(SharedLookup& world, const ClaimList& list);

// Null, with no hold, if there is no such value.
const void* pin_value(SharedLookup& world, Entity entity, const TypeInfo& type, Ticket& ticket);

[[noreturn]] VARVE_COLD void fail_null_pin(const TypeInfo& type);

SharedLookup& world_of(const Ticket& ticket);

// Pins for as long as the claim lasts. With a verb, it throws where it would give null.
void* pin_for_claim(const Ticket& claim, Entity entity, TypeUse use, const char* verb);

// An open iteration.
class SharedWalk {
public:
    SharedWalk(SharedLookup& world, std::span<const TermSpec> terms);
    SharedWalk(const SharedWalk&) = delete;
    SharedWalk& operator=(const SharedWalk&) = delete;
    ~SharedWalk();

    // Once false, the iteration is over.
    [[nodiscard]] bool next();
    [[nodiscard]] const Runs& runs() const noexcept { return *runs_; }

private:
    Runs* runs_ = nullptr;
    Ticket ticket_;
    bool is_direct_ = false; // The thread has the world to itself, and needs no hold.
    bool writes_ = false;
};

std::size_t count_shared(SharedLookup& world, std::span<const TermSpec> terms);

template <class Self, class... Filters, class... Terms, class F>
void shared_each(SharedLookup& world, List<Terms...> terms, F& callback) {
    SharedWalk walk(world, terms_of_each<Self, Filters...>(terms));
    while (walk.next()) {
        visit_runs<RowLoop<F, FieldsOf<Terms...>>>(callback, walk.runs());
    }
}

} // namespace varve::detail
