#include <string>

#include <varve/handle.hpp>

#include "relation/fixture.hpp"

namespace varve::test {
namespace {

LINK_SUITE(Naming);
using NameCalls = WorldTest;

TEST_F(NameCalls, ABatchNamesAllOrNone) {
    const Ids e = {world.spawn(), world.spawn(), world.spawn()};
    const std::string_view clashing[] = {"a", "b", "a"};
    EXPECT_REFUSED(world, Errc::duplicate_name, world.names().set_batch(e, clashing));
    EXPECT_REFUSED(world, Errc::invalid_batch, world.names().set_batch(e, std::span(clashing, 2)));
    EXPECT_FALSE(world.names().find("b"));

    world.names().set(e[0], "old");
    const std::string_view names[] = {"new", world.names().get(e[0]), "last"};
    world.names().set_batch(e, names);
    EXPECT_EQ(world.names().find("new"), e[0]);
    EXPECT_EQ(world.names().find("old"), e[1]);
    EXPECT_EQ(world.names().find("last"), e[2]);
}

TEST_P(Naming, APathLeadsFromARootDown) {
    const Ids e = spawn_chain(world, 3);
    set_name(e[0], "ship");
    set_name(e[1], "turret");
    set_name(e[2], "gun");
    const NamesView names = world.names();
    EXPECT_EQ(names.get(e[1]), "turret");
    EXPECT_EQ(names.path(e[2]), "ship.turret.gun");
    EXPECT_EQ(names.find("ship.turret.gun"), e[2]);
    EXPECT_EQ(names.find(e[0], "turret.gun"), e[2]);
    for (const char* path : {"", ".", "turret", "Ship", "ship.", ".ship", "ship..turret",
                             "ship.gun", "boat.ship", "ship\\", "#", "#v", "#0v"}) {
        EXPECT_EQ(names.find(path), Entity{}) << path;
    }
}

TEST_P(Naming, LookupFollowsRenamingAndReparenting) {
    const Ids e = spawn_chain(world, 3);
    const NamesView names = world.names();
    set_name(e[0], "a");
    set_name(e[1], "b");
    set_name(e[2], "c");
    set_name(e[1], long_text());
    EXPECT_EQ(names.find("a.b.c"), Entity{});
    EXPECT_EQ(names.find("a." + long_text() + ".c"), e[2]);
    attach(e[2], e[0]);
    EXPECT_EQ(names.find("a.c"), e[2]);
    EXPECT_EQ(names.find_child(e[1], "c"), Entity{});
    detach(e[2]);
    EXPECT_EQ(names.find("c"), e[2]);
    remove_name(e[2]);
    EXPECT_EQ(names.find("c"), Entity{});
    EXPECT_EQ(names.get(e[2]), "");
}

TEST_P(Naming, SiblingsAndRootsCannotShareAName) {
    const Ids e = spawn_points(world, 2);
    const Entity child = put_under(world, e[0], world.spawn(), "twin");
    const Entity other = put_under(world, e[0], world.spawn(), "other");
    set_name(e[1], "twin");
    set_name(e[1], "twin");

    EXPECT_TRUE(mentions(EXPECT_LINKS_KEPT(world, Errc::duplicate_name, set_name(other, "twin")),
                         {to_string(other), to_string(child), "twin", "name"}));
    EXPECT_TRUE(mentions(EXPECT_LINKS_KEPT(world, Errc::duplicate_name, attach(e[1], e[0])),
                         {to_string(e[1]), to_string(child), "twin", "Rename"}));
    EXPECT_LINKS_KEPT(world, Errc::duplicate_name, set_name(e[0], "twin"));
    EXPECT_LINKS_KEPT(world, Errc::duplicate_name, attach_before(e[1], other));
    EXPECT_LINKS_KEPT(world, Errc::duplicate_name, detach(child));
}

TEST_P(Naming, ANameDiesWithItsEntity) {
    const Ids old = spawn_chain(world, 2);
    set_name(old[0], "ship");
    set_name(old[1], "turret");
    destroy(old[0]);
    const Ids e = spawn_chain(world, 2);
    EXPECT_EQ(world.names().get(e[1]), "");
    set_name(e[0], "ship");
    EXPECT_EQ(world.names().find("ship.turret"), Entity{});
    EXPECT_EQ(world.names().get(old[0]), "");
    EXPECT_EQ(world.names().path(old[0]), "");
}

TEST_P(Naming, ANameMustBeUtf8WithinTheLimit) {
    const Entity entity = world.spawn();
    set_name(entity, std::string(limits::name_size, 'x'));
    EXPECT_LINKS_KEPT(world, Errc::limit_reached,
                      set_name(entity, std::string(limits::name_size + 1, 'x')));
    // Empty, a stray tail, cut short, overlong, a surrogate, and past the last code point.
    for (const char* name :
         {"", "\x80", "a\xe2\x82", "\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80"}) {
        EXPECT_TRUE(mentions(EXPECT_LINKS_KEPT(world, Errc::invalid_name, set_name(entity, name)),
                             {to_string(entity)}));
    }
}

TEST_F(NameCalls, ThePathOfAnyNameLeadsBackToItsEntity) {
    const Entity root = world[world.spawn()].set_name("v1.2");
    const std::string with_zero("a\0b", 3);
    for (const std::string& name :
         std::vector<std::string>{"a", "a.b", ".", "\\", "\\.", "#0v1", " ", "\xc3\xa9",
                                  "e\xcc\x81", "\xf0\x9f\x9a\x80", with_zero}) {
        const Entity child = put_under(world, root, world.spawn(), name);
        EXPECT_EQ(world.names().get(child), name);
        EXPECT_EQ(world.names().find_child(root, name), child);
        EXPECT_EQ(world.names().find(world.names().path(child)), child) << name;
    }
    EXPECT_EQ(world.names().path(world.names().find_child(root, "#0v1")), "v1\\.2.\\#0v1");
}

TEST_F(NameCalls, AnIdStandsForAnEntityWithoutAName) {
    const Ids e = spawn_chain(world, 3);
    world.names().set(e[2], "leaf");
    for (const Entity entity : e) {
        EXPECT_EQ(world.names().find(world.names().path(entity)), entity);
    }
    EXPECT_EQ(world.names().find("#" + to_string(e[0])), e[0]);
    const std::string path = world.names().path(e[1]);
    world.destroy(e[1]);
    put_under(world, e[0], world.spawn());
    EXPECT_EQ(world.names().find(path), Entity{});
}

TEST_F(NameCalls, ADeadIdHasNoNameAndCannotGetOne) {
    const auto [stale, successor] = reuse_a_slot(world);
    world.names().set(successor, "heir");
    put_under(world, successor, world.spawn(), "child");
    EXPECT_FALSE(world.names().remove(stale));
    EXPECT_EQ(world.names().find(stale, "child"), Entity{});
    EXPECT_EQ(world.names().find_child(stale, "heir"), Entity{});
    EXPECT_TRUE(mentions(EXPECT_LINKS_KEPT(world, Errc::dead_entity, world.names().set(stale, "x")),
                         {to_string(stale)}));
    EXPECT_TRUE(world.names().remove(successor));
    EXPECT_FALSE(world.names().remove(successor));
}

TEST_F(NameCalls, ANameMayBeTakenFromTheWorldItself) {
    const Ids e = spawn_chain(world, 500);
    const std::string text(600, 'x');
    world.names().set(e[0], text);
    for (std::size_t i = 1; i < e.size(); ++i) {
        world.names().set(e[i], world.names().get(e[i - 1]));
        world.names().set(e[i], world.names().get(e[i]).substr(1));
    }
    EXPECT_EQ(world.names().get(e.back()), text.substr(499));
}

TEST_F(NameCalls, ManySiblingsAreFoundAfterOthersLeave) {
    const Entity parent = world.spawn();
    const Ids e = spawn_points(world, many);
    for (const Entity entity : e) {
        put_under(world, parent, entity, to_string(entity));
    }
    world.destroy_batch(every_nth(e, 2));
    world.shrink();
    for (const Entity entity : e) {
        ASSERT_EQ(world.names().find(parent, to_string(entity)),
                  world.alive(entity) ? entity : Entity{});
    }
}

} // namespace
} // namespace varve::test
