#include "json/checks.hpp"

#include "support/errors.hpp"

namespace varve::test {
namespace {

std::vector<std::byte> binary_of(const World& world) {
    std::vector<std::byte> bytes;
    save(world, bytes).value();
    return bytes;
}

} // namespace

void load_text(World& world, std::string_view text) {
    load(world, std::as_bytes(std::span(text))).value();
    EXPECT_TRUE(is_valid(world));
}

std::string json_of(const World& world) {
    std::vector<std::byte> bytes;
    save(world, bytes, {.format = SaveFormat::json}).value();
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void expect_round_trip(const World& world) {
    const std::string text = json_of(world);
    World loaded;
    load_text(loaded, text);
    EXPECT_EQ(state_hash(loaded), state_hash(world));
    EXPECT_EQ(json_of(loaded), text);
    EXPECT_TRUE(binary_of(loaded) == binary_of(world));
}

std::string failure_of(std::string_view text, Errc code, const LoadOptions& options) {
    World world;
    world.spawn(Position{1, 2});
    const auto before = state_hash(world);
    const Result<void> result = load(world, std::as_bytes(std::span(text)), options);
    if (result) {
        ADD_FAILURE() << "this loaded: " << text;
        return {};
    }
    EXPECT_EQ(result.error().code, code) << result.error().message;
    EXPECT_EQ(state_hash(world), before);
    return result.error().message;
}

std::string save_with(std::string_view members) {
    return R"({"format": "varve", "version": 1, )" + std::string(members) + "}";
}

std::string edited(std::string text, std::string_view from, std::string_view to) {
    return text.replace(text.find(from), from.size(), to);
}

Entity id_of(std::uint32_t index, std::uint32_t generation) {
    return Entity::from_bits(std::uint64_t{generation} << 32U | index);
}

World small_town() {
    World world;
    world.component<Burning>({.storage = Storage::sparse});
    world.relations().define<Owes>({.exclusive = true});
    const Entity inn = world.spawn(Position{1, 2.5F});
    const Entity cook = world.spawn(Position{3, 4}, Health{90});
    const Entity cat = world.spawn(Position{5, 6}, Health{9});
    const Entity stray = world.spawn(Position{7, 8}, Health{1});
    world.destroy(world.spawn(Health{}));
    world.names().set(inn, "inn");
    world.names().set(cat, "M\xc3\xbcsli \xf0\x9f\x90\x88");
    world.hierarchy().attach(cat, inn);
    world.hierarchy().attach(cook, inn);
    world.set(stray, Burning{1});
    world.set(cook, Burning{2});
    world.set(inn, Burning{3});
    world.disable<Health>(cat);
    world.relations().add<Likes>(cat, cook);
    world.relations().set(cook, inn, Owes{12});
    world.set_resource(Mood::angry);
    return world;
}

} // namespace varve::test
