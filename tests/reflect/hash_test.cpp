#include <cstdint>
#include <cstring>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <varve/history.hpp>

#include "fixture.hpp"

namespace varve::test::hash_test {
namespace {

template <class T>
std::uint64_t hash_with(const T& value) {
    World world;
    world.spawn(value);
    return state_hash(world);
}

TEST(FieldHash, EveryFieldCounts) {
    std::set<std::uint64_t> hashes = {hash_with(game::Everything{})};
    const game::Everything full = game::everything();
    const Type& type = Type::of<game::Everything>();
    for (const Field& field : type.fields()) {
        game::Everything one;
        ASSERT_TRUE(convert(ValueView::of(full)[field], ValueRef::of(one)[field]));
        EXPECT_TRUE(hashes.insert(hash_with(one)).second) << field.name;
    }
}

TEST(FieldHash, TheBoundsOfStringsCount) {
    game::Everything left;
    game::Everything right;
    left.pair = {"ab", "c"};
    right.pair = {"a", "bc"};
    EXPECT_NE(hash_with(left), hash_with(right));
}

TEST(FieldHash, TheOrderOfAHashTableDoesNot) {
    game::Everything rising;
    game::Everything falling;
    falling.notes.reserve(500);
    for (int key = 0; key != 20; ++key) {
        rising.notes[key] = {std::to_string(key)};
        falling.notes[19 - key] = {std::to_string(19 - key)};
    }
    EXPECT_EQ(hash_with(rising), hash_with(falling));
}

struct Padded {
    char letter = 0;
    std::optional<double> maybe;
    const void* unlisted = nullptr;
};
VARVE_REFLECT(Padded, "Padded", letter, maybe);

TEST(FieldHash, NorDoPaddingInactiveBytesAndUnlistedMembers) {
    World world;
    auto& padded = world.get_mut<Padded>(world.spawn(Padded{}));
    padded.maybe = 1.5;
    padded.maybe.reset();
    padded.unlisted = &world;
    std::memset(reinterpret_cast<char*>(&padded) + 1, 0xab, 3);
    EXPECT_EQ(state_hash(world), hash_with(Padded{}));
}

struct Parity {
    int number = 0;
};
VARVE_REFLECT(Parity, "Parity", number);

std::uint64_t varve_hash(const Parity& parity) {
    return static_cast<std::uint64_t>(parity.number % 2);
}

TEST(FieldHash, AHashFunctionComesFirst) {
    EXPECT_EQ(hash_with(Parity{1}), hash_with(Parity{3}));
    EXPECT_NE(hash_with(Parity{1}), hash_with(Parity{2}));
}

TEST(FieldHash, ARunTimeTypeHashesAsTheTypeThatItDescribes) {
    const Type& type = Type::of<game::Everything>().portable();
    ValueArray value(type);
    value[0].set(game::everything());
    World world;
    const ComponentValue values[] = {{world.component(type.component()), value.data()}};
    world.spawn(values);
    EXPECT_EQ(state_hash(world), hash_with(game::everything()));
}

TEST(FieldHash, CoversResourcesAndPairs) {
    World world;
    const Entity entity = world.spawn();
    world.set_resource(game::Slot{"rope"});
    world.relations().set(entity, world.spawn(), game::Slot{"rope"});
    const Snapshot before = snapshot(world);
    world.resource_mut<game::Slot>().item = "seed";
    EXPECT_NE(state_hash(world), state_hash(before));
    restore(world, before);
    EXPECT_EQ(state_hash(world), state_hash(before));
    const Entity target = world.relations().target<game::Slot>(entity);
    world.relations().get_mut<game::Slot>(entity, target).item = "sand";
    EXPECT_NE(state_hash(world), state_hash(before));
}

} // namespace
} // namespace varve::test::hash_test
