#include <tuple>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

// Keeps an iteration open over the entities with a Position and a Velocity.
class Iteration {
public:
    explicit Iteration(World& world)
        : query_(world.query<Position, const Velocity>()), at_(query_.begin()) {}

    Position& position() { return std::get<1>(*at_); }

    // Runs to the end, and returns all that it visited.
    Ids finish() {
        Ids ids;
        for (; at_ != query_.end(); ++at_) {
            append(ids, std::get<0>(*at_));
        }
        return sorted(ids);
    }

private:
    Query<Position, const Velocity> query_;
    decltype(query_.begin()) at_;
};

STORAGE_SUITE(OneRule);

TEST_P(OneRule, AChangeToTheVisitedEntityThrowsBeforeAnythingMoves) {
    const Ids ids = spawn_movers(world, 3);
    world.query<Position, const Velocity>().each([&](Entity entity, Position& p, const Velocity&) {
        EXPECT_REFUSED(world, Errc::iterating, world.add<Enemy>(entity));
        p.y = p.x + 10;
    });
    EXPECT_EQ(world.get<Position>(ids[0]).y, 10);
    EXPECT_EQ(world.get<Position>(ids[2]).y, 12);
}

TEST_P(OneRule, EveryVerbThatWouldMoveAWalkedRowThrows) {
    const Ids ids = spawn_movers(world, 3);
    const Entity elsewhere = world.spawn(Position{}, Velocity{}, Enemy{});
    const ComponentId position = world.component<Position>();
    world.component<Disabled>();
    Iteration iteration(world);
    for (const Entity entity : {ids[0], ids[2], elsewhere}) {
        const Ids batch = {entity};
        EXPECT_REFUSED(world, Errc::iterating, world.destroy(entity));
        EXPECT_REFUSED(world, Errc::iterating, world.add<Disabled>(entity));
        EXPECT_REFUSED(world, Errc::iterating, world.remove<Position>(entity));
        EXPECT_REFUSED(world, Errc::iterating, world.remove<Velocity>(entity));
        EXPECT_REFUSED(world, Errc::iterating, world.remove(entity, position));
        EXPECT_REFUSED(world, Errc::iterating, world.set_batch(batch, Disabled{}));
        EXPECT_REFUSED(world, Errc::iterating, world.remove_batch<Position>(batch));
        EXPECT_REFUSED(world, Errc::iterating, world.destroy_batch(batch));
    }
    EXPECT_REFUSED(world, Errc::iterating, world.clear<Position>());
    EXPECT_REFUSED(world, Errc::iterating, world.shrink());
    EXPECT_EQ(iteration.finish().size(), 4U);
}

TEST_P(OneRule, OneWalkedRowRefusesAWholeBatch) {
    const Ids ids = {world.spawn(Health{}), spawn_movers(world, 1)[0]};
    const Iteration iteration(world);
    EXPECT_REFUSED(world, Errc::iterating, world.destroy_batch(ids));
    EXPECT_REFUSED(world, Errc::iterating, world.set_batch(ids, Enemy{}));
}

TEST_P(OneRule, ApplyThrowsAndKeepsItsCommandsForAfterTheLoop) {
    const Ids ids = spawn_movers(world, 2);
    Commands commands(world);
    const Entity fresh = commands.spawn(Health{});
    commands.update<Position>(ids[1], [](Position& position) { position.y += 5; });
    commands.destroy(ids[0]);
    Iteration iteration(world);
    EXPECT_REFUSED(world, Errc::iterating, commands.apply());
    iteration.finish();
    commands.apply();
    EXPECT_TRUE(world.alive(fresh) && !world.alive(ids[0]));
    EXPECT_EQ(world.get<Position>(ids[1]).y, 5);
}

TEST_P(OneRule, ApplyIsLegalIfItMovesNoWalkedRow) {
    const Ids ids = spawn_movers(world, 2);
    Iteration iteration(world);
    Commands commands(world);
    const Entity fresh = commands.spawn(Position{}, Velocity{});
    commands.set(ids[0], Position{5, 5});
    commands.apply();
    EXPECT_TRUE(world.alive(fresh));
    EXPECT_EQ(iteration.position().x, 5);
    EXPECT_EQ(iteration.finish(), ids);
}

TEST_P(OneRule, ASparseComponentThatTheQueryNamesCannotComeOrGo) {
    world.component<Enemy>({.storage = Storage::sparse});
    const Entity friendly = world.spawn(Position{});
    const Entity enemy = world.spawn(Position{}, Enemy{});
    {
        const auto query = world.query<Position, Optional<const Enemy>>();
        const auto iteration = query.begin();
        EXPECT_REFUSED(world, Errc::iterating, world.add<Enemy>(friendly));
        EXPECT_REFUSED(world, Errc::iterating, world.remove<Enemy>(enemy));
        EXPECT_REFUSED(world, Errc::iterating, world.clear<Enemy>());
    }
    const auto query = world.query<Position, Without<Enemy>>();
    const auto iteration = query.begin();
    EXPECT_REFUSED(world, Errc::iterating, world.add<Enemy>(friendly));
}

TEST_P(OneRule, NoVerbAddsANamedSparseComponentToAWalkedEntity) {
    const ComponentId enemy = world.component<Enemy>({.storage = Storage::sparse});
    const ComponentId position = world.component<Position>();
    const Ids ids = spawn_movers(world, 1);
    Commands commands(world);
    commands.add<Enemy>(ids[0]);
    int visits = 0;
    const auto try_to_add = [&](Entity entity, auto&&...) {
        ++visits;
        EXPECT_REFUSED(world, Errc::iterating, world.add<Enemy>(entity));
        EXPECT_REFUSED(world, Errc::iterating, world.set(entity, Enemy{}));
        EXPECT_REFUSED(world, Errc::iterating, world.add(entity, enemy));
        EXPECT_REFUSED(world, Errc::iterating, world.set_batch(ids, Enemy{}));
        EXPECT_REFUSED(world, Errc::iterating, commands.apply());
    };
    world.query({{position, Use::read}, {enemy, Use::optional_read}}).each(try_to_add);
    world.query({{position, Use::read}, {enemy, Use::without}}).each(try_to_add);
    world.query({{position, Use::any_of}, {enemy, Use::any_of}}).each(try_to_add);
    EXPECT_EQ(visits, 3);
}

TEST_P(OneRule, AnImmovableValueThatIsWalkedCannotBeReplaced) {
    world.component<Pinned>({.storage = Storage::stable});
    const Ids ids = spawn_movers(world, 2);
    world.emplace<Pinned>(ids[0], 1);
    world.emplace<Pinned>(ids[1], 1);
    Commands commands(world);
    commands.emplace<Pinned>(ids[1], 2);
    world.each([&](Entity entity, const Position&, const Pinned& pinned) {
        EXPECT_REFUSED(world, Errc::iterating, world.emplace<Pinned>(ids[0], 3));
        EXPECT_REFUSED(world, Errc::iterating, world.emplace<Pinned>(ids[1], 3));
        EXPECT_REFUSED(world, Errc::iterating, commands.apply());
        EXPECT_EQ(&pinned, world.try_get<Pinned>(entity));
    });

    const Iteration without_pinned(world);
    world.emplace<Pinned>(ids[0], 3);
    commands.apply();
    EXPECT_EQ(world.get<Pinned>(ids[0]).value, 3);
    EXPECT_EQ(world.get<Pinned>(ids[1]).value, 2);
}

TEST_P(OneRule, ASparseComponentThatTheQueryDoesNotNameIsFree) {
    world.component<Enemy>({.storage = Storage::sparse});
    const Ids ids = spawn_movers(world, 100);
    Iteration iteration(world);
    const Position* place = &iteration.position();
    world.add<Enemy>(ids[0]);
    world.set_batch(ids, Enemy{});
    EXPECT_TRUE(world.remove<Enemy>(ids[0]));
    EXPECT_EQ(world.clear<Enemy>(), 99U);
    EXPECT_EQ(world.try_get<Position>(ids[0]), place);
    EXPECT_EQ(iteration.finish(), ids);
}

TEST_P(OneRule, ValueWritesAndCallsThatChangeNothingAreLegal) {
    const Ids ids = spawn_movers(world, 3);
    const Entity dead = reuse_a_slot(world).stale;
    Iteration iteration(world);
    const Position& position = iteration.position();
    world.set(ids[0], Position{1, 0});
    world.assign(ids[0], Position{2, 0});
    world.emplace<Position>(ids[0], 3, 0);
    world.set_batch(ids, Position{4, 0});
    world.add<Position>(ids[0]);
    world.set_resource(Mass{});
    EXPECT_FALSE(world.remove<Health>(ids[0]) || world.destroy(dead));
    EXPECT_EQ(world.clear<Health>() + world.remove_batch<Health>(ids), 0U);
    EXPECT_EQ(position.x, 4);
    EXPECT_EQ(iteration.finish(), ids);
}

TEST_P(OneRule, TogglesAreLegalAndDoNotAlterTheRowsOfThisIteration) {
    Ids ids = spawn_movers(world, many);
    const Entity hidden = ids.back();
    ids.pop_back();
    world.disable<Position>(hidden);
    Iteration iteration(world);
    world.enable<Position>(hidden);
    for (const Entity entity : ids) {
        world.disable<Position>(entity);
        world.disable<Velocity>(entity);
    }
    EXPECT_EQ(iteration.finish(), ids);
    EXPECT_EQ(Iteration(world).finish(), Ids{hidden});
}

TEST_P(OneRule, NewcomersAreNotVisitedAndLeaveReferencesValid) {
    const Ids ids = spawn_movers(world, 5);
    const Entity last = world.spawn(Position{}, Velocity{}, Enemy{});
    Iteration iteration(world);
    const Position* place = &iteration.position();
    spawn_movers(world, many);
    Ids batch(many);
    world.spawn_batch(batch, Position{}, Velocity{}, Enemy{});
    for (int i = 0; i < 100; ++i) {
        world.add(world.spawn(Position{}, Velocity{}), world.component({.name = long_text(i)}));
    }
    EXPECT_EQ(world.try_get<Position>(ids[0]), place);
    EXPECT_EQ(iteration.finish(), sorted({ids[0], ids[1], ids[2], ids[3], ids[4], last}));
}

TEST_P(OneRule, NewcomersMayBeChangedAndDestroyed) {
    const Ids ids = spawn_movers(world, 5);
    Iteration iteration(world);
    const Ids fresh = spawn_movers(world, 5);
    world.add<Enemy>(fresh[0]);
    EXPECT_TRUE(world.remove<Position>(fresh[1]));
    EXPECT_TRUE(world.destroy(fresh[2]));
    EXPECT_EQ(world.destroy_batch(fresh), 4U);
    EXPECT_EQ(iteration.finish(), ids);
}

TEST_P(OneRule, TablesThatTheQueryDoesNotMatchAreFree) {
    const Ids ids = spawn_movers(world, 5);
    const Ids others = {world.spawn(Health{}), world.spawn(Health{}), world.spawn(Health{})};
    Iteration iteration(world);
    EXPECT_TRUE(world.destroy(others[0]));
    EXPECT_EQ(world.clear<Health>(), 2U);
    world.set(others[1], Position{});
    world.set(others[1], Velocity{});
    EXPECT_EQ(iteration.finish(), ids);
    EXPECT_EQ(Iteration(world).finish().size(), 6U);
}

TEST_P(OneRule, EndsWithTheIterationHoweverThatEnds) {
    const Ids ids = spawn_movers(world, 3);
    const auto query = world.query<Position>();
    visited(query);
    EXPECT_TRUE(world.destroy(ids[0]));
    EXPECT_TRUE(query.begin() != query.end());
    EXPECT_TRUE(world.destroy(ids[1]));
    EXPECT_THROW(query.each([](Position&) { throw Counted::Failure{}; }), Counted::Failure);
    EXPECT_TRUE(world.destroy(ids[2]));
}

TEST_P(OneRule, HoldsUntilTheOutermostIterationEnds) {
    const Ids ids = spawn_movers(world, 3);
    Iteration outer(world);
    const Entity fresh = spawn_movers(world, 1)[0];
    Iteration inner(world);
    EXPECT_REFUSED(world, Errc::iterating, world.destroy(fresh));
    EXPECT_EQ(inner.finish().size(), 4U);
    EXPECT_REFUSED(world, Errc::iterating, world.destroy(ids[0]));
    EXPECT_TRUE(world.destroy(fresh));
    EXPECT_EQ(outer.finish(), ids);
}

} // namespace
} // namespace varve::test
