#include "mailbox.hpp"

#include <utility>

namespace varve::detail::inspector {

namespace {

[[noreturn]] void refuse_unanswered(const std::string& outcome) {
    throw Refusal(503, "no_update",
                  "the program has not called Inspector::update in time, so " + outcome + '.');
}

} // namespace

void Mailbox::note_request(Clock::time_point now) {
    if (now >= awake_until_) {
        woken_ = now;
    }
    awake_until_ = now + attention;
    asked_ = true;
}

std::shared_ptr<const Frame> Mailbox::latest() {
    std::unique_lock lock(mutex_);
    const Clock::time_point now = Clock::now();
    note_request(now);
    changed_.wait_until(lock, frame_ ? woken_ + timeout_ / 3 : now + timeout_,
                        [this] { return closed_ || (frame_ && frame_->taken >= woken_); });
    if (!frame_) {
        refuse_unanswered("there is nothing to show yet");
    }
    return frame_;
}

Response Mailbox::submit(Edit edit) {
    const auto job = std::make_shared<Job>(Job{std::move(edit)});
    std::unique_lock lock(mutex_);
    waiting_.push_back(job);
    note_request(Clock::now());
    const auto is_over = [&] { return closed_ || job->done; };
    changed_.wait_for(lock, timeout_, is_over);
    if (std::erase(waiting_, job) != 0) {
        refuse_unanswered("nothing was changed");
    }
    // The program has taken it, and cannot be stopped now.
    changed_.wait_for(lock, timeout_, is_over);
    if (!job->done) {
        throw Refusal(504, "unconfirmed",
                      "the program took the edit but has not confirmed it. It may be applied.");
    }
    return std::move(job->response);
}

Jobs Mailbox::try_take_jobs() {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    return lock ? std::exchange(waiting_, {}) : Jobs();
}

void Mailbox::try_publish(std::shared_ptr<const Frame>& frame, Jobs& finished) {
    std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) {
        return;
    }
    frame_.swap(frame);
    for (const auto& job : finished) {
        job->done = true;
    }
    lock.unlock();
    changed_.notify_all();
    frame.reset();
    finished.clear();
}

void Mailbox::close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    changed_.notify_all();
}

} // namespace varve::detail::inspector
