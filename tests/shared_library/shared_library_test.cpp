#include "shared_library/plugin.hpp"
#include "support/fixtures.hpp"

namespace plugin {
namespace {

using namespace varve;
using namespace varve::test;

// The library has an unrelated type with the same name and layout.
struct Secret {
    int value = 0;
};

using SharedLibrary = WorldTest;
STORAGE_SUITE(SharedType);

TEST_F(SharedLibrary, ATypeThatItUsesFirstIsTheSameComponentHere) {
    const Entity entity = spawn_marked(world, 5, long_text());
    EXPECT_EQ(world.get<Score>(entity).points, 5);
    EXPECT_EQ(world.get<Label>(entity).text, long_text());
    EXPECT_EQ(world.component<Score>(), score_id(world));
    EXPECT_TRUE(world.remove<Marked>(entity));
}

TEST_P(SharedType, RegisteredHereIsTheSameComponentInTheLibrary) {
    const ComponentId id = world.component<Score>({.name = "Score", .storage = GetParam()});
    const Entity here = world.spawn(Score{1}, Marked{});
    EXPECT_EQ(find_score(world, here), world.try_get<Score>(here));
    const Entity there = spawn_marked(world, 2, "");
    double_marked_scores(world);
    EXPECT_EQ(score_id(world), id);
    EXPECT_EQ(world.get<Score>(here).points, 2);
    EXPECT_EQ(world.get<Score>(there).points, 4);
}

TEST_F(SharedLibrary, WritesToASharedWorldFromBothSidesAreToOneComponent) {
    SharedWorld shared;
    const Entity entity = shared.spawn(Score{1});
    Transaction earlier = shared.begin();
    earlier.set(entity, Score{0});
    EXPECT_EQ(add_twice(shared, entity, 10), 21);
    EXPECT_EQ(shared.begin().get<Score>(entity).points, 21);
    EXPECT_EQ(earlier.commit().error().code, Errc::conflict);
}

TEST_F(SharedLibrary, CommandsFromBothSidesFoldTogether) {
    const Entity entity = world.spawn();
    Commands commands(world);
    commands.set(entity, Score{1});
    record_bonus(commands, entity);
    commands.apply();
    EXPECT_EQ(world.get<Score>(entity).points, 11);
}

TEST_F(SharedLibrary, AQueryMadeThereWorksHere) {
    const Query<const Score> query = scores(world);
    const Entity entity = world.spawn(Score{3});
    EXPECT_EQ(visited(query), Ids{entity});
    EXPECT_EQ(query.get<Score>(entity).points, 3);
}

TEST_F(SharedLibrary, ItsWritesAreSeenByAChangedQueryHere) {
    const auto changed = world.query<Changed<Score>>();
    const Entity entity = spawn_marked(world, 1, "");
    visited(changed);
    double_marked_scores(world);
    EXPECT_EQ(visited(changed), Ids{entity});
}

TEST_F(SharedLibrary, SharesResources) {
    world.set_resource(Score{1});
    set_high_score(world, 2);
    EXPECT_EQ(world.resource<Score>().points, 2);
}

TEST_F(SharedLibrary, ItsErrorsAreCaughtHere) {
    EXPECT_ERROR(Errc::dead_entity, require_score(world, Entity{}));
}

TEST_F(SharedLibrary, ItsPrivateTypeIsNotMistakenForOneOfTheSameName) {
    const Entity entity = world.spawn();
    give_secret(world, entity);
    EXPECT_FALSE(world.has<Secret>(entity));
    world.set(entity, Secret{2});
    EXPECT_EQ(world.components(entity).size(), 2U);
}

} // namespace
} // namespace plugin
