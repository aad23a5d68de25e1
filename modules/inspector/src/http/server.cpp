// The only file that includes cpp-httplib, which is slow to compile. Its extension points have
// changed between releases, so the classes here have the members of old and new ones alike.
#include "server.hpp"

#include <cerrno>
#include <csignal>
#include <future>
#include <list>
#include <system_error>
#include <thread>
#include <utility>

#include <httplib.h>

#include "connection.hpp"
#include "page.hpp"

namespace varve::detail::inspector {

namespace {

constexpr const char* content_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

// NOLINTBEGIN(modernize-use-override): which of these override depends on the release.
class ConnectionStream final : public httplib::Stream {
public:
    explicit ConnectionStream(Connection& connection) : connection_(connection) {}

    ssize_t read(char* to, size_t size) { return static_cast<ssize_t>(connection_.read(to, size)); }

    ssize_t write(const char* from, size_t size) {
        return connection_.write({from, size}) ? static_cast<ssize_t>(size) : -1;
    }

    [[nodiscard]] socket_t socket() const { return connection_.socket(); }

    // The connection does its own waiting, and nothing here asks who the peer is.
    [[nodiscard]] bool is_readable() const { return true; }
    [[nodiscard]] bool is_writable() const { return true; }
    [[nodiscard]] bool wait_readable() const { return true; }
    [[nodiscard]] bool wait_writable() const { return true; }
    [[nodiscard]] time_t duration() const { return 0; }
    void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const {}
    void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const {}

private:
    Connection& connection_;
};
// NOLINTEND(modernize-use-override)

// In place of the library's pool, whose queue has no bound.
class RunAtOnce final : public httplib::TaskQueue {
public:
    using Queued = decltype(std::declval<httplib::TaskQueue&>().enqueue({}));

    Queued enqueue(std::function<void()> task) override {
        task();
        return static_cast<Queued>(true);
    }

    void shutdown() override {}
};

Request from_library(const httplib::Request& from) {
    Request request{.method = from.method,
                    .path = from.path,
                    .parameters = parameters_of(from.target),
                    .body = from.body};
    for (const auto& [name, value] : from.headers) {
        if (const auto [at, is_new] = request.headers.emplace(lower_case(name), value); !is_new) {
            at->second += ", " + value;
        }
    }
    return request;
}

void to_library(const Response& from, httplib::Response& to) {
    to.status = from.status;
    to.set_content(from.body, std::string(from.type));
}

// Threads that start meanwhile take none of the program's signals. One would end the library's
// accept loop for good, and would never reach a thread that waits for it with `sigwait`.
class BlockedSignals {
public:
    BlockedSignals() noexcept {
        sigset_t blocked;
        sigfillset(&blocked);
        for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS}) {
            sigdelset(&blocked, fault);
        }
        pthread_sigmask(SIG_BLOCK, &blocked, &before_);
    }
    BlockedSignals(const BlockedSignals&) = delete;
    BlockedSignals& operator=(const BlockedSignals&) = delete;
    ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

private:
    sigset_t before_{};
};

template <class F>
bool is_finished(const std::future<F>& task) {
    return task.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

} // namespace

// The library ignores SIGPIPE for the whole process, which is for the program to decide.
class SavedSigpipe {
protected:
    SavedSigpipe() noexcept { sigaction(SIGPIPE, nullptr, &action_); }
    void restore_sigpipe() const noexcept { sigaction(SIGPIPE, &action_, nullptr); }

private:
    struct sigaction action_{};
};

class Server::Listener final : SavedSigpipe, httplib::Server {
public:
    Listener(const InspectorOptions& options, Guard& guard, inspector::Server::Handler handler)
        : timeout_(options.timeout), guard_(guard), handler_(std::move(handler)) {
        restore_sigpipe();
        add_handlers();
        bind(options.address, options.port);
        const BlockedSignals inherited;
        accepting_ = std::async(std::launch::async, [this] { listen_after_bind(); });
        // Until then, `stop` would do nothing.
        while (!is_running() && !is_finished(accepting_)) {
            std::this_thread::yield();
        }
    }

    ~Listener() override {
        stopping_ = true;
        stop();
        accepting_.wait();
        connections_.clear();
    }

    [[nodiscard]] std::uint16_t port() const noexcept { return port_; }

private:
    void bind(const std::string& address, std::uint16_t port) {
        // The library's default is SO_REUSEPORT, with which two programs would share a port.
        set_socket_options([](socket_t socket) {
            const int yes = 1;
            setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
        });
        set_tcp_nodelay(true);
        const int bound = port == 0                     ? bind_to_any_port(address)
                          : bind_to_port(address, port) ? port
                                                        : -1;
        if (bound < 0) {
            const int cause = errno;
            throw Error(Errc::io, "the inspector cannot listen on port " + std::to_string(port) +
                                      " of " + address + ": " +
                                      (cause == EADDRINUSE
                                           ? "it is in use. Choose another, or 0 for a free one."
                                           : std::generic_category().message(cause) + '.'));
        }
        port_ = static_cast<std::uint16_t>(bound);
        // The library's backlog of 5 is fewer than the connections that a browser opens at once.
        ::listen(svr_sock_, 2 * max_connections);
    }

    void add_handlers() {
        new_task_queue = [] { return new RunAtOnce; };
        set_default_headers({{"Content-Security-Policy", content_policy},
                             {"Cross-Origin-Resource-Policy", "same-origin"},
                             {"X-Content-Type-Options", "nosniff"},
                             {"Referrer-Policy", "no-referrer"},
                             {"Cache-Control", "no-store"}});
        set_pre_routing_handler([this](const httplib::Request& from, httplib::Response& to) {
            return answer_head(from, to);
        });
        Post("/api/[a-z_]{1,32}", [this](const httplib::Request& from, httplib::Response& to) {
            to_library(answer([&] { return handler_(from_library(from)); }), to);
        });
        set_error_handler(
            httplib::Server::Handler([](const httplib::Request& /*from*/, httplib::Response& to) {
                if (to.body.empty()) {
                    to_library(to_response(own_refusal(to.status)), to);
                }
            }));
    }

    // For what the library has turned down itself.
    static Refusal own_refusal(int status) {
        if (status == 404) {
            return {status, "not_found", "there is no such route."};
        }
        if (status == 414) {
            return {status, "too_large", "a URL is at most 8 KiB."};
        }
        return {status, "bad_request",
                "the request is not well-formed HTTP, or has a header of over 8 KiB. In a "
                "parameter, write '?' as %3F."};
    }

    template <class F>
    static Response answer(const F& make) {
        try {
            return make();
        } catch (const Refusal& refusal) {
            return to_response(refusal);
        } catch (const std::exception& error) {
            return to_response(Refusal(500, "failed", error.what()));
        } catch (...) {
            return to_response(Refusal(500, "failed", unknown_exception));
        }
    }

    // A body is read only once the guard has passed its head.
    HandlerResponse answer_head(const httplib::Request& from, httplib::Response& to) {
        bool needs_body = false;
        const Response response = answer([&] {
            const Request request = from_library(from);
            guard_.check(request);
            needs_body = request.method == "POST";
            if (needs_body) {
                return Response{};
            }
            return request.path.starts_with("/api/") ? handler_(request) : page_file(request.path);
        });
        if (needs_body) {
            return HandlerResponse::Unhandled;
        }
        to_library(response, to);
        return HandlerResponse::Handled;
    }

    // Called on the accepting thread, which alone uses `connections_`.
    bool process_and_close_socket(socket_t socket) override {
        connections_.remove_if(is_finished<void>);
        if (connections_.size() < max_connections) {
            try {
                std::list<std::future<void>> added(1);
                added.front() = std::async(std::launch::async, [this, socket] { serve(socket); });
                connections_.splice(connections_.end(), added);
                return true;
            } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): refused below.
            }
        }
        Connection connection(socket, Clock::duration::zero(), stopping_);
        connection.refuse({503, "too_many_connections", "at most 32 connections are served."});
        connection.finish();
        return false;
    }

    void serve(socket_t socket) {
        Connection connection(socket, timeout_, stopping_);
        ConnectionStream stream(connection);
        process(stream, [&connection](httplib::Request& request) {
            connection.end_head();
            // Compressing would take more time from the program than making the answer does.
            request.headers.erase("Accept-Encoding");
            request.ranges.clear();
        });
        connection.finish();
    }

    template <class Stream>
    void process(Stream& stream, const std::function<void(httplib::Request&)>& after_head) {
        bool closed = false;
        if constexpr (requires { process_request(stream, true, closed, after_head); }) {
            process_request(stream, true, closed, after_head);
        } else {
            process_request(stream, "", 0, "", 0, true, closed, after_head);
        }
    }

    const Clock::duration timeout_;
    Guard& guard_;
    const inspector::Server::Handler handler_;
    std::uint16_t port_ = 0;
    std::atomic<bool> stopping_ = false;
    std::list<std::future<void>> connections_;
    std::future<void> accepting_;
};

Server::Server(const InspectorOptions& options, Guard& guard, Handler handler)
    : listener_(std::make_unique<Listener>(options, guard, std::move(handler))) {}

Server::~Server() = default;

std::uint16_t Server::port() const noexcept {
    return listener_->port();
}

} // namespace varve::detail::inspector
