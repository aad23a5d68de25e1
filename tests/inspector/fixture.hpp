#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <varve/inspector.hpp>
#include <varve/reflect.hpp>
#include <varve/schedule.hpp>

#include "client.hpp"

namespace varve::inspector_test {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

struct Position {
    float x = 0;
    float y = 0;
};
VARVE_REFLECT(Position, "Position", x, y);

struct Frozen {};
VARVE_REFLECT(Frozen, "Frozen");

struct Likes {
    int much = 0;
};
VARVE_REFLECT(Likes, "Likes", much);

enum class Mood : std::uint8_t { calm, angry };
VARVE_REFLECT(Mood, "Mood", calm, angry);

enum class Skills : std::uint8_t { none = 0, flies = 1, swims = 2 };
VARVE_REFLECT_BITMASK(Skills, "Skills", flies, swims);

struct Bag {
    std::uint64_t big = 0;
    std::int64_t low = 0;
    std::uint8_t small = 0;
    std::string label{};
    Mood mood{};
    Skills skills{};
    Entity owner{};
    std::array<Position, 2> corners{};
    std::vector<bool> bits{};
    std::optional<int> maybe{};
    std::map<std::string, int> stock{};
    int unlisted = 0;
};
VARVE_REFLECT(Bag, "Bag", big, low, small, label, mood, skills, owner, corners, bits, maybe, stock);

void PrintTo(const Reply& reply, std::ostream* out);

/// Matches an error with this status and code.
testing::Matcher<const Reply&> is_refused(int status, const std::string& code);

/// The test's thread plays the game: it calls `update` while it waits for an answer.
class Inspected : public testing::Test {
protected:
    /// On a free port. The first request does it, with the members below, if the test has not.
    void start();

    Reply send(const std::string& request);
    Reply get(const std::string& target) { return send(get_request(target)); }

    /// In `body`, single quotes stand for double ones.
    Reply post(const std::string& route, std::string body = "{}");

    /// The body of a GET that must succeed, with single quotes for double ones.
    std::string read(const std::string& target);

    /// A POST that must succeed.
    void edit(const std::string& route, const std::string& body = "{}");

    /// Makes the inspector publish the world as it is now.
    void publish();

    World world;
    Schedule schedule{world, {.time_every_tick = true}};
    History history{world};
    InspectorOptions options{
        .schedule = &schedule, .port = 0, .print_url = false, .timeout = std::chrono::seconds(60)};
    std::optional<Inspector> inspector;
    bool was_changed = false;
};

} // namespace varve::inspector_test
