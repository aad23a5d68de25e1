#include <cstring>

#include "io/checks.hpp"
#include "support/sample.hpp"

namespace varve::test {
namespace {

constexpr std::size_t version_offset = 8;

TEST(DamagedSaves, AreTruncatedWhereverTheyAreCut) {
    for (const Compression compression : {Compression::none, Compression::fast}) {
        const Bytes bytes = saved(played_game(1, 40), {.compression = compression});
        World world;
        for (std::size_t size = 0; size != bytes.size(); ++size) {
            ASSERT_TRUE(fails_with(load(world, std::span(bytes).first(size)).error(),
                                   Errc::truncated, {"truncated"}))
                << size;
        }
        EXPECT_FALSE(world.find_component<Spot>());
    }
}

TEST(DamagedSaves, AreCorruptWhicheverBitIsFlipped) {
    Bytes bytes = saved(played_game(1, 40));
    World world = played_game(2, 10);
    const Snapshot before = snapshot(world);
    for (std::size_t bit = 0; bit < 8 * bytes.size(); bit += only_a_sample() ? 29U : 3U) {
        const std::byte flip = std::byte{1} << bit % 8;
        bytes[bit / 8] ^= flip;
        const bool is_later = bit > 8 * version_offset && bit < 8 * (version_offset + 4);
        ASSERT_TRUE(
            fails_with(load(world, bytes).error(), is_later ? Errc::newer_format : Errc::corrupt))
            << bit;
        bytes[bit / 8] ^= flip;
    }
    bytes.emplace_back();
    EXPECT_TRUE(fails_with(load(world, bytes).error(), Errc::corrupt, {"after its end"}));
    EXPECT_TRUE(is_in_state(world, before));
}

TEST(DamagedSaves, OfALaterVersionSaySo) {
    Bytes bytes = saved(World());
    bytes[version_offset] = std::byte{format_version + 1};
    EXPECT_TRUE(
        fails_with(load_snapshot(bytes).error(), Errc::newer_format, {"version 2", "up to 1"}));
}

TEST(MistypedSaves, GetTheNameOfATypeThatOnlyTheProgramHas) {
    World world;
    world.spawn(Asleep{});
    const Bytes bytes = saved(world, {.format = SaveFormat::json});
    std::string text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    text.replace(text.rfind("io.Asleep", text.find("tables")), 9, "io.Fevre");
    EXPECT_TRUE(fails_with(load_snapshot(std::as_bytes(std::span(text))).error(), Errc::corrupt,
                           {"io.Fevre", "io.Fever"}));
}

TEST(DamagedDeltas, ChangeNothing) {
    World world = played_game(1, 40);
    const Snapshot before = snapshot(world);
    Bytes delta = make_delta(before, snapshot(played_game(1, 60))).value();
    EXPECT_TRUE(fails_with(apply_delta(world, std::span(delta).first(delta.size() - 1)).error(),
                           Errc::truncated));
    delta[delta.size() / 2] ^= std::byte{1};
    EXPECT_TRUE(fails_with(apply_delta(world, delta).error(), Errc::corrupt));
    EXPECT_TRUE(is_in_state(world, before));
}

TEST(LargeSaves, AreRefusedPastTheMemoryLimit) {
    World many;
    std::vector<Entity> ids(50'000);
    many.spawn_batch(ids, Vitals{});
    World wordy;
    wordy.set_resource(Weather{std::string(2'000'000, ' ')});
    for (const World* original : {&many, &wordy}) {
        const Bytes bytes = saved(*original, {.compression = Compression::fast});
        World world;
        EXPECT_TRUE(fails_with(load(world, bytes, {.max_bytes = 1'000'000}).error(),
                               Errc::limit_reached, {"1000000", "max_bytes"}));
        EXPECT_TRUE(is_in_state(world, Snapshot()));
        EXPECT_TRUE(load(world, bytes, {.max_bytes = 5'000'000}));
    }
}

TEST(LargeSaves, CountTheTablesThatAnEntityPassesThrough) {
    World sparse;
    World tabled;
    const Entity entity = sparse.spawn();
    for (int number = 0; number != 40; ++number) {
        const Type type =
            Type::structure("c" + std::to_string(number), {{"v", Type::of<char[4096]>()}});
        ComponentInfo info = type.component();
        tabled.component(info);
        info.storage = Storage::sparse;
        sparse.add(entity, sparse.component(info));
    }
    EXPECT_TRUE(fails_with(load(tabled, saved(sparse), {.max_bytes = 2'500'000}).error(),
                           Errc::limit_reached));
}

TEST(LargeSaves, CountWhatTheirValuesGrowTo) {
    const auto box_of = [](const Type& cell) {
        return Type::structure("Box",
                               {{"cells", Type::optional(Type::vector(Type::vector(cell)))}});
    };
    ValueArray box(box_of(Type::structure("Cell", {{"id", Type::of<char>()}})));
    box[0]["cells"].reset(1);
    box[0]["cells"].at(0).reset(1);
    box[0]["cells"].at(0).at(0).reset(1000);
    World old;
    old.set_resource(old.component(box.type().component()), box.data());

    World world;
    world.component(box_of(Type::structure("Cell", {{"map", Type::of<char[2000]>()}})).component());
    EXPECT_TRUE(
        fails_with(load(world, saved(old), {.max_bytes = 1'000'000}).error(), Errc::limit_reached));
    EXPECT_TRUE(load(world, saved(old), {.max_bytes = 5'000'000}));
}

} // namespace
} // namespace varve::test
