#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "controls.hpp"
#include "exchange.hpp"
#include "frame.hpp"

namespace varve::detail::inspector {

/// Runs inside `update`. It gives the body of the answer, or throws.
using Edit = std::function<std::string(Controls&)>;

struct Job {
    Edit edit;
    Response response{};
    bool done = false;
};

using Jobs = std::vector<std::shared_ptr<Job>>;

/// The one place where the program's thread and the server's meet. The program only ever tries the
/// lock, so a server thread that is descheduled while it holds it cannot stall a tick.
class Mailbox {
public:
    /// Frames are published for this long after the last request.
    static constexpr auto attention = std::chrono::seconds(3);

    explicit Mailbox(Clock::duration timeout) : timeout_(timeout) {}

    // For the server. Both throw a `Refusal` if the program does not answer.

    /// After a quiet time, it waits for a new frame. If none comes, the old one has to do.
    [[nodiscard]] std::shared_ptr<const Frame> latest();

    /// Returns once the edit is applied and a frame shows it.
    [[nodiscard]] Response submit(Edit edit);

    // For the program.

    /// Whether there has been a request since the last call.
    [[nodiscard]] bool take_request() noexcept {
        return asked_.load(std::memory_order_relaxed) && asked_.exchange(false);
    }

    [[nodiscard]] Jobs try_take_jobs();

    /// If it gets the lock, it publishes the frame, answers the jobs, and empties both.
    void try_publish(std::shared_ptr<const Frame>& frame, Jobs& finished);

    void close();
    [[nodiscard]] bool is_closed() const noexcept { return closed_; }

private:
    void note_request(Clock::time_point now);

    const Clock::duration timeout_;
    std::atomic<bool> asked_ = false;
    std::atomic<bool> closed_ = false;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::shared_ptr<const Frame> frame_;
    Jobs waiting_;
    Clock::time_point woken_; // When the latest run of requests began.
    Clock::time_point awake_until_;
};

} // namespace varve::detail::inspector
