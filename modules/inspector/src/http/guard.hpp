#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>

#include <varve/inspector.hpp>

#include "exchange.hpp"

namespace varve::detail::inspector {

/// Decides from its head alone whether a request may be served.
class Guard {
public:
    static constexpr std::size_t max_body_bytes = std::size_t{256} << 10U;
    static constexpr double requests_per_second = 200;
    static constexpr double request_burst = 400;

    /// Throws `Errc::io` if the address is not numeric, or there is no source of randomness.
    explicit Guard(const InspectorOptions& options);

    /// Throws a `Refusal` if it may not. Safe from any thread.
    void check(const Request& request, Clock::time_point now = Clock::now());

    [[nodiscard]] std::string url(std::uint16_t port) const;

private:
    void check_site(const Request& request) const;
    void check_token(const Request& request) const;
    void check_edit(const Request& request) const;
    void check_rate(Clock::time_point now);

    std::string address_;
    bool is_loopback_ = false;
    bool read_only_ = false;
    std::string token_;

    std::mutex mutex_;
    double allowance_ = request_burst;
    Clock::time_point last_request_;
};

} // namespace varve::detail::inspector
