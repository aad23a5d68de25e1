// Clean-up by destructor, which works the same with and without exceptions.
#pragma once

#include <exception>
#include <utility>

#include <varve/detail/compiler.hpp>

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

// Gives a variable another value for a scope.
template <class T>
class [[nodiscard]] Scoped {
public:
    Scoped(T& variable, T value) noexcept
        : variable_(variable), before_(std::exchange(variable, std::move(value))) {}
    Scoped(const Scoped&) = delete;
    Scoped& operator=(const Scoped&) = delete;
    ~Scoped() { variable_ = std::move(before_); }

private:
    T& variable_;
    T before_;
};

// Runs `work`. What it throws is kept in `first`, unless that has an exception already.
template <class Work>
VARVE_INLINE void catch_first([[maybe_unused]] std::exception_ptr& first, Work work) noexcept {
#if VARVE_EXCEPTIONS
    try {
        work();
    } catch (...) {
        first = first ? first : std::current_exception();
    }
#else
    work();
#endif
}

} // namespace varve::detail
