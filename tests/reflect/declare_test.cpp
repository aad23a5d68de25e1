#include <cstddef>
#include <cstdint>
#include <latch>
#include <string>
#include <thread>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "fixture.hpp"

namespace other_library {

struct Colour {
    std::uint8_t red;
    std::uint8_t green;
};

template <class T>
struct Span {
    T low;
    T high;
};

} // namespace other_library

namespace varve {

VARVE_REFLECT(other_library::Colour, "other.Colour", red, green);
VARVE_REFLECT(other_library::Span<int>, "other.Span", low, high);

} // namespace varve

struct GlobalLevel {
    enum Kind { cave, town };

    Kind kind = cave;
    int type = 0;
    int builder = 0;
};
VARVE_REFLECT(GlobalLevel::Kind, "Level.Kind", cave, town);
VARVE_REFLECT(GlobalLevel, "Level", kind, type, builder);

namespace declare_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;
using varve::Type;
using varve::TypeKind;
using varve::test::json;

TEST(Declare, EveryKindOfFieldHasItsType) {
    std::vector<std::string> names;
    for (const varve::Field& field : Type::of<game::Everything>().fields()) {
        names.push_back(field.type.name());
    }
    EXPECT_EQ(names, (std::vector<std::string>{"bool",
                                               "char",
                                               "i8",
                                               "i16",
                                               "i32",
                                               "i64",
                                               "u8",
                                               "u16",
                                               "u32",
                                               sizeof(std::size_t) == 8 ? "u64" : "u32",
                                               "f32",
                                               "f64",
                                               "string",
                                               "entity",
                                               "game.Mood",
                                               "game.Trait",
                                               "game.Point",
                                               "array<array<i32, 2>, 2>",
                                               "array<string, 2>",
                                               "vector<game.Slot>",
                                               "vector<bool>",
                                               "optional<game.Point>",
                                               "map<string, i32>",
                                               "map<i32, vector<string>>"}));
}

TEST(Declare, AStructHasItsLayout) {
    const Type& type = Type::of<game::Point>();
    EXPECT_EQ(type.kind(), TypeKind::structure);
    EXPECT_EQ(type.size(), sizeof(game::Point));
    EXPECT_EQ(type.find_field("y")->offset, offsetof(game::Point, y));
    EXPECT_EQ(type.find_field("z"), nullptr);
    EXPECT_TRUE(type.is_packed());
    EXPECT_FALSE(Type::of<game::Slot>().is_plain());
    EXPECT_EQ(type.native(), varve::ValueType::of<game::Point>());
    EXPECT_EQ(type.portable().native(), std::nullopt);
}

enum class Switch : bool { off, on };
VARVE_REFLECT(Switch, "Switch", off, on);

enum class Grade : char { pass = 'p' };
VARVE_REFLECT(Grade, "Grade", pass);

enum Wide : std::uint64_t { top_bit = std::uint64_t{1} << 63U };
VARVE_REFLECT_BITMASK(Wide, "Wide", top_bit);

TEST(Declare, AnEnumHasItsConstantsAndItsNumber) {
    EXPECT_EQ(Type::of<game::Mood>().kind(), TypeKind::enumeration);
    EXPECT_EQ(Type::of<game::Mood>().element().kind(), TypeKind::i8);
    EXPECT_EQ(Type::of<game::Mood>().find_constant("sad")->value, -1);
    EXPECT_EQ(Type::of<game::Trait>().kind(), TypeKind::bitmask);
    EXPECT_EQ(json(Switch::on), R"("on")");
    EXPECT_EQ(json(Grade::pass), R"("pass")");
    EXPECT_EQ(json(top_bit), R"("top_bit")");
}

TEST(Declare, TakesGlobalNestedAndForeignTypes) {
    EXPECT_EQ(json(GlobalLevel{GlobalLevel::town, 1, 2}),
              R"({"kind": "town", "type": 1, "builder": 2})");
    EXPECT_EQ(json(other_library::Colour{1, 2}), R"({"red": 1, "green": 2})");
    EXPECT_EQ(json(other_library::Span<int>{1, 2}), R"({"low": 1, "high": 2})");
}

TEST(Declare, TheNameIsTheComponentsName) {
    varve::World world;
    world.spawn(other_library::Colour{}, game::Marker{}, game::Mood::sad);
    for (const char* name : {"other.Colour", "game.Marker", "game.Mood"}) {
        const varve::ComponentId id = world.find_component(name);
        ASSERT_TRUE(id) << name;
        EXPECT_EQ(Type::from(world.info(id).schema)->name(), name);
    }
}

struct Named {
    std::string name = "ada";
};

struct Aged {
    int age = 36;
};

struct Person : Named, Aged {
    int unlisted = 0;
    bool awake = true;
};
VARVE_REFLECT(Person, "Person", name, age, awake);

TEST(Declare, InheritedMembersAreFields) {
    EXPECT_EQ(json(Person{}), R"({"name": "ada", "age": 36, "awake": true})");
}

class Purse {
    friend void varve_describe(varve::TypeBuilder<Purse>& type);

    int coins_ = 5;
};
VARVE_DECLARE(Purse, "Purse") {
    type.field("coins", &Purse::coins_).former_name("Wallet").version(3);
}

TEST(Declare, TheLongFormNamesPrivateMembers) {
    EXPECT_EQ(json(Purse()), R"({"coins": 5})");
    EXPECT_EQ(Type::of<Purse>().version(), 3U);
    EXPECT_THAT(Type::declared_as("Wallet"), ElementsAre(Type::of<Purse>()));
}

struct alignas(128) Aligned {
    int value = 7;
};
VARVE_REFLECT(Aligned, "Aligned", value);

#pragma pack(push, 1)
struct Tight {
    char first = 'a';
    double second = 2.5;
    game::Point third{1, 2};
};
#pragma pack(pop)
VARVE_REFLECT(Tight, "Tight", first, second, third);

TEST(Declare, OverAlignedAndPackedStructsKeepTheirLayout) {
    const varve::ValueArray values(Type::of<Aligned>(), 3);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(values[2].data()) % 128, 0U);
    EXPECT_EQ(values[2]["value"].as<int>(), 7);
    EXPECT_TRUE(Type::of<Tight>().is_packed());
    EXPECT_EQ(json(Tight{}), R"({"first": "a", "second": 2.5, "third": {"x": 1, "y": 2}})");
}

#define VARVE_TEST_4(p) p##0, p##1, p##2, p##3
#define VARVE_TEST_16(p) \
    VARVE_TEST_4(p##0), VARVE_TEST_4(p##1), VARVE_TEST_4(p##2), VARVE_TEST_4(p##3)
#define VARVE_TEST_64(p) \
    VARVE_TEST_16(p##0), VARVE_TEST_16(p##1), VARVE_TEST_16(p##2), VARVE_TEST_16(p##3)
#define VARVE_TEST_256 VARVE_TEST_64(a), VARVE_TEST_64(b), VARVE_TEST_64(c), VARVE_TEST_64(d)

struct Many {
    int VARVE_TEST_256; // NOLINT(readability-isolate-declaration)
};
VARVE_REFLECT(Many, "Many", VARVE_TEST_256);

TEST(Declare, TheShortFormTakes256Members) {
    EXPECT_EQ(Type::of<Many>().fields().size(), 256U);
    EXPECT_EQ(Type::of<Many>().find_field("d333")->offset, offsetof(Many, d333));
}

struct NeverUsed {
    int value;
};
VARVE_REFLECT(NeverUsed, "test.NeverUsed", value);

TEST(Declare, ATypeThatIsNeverUsedIsFoundByName) {
    const std::vector<Type> found = Type::declared_as("test.NeverUsed");
    ASSERT_EQ(found.size(), 1U);
    EXPECT_EQ(found[0].fields()[0].name, "value");
    EXPECT_THAT(Type::declared_as("test.NeverDeclared"), IsEmpty());
}

struct Tree {
    std::vector<Tree> branches;
};
VARVE_REFLECT(Tree, "Tree", branches);

TEST(Declare, ATypeThatContainsItselfIsAnErrorEachTime) {
    const auto is_refused = ThrowsMessage<varve::Error>(HasSubstr("Tree contains itself"));
    EXPECT_THAT([] { return Type::of<std::vector<Tree>>(); }, is_refused);
    EXPECT_THAT([] { return Type::of<Tree>(); }, is_refused);
}

#if GTEST_HAS_DEATH_TEST // WebAssembly cannot start a process.
TEST(DeclareDeathTest, ASourceFileThatMissedTheDeclarationEndsTheProgram) {
    // What the linker may keep if one file has seen the declaration and another has not.
    const varve::detail::TypeInfo& undeclared = varve::detail::type_info<Aged>;
    EXPECT_DEATH(varve::detail::Enlistment("Aged", undeclared, nullptr, nullptr),
                 "Aged without seeing its declaration");
}
#endif

TEST(Declare, ABadDeclarationDoesNotHideTheOthers) {
    EXPECT_THAT(Type::declared_as("Wallet"), testing::SizeIs(1));
}

struct Contested {
    std::map<int, std::optional<Aligned>> parts;
};
VARVE_REFLECT(Contested, "Contested", parts);

TEST(Declare, TwoThreadsMayBeTheFirstToUseAType) {
    std::latch start(2);
    const auto use = [&start] {
        start.arrive_and_wait();
        return &Type::of<Contested>();
    };
    const Type* theirs = nullptr;
    std::thread other([&] { theirs = use(); });
    const Type* const ours = use();
    other.join();
    EXPECT_EQ(ours, theirs);
}

} // namespace
} // namespace declare_test
