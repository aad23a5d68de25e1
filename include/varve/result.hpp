#pragma once

#include <optional>
#include <string>
#include <utility>

#include <varve/error.hpp>

namespace varve {

/// Why an operation failed.
struct Failure {
    Errc code;
    std::string message;
};

template <class T>
class Result;

/// The outcome of an operation that can fail in a correct program and has no value to return.
template <>
class [[nodiscard]] Result<void> {
public:
    Result() = default;
    Result(Failure failure) : failure_(std::move(failure)), failed_(true) {}

    explicit operator bool() const noexcept { return !failed_; }

    /// Throws the failure as an `Error`, if there is one.
    void value() const {
        if (failed_) {
            detail::raise(failure_.code, failure_.message);
        }
    }

    /// Throws if the operation succeeded.
    [[nodiscard]] const Failure& error() const;

private:
    Failure failure_{Errc::no_value, {}};
    bool failed_ = false;
};

/// A value, or the reason why there is none.
template <class T>
class [[nodiscard]] Result {
public:
    Result(T value) : value_(std::move(value)) {}
    Result(Failure failure) : status_(std::move(failure)) {}

    explicit operator bool() const noexcept { return value_.has_value(); }

    /// Throws the failure as an `Error`, if there is one.
    [[nodiscard]] T& value() & { return checked(*this); }
    [[nodiscard]] const T& value() const& { return checked(*this); }
    [[nodiscard]] T value() && { return std::move(checked(*this)); }

    /// Throws if the operation succeeded.
    [[nodiscard]] const Failure& error() const { return status_.error(); }

private:
    template <class Self>
    static auto& checked(Self& self) {
        if (!self.value_) {
            detail::raise(self.error().code, self.error().message);
        }
        return *self.value_;
    }

    std::optional<T> value_;
    Result<void> status_;
};

} // namespace varve
