// What the verbs and command buffers need of a SharedWorld, which is in a higher layer.
#pragma once

#include <cstddef>
#include <cstdint>

namespace varve::detail {

class CommandBuffer;

class Sharing {
public:
    // The user code that a change stops for, with the world whole.
    enum class Guest : std::uint8_t { constructors, observers };

    // Between these two, the calling thread has the world to itself. They nest.
    virtual void enter() = 0;
    virtual void leave() noexcept = 0;

    // Between these two, other threads may read by id. They nest.
    [[nodiscard]] virtual std::uint64_t pause(Guest guest) noexcept = 0;
    virtual void resume(std::uint64_t paused) noexcept = 0;

    // The observers that this thread has run have recorded commands.
    virtual void note_observer_commands() noexcept = 0;

    // Returns the number of skipped commands.
    virtual std::size_t apply(CommandBuffer& buffer) = 0;

protected:
    ~Sharing() = default;
};

// Both of these do nothing if `sharing` is null.
class [[nodiscard]] Entered {
public:
    explicit Entered(Sharing* sharing) : sharing_(sharing) {
        if (sharing_ != nullptr) [[unlikely]] {
            sharing_->enter();
        }
    }
    Entered(const Entered&) = delete;
    Entered& operator=(const Entered&) = delete;

    ~Entered() {
        if (sharing_ != nullptr) [[unlikely]] {
            sharing_->leave();
        }
    }

private:
    Sharing* sharing_;
};

class [[nodiscard]] Paused {
public:
    Paused(Sharing* sharing, Sharing::Guest guest) noexcept
        : sharing_(sharing), paused_(sharing != nullptr ? sharing->pause(guest) : 0) {}
    Paused(const Paused&) = delete;
    Paused& operator=(const Paused&) = delete;

    ~Paused() {
        if (sharing_ != nullptr) [[unlikely]] {
            sharing_->resume(paused_);
        }
    }

private:
    Sharing* sharing_;
    std::uint64_t paused_;
};

} // namespace varve::detail
