#include <algorithm>

#include <varve/schedule.hpp>

#include "json/checks.hpp"

namespace varve::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(JsonRoundTrip, KeepsAWorldWithALittleOfEverything) {
    expect_round_trip(small_town());
}

TEST(JsonRoundTrip, KeepsAnEmptyWorld) {
    EXPECT_EQ(json_of(World()),
              "{\n  \"format\": \"varve\",\n  \"version\": 1,\n  \"entities\": []\n}\n");
    expect_round_trip(World());
}

TEST(JsonRoundTrip, ASnapshotGivesTheTextOfItsWorld) {
    World world = small_town();
    std::vector<std::byte> bytes;
    save(snapshot(world), bytes, {.format = SaveFormat::json}).value();
    EXPECT_EQ(std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size()),
              json_of(world));
}

TEST(JsonRoundTrip, KeepsRowsAndFreeIdsAfterChurnInEveryStorage) {
    for (const Storage storage :
         {Storage::table, Storage::interleaved, Storage::sparse, Storage::stable}) {
        World world;
        world.component<Health>({.storage = storage});
        world.component<Likes>({.storage = Storage::sparse});
        std::vector<Entity> ids(150);
        for (std::size_t step = 0; step != 400; ++step) {
            Entity& id = ids[step * 37 % ids.size()];
            world.destroy(id);
            id = world.spawn(Position{static_cast<float>(step), 0});
            if (const Entity other = ids[step * 11 % ids.size()]; world.alive(other)) {
                world.set(other, Health{static_cast<std::uint8_t>(step)});
                step % 3 == 0 ? world.disable<Health>(other) : world.add<Likes>(other);
            }
        }
        world.destroy_batch(std::span(ids).first(20));
        expect_round_trip(world);
    }
}

TEST(JsonRoundTrip, KeepsTheOrderOfPairsAndTheOptionsOfRelations) {
    World world;
    const RelationOptions options{
        .symmetric = true, .transitive = true, .on_target_destroyed = OnTargetDestroyed::cascade};
    world.relations().define<Likes>(options);
    const Entity ids[] = {world.spawn(), world.spawn(), world.spawn(), world.spawn()};
    for (const int pair : {31, 2, 30, 12, 10}) {
        world.relations().add<Likes>(ids[pair / 10], ids[pair % 10]);
        world.relations().set(ids[pair / 10], ids[pair % 10], Owes{pair});
    }
    expect_round_trip(world);
    World loaded;
    load_text(loaded, json_of(world));
    EXPECT_EQ(loaded.relations().options(loaded.find_component<Likes>()), options);
}

TEST(JsonRoundTrip, KeepsPrefabsAndWhatTheyShare) {
    World world;
    world.component<Health>({.on_instantiate = OnInstantiate::share});
    const Entity made = world.prefabs().instantiate(world.spawn(Prefab{}, Health{7}, Position{}));
    expect_round_trip(world);
    World loaded;
    load_text(loaded, json_of(world));
    EXPECT_EQ(loaded.get<Health>(made).points, 7);
    EXPECT_FALSE(loaded.owns<Health>(made));
}

TEST(JsonRoundTrip, KeepsTheStateOfSchedules) {
    World world = small_town();
    Schedule schedule(world);
    schedule.add("drift", [](Position& position) { position.x += 1; });
    schedule.tick(0.1F);
    EXPECT_THAT(json_of(world), HasSubstr("drift"));
    expect_round_trip(world);
}

TEST(JsonRoundTrip, TellsApartTypesThatShareAName) {
    const Type narrow = Type::structure("Cell", {{"n", Type::of<std::int8_t>()}});
    const Type wide = Type::structure("Cell", {{"n", Type::of<std::int64_t>()}}, {.version = 3});
    const Type both = Type::structure("Both", {{"a", narrow},
                                               {"b", wide},
                                               {"c", Type::structure("Cell#2", {})},
                                               {"d", Type::enumeration("f32", {})}});
    World world;
    world.add(world.spawn(), world.component(both.component()));
    ComponentInfo renamed = wide.component();
    renamed.name = "Cell";
    world.add(world.spawn(), world.component(renamed));

    EXPECT_THAT(json_of(world), HasSubstr(R"("Cell": {"type": "Cell#2"})"));
    EXPECT_THAT(json_of(world), HasSubstr(R"("version": 3)"));
    expect_round_trip(world);
}

TEST(JsonRoundTrip, KeepsTheDeepestTypeWithItsDeepestValue) {
    Type type = Type::of<std::int32_t>();
    for (std::size_t depth = 1; depth != limits::type_depth; ++depth) {
        type = Type::map(Type::of<bool>(), type);
    }
    type = Type::structure("Deep", {{"maps", type}});
    ValueArray deep(type);
    const bool key = true;
    for (ValueRef map = deep[0]["maps"]; map.type().kind() == TypeKind::map;) {
        map = map.entry(ValueView::of(key));
    }
    World world;
    world.set(world.spawn(), world.component(type.component()), deep.data());
    expect_round_trip(world);
}

TEST(JsonRoundTrip, KeepsTheWidestStruct) {
    std::vector<Field> fields;
    while (fields.size() != limits::type_members) {
        fields.push_back({"f" + std::to_string(fields.size()), Type::of<std::uint8_t>()});
    }
    World world;
    world.add(world.spawn(), world.component(Type::structure("Wide", fields).component()));
    expect_round_trip(world);
}

TEST(JsonRoundTrip, ListsASparseOrderOnlyIfItIsNotThatOfTheEntities) {
    World world;
    world.component<Burning>({.storage = Storage::sparse});
    world.spawn(Burning{1});
    world.spawn(Burning{2});
    EXPECT_THAT(json_of(world), Not(HasSubstr("sparse_order")));
    expect_round_trip(world);
}

TEST(JsonRoundTrip, KeepsALongChainOfParentsAndReportsProgress) {
    World world;
    std::vector<Entity> ids(5000);
    world.spawn_batch(ids, Health{1});
    for (std::size_t at = 1; at != ids.size(); ++at) {
        world.hierarchy().attach(ids[at - 1], ids[at]);
    }
    std::vector<double> seen;
    const Progress note = [&seen](double done) { seen.push_back(done); };
    const auto expect_progress = [&seen] {
        EXPECT_GE(seen.size(), 3U);
        EXPECT_TRUE(std::ranges::is_sorted(seen));
        EXPECT_EQ(seen.back(), 1);
        seen.clear();
    };
    std::vector<std::byte> bytes;
    save(world, bytes, {.format = SaveFormat::json, .progress = note}).value();
    expect_progress();

    World loaded;
    LoadReport report;
    load(loaded, bytes, {.progress = note, .report = &report}).value();
    expect_progress();
    EXPECT_EQ(state_hash(loaded), state_hash(world));
    EXPECT_EQ(report.format, SaveFormat::json);
    EXPECT_EQ(report.version, 1U);
}

} // namespace
} // namespace varve::test
