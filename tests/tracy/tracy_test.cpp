#include <cstddef>
#include <cstdint>
#include <string>
#include <thread>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <tracy/TracyC.h>

#include <varve/schedule.hpp>
#include <varve/tracy.hpp>

namespace {

// What Tracy has been told by one thread.
struct Client {
    std::vector<std::string> locations;
    std::vector<std::uint32_t> open;
    std::vector<std::string> calls;
};

thread_local Client client;

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
std::uint64_t ___tracy_alloc_srcloc_name(std::uint32_t /*line*/, const char* /*source*/,
                                         std::size_t source_size, const char* function,
                                         std::size_t function_size, const char* name,
                                         std::size_t name_size, std::uint32_t /*colour*/) {
    EXPECT_LT(source_size + function_size + name_size, 65'000U);
    client.locations.push_back(std::string(function, function_size) + ' ' +
                               std::string(name, name_size));
    return client.locations.size() - 1;
}

TracyCZoneCtx ___tracy_emit_zone_begin_alloc(std::uint64_t location, std::int32_t active) {
    EXPECT_TRUE(active);
    client.calls.push_back(client.locations.at(location));
    client.open.push_back(static_cast<std::uint32_t>(location));
    return {client.open.back(), active};
}

void ___tracy_emit_zone_end(TracyCZoneCtx context) {
    ASSERT_FALSE(client.open.empty());
    EXPECT_EQ(context.id, client.open.back());
    client.open.pop_back();
    client.calls.emplace_back("end");
}
// NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)

namespace varve::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

class Tracy : public testing::Test {
protected:
    void SetUp() override { client = {}; }
    void TearDown() override { EXPECT_THAT(client.open, IsEmpty()); }

public:
    TracyTracer tracer;
};

TEST_F(Tracy, EndsEachZoneByItsOwnContext) {
    tracer.push(Zone::phase, "update");
    tracer.push(Zone::system, std::string_view("movement", 4));
    tracer.pop();
    tracer.push(Zone::commands, {});
    tracer.pop();
    tracer.pop();
    EXPECT_THAT(client.calls, ElementsAre("phase update", "system move", "end", "commands commands",
                                          "end", "end"));
}

TEST_F(Tracy, KeepsEachThreadsZonesApart) {
    tracer.push(Zone::system, "here");
    std::thread([&] {
        tracer.pop();
        tracer.push(Zone::task, "there");
        tracer.pop();
        EXPECT_THAT(client.calls, ElementsAre("task there", "end"));
    }).join();
    tracer.pop();
    EXPECT_THAT(client.calls, ElementsAre("system here", "end"));
}

TEST_F(Tracy, LeavesOutZonesThatAreTooDeepAndStaysBalanced) {
    for (int depth = 0; depth < 300; ++depth) {
        tracer.push(Zone::observer, "Health");
    }
    EXPECT_EQ(client.open.size(), 256U);
    for (int depth = 300; depth > 1; --depth) {
        tracer.pop();
    }
    EXPECT_EQ(client.open.size(), 1U);
    tracer.pop();
}

TEST_F(Tracy, CutsANameThatTracyCannotHold) {
    tracer.push(Zone::system, std::string(100'000, 'x'));
    tracer.pop();
    EXPECT_THAT(client.calls, ElementsAre("system " + std::string(4096, 'x'), "end"));
}

TEST_F(Tracy, ShowsTheSystemsOfATick) {
    World world;
    world.set_tracer(&tracer);
    Schedule schedule(world);
    schedule.add("move", [] {});
    schedule.tick(1);
    EXPECT_THAT(client.calls, Contains("system move"));
}

} // namespace
} // namespace varve::test
