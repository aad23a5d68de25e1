// What only a buffer of several link commands can show.
#include "relation/fixture.hpp"

namespace varve::test {
namespace {

STORAGE_SUITE(LinkCommands);

TEST_P(LinkCommands, EntitiesCanBeLinkedInTheBufferThatSpawnsThem) {
    Commands commands(world);
    const Entity ship = commands.spawn(Position{});
    const Entity turret = commands.spawn(Health{1});
    commands.attach(turret, ship);
    commands.set_name(ship, std::string("ship"));
    commands.set_name(turret, long_text());
    commands.set_pair(turret, ship, Counted(3));
    EXPECT_EQ(world.names().find("ship"), Entity{});
    EXPECT_EQ(commands.apply().skipped, 0U);
    EXPECT_EQ(world.names().find("ship." + long_text()), turret);
    EXPECT_EQ(world.relations().get<Counted>(turret, ship).value(), 3);
}

TEST_P(LinkCommands, TheyTakeEffectInRecordedOrder) {
    const Ids e = spawn_chain(world, 3);
    world.names().set(e[0], "a");
    Commands commands(world);
    commands.detach(e[2]);
    commands.attach(e[0], e[2]);
    commands.remove_name(e[0]);
    commands.attach(e[1], e[2]);
    commands.set_name(e[1], "a");
    commands.reorder(e[2], Ids{e[1], e[0]});
    commands.disable_subtree(e[2]);
    commands.detach(e[0]);
    commands.enable_subtree(e[2]);
    commands.apply();
    EXPECT_EQ(children_of(world, e[2]), Ids{e[1]});
    EXPECT_EQ(world.names().find(e[2], "a"), e[1]);
    EXPECT_EQ(matches(world.query<Disabled>()), Ids{e[0]});
}

TEST_P(LinkCommands, PairsAreRemovedAsOfTheirPlaceInTheBuffer) {
    const Ids e = spawn_points(world, 3);
    world.relations().set(e[0], e[1], Owes{1});
    Commands commands(world);
    commands.add_pair<Likes>(e[0], e[1]);
    commands.clear_pairs<Likes>();
    commands.add_pair<Likes>(e[1], e[2]);
    commands.add_pair<Likes>(e[2], e[0]);
    commands.remove_sources<Likes>(e[0]);
    commands.set_pair(e[0], e[2], Owes{2});
    commands.remove_targets<Owes>(e[0]);
    commands.add_pair<Owes>(e[0], e[1]);
    commands.apply();
    EXPECT_EQ(world.relations().count<Likes>() + world.relations().count<Owes>(), 2U);
    EXPECT_TRUE(world.relations().has<Likes>(e[1], e[2]));
    EXPECT_EQ(world.relations().get<Owes>(e[0], e[1]).coins, 5);
}

TEST_P(LinkCommands, DestructionComesLastAndFollowsTheFinalLinks) {
    const Ids e = spawn_chain(world, 3);
    Commands commands(world);
    commands.destroy(e[0]);
    commands.set(e[1], Counted(1));
    commands.detach(e[2]);
    const Entity late = commands.spawn(Counted(2));
    commands.attach(late, e[1]);
    commands.apply();
    EXPECT_FALSE(world.alive(late));
    EXPECT_EQ(matches(world.query<const Position>()), Ids{e[2]});
    EXPECT_EQ(Counted::live(), 0);
}

TEST_P(LinkCommands, ASiblingThatIsDestroyedEarlierGivesUpItsName) {
    const Entity parent = world.spawn();
    const Entity old = put_under(world, parent, world.spawn(), "boss");
    Commands commands(world);
    commands.destroy(old);
    const Entity heir = commands.spawn(Position{});
    commands.attach(heir, parent);
    commands.set_name(heir, "boss");
    commands.apply();
    EXPECT_EQ(world.names().find(parent, "boss"), heir);
}

TEST_P(LinkCommands, ThoseThatNameADeadEntityAreSkippedAndCounted) {
    const auto [stale, successor] = reuse_a_slot(world);
    const Entity other = world.spawn();
    Commands commands(world);
    commands.attach(stale, other);
    commands.attach(other, stale);
    commands.set_name(stale, "ghost");
    commands.set_pair(other, stale, Counted(1));
    commands.disable_subtree(stale);
    EXPECT_EQ(commands.apply().skipped, 5U);
    EXPECT_EQ(world.hierarchy().root(other), other);
    EXPECT_EQ(world.names().path(successor), "#" + to_string(successor));
    EXPECT_EQ(Counted::live(), 0);
}

TEST_P(LinkCommands, ARefusedLinkLeavesTheWorldAndTheBufferAsTheyWere) {
    world.relations().define<Counted>({.exclusive = true});
    const Ids e = spawn_chain(world, 4);
    world.names().set(e[1], "old");
    world.relations().set(e[0], e[1], Counted(1));
    Commands commands(world);
    commands.spawn(Health{1});
    commands.set(e[0], Health{2});
    commands.set_name(e[1], "new");
    commands.set_pair(e[0], e[2], Counted(2));
    commands.attach(e[3], e[0]);
    commands.attach(e[1], e[2]);
    EXPECT_LINKS_KEPT(world, Errc::cycle, commands.apply());
    EXPECT_EQ(world.relations().get<Counted>(e[0], e[1]).value(), 1);

    world.hierarchy().detach(e[2]);
    commands.apply();
    EXPECT_EQ(world.names().find(e[2], "new"), e[1]);
    EXPECT_EQ(world.relations().get<Counted>(e[0], e[2]).value(), 2);
    EXPECT_EQ(world.count<Health>(), 2U);
}

TEST_P(LinkCommands, APrefabIsCopiedWhenTheCommandIsRecorded) {
    const Entity prefab = world.spawn(Prefab{}, Health{1}, Mass{1});
    put_under(world, prefab, world.spawn(Counted(4)), "part");
    const Entity dock = world.spawn();
    Commands commands(world);
    Ids ids(2);
    commands.instantiate(prefab, ids);
    commands.set(ids[0], Health{2});
    commands.remove<Mass>(ids[0]);
    commands.attach(ids[0], dock);
    world.destroy(prefab);
    commands.apply();
    EXPECT_EQ(world.get<Health>(ids[0]).hp, 2);
    EXPECT_EQ(matches(world.query<const Mass>()), Ids{ids[1]});
    EXPECT_EQ(world.get<Counted>(world.names().find(ids[1], "part")).value(), 4);
    EXPECT_EQ(children_of(world, dock), Ids{ids[0]});
}

TEST_P(LinkCommands, DiscardingFreesTheirValuesAndIds) {
    const Entity prefab = world.spawn(Prefab{});
    put_under(world, prefab, world.spawn(Counted(1)));
    Commands commands(world);
    const Entity instance = commands.instantiate(prefab);
    commands.set_pair(prefab, instance, Counted(2));
    commands.discard();
    EXPECT_EQ(Counted::live(), 1);
    EXPECT_EQ(world.spawn().index(), instance.index());
    EXPECT_FALSE(world.alive(instance));
}

TEST_P(LinkCommands, InheritGivesWhatAnEarlierCommandTookAway) {
    const Entity base = world.spawn(Prefab{}, Health{1}, Position{2, 0});
    const Entity heir = world.spawn(Health{5}, Position{6, 0});
    Commands commands(world);
    commands.remove<Health>(heir);
    commands.inherit(heir, base);
    commands.apply();
    EXPECT_EQ(world.get<Health>(heir).hp, 1);
    EXPECT_EQ(world.get<Position>(heir).x, 6);
}

TEST_P(LinkCommands, InheritingTwiceIsInheritingOnce) {
    const Entity base = world.spawn(Prefab{}, Health{1});
    put_under(world, base, world.spawn(Counted(1)));
    put_under(world, base, world.spawn(), "named");
    const Entity heir = world.spawn();
    Commands first(world);
    Commands second(world);
    first.inherit(heir, base);
    first.remove<Health>(heir);
    first.inherit(heir, base);
    second.inherit(heir, base);
    EXPECT_EQ(first.apply().skipped + second.apply().skipped, 0U);
    EXPECT_EQ(world.hierarchy().children(heir).size(), 2U);
    EXPECT_FALSE(world.has<Health>(heir));
    EXPECT_EQ(world.size(), 6U);
}

TEST_P(LinkCommands, InheritKeepsAnExclusivePairFromAnEarlierCommand) {
    world.relations().define<Likes>({.exclusive = true});
    const Ids e = spawn_points(world, 4);
    const Entity base = world.spawn(Prefab{});
    world.relations().add<Likes>(base, e[0]);
    world.relations().add<Likes>(e[3], e[1]);
    Commands commands(world);
    commands.add_pair<Likes>(e[2], e[1]);
    commands.inherit(e[2], base);
    commands.remove_pair<Likes>(e[3], e[1]);
    commands.inherit(e[3], base);
    commands.apply();
    EXPECT_EQ(world.relations().target<Likes>(e[2]), e[1]);
    EXPECT_EQ(world.relations().target<Likes>(e[3]), e[0]);
}

TEST_P(LinkCommands, InstantiateSetsItsValuesOnTheRootAlone) {
    const Entity ship = world.spawn(Prefab{}, Health{10}, Counted(1));
    world[world.spawn(Health{20})].attach(ship).set_name("turret");
    world.disable<Health>(ship);
    const Position place{3, 4};

    Commands commands(world);
    const Entity made = commands.instantiate(ship, Health{7}, place, Frozen{});
    EXPECT_EQ(commands.apply().skipped, 0U);
    EXPECT_EQ(world.get<Health>(made).hp, 7);
    EXPECT_TRUE(world.enabled<Health>(made));
    EXPECT_EQ(world.get<Position>(made).y, 4);
    EXPECT_TRUE(world.has<Frozen>(made));
    EXPECT_EQ(world.get<Counted>(made).value(), 1);
    EXPECT_EQ(world.prefabs().prefab_of(made), ship);
    EXPECT_EQ(world.get<Health>(world.names().find(made, "turret")).hp, 20);
    EXPECT_EQ(world.get<Health>(ship).hp, 10);
}

TEST_P(LinkCommands, InstantiateRecordsNothingIfAValueThrows) {
    const Entity ship = world.spawn(Prefab{}, Health{10});
    const Counted value(1);
    Commands commands(world);
    Counted::fail_after(0);
    EXPECT_ROLLED_BACK(world, commands.instantiate(ship, Health{7}, value));
    EXPECT_TRUE(commands.empty());
    EXPECT_EQ(commands.instantiate(ship, value).index(), ship.index() + 1);
}

} // namespace
} // namespace varve::test
