#include "client.hpp"

#include <cerrno>
#include <system_error>

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace varve::inspector_test {

Socket::Socket(std::uint16_t port) : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(port);
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    if (connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
        const int cause = errno;
        close(socket_);
        throw std::system_error(cause, std::generic_category(), "connect");
    }
}

Socket::~Socket() {
    close(socket_);
}

void Socket::send(std::string_view bytes) const {
    for (ssize_t sent = 0; !bytes.empty(); bytes.remove_prefix(static_cast<std::size_t>(sent))) {
        sent = ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent < 0) {
            return;
        }
    }
}

bool Socket::has_reply(int milliseconds) const {
    pollfd watch{socket_, POLLIN, 0};
    return poll(&watch, 1, milliseconds) > 0;
}

Reply Socket::receive() const {
    std::string text;
    char bytes[16384];
    for (ssize_t size = 0; (size = recv(socket_, bytes, sizeof bytes, 0)) > 0;) {
        text.append(bytes, static_cast<std::size_t>(size));
    }
    const std::size_t gap = text.find("\r\n\r\n");
    if (gap == std::string::npos) {
        return {};
    }
    return {std::stoi(text.substr(text.find(' '))), text.substr(0, gap), text.substr(gap + 4)};
}

std::string get_request(const std::string& target, const std::string& headers) {
    return "GET " + target + " HTTP/1.1\r\n" + headers + "\r\n";
}

std::string post_request(const std::string& target, const std::string& body,
                         const std::string& headers) {
    return "POST " + target + " HTTP/1.1\r\n" + headers +
           "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
}

} // namespace varve::inspector_test
