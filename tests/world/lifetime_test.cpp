#include <optional>
#include <string>
#include <utility>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

// Writes its letter to a log when it is destroyed.
template <char Letter>
class Logged {
public:
    explicit Logged(std::string& log) : log_(&log) {}
    Logged(Logged&& other) noexcept : log_(std::exchange(other.log_, nullptr)) {}

    ~Logged() {
        if (log_ != nullptr) {
            *log_ += Letter;
        }
    }

private:
    std::string* log_;
};

STORAGE_SUITE(WorldLifetime);

TEST_P(WorldLifetime, EndsCommandsThenComponentsThenResourcesFromLastToFirst) {
    std::string log;
    std::optional<World> doomed(std::in_place);
    doomed->component<Logged<'b'>>({.storage = GetParam()});
    doomed->component<Logged<'c'>>();
    doomed->emplace_resource<Logged<'d'>>(log);
    doomed->spawn(Logged<'b'>(log));
    doomed->emplace_resource<Logged<'c'>>(log);
    Commands commands(*doomed);
    commands.spawn(Logged<'a'>(log));
    doomed.reset();
    EXPECT_EQ(log, "abcd");
}

TEST_P(WorldLifetime, AComponentsDestructorCanStillReadResources) {
    struct Reader {
        Reader(const World& from, int& to) : source(&from), seen(&to) {}
        Reader(Reader&& other) noexcept
            : source(std::exchange(other.source, nullptr)), seen(other.seen) {}
        ~Reader() {
            if (source != nullptr) {
                *seen = source->resource<Mass>().kg;
            }
        }

        const World* source;
        int* seen;
    };
    int seen = 0;
    {
        World doomed;
        doomed.component<Reader>({.storage = GetParam()});
        doomed.emplace<Reader>(doomed.spawn(), doomed, seen);
        doomed.set_resource(Mass{5});
    }
    EXPECT_EQ(seen, 5);
}

TEST_P(WorldLifetime, QueriesAndBuffersThatOutliveItThrowWhenUsed) {
    const Entity entity = world.spawn(Position{});
    auto query = world.query<Position>();
    query.sort_by<Position>(
        [held = Counted(1)](const Position&, const Position&) { return false; });
    const auto slice = query.slice(0, 1);
    const DynamicQuery dynamic = world.query({{world.component<Position>(), Use::read}});
    Commands commands(world);
    commands.spawn(Counted(2));

    world = World();
    EXPECT_ERROR(Errc::detached, visited(query));
    EXPECT_ERROR(Errc::detached, query.begin());
    EXPECT_ERROR(Errc::detached, query.try_get<Position>(entity));
    EXPECT_ERROR(Errc::detached, slice.count());
    EXPECT_ERROR(Errc::detached, visited(dynamic));
    EXPECT_ERROR(Errc::detached, commands.spawn());
    EXPECT_ERROR(Errc::detached, commands.apply());
    commands.discard();
    EXPECT_TRUE(commands.empty());
}

TEST_P(WorldLifetime, QueriesRefsAndBuffersFollowAMovedWorld) {
    const Entity first = world.spawn(Position{1, 2});
    const auto query = world.query<Position>();
    Ref<Position> ref = world.ref<Position>(first);
    Commands commands(world);
    const Entity second = commands.spawn(Position{});

    World moved(std::move(world));
    commands.apply();
    EXPECT_TRUE(moved.alive(second));
    world = std::move(moved);
    EXPECT_EQ(matches(query), sorted({first, second}));
    EXPECT_EQ(ref.get().y, 2);
}

TEST_P(WorldLifetime, AQueryOrBufferCanLiveInsideItsOwnWorld) {
    struct Tools {
        Query<Position> query;
        Commands commands;
    };
    world.spawn(Position{});
    world.set_resource(Tools{world.query<Position>(), Commands(world)});
    world.spawn(Tools{world.query<Position>(), Commands(world)});
    world.resource_mut<Tools>().commands.spawn(Counted(1));
    EXPECT_EQ(world.resource<Tools>().query.count(), 1U);
}

TEST_P(WorldLifetime, TwoWorldsShareNothing) {
    World other;
    for (int i = 0; i < 3; ++i) {
        const Entity here = world.spawn(Position{1, 1}, Velocity{1});
        const Entity there = other.spawn(Position{2, 2}, Velocity{2});
        EXPECT_EQ(world.get<Position>(here).x, 1);
        EXPECT_EQ(other.get<Position>(there).x, 2);
    }
}

} // namespace
} // namespace varve::test
