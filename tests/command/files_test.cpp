// The subcommands other than dump.
#include "command.hpp"

namespace varve::command_test {
namespace {

TEST_F(Command, InfoDescribesTheFileAndItsTypes) {
    world.component<Enemy>({.storage = Storage::sparse});
    world.relations().define<Owes>({.exclusive = true});
    const Entity debtor = world.spawn(Position{}, Enemy{});
    world.spawn(Position{});
    world.relations().set(debtor, world.spawn(), Owes{3});
    world.set_resource(Weather{});
    save_as("a.varve", {.compression = Compression::fast});

    EXPECT_EQ(output_of("info a.varve"),
              "format: binary\nversion: 1\nsize: " + std::to_string(read("a.varve").size()) +
                  R"( bytes
compression: zstd
entities: 3
tables: 2

components: 2
  Enemy (1 entity, sparse, tag)
  game.Position (2 entities, table)
    x: f32
    y: f32

relations: 1
  Owes (1 pair, exclusive)
    coins: i32

resources: 1
  Weather
    mood: Mood

types of fields: 1
  Mood (enum of u8)
    calm = 0
    angry = 1
)");
}

TEST_F(Command, ConvertsByExtensionInAnyCaseAndLosesNothing) {
    world.destroy(world.spawn());
    world.set(named("child", named("parent")), Position{0.1F, -2});
    world.set_resource(Weather{Mood::angry});
    save_as("a.varve");

    EXPECT_EQ(output_of("convert a.varve b.JSON"), "");
    EXPECT_THAT(output_of("info b.JSON"), HasSubstr("format: JSON\n"));
    EXPECT_EQ(output_of("convert b.JSON c.Varve"), "");
    EXPECT_EQ(read("c.Varve"), read("a.varve"));
}

TEST_F(Command, CompressesAFileInPlace) {
    for (int count = 0; count != 1000; ++count) {
        world.spawn(Position{});
    }
    save_as("a.varve");
    const std::size_t plain_size = read("a.varve").size();

    output_of("convert a.varve a.varve --compression small");
    EXPECT_LT(read("a.varve").size(), plain_size);
    EXPECT_EQ(state_hash(load_snapshot(folder / "a.varve").value()), state_hash(world));
}

TEST_F(Command, AFailedConversionWritesNothing) {
    save_as("a.varve");
    write("old.json", "old");

    EXPECT_THAT(error_of("convert a.varve b.txt", 2), HasSubstr(".varve or .json"));
    EXPECT_FALSE(std::filesystem::exists(folder / "b.txt"));
    EXPECT_THAT(error_of("convert a.varve b.varve --compression best", 2), HasSubstr("best"));
    EXPECT_THAT(error_of("convert a.varve old.json --compression fast", 2), HasSubstr("JSON"));
    EXPECT_THAT(error_of("convert gone.varve old.json", 1), HasSubstr("gone.varve"));
    EXPECT_THAT(error_of("convert a.varve gone/b.varve", 1), HasSubstr("gone/b.varve"));
    EXPECT_EQ(read("old.json"), "old");
}

TEST_F(Command, DiffListsFieldsAndExitsAsDiffDoes) {
    const Entity ship = world.spawn(Position{1, 2});
    world.set_resource(Weather{});
    save_as("a.varve");
    save_as("same.varve", {.compression = Compression::fast});
    world.get_mut<Position>(ship).y = 2.5F;
    world.set_resource(Weather{Mood::angry});
    const Entity newcomer = world.spawn();
    save_as("b.varve");

    EXPECT_EQ(output_of("diff a.varve same.varve"), "");
    const Outcome outcome = run("diff a.varve b.varve");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.output, to_string(ship) + ": game.Position.y: 2 -> 2.5\n" +
                                  "resource: Weather.mood: \"calm\" -> \"angry\"\n" +
                                  to_string(newcomer) + ": added\n");
    EXPECT_THAT(error_of("diff a.varve gone.varve", 2), HasSubstr("gone.varve"));
}

TEST_F(Command, CheckTellsAWholeFileFromADamagedOne) {
    world.spawn(Position{1, 2});
    save_as("a.varve");
    std::string bytes = read("a.varve");
    write("short.varve", bytes.substr(0, bytes.size() - 1));
    bytes[bytes.size() / 2] ^= 1;
    write("flipped.varve", bytes);

    EXPECT_EQ(output_of("check a.varve"), "a.varve: ok\n");
    EXPECT_THAT(error_of("check short.varve", 1), HasSubstr("short.varve"));
    EXPECT_THAT(error_of("check flipped.varve", 1), HasSubstr("flipped.varve"));
}

} // namespace
} // namespace varve::command_test
