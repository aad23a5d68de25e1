#include "fixture.hpp"

#include <algorithm>

namespace varve::inspector_test {

void PrintTo(const Reply& reply, std::ostream* out) {
    *out << reply.status << ' ' << reply.body;
}

testing::Matcher<const Reply&> is_refused(int status, const std::string& code) {
    return AllOf(testing::Field(&Reply::status, status),
                 testing::Field(&Reply::body, HasSubstr(R"({"error":{"code":")" + code + '"')));
}

void Inspected::start() {
    if (!inspector) {
        inspector.emplace(Inspector::start(world, options).value());
    }
}

Reply Inspected::send(const std::string& request) {
    start();
    const Socket socket(inspector->port());
    socket.send(request);
    while (!socket.has_reply(1)) {
        was_changed = inspector->update() || was_changed;
    }
    return socket.receive();
}

Reply Inspected::post(const std::string& route, std::string body) {
    std::ranges::replace(body, '\'', '"');
    return send(post_request("/api/" + route, body));
}

std::string Inspected::read(const std::string& target) {
    Reply reply = get("/api/" + target);
    EXPECT_EQ(reply.status, 200) << target << ": " << reply.body;
    std::ranges::replace(reply.body, '"', '\'');
    return reply.body;
}

void Inspected::edit(const std::string& route, const std::string& body) {
    const Reply reply = post(route, body);
    EXPECT_EQ(reply.status, 200) << route << ' ' << body << ": " << reply.body;
}

// Even an edit that fails is answered only once there is a new frame.
void Inspected::publish() {
    EXPECT_THAT(post("destroy", "{'entity': null}"), is_refused(404, "not_found"));
}

} // namespace varve::inspector_test
