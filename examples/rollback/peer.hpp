#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <varve/history.hpp>

#include "game.hpp"

namespace rollback {

/// The most frames by which an input arrives late.
inline constexpr std::size_t max_delay = 8;

struct RewindCosts {
    using Milliseconds = std::chrono::duration<double, std::milli>;

    std::size_t rewinds = 0;
    std::size_t replayed_frames = 0;
    Milliseconds rewinding{};
    Milliseconds replaying{};
};

/// One player's machine. Tick `n` of its history is the world after `n` frames.
class Peer {
public:
    explicit Peer(std::size_t player);
    Peer(const Peer&) = delete; // The history refers to the world.
    Peer& operator=(const Peer&) = delete;

    /// Simulates the next frame without waiting for the other player's input.
    void advance(Input local);

    /// Takes the other player's next input.
    void receive(Input remote) { remote_.push_back(remote); }

    /// Goes back to the first frame that was predicted wrongly, if any, and replays from there.
    void reconcile();

    /// The latest tick that rests on no prediction.
    [[nodiscard]] std::size_t confirmed() const { return confirmed_; }

    [[nodiscard]] std::uint64_t hash(std::size_t tick) const { return hashes_[tick]; }
    [[nodiscard]] const varve::History& history() const { return history_; }
    [[nodiscard]] const RewindCosts& costs() const { return costs_; }

private:
    void simulate(std::size_t frame);
    void replay_from(std::size_t frame);
    void record(std::size_t tick);

    std::size_t player_;
    varve::World world_ = make_world();
    varve::History history_{world_, {.ticks = 2 * max_delay}};
    std::vector<Inputs> played_; // By frame, with predictions.
    std::vector<Input> remote_;  // By frame.
    std::vector<std::uint64_t> hashes_;
    std::size_t confirmed_ = 0;
    RewindCosts costs_;
};

} // namespace rollback
