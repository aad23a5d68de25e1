// validate must notice damage, or the tests that lean on it prove little.
#include "support/fixtures.hpp"
#include "world/state.hpp"

namespace varve::test {
namespace {

class Audit : public WorldTest {
protected:
    template <class T>
    void expect_noticed(T& field, T wrong) {
        ASSERT_TRUE(validate(world));
        const T right = std::exchange(field, wrong);
        const Result<void> result = validate(world);
        field = right;
        ASSERT_FALSE(result);
        EXPECT_EQ(result.error().code, Errc::corrupt);
    }

    detail::WorldState& state = detail::WorldAccess::state(world);
    Entity first = world.spawn(Position{});
    Entity second = world.spawn(Position{});
    detail::Page& page = *state.row_at(state.entities.find(first)).page;
};

TEST_F(Audit, NoticesARecordThatPointsAtAnotherRow) {
    expect_noticed(state.entities[first.index()].location, state.entities.find(second));
}

TEST_F(Audit, NoticesAGhostRow) {
    expect_noticed(page.entities[1], first);
    expect_noticed(page.size, 3U);
}

TEST_F(Audit, NoticesAFreeSlotWithARow) {
    world.destroy(second);
    expect_noticed(state.entities[second.index()].location, state.entities.find(first));
}

TEST_F(Audit, NoticesADisabledBitPastTheLastRow) {
    world.disable<Position>(first);
    expect_noticed(page.segment(0).marks->disabled()[0], detail::Word{5});
}

TEST_F(Audit, NoticesAStaleDirectoryEntry) {
    detail::Component& component = *page.table->columns[0].component;
    expect_noticed(component.entries[page.id & component.directory_mask].origin, std::uintptr_t{8});
}

} // namespace
} // namespace varve::test
