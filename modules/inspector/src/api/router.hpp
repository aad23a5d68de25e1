#pragma once

#include <condition_variable>
#include <mutex>

#include <varve/inspector.hpp>

#include "exchange.hpp"
#include "game/mailbox.hpp"

namespace varve::detail::inspector {

/// The JSON API. Safe from any thread.
class Router {
public:
    Router(const InspectorOptions& options, Mailbox& mailbox)
        : options_(options), mailbox_(mailbox) {}

    /// Throws a `Refusal` for what it cannot answer.
    [[nodiscard]] Response answer(const Request& request);

private:
    class Turn;

    const InspectorOptions& options_;
    Mailbox& mailbox_;

    std::mutex mutex_;
    std::condition_variable turn_ended_;
    int scans_ = 0;
};

} // namespace varve::detail::inspector
