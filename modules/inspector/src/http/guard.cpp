#include "guard.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <arpa/inet.h>
#include <netinet/in.h>
#include <unistd.h>
#if __has_include(<sys/random.h>)
#include <sys/random.h>
#endif

namespace varve::detail::inspector {

namespace {

enum class Address : std::uint8_t { not_numeric, loopback, other };

Address classify(const std::string& text) {
    if (in_addr four{}; inet_pton(AF_INET, text.c_str(), &four) == 1) {
        return text.starts_with("127.") ? Address::loopback : Address::other;
    }
    if (in6_addr six{}; inet_pton(AF_INET6, text.c_str(), &six) == 1) {
        return IN6_IS_ADDR_LOOPBACK(&six) ? Address::loopback : Address::other;
    }
    return Address::not_numeric;
}

// "[::1]:80" gives "::1". Empty if what follows the name is not a port.
std::string without_port(std::string_view host) {
    if (const std::size_t colon = host.find_last_not_of("0123456789");
        colon != std::string_view::npos && host[colon] == ':') {
        host = host.substr(0, colon);
    }
    if (host.starts_with('[') && host.ends_with(']')) {
        return std::string(host.substr(1, host.size() - 2));
    }
    return host.find(':') == std::string_view::npos ? lower_case(host) : "";
}

std::string make_token() {
    std::array<unsigned char, 16> bytes{};
    if (getentropy(bytes.data(), bytes.size()) != 0) {
        throw Error(Errc::io, "the inspector needs a token, and the system gives no random bytes.");
    }
    std::string token;
    for (const unsigned byte : bytes) {
        token += "0123456789abcdef"[byte >> 4U];
        token += "0123456789abcdef"[byte & 15U];
    }
    return token;
}

// Its time depends only on the lengths, which are no secret.
bool equal_in_constant_time(std::string_view given, std::string_view secret) {
    if (given.size() != secret.size()) {
        return false;
    }
    volatile unsigned difference = 0;
    for (std::size_t at = 0; at != secret.size(); ++at) {
        difference = difference | static_cast<unsigned char>(given[at] ^ secret[at]);
    }
    return difference == 0;
}

std::string_view header(const Request& request, std::string_view name) {
    const auto found = request.headers.find(name);
    return found != request.headers.end() ? found->second : std::string_view();
}

} // namespace

Guard::Guard(const InspectorOptions& options)
    : address_(options.address),
      is_loopback_(classify(address_) == Address::loopback),
      read_only_(options.read_only),
      token_(options.require_token || !is_loopback_ ? make_token() : "") {
    if (classify(address_) == Address::not_numeric) {
        throw Error(Errc::io, "the inspector cannot listen on '" + address_ +
                                  "'. Give a numeric address, such as 127.0.0.1.");
    }
}

std::string Guard::url(std::uint16_t port) const {
    std::string host = address_ == "0.0.0.0" ? "127.0.0.1" : address_ == "::" ? "::1" : address_;
    if (host.find(':') != std::string::npos) {
        host = '[' + host + ']';
    }
    // A fragment is never sent, so the token stays out of logs and Referer headers.
    return "http://" + host + ':' + std::to_string(port) + (token_.empty() ? "/" : "/#token=") +
           token_;
}

void Guard::check(const Request& request, Clock::time_point now) {
    check_site(request);
    if (request.method != "GET" && request.method != "HEAD" && request.method != "POST") {
        throw Refusal(405, "wrong_method", "only GET and POST are served.");
    }
    // The page itself holds nothing of the world.
    if (request.path.starts_with("/api/")) {
        check_token(request);
        check_rate(now);
    } else if (request.method == "POST") {
        throw Refusal(405, "wrong_method", "only the routes under /api/ take a POST.");
    }
    if (request.method == "POST") {
        check_edit(request);
    }
}

// Another site can point a name of its own at this machine, but cannot take over a numeric address.
// The port is free, so that a tunnel works.
void Guard::check_site(const Request& request) const {
    const std::string host(header(request, "host"));
    const std::string name = without_port(host);
    const Address address = classify(name);
    if (name != "localhost" && address != Address::loopback &&
        (is_loopback_ || address == Address::not_numeric)) {
        throw Refusal(
            403, "foreign_host",
            "the Host header is not this server's. Use the URL that the program printed.");
    }
    const std::string_view site = header(request, "sec-fetch-site");
    const bool is_link = request.path == "/" && header(request, "sec-fetch-mode") == "navigate";
    if ((request.headers.contains("origin") && header(request, "origin") != "http://" + host) ||
        (!site.empty() && site != "same-origin" && site != "none" && !is_link)) {
        throw Refusal(403, "foreign_origin", "requests from other sites are refused.");
    }
}

void Guard::check_token(const Request& request) const {
    if (!token_.empty() &&
        !equal_in_constant_time(header(request, "authorization"), "Bearer " + token_)) {
        throw Refusal(401, "bad_token",
                      "the token is missing or wrong. Open the whole URL that the program printed, "
                      "or send its token as 'Authorization: Bearer TOKEN'.");
    }
}

void Guard::check_edit(const Request& request) const {
    if (read_only_) {
        throw Refusal(403, "read_only", "the inspector is read-only.");
    }
    const std::string_view type = header(request, "content-type");
    if (lower_case(type.substr(0, type.find_first_of("; "))) != "application/json" ||
        request.headers.contains("content-encoding")) {
        throw Refusal(415, "not_json",
                      "an edit needs 'Content-Type: application/json' and no compression.");
    }
    const std::string_view length = header(request, "content-length");
    if (length.empty() || length.find_first_not_of("0123456789") != std::string_view::npos ||
        request.headers.contains("transfer-encoding")) {
        throw Refusal(411, "no_length", "an edit needs a Content-Length, and cannot be chunked.");
    }
    std::size_t bytes = 0;
    if (std::from_chars(length.data(), length.data() + length.size(), bytes).ec != std::errc{} ||
        bytes > max_body_bytes) {
        throw Refusal(413, "too_large", "the body of an edit is at most 256 KiB.");
    }
}

void Guard::check_rate(Clock::time_point now) {
    const std::lock_guard lock(mutex_);
    if (now > last_request_) {
        const double seconds = std::chrono::duration<double>(now - last_request_).count();
        allowance_ = std::min(request_burst, allowance_ + seconds * requests_per_second);
        last_request_ = now;
    }
    if (allowance_ < 1) {
        throw Refusal(429, "too_many_requests", "at most 200 requests a second are served.");
    }
    allowance_ -= 1;
}

} // namespace varve::detail::inspector
