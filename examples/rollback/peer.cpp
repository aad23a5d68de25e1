#include "peer.hpp"

#include <algorithm>

namespace rollback {

Peer::Peer(std::size_t player) : player_(player) {
    record(0);
}

void Peer::advance(Input local) {
    played_.emplace_back()[player_] = local;
    simulate(played_.size() - 1);
}

void Peer::reconcile() {
    for (; confirmed_ < std::min(remote_.size(), played_.size()); ++confirmed_) {
        if (played_[confirmed_][1 - player_] != remote_[confirmed_]) {
            replay_from(confirmed_);
        }
    }
}

void Peer::simulate(std::size_t frame) {
    // The prediction is that the other player keeps doing what they last did.
    if (!remote_.empty()) {
        played_[frame][1 - player_] = remote_[std::min(frame, remote_.size() - 1)];
    }
    step(world_, played_[frame]);
    record(frame + 1);
}

void Peer::replay_from(std::size_t frame) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();
    history_.rewind(frame);
    const Clock::time_point rewound = Clock::now();
    for (std::size_t again = frame; again < played_.size(); ++again) {
        simulate(again);
    }
    costs_.replaying += Clock::now() - rewound;
    costs_.rewinding += rewound - start;
    costs_.replayed_frames += played_.size() - frame;
    ++costs_.rewinds;
}

void Peer::record(std::size_t tick) {
    history_.record(tick);
    // The world's hash reads only what the frame changed; a snapshot's would read everything.
    hashes_.resize(tick);
    hashes_.push_back(varve::state_hash(world_));
}

} // namespace rollback
