// Rollback netcode between two peers in one process. The use of History is in peer.cpp.
#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <random>

#include <varve/history.hpp>

#include "peer.hpp"

namespace rollback {
namespace {

constexpr std::size_t frames = 300;

// A player who now and then changes direction, on a link that delivers in order but late.
class Player {
public:
    explicit Player(unsigned seed) : random_(seed) {}

    Input play(std::size_t now) {
        if (random_() % 6 == 0) {
            input_ = {static_cast<int>(random_() % 3) - 1, static_cast<int>(random_() % 3) - 1};
        }
        in_flight_.push_back({now + random_() % (max_delay + 1), input_});
        return input_;
    }

    void deliver(std::size_t now, Peer& to) {
        for (; !in_flight_.empty() && in_flight_.front().arrival <= now; in_flight_.pop_front()) {
            to.receive(in_flight_.front().input);
        }
    }

private:
    struct Packet {
        std::size_t arrival;
        Input input;
    };

    std::mt19937 random_;
    Input input_;
    std::deque<Packet> in_flight_;
};

bool agree(const Peer& left, const Peer& right, std::size_t tick) {
    if (left.hash(tick) == right.hash(tick)) {
        return true;
    }
    const varve::Diff diff = varve::diff(left.history().at(tick), right.history().at(tick));
    std::fprintf(stderr, "desync after frame %zu:\n%s", tick, to_string(diff).c_str());
    return false;
}

void print_costs(const char* name, const RewindCosts& costs) {
    const auto rewinds = static_cast<double>(std::max<std::size_t>(costs.rewinds, 1));
    std::printf("%s peer: %zu rewinds of %.3f ms each, then %.1f frames replayed in %.3f ms\n",
                name, costs.rewinds, costs.rewinding.count() / rewinds,
                static_cast<double>(costs.replayed_frames) / rewinds,
                costs.replaying.count() / rewinds);
}

int run() {
    Peer left(0);
    Peer right(1);
    Player left_player(1);
    Player right_player(2);

    std::size_t checked = 0;
    for (std::size_t now = 0; checked < frames; ++now) {
        if (now < frames) {
            left.advance(left_player.play(now));
            right.advance(right_player.play(now));
        }
        left_player.deliver(now, right);
        right_player.deliver(now, left);
        left.reconcile();
        right.reconcile();
        while (checked < std::min(left.confirmed(), right.confirmed())) {
            if (!agree(left, right, ++checked)) {
                return EXIT_FAILURE;
            }
        }
    }

    std::printf("%zu entities, inputs up to %zu frames late: the hashes agree on all %zu frames\n",
                left.history().at(frames).size(), max_delay, checked);
    print_costs("left", left.costs());
    print_costs("right", right.costs());
    return EXIT_SUCCESS;
}

} // namespace
} // namespace rollback

int main() {
    return rollback::run();
}
