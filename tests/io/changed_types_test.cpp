// An older program's types are described at run time here, under the names that the new ones have.
#include "io/checks.hpp"

namespace varve::test {
namespace {

struct Hero {
    double speed = 0;
    std::int64_t health = 0;
    std::string title;
    float luck = 0.5F;
    std::uint8_t level = 0;
};

VARVE_DECLARE(Hero, "io.Hero") {
    type.former_name("io.Champion");
    type.field("speed", &Hero::speed).field("health", &Hero::health, {"hp"});
    type.field("title", &Hero::title).field("luck", &Hero::luck).field("level", &Hero::level);
}

struct Heading {
    float radians = 0;
};

VARVE_DECLARE(Heading, "io.Heading") {
    type.version(2).field("radians", &Heading::radians);
    type.upgrade(
        [](ValueView old, Heading& heading) { heading.radians = old["turns"].as<float>() * 6; });
}

struct Opaque {
    int secret = 0;
};

Entity spawn_value(World& world, ValueArray& value, Storage storage = Storage::table) {
    ComponentInfo info = value.type().component();
    info.storage = storage;
    const Entity entity = world.spawn();
    world.set(entity, world.component(info), value.data());
    return entity;
}

TEST(ChangedTypes, LoadWithFieldsAddedRemovedReorderedWidenedAndRenamed) {
    for (const char* name : {"io.Hero", "io.Champion"}) {
        ValueArray old(Type::structure(name, {{"title", Type::of<std::string>()},
                                              {"hp", Type::of<std::int16_t>()},
                                              {"mana", Type::of<std::vector<int>>()},
                                              {"speed", Type::of<float>()}}));
        old[0]["title"].set(std::string("Sir"));
        old[0]["hp"].set(-12);
        old[0]["speed"].set(1.5F);
        World before;
        const Entity entity = spawn_value(before, old);
        before.set_resource(before.find_component(name), old.data());
        before.relations().set(entity, before.find_component(name), entity, old.data());

        for (const SaveFormat format : {SaveFormat::binary, SaveFormat::json}) {
            World world;
            LoadReport report;
            load(world, saved(before, {.format = format}), {.report = &report}).value();
            for (const Hero& hero : {world.get<Hero>(entity), world.resource<Hero>(),
                                     world.relations().get<Hero>(entity, entity)}) {
                EXPECT_EQ(
                    to_json(ValueView::of(hero)),
                    R"({"speed": 1.5, "health": -12, "title": "Sir", "luck": 0.5, "level": 0})");
            }
            EXPECT_EQ(report.converted, std::vector<std::string>{name});
        }
    }
}

TEST(ChangedTypes, ThatCannotHoldAValueNameItAndChangeNothing) {
    ValueArray old(Type::structure("io.Hero", {{"level", Type::of<int>()}}));
    World before;
    spawn_value(before, old);
    old[0]["level"].set(300);
    spawn_value(before, old);

    for (const int changes : {0, 50}) {
        World world = played_game(1, changes);
        const Snapshot state = snapshot(world);
        EXPECT_TRUE(fails_with(load(world, saved(before)).error(), Errc::incompatible,
                               {"1v1", "io.Hero.level", "300"}));
        EXPECT_TRUE(is_in_state(world, state));
    }
}

TEST(ChangedTypes, GoThroughTheUpgradeHookWhoseExceptionFailsTheLoad) {
    ValueArray turns(Type::structure("io.Heading", {{"turns", Type::of<float>()}}));
    turns[0]["turns"].set(0.5F);
    World before;
    const Entity entity = spawn_value(before, turns);
    World world;
    load(world, saved(before)).value();
    EXPECT_EQ(world.get<Heading>(entity).radians, 3);

    ValueArray degrees(Type::structure("io.Heading", {{"degrees", Type::of<float>()}}));
    World other;
    spawn_value(other, degrees);
    EXPECT_TRUE(
        fails_with(load(world, saved(other)).error(), Errc::incompatible, {"io.Heading", "turns"}));
}

TEST(ChangedTypes, MayGainOrLoseAllTheirFields) {
    ValueArray tag(Type::structure("io.Hero", {}));
    ValueArray data(Type::structure("io.Asleep", {{"depth", Type::of<int>()}}));
    World before;
    const Entity hero = spawn_value(before, tag);
    const Entity sleeper = spawn_value(before, data);

    World world;
    load(world, saved(before)).value();
    EXPECT_EQ(world.get<Hero>(hero).luck, 0.5F);
    EXPECT_TRUE(world.has<Asleep>(sleeper));
}

TEST(ChangedTypes, TakeTheStorageThatTheWorldHasChosen) {
    const World before = played_game(2, 300);
    World world;
    world.component<Fever>({.storage = Storage::table});
    world.component<Spot>({.storage = Storage::sparse});
    world.component<Bag>({.transient = true});
    load(world, saved(before)).value();

    EXPECT_TRUE(is_valid(world));
    EXPECT_EQ(world.count<Bag>(), 0U);
    EXPECT_EQ((world.count<Fever, Spot>()), (before.count<Fever, Spot>()));
    before.each([&](Entity entity, const Fever& fever) {
        EXPECT_EQ(world.get<Fever>(entity).degrees, fever.degrees);
    });
}

TEST(ChangedTypes, OfRunTimeGoByTheirFormerNamesToo) {
    ValueArray old(Type::structure("mod.Mana", {{"left", Type::of<int>()}}));
    old[0]["left"].set(7);
    World before;
    const Entity entity = spawn_value(before, old);

    const Type type = Type::structure("mod.Energy", {{"left", Type::of<double>()}},
                                      {.former_names = {"mod.Mana"}});
    World world;
    world.component<Spot>();
    const ComponentId id = world.component(type.component());
    const Snapshot state = load_snapshot(world, saved(before)).value();
    EXPECT_EQ(ValueView(type, state.get(entity, id))["left"].as<int>(), 7);
}

TEST(ChangedTypes, MustStillBeDeclared) {
    World before;
    before.spawn(Fever{1});
    World world;
    world.component<Opaque>({.name = "io.Fever"});
    EXPECT_TRUE(fails_with(load(world, saved(before)).error(), Errc::incompatible, {"io.Fever"}));
}

TEST(UnknownComponents, AreKeptAndWrittenBack) {
    ValueArray spell(Type::structure(
        "mod.Spell", {{"words", Type::of<std::vector<std::string>>()}, {"at", Type::of<Spot>()}}));
    spell[0]["words"].set(std::vector<std::string>{"abra", "cadabra"});
    World modded;
    const Entity wizard = spawn_value(modded, spell, Storage::sparse);
    const ComponentId id = modded.find_component("mod.Spell");
    modded.set_resource(id, spell.data());
    modded.relations().set(wizard, id, wizard, spell.data());
    modded.add(wizard, modded.component({.name = "mod.Cursed"}));

    World plain = played_game(1, 20);
    LoadReport report;
    load(plain, saved(modded), {.report = &report}).value();
    EXPECT_EQ(report.unknown, (std::vector<std::string>{"mod.Cursed", "mod.Spell"}));
    EXPECT_EQ(saved(plain), saved(modded));
    EXPECT_TRUE(plain.has(wizard, plain.component({.name = "mod.Cursed"})));

    plain.set(wizard, Spot{1, 2});
    load(modded, saved(plain)).value();
    EXPECT_EQ(compare({spell.type(), modded.get(wizard, id)}, spell[0]),
              std::strong_ordering::equal);
}

TEST(UnknownComponents, NeverLoseAFieldToAnEarlierFile) {
    ValueArray first(Type::structure("mod.Spell", {{"cost", Type::of<int>()}}));
    ValueArray second(Type::structure("mod.Spell", {{"range", Type::of<int>()}}));
    World saves[2];
    spawn_value(saves[0], first);
    spawn_value(saves[1], second);
    World world;
    load(world, saved(saves[0])).value();
    EXPECT_TRUE(
        fails_with(load(world, saved(saves[1])).error(), Errc::incompatible, {"new world"}));

    world.component(first.type().component());
    EXPECT_TRUE(load(world, saved(saves[1])));
}

TEST(ChangedRelations, NeverLoseAPairToTheirNewOptions) {
    const auto load_as = [](RelationOptions then, RelationOptions now) {
        World old;
        old.relations().define<Knows>(then);
        const Entity ada = old.spawn();
        old.relations().add<Knows>(ada, old.spawn());
        old.relations().add<Knows>(ada, old.spawn());
        World world;
        world.relations().define<Knows>(now);
        return load(world, saved(old));
    };
    EXPECT_TRUE(load_as({}, {.transitive = true}));
    EXPECT_TRUE(fails_with(load_as({}, {.exclusive = true}).error(), Errc::incompatible,
                           {"io.Knows", "exclusive"}));
    for (const bool was : {false, true}) {
        EXPECT_TRUE(fails_with(load_as({.symmetric = was}, {.symmetric = !was}).error(),
                               Errc::incompatible, {"io.Knows", "symmetric"}));
    }
}

} // namespace
} // namespace varve::test
