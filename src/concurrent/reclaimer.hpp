#pragma once

#include <cstddef>
#include <cstdint>

#include "base/allocator.hpp"
#include "concurrent/participant.hpp"
#include "concurrent/stripes.hpp"

namespace varve::detail {

// Keeps the memory that readers without a lock can reach, until their announcements show that none
// does. It needs the sole latch.
//
// Where the system can fence every thread at once, it does that in place of a fence in each read.
class Reclaimer final : public Keeper {
public:
    Reclaimer(Stripes& stripes, const Participants& participants, Account& account) noexcept;

    // Whether a reader has to fence between its announcement and its first check.
    [[nodiscard]] bool readers_must_fence() const noexcept { return readers_must_fence_; }

    [[nodiscard]] bool empty() const noexcept { return retired_.empty(); }

    void watch(Allocator& allocator) noexcept;

    // Touches every stripe, waits for the readers to leave, and frees everything. From then until
    // `watch`, memory is freed at once.
    void stop_watching(Allocator& allocator) noexcept;

    // Frees what it can without waiting, and returns how many bytes that was. The stripes are
    // steady.
    std::size_t collect() noexcept;

    void before_allocation() noexcept override;
    void retire(const Allocation& allocation) noexcept override;

    // Outside a session, an account is used only for what no reader can reach.
    bool in_session = false;

private:
    static void set_keeper(Allocator& allocator, Keeper* keeper) noexcept;

    void fence_readers() const noexcept;
    void notice_readers() const noexcept;
    [[nodiscard]] bool has_noticed_reader() const noexcept;
    std::size_t release_first(std::size_t count) noexcept;
    void wait_for_readers() const noexcept;

    Stripes& stripes_;
    const Participants& participants_;
    Vector<Allocation> retired_; // Oldest first.
    std::size_t fenced_ = 0;     // Only the readers that were noticed can reach this many of them.
    const bool readers_must_fence_;
};

} // namespace varve::detail
