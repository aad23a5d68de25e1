#include <string>
#include <vector>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

// In slot 42, so that the id cannot be mistaken for another number in the message.
Entity spawn_in_slot_42(World& world) {
    Entity entity;
    while (entity.index() != 42) {
        entity = world.spawn(Position{}, Velocity{});
    }
    return entity;
}

STORAGE_SUITE(Messages);

TEST_P(Messages, ForAnAbsentComponentNameItTheEntityAndTheWayOut) {
    const Entity entity = spawn_in_slot_42(world);
    const std::string id = "42v" + std::to_string(entity.generation());
    const Errc code = Errc::missing_component;
    std::string message = EXPECT_ERROR(code, world.get<Health>(entity));
    EXPECT_TRUE(mentions(message, {id, "Health", "try_get"}));
    message = EXPECT_ERROR(code, world.assign(entity, Health{}));
    EXPECT_TRUE(mentions(message, {id, "assign", "Health", "set"}));
    message = EXPECT_ERROR(code, world.disable<Health>(entity));
    EXPECT_TRUE(mentions(message, {id, "disable", "Health"}));
    message = EXPECT_ERROR(code, world.ref<Health>(entity).get());
    EXPECT_TRUE(mentions(message, {id, "Health", "try_get"}));
    message = EXPECT_ERROR(code, world.query<Health>().get<Health>(entity));
    EXPECT_TRUE(mentions(message, {id, "Health", "try_get"}));
}

TEST_P(Messages, ForADeadEntityNameItTheComponentAndTheWayOut) {
    const Entity entity = spawn_in_slot_42(world);
    world.destroy(entity);
    std::string message = EXPECT_ERROR(Errc::dead_entity, world.set(entity, Health{}));
    EXPECT_TRUE(mentions(message, {to_string(entity), "Health", "alive"}));
    message = EXPECT_ERROR(Errc::dead_entity, world.set_batch(Ids{entity}, Health{}));
    EXPECT_TRUE(mentions(message, {to_string(entity), "Health"}));
    message = EXPECT_ERROR(Errc::dead_entity, world.get<Health>(Entity{}));
    EXPECT_TRUE(mentions(message, {"null", "Health"}));
}

TEST_P(Messages, DuringAnIterationPointToCommands) {
    const Entity entity = spawn_in_slot_42(world);
    const auto query = world.query<Position, Velocity>();
    const auto iteration = query.begin();
    std::string message = EXPECT_ERROR(Errc::iterating, world.remove<Position>(entity));
    EXPECT_TRUE(mentions(message, {to_string(entity), "remove", "Position", "varve::Commands"}));
    message = EXPECT_ERROR(Errc::iterating, world.add<Enemy>(entity));
    EXPECT_TRUE(mentions(message, {to_string(entity), "Enemy", "varve::Commands"}));
    message = EXPECT_ERROR(Errc::iterating, world.destroy(entity));
    EXPECT_TRUE(mentions(message, {to_string(entity), "destroy", "varve::Commands"}));
}

TEST_P(Messages, ForUnequalLengthsGiveBothAndTheComponent) {
    Ids ids(17);
    const std::string message =
        EXPECT_ERROR(Errc::invalid_batch, world.spawn_columns(ids, std::vector<Health>(23)));
    EXPECT_TRUE(mentions(message, {"17", "23", "Health"}));
}

TEST_P(Messages, ForAMissingResourceNameItAndTheWayOut) {
    const std::string message = EXPECT_ERROR(Errc::missing_component, world.resource<Mass>());
    EXPECT_TRUE(mentions(message, {"Mass", "set_resource"}));
}

TEST_P(Messages, UseTheNameThatTheProgramGave) {
    world.component<Enemy>({.name = "Foe", .storage = GetParam()});
    const Entity entity = world.spawn();
    const std::string message = EXPECT_ERROR(Errc::missing_component, world.get<Enemy>(entity));
    EXPECT_TRUE(mentions(message, {"Foe"}));
}

} // namespace
} // namespace varve::test
