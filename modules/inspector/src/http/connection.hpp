#pragma once

#include <atomic>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "exchange.hpp"

namespace varve::detail::inspector {

/// A socket that carries one request. cpp-httplib limits only the wait for each read, and neither
/// the size of a head nor the time of a whole request, so this does.
class Connection {
public:
    static constexpr std::size_t max_head_bytes = std::size_t{32} << 10U;

    /// Takes the socket over. Waits end early once `stopping` is set.
    Connection(int socket, Clock::duration timeout, const std::atomic<bool>& stopping);
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection();

    /// Zero at the end, and once a limit is broken.
    std::size_t read(char* to, std::size_t size);

    /// The body has a limit of its own.
    void end_head() noexcept { head_left_.reset(); }

    /// It writes nothing once a limit is broken, since `finish` then gives the answer.
    bool write(std::string_view bytes);

    /// Answers with this, in place of anything else.
    void refuse(const Refusal& refusal) { refusal_ = to_response(refusal); }

    /// Sends a refusal if there is one, and lets the peer read the answer before the socket closes.
    void finish();

    [[nodiscard]] int socket() const noexcept { return socket_; }

private:
    [[nodiscard]] bool wait(short event, Clock::time_point deadline) const;
    bool receive(Clock::time_point deadline);
    bool send_all(std::string_view bytes);

    int socket_;
    Clock::duration timeout_;
    Clock::time_point read_deadline_;
    const std::atomic<bool>& stopping_;

    std::string buffer_;
    std::size_t taken_ = 0;
    std::optional<std::size_t> head_left_ = max_head_bytes;
    bool has_heard_ = false;
    bool has_answered_ = false;
    std::optional<Response> refusal_;
};

} // namespace varve::detail::inspector
