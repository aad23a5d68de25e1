// A bare HTTP client for a server of this process, which can send what a library would not.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace varve::inspector_test {

struct Reply {
    int status = 0; ///< Zero if there was no answer.
    std::string head;
    std::string body;
};

/// A connection to a port of 127.0.0.1.
class Socket {
public:
    explicit Socket(std::uint16_t port);
    Socket(const Socket&) = delete;
    Socket& operator=(const Socket&) = delete;
    ~Socket();

    /// It stops early if the server closes the connection.
    void send(std::string_view bytes) const;

    /// Whether there is something to read within this many milliseconds.
    [[nodiscard]] bool has_reply(int milliseconds) const;

    /// Reads until the server closes the connection.
    [[nodiscard]] Reply receive() const;

private:
    int socket_;
};

/// `headers` are whole lines.
std::string get_request(const std::string& target,
                        const std::string& headers = "Host: localhost\r\n");
std::string post_request(const std::string& target, const std::string& body,
                         const std::string& headers = "Host: localhost\r\n"
                                                      "Content-Type: application/json\r\n");

} // namespace varve::inspector_test
