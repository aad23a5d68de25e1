#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include <varve/inspector.hpp>

#include "exchange.hpp"
#include "guard.hpp"

namespace varve::detail::inspector {

/// Speaks HTTP, with a thread for each connection and one request on each.
class Server {
public:
    static constexpr std::size_t max_connections = 32;

    /// Gets the requests under /api/ that the guard lets through. It may throw a `Refusal`.
    using Handler = std::function<Response(const Request&)>;

    /// Throws `Errc::io` if it cannot listen.
    Server(const InspectorOptions& options, Guard& guard, Handler handler);
    ~Server();

    [[nodiscard]] std::uint16_t port() const noexcept;

private:
    class Listener;

    std::unique_ptr<Listener> listener_;
};

} // namespace varve::detail::inspector
