// Clean-up by destructor, which works the same with and without exceptions.
#pragma once

#include <utility>

namespace varve::detail {

// Runs its action on leaving the scope, unless dismissed.
template <class Action>
class [[nodiscard]] OnExit {
public:
    explicit OnExit(Action action) noexcept : action_(std::move(action)) {}
    OnExit(const OnExit&) = delete;
    OnExit& operator=(const OnExit&) = delete;

    ~OnExit() {
        if (armed_) {
            action_();
        }
    }

    void dismiss() noexcept { armed_ = false; }

private:
    Action action_;
    bool armed_ = true;
};

// Holds a flag up for a scope.
class [[nodiscard]] Raised {
public:
    explicit Raised(bool& flag) noexcept : flag_(flag), before_(std::exchange(flag, true)) {}
    Raised(const Raised&) = delete;
    Raised& operator=(const Raised&) = delete;
    ~Raised() { flag_ = before_; }

private:
    bool& flag_;
    bool before_;
};

} // namespace varve::detail
