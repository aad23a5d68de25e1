#include "connection.hpp"

#include <algorithm>
#include <cerrno>

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace varve::detail::inspector {

namespace {

constexpr int poll_milliseconds = 20;
constexpr Clock::duration longest_linger = std::chrono::milliseconds(500);

bool may_retry() {
    return errno == EAGAIN || errno == EINTR;
}

Refusal head_too_large() {
    return {431, "too_large", "the request line and the headers are at most 32 KiB."};
}

} // namespace

Connection::Connection(int socket, Clock::duration timeout, const std::atomic<bool>& stopping)
    : socket_(socket),
      timeout_(timeout),
      read_deadline_(Clock::now() + timeout),
      stopping_(stopping) {
    fcntl(socket_, F_SETFL, fcntl(socket_, F_GETFL) | O_NONBLOCK);
    fcntl(socket_, F_SETFD, FD_CLOEXEC);
}

Connection::~Connection() {
    ::close(socket_);
}

bool Connection::wait(short event, Clock::time_point deadline) const {
    for (pollfd watch{socket_, event, 0}; !stopping_ && Clock::now() < deadline;) {
        if (poll(&watch, 1, poll_milliseconds) > 0) {
            return true;
        }
    }
    return false;
}

bool Connection::receive(Clock::time_point deadline) {
    char bytes[16384];
    while (wait(POLLIN, deadline)) {
        const ssize_t size = recv(socket_, bytes, sizeof bytes, 0);
        if (size > 0) {
            buffer_.assign(bytes, static_cast<std::size_t>(size));
            taken_ = 0;
            return true;
        }
        if (size == 0 || !may_retry()) {
            break;
        }
    }
    return false;
}

std::size_t Connection::read(char* to, std::size_t size) {
    if (head_left_ == 0U) {
        refuse(head_too_large());
    }
    if (refusal_) {
        return 0;
    }
    if (taken_ == buffer_.size() && !receive(read_deadline_)) {
        // Browsers open spare connections, and expect no answer on those.
        if (has_heard_ && Clock::now() >= read_deadline_) {
            refuse({408, "too_slow", "the request did not arrive in time."});
        }
        return 0;
    }
    has_heard_ = true;
    const std::size_t count = buffer_.copy(to, std::min(size, head_left_.value_or(size)), taken_);
    taken_ += count;
    if (head_left_) {
        *head_left_ -= count;
    }
    return count;
}

bool Connection::write(std::string_view bytes) {
    has_answered_ = true;
    return !refusal_ && send_all(bytes);
}

bool Connection::send_all(std::string_view bytes) {
    const Clock::time_point deadline = Clock::now() + timeout_;
    while (!bytes.empty()) {
        const ssize_t size = send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (size >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(size));
        } else if (!may_retry() || !wait(POLLOUT, deadline)) {
            return false;
        }
    }
    return true;
}

void Connection::finish() {
    if (has_heard_ && !has_answered_ && !refusal_) {
        refuse(head_left_ == 0U
                   ? head_too_large()
                   : Refusal(400, "bad_request", "the request is not well-formed HTTP."));
    }
    if (refusal_) {
        send_all("HTTP/1.1 " + std::to_string(refusal_->status) +
                 " Refused\r\nContent-Type: application/json\r\nX-Content-Type-Options: nosniff"
                 "\r\nConnection: close\r\nContent-Length: " +
                 std::to_string(refusal_->body.size()) + "\r\n\r\n" + refusal_->body);
    }
    // Closing with input unread would reset the connection, and could lose the answer.
    shutdown(socket_, SHUT_WR);
    const Clock::time_point deadline = Clock::now() + std::min(timeout_, longest_linger);
    while (receive(deadline)) {
    }
}

} // namespace varve::detail::inspector
