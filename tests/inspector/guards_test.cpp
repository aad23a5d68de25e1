#include <csignal>
#include <deque>
#include <memory>

#include "fixture.hpp"
#include "http/guard.hpp"
#include "http/server.hpp"

namespace varve::inspector_test {
namespace {

using Guards = Inspected;
using detail::inspector::Guard;
using detail::inspector::Refusal;
using detail::inspector::Request;

const std::string own_host = "Host: localhost\r\n";
const std::string json_type = "Content-Type: application/json\r\n";

// The code of the refusal, or nothing.
std::string verdict(Guard& guard, const Request& request,
                    detail::inspector::Clock::time_point now = {}) {
    try {
        guard.check(request, now);
        return "";
    } catch (const Refusal& refusal) {
        return std::string(refusal.code);
    }
}

TEST_F(Guards, ServesThePageUnderAStrictPolicy) {
    const Reply page = get("/");
    EXPECT_THAT(page.body, HasSubstr("<title>Varve inspector</title>"));
    EXPECT_THAT(page.head, AllOf(HasSubstr("default-src 'none'"),
                                 HasSubstr("frame-ancestors 'none'"), HasSubstr("nosniff"),
                                 Not(HasSubstr("unsafe")), Not(HasSubstr("Access-Control"))));
    EXPECT_THAT(get("/main.js").head, HasSubstr("text/javascript"));
    EXPECT_THAT(get("/../CMakeLists.txt"), is_refused(404, "not_found"));
    EXPECT_THAT(get("/api/nope"), is_refused(404, "not_found"));
    EXPECT_THAT(post("no/pe"), is_refused(404, "not_found"));
    EXPECT_EQ(inspector->url(), "http://127.0.0.1:" + std::to_string(inspector->port()) + '/');
}

TEST_F(Guards, RefusesAForeignHostOnEveryRoute) {
    for (const std::string host :
         {"", "Host: other.example\r\n", "Host: localhost.other.example:80\r\n",
          "Host: 127.0.0.1.other.example\r\n", "Host: localhost:80@other.example\r\n",
          "Host: 192.0.2.1\r\n", "Host: localhost\r\nHost: other.example\r\n"}) {
        EXPECT_THAT(send(get_request("/", host)), is_refused(403, "foreign_host")) << host;
        EXPECT_THAT(send(get_request("/api/status", host)), is_refused(403, "foreign_host"));
    }
    for (const std::string host : {"127.0.0.1:9", "LocalHost:9", "[::1]:9", "[::1]"}) {
        EXPECT_EQ(send(get_request("/api/status", "Host: " + host + "\r\n")).status, 200) << host;
    }
}

TEST_F(Guards, RefusesAnotherSiteOnReadsAndEdits) {
    for (const std::string from :
         {"Origin: http://other.example\r\n", "Origin: null\r\n", "Origin: http://localhost:81\r\n",
          "Sec-Fetch-Site: same-site\r\n", "Sec-Fetch-Site: cross-site\r\n"}) {
        EXPECT_THAT(send(get_request("/api/status", own_host + from)),
                    is_refused(403, "foreign_origin"));
        EXPECT_THAT(send(post_request("/api/spawn", "{}", own_host + json_type + from)),
                    is_refused(403, "foreign_origin"));
    }
    EXPECT_EQ(world.size(), 0U);
    EXPECT_EQ(send(get_request("/api/status", own_host + "Origin: http://localhost\r\n")).status,
              200);
}

TEST_F(Guards, EditsOnlyByAPostOfJson) {
    EXPECT_THAT(get("/api/spawn"), is_refused(405, "wrong_method"));
    EXPECT_THAT(post("status"), is_refused(405, "wrong_method"));
    EXPECT_THAT(send("OPTIONS /api/spawn HTTP/1.1\r\n" + own_host + "\r\n"),
                is_refused(405, "wrong_method"));
    for (const std::string& type : {std::string(), std::string("Content-Type: text/plain\r\n"),
                                    json_type + "Content-Encoding: gzip\r\n"}) {
        EXPECT_THAT(send(post_request("/api/spawn", "{}", own_host + type)),
                    is_refused(415, "not_json"));
    }
    EXPECT_THAT(send("POST /api/spawn HTTP/1.1\r\n" + own_host + json_type +
                     "Transfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n"),
                is_refused(411, "no_length"));
    EXPECT_EQ(world.size(), 0U);
}

TEST_F(Guards, ReadOnlyRefusesEveryEdit) {
    options.read_only = true;
    EXPECT_THAT(post("spawn"), is_refused(403, "read_only"));
    EXPECT_THAT(post("pause"), is_refused(403, "read_only"));
    EXPECT_THAT(read("status"), HasSubstr("'entities':0,'read_only':true"));
    EXPECT_FALSE(schedule.paused());
}

TEST_F(Guards, ATokenGuardsTheApiButNotThePage) {
    options.require_token = true;
    EXPECT_EQ(get("/").status, 200);
    const std::string token = inspector->url().substr(inspector->url().find("#token=") + 7);
    const auto with = [&](const std::string& given) {
        return send(
            get_request("/api/status", own_host + "Authorization: Bearer " + given + "\r\n"));
    };
    EXPECT_EQ(token.size(), 32U);
    EXPECT_EQ(with(token).status, 200);
    for (const std::string& wrong : {token.substr(1), token + '0', token.substr(0, 31) + 'x'}) {
        EXPECT_THAT(with(wrong), is_refused(401, "bad_token"));
    }
    EXPECT_THAT(post("spawn"), is_refused(401, "bad_token"));
}

// A guard opens no socket, so these addresses are only text.
TEST(Guard, AnyAddressButLoopbackNeedsAFreshToken) {
    for (const char* address : {"0.0.0.0", "::", "192.0.2.1"}) {
        Guard guard({.address = address});
        const std::string url = guard.url(1);
        EXPECT_NE(url, Guard({.address = address}).url(1));

        Request request{
            .method = "GET", .path = "/api/status", .headers = {{"host", "192.0.2.1:1"}}};
        EXPECT_EQ(verdict(guard, request), "bad_token");
        request.headers["authorization"] = "Bearer " + url.substr(url.find('=') + 1);
        EXPECT_EQ(verdict(guard, request), "");
        request.headers["host"] = "other.example:1";
        EXPECT_EQ(verdict(guard, request), "foreign_host");
    }
    EXPECT_EQ(Guard({.address = "::1"}).url(1), "http://[::1]:1/");
}

TEST(Guard, LimitsTheRateAndRecovers) {
    Guard guard({});
    const Request request{
        .method = "GET", .path = "/api/status", .headers = {{"host", "localhost"}}};
    for (int count = 0; count != 400; ++count) {
        ASSERT_EQ(verdict(guard, request), "");
    }
    EXPECT_EQ(verdict(guard, request), "too_many_requests");
    EXPECT_EQ(
        verdict(guard, request, detail::inspector::Clock::time_point(std::chrono::seconds(1))), "");
}

TEST_F(Guards, AnswersMalformedAndOversizedRequests) {
    EXPECT_THAT(send("hello\r\n\r\n"), is_refused(400, "bad_request"));
    EXPECT_THAT(get("/api/query?text=" + std::string(9000, 'a')), is_refused(414, "too_large"));
    EXPECT_THAT(send(std::string(40'000, 'a')), is_refused(431, "too_large"));
    std::string headers = own_host;
    for (int count = 0; count != 50; ++count) {
        headers += "X-Filler: " + std::string(1000, 'a') + "\r\n";
    }
    EXPECT_THAT(send(get_request("/", headers)), is_refused(431, "too_large"));
    EXPECT_THAT(post("spawn", std::string(300'000, ' ')), is_refused(413, "too_large"));
    EXPECT_THAT(read("status"), HasSubstr("'entities':0"));
}

TEST_F(Guards, EndsARequestThatTricklesIn) {
    options.timeout = std::chrono::milliseconds(200);
    start();
    const std::string unfinished_body = post_request("/api/spawn", std::string(100'000, ' '));
    for (const std::string& opening :
         {std::string("GET / HTTP/1.1\r\nX: "), unfinished_body.substr(0, 200)}) {
        const Socket socket(inspector->port());
        socket.send(opening);
        while (!socket.has_reply(10)) {
            socket.send(" ");
        }
        EXPECT_THAT(socket.receive(), is_refused(408, "too_slow"));
    }
}

TEST_F(Guards, LimitsConnectionsAndShutsDownWithThemOpen) {
    start();
    std::deque<Socket> idle;
    while (idle.size() != detail::inspector::Server::max_connections) {
        idle.emplace_back(inspector->port());
    }
    EXPECT_THAT(Socket(inspector->port()).receive(), is_refused(503, "too_many_connections"));
    idle.front().send(post_request("/api/spawn", "{}"));
    inspector.reset();
    EXPECT_NE(idle.front().receive().status, 200);
    EXPECT_EQ(world.size(), 0U);
}

TEST_F(Guards, APortInUseIsAnErrorUntilItIsFree) {
    EXPECT_EQ(get("/").status, 200);
    options.port = inspector->port();
    const Result<Inspector> second = Inspector::start(world, options);
    ASSERT_FALSE(second);
    EXPECT_EQ(second.error().code, Errc::io);
    EXPECT_THAT(second.error().message,
                AllOf(HasSubstr(std::to_string(options.port)), HasSubstr("in use")));
    inspector.reset();
    EXPECT_TRUE(Inspector::start(world, options));
}

TEST_F(Guards, AnAddressMustBeNumeric) {
    options.address = "not an address";
    EXPECT_THAT(Inspector::start(world, options).error().message, HasSubstr("numeric"));
}

TEST_F(Guards, LeavesTheProgramsSignalsAlone) {
    const auto before = std::signal(SIGPIPE, SIG_DFL);
    start();
    EXPECT_EQ(std::signal(SIGPIPE, before), SIG_DFL);
}

TEST_F(Guards, TheServersThreadsTakeNoSignals) {
    const auto is_blocked = [] {
        sigset_t blocked;
        pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
        return sigismember(&blocked, SIGUSR1);
    };
    options.computed_fields = {{"Blocked", [&](const Snapshot&, Entity) { return is_blocked(); }}};
    world.spawn();
    EXPECT_THAT(read("map?x=Blocked&y=Blocked"), HasSubstr(",1,1]"));
    EXPECT_EQ(is_blocked(), 0);
}

TEST_F(Guards, CanBeDestroyedAfterItsWorld) {
    auto brief = std::make_unique<World>();
    brief->spawn(Bag{.label = std::string(100, 'a')});
    options.schedule = nullptr;
    inspector.emplace(Inspector::start(*brief, options).value());
    EXPECT_THAT(read("entities"), HasSubstr("Bag"));
    brief.reset();
    const Socket socket(inspector->port());
    socket.send(get_request("/api/query?text=Bag"));
    EXPECT_THAT(socket.receive().body, HasSubstr("aaaa"));
    inspector.reset();
}

} // namespace
} // namespace varve::inspector_test
