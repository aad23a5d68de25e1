#include <varve/inspector.hpp>

#include <cstdio>
#include <utility>

#include "api/router.hpp"
#include "game/mailbox.hpp"
#include "game/publisher.hpp"
#include "http/guard.hpp"
#include "http/server.hpp"

namespace varve {

namespace detail::inspector {

// The server comes last, so that its threads end before anything that they use.
struct Parts {
    Parts(World& world, InspectorOptions given)
        : options(std::move(given)),
          mailbox(options.timeout),
          publisher(world, options, mailbox),
          router(options, mailbox),
          guard(options),
          server(options, guard, [this](const Request& request) { return router.answer(request); }),
          url(guard.url(server.port())) {}

    ~Parts() { mailbox.close(); }

    const InspectorOptions options;
    Mailbox mailbox;
    Publisher publisher;
    Router router;
    Guard guard;
    Server server;
    std::string url;
};

} // namespace detail::inspector

Result<Inspector> Inspector::start(World& world, const InspectorOptions& options) {
    try {
        Inspector inspector(std::make_unique<detail::inspector::Parts>(world, options));
        if (options.print_url) {
            std::fprintf(stderr, "Varve inspector: %s\n", inspector.url().c_str());
        }
        return inspector;
    } catch (const Error& error) {
        if (error.code() != Errc::io) {
            throw;
        }
        return Failure{error.code(), error.what()};
    }
}

Inspector::Inspector(std::unique_ptr<detail::inspector::Parts> parts) noexcept
    : parts_(std::move(parts)) {}

Inspector::Inspector(Inspector&& other) noexcept = default;
Inspector& Inspector::operator=(Inspector&& other) noexcept = default;
Inspector::~Inspector() = default;

bool Inspector::update() {
    return parts_->publisher.update();
}

const std::string& Inspector::url() const noexcept {
    return parts_->url;
}

std::uint16_t Inspector::port() const noexcept {
    return parts_->server.port();
}

} // namespace varve
