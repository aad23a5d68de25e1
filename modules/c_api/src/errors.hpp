// The boundary: exceptions become a status and this thread's last error.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include <varve/varve.h>

namespace varve::c_api {

// A failure that the core has no `Errc` for.
class StatusError : public std::runtime_error {
public:
    StatusError(VarveStatus code, const std::string& message)
        : std::runtime_error(message), status(code) {}

    VarveStatus status;
};

// Call it only from a catch block.
VarveStatus report_exception(const char* function) noexcept;

// The body of every function of the API.
template <class Body>
VarveStatus guarded(const char* function, Body body) noexcept {
    try {
        body();
        return VARVE_OK;
    } catch (...) {
        return report_exception(function);
    }
}

// Turns a callback's status into an exception, once no C frame is left for it to cross. Make it on
// the callback's thread before the call, so that an older message is not taken for the callback's.
class CallbackCheck {
public:
    explicit CallbackCheck(const char* kind, std::string_view name = {}) noexcept;

    void operator()(VarveStatus status) const {
        if (status != VARVE_OK) [[unlikely]] {
            fail(status);
        }
    }

private:
    [[noreturn]] void fail(VarveStatus status) const;

    const char* kind_;
    std::string_view name_;
    std::uint64_t failures_before_;
};

} // namespace varve::c_api
