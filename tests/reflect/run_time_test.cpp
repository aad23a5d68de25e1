#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <varve/history.hpp>
#include <varve/limits.hpp>

#include "fixture.hpp"
#include "support/fixtures.hpp"

namespace varve::test::run_time_test {
namespace {

const Type& i32() {
    return Type::of<std::int32_t>();
}

TEST(RunTimeType, FieldsAreLaidOutAsInC) {
    const Type type = Type::structure(
        "Mixed", {{"a", Type::of<char>()}, {"b", Type::of<double>()}, {"c", Type::of<short>()}});
    EXPECT_EQ(type.find_field("b")->offset, alignof(double));
    EXPECT_EQ(type.size(), 8 + 2 * alignof(double));
    EXPECT_TRUE(type.is_plain());
    EXPECT_FALSE(type.is_packed());
    EXPECT_EQ(Type::structure("Wide", {{"a", i32()}}, {.alignment = 64}).size(), 64U);
}

TEST(RunTimeType, AGivenLayoutIsKept) {
    const Type type = Type::structure("Gap", {{"a", i32(), 8}}, {.size = 16, .alignment = 4});
    const std::int32_t cells[] = {0, 0, 7, 0};
    EXPECT_EQ(to_json({type, cells}), R"({"a": 7})");
    EXPECT_EQ(type.portable().size(), 4U);
}

TEST(RunTimeType, EqualDescriptionsGiveEqualTypes) {
    const auto point = [](const char* second, const StructOptions& options = {}) {
        return Type::structure("game.Point",
                               {{"x", Type::of<float>()}, {second, Type::of<float>()}}, options);
    };
    EXPECT_EQ(point("y"), point("y"));
    EXPECT_EQ(point("y"), Type::of<game::Point>().portable());
    EXPECT_NE(point("y"), point("z"));
    EXPECT_NE(point("y"), point("y", {.version = 1}));
    EXPECT_NE(point("y"), point("y", {.alignment = 16}));
}

TEST(RunTimeType, ABadDescriptionSaysWhatIsWrong) {
    const auto refused = [](const char* cause, const Call& call) {
        EXPECT_TRUE(mentions(expect_error(nullptr, Errc::invalid_type, call), {cause}));
    };
    const Type& text = Type::of<std::string>();
    refused("name of a type", VARVE_TEST_CALL(Type::structure("", {})));
    refused("UTF-8", VARVE_TEST_CALL(Type::structure("A", {{"\xff", i32()}})));
    refused("two members named a",
            VARVE_TEST_CALL(Type::structure("A", {{"a", i32()}, {"a", i32()}})));
    refused("power of two", VARVE_TEST_CALL(Type::structure("A", {}, {.alignment = 0})));
    refused("power of two", VARVE_TEST_CALL(Type::structure("A", {}, {.size = 6, .alignment = 4})));
    refused("overlaps",
            VARVE_TEST_CALL(Type::structure("A", {{"a", i32()}, {"b", i32(), 2}}, {.size = 8})));
    refused("outside", VARVE_TEST_CALL(Type::structure("A", {{"a", i32(), 6}}, {.size = 8})));
    refused("aligned", VARVE_TEST_CALL(Type::structure("A", {{"a", text, 1}}, {.size = 64})));
    refused("integer", VARVE_TEST_CALL(Type::enumeration("E", {}, TypeKind::f32)));
    refused("fit in u8", VARVE_TEST_CALL(Type::enumeration("E", {{"big", 256}}, TypeKind::u8)));
    refused("like a number", VARVE_TEST_CALL(Type::bitmask("B", {{"1st", 1}})));
    refused("an array has", VARVE_TEST_CALL(Type::array(i32(), 0)));
    refused("key of a map", VARVE_TEST_CALL(Type::map(Type::map(i32(), i32()), i32())));
    refused("not a scalar", VARVE_TEST_CALL(Type::scalar(TypeKind::vector)));
    refused("no elements", VARVE_TEST_CALL(i32().element()));
    refused("not a map", VARVE_TEST_CALL(i32().key()));
}

TEST(RunTimeType, TheLimitsHold) {
    Type deep = i32();
    for (std::size_t depth = 0; depth != limits::type_depth; ++depth) {
        deep = Type::optional(deep);
    }
    EXPECT_ERROR(Errc::limit_reached, Type::optional(deep));

    std::vector<Field> fields;
    while (fields.size() != limits::type_members) {
        fields.push_back({std::to_string(fields.size()), i32()});
    }
    EXPECT_EQ(Type::structure("Full", fields).find_field("4095")->offset, 4U * 4095);
    fields.push_back({"more", i32()});
    EXPECT_ERROR(Errc::limit_reached, Type::structure("Overfull", fields));
    EXPECT_ERROR(Errc::limit_reached, Type::array(i32(), limits::component_size));
    EXPECT_ERROR(Errc::limit_reached, ValueArray(i32(), SIZE_MAX / 2));
}

TEST(RunTimeType, RefusesASizeThatWouldWrapIn32Bits) {
    const Type largest = Type::array(i32(), limits::component_size / 4);
    EXPECT_ERROR(Errc::limit_reached, Type::array(largest, 17));
    std::vector<Field> fields;
    while (fields.size() != 17) {
        fields.push_back({std::to_string(fields.size()), largest});
    }
    EXPECT_ERROR(Errc::limit_reached, Type::structure("Vast", fields));
}

TEST(RunTimeType, AStructWithoutFieldsIsATag) {
    const Type tag = Type::structure("Tag", {});
    EXPECT_EQ(tag.component().size, 0U);
    EXPECT_EQ(Type::of<game::Marker>().component().size, 0U);
}

TEST(Value, IsReadAndWrittenByName) {
    ValueArray values(Type::of<game::Everything>().portable());
    const ValueRef value = values[0];
    value["text"].set("literal");
    value["point"]["y"].set(2);
    value["slots"].reset(2);
    value["slots"].at(1)["item"].set(std::string_view("rope"));
    value["scores"].entry(ValueView::of(std::string("ada"))).set(3);
    value["notes"].entry(ValueView::of(std::int8_t{4})).reset(1);

    const auto made = value.as<game::Everything>();
    EXPECT_EQ(made.text, "literal");
    EXPECT_EQ(made.point, (game::Point{0, 2}));
    EXPECT_EQ(made.slots, (std::vector<game::Slot>{{"", 0}, {"rope", 0}}));
    EXPECT_EQ(made.scores.at("ada"), 3);
    EXPECT_EQ(made.notes.at(4).size(), 1U);
}

TEST(Value, RefusesAPartThatItLacks) {
    game::Everything own = game::everything();
    const ValueRef value = ValueRef::of(own);
    EXPECT_ERROR(Errc::invalid_type, value["nothing"]);
    EXPECT_ERROR(Errc::invalid_type, value["slots"].at(1));
    EXPECT_ERROR(Errc::invalid_type, value["scores"].at(0));
    EXPECT_ERROR(Errc::invalid_type, value["bits"].at(0));
    EXPECT_ERROR(Errc::invalid_type, value["flag"].size());
    EXPECT_ERROR(Errc::invalid_type, value["goal"].reset(2));
    EXPECT_ERROR(Errc::invalid_type, value["pair"].reset());
    EXPECT_ERROR(Errc::invalid_type, compare(value["flag"], value["text"]));
    EXPECT_ERROR(Errc::incompatible, value["byte"].set(-1));
    EXPECT_EQ(own, game::everything());
}

TEST(Value, ComparesFieldByField) {
    const auto order = [](const auto& left, const auto& right) {
        return compare(ValueView::of(left), ValueView::of(right));
    };
    EXPECT_TRUE(order(-1, 1) < 0);
    EXPECT_TRUE(order(game::Slot{"b", 0}, game::Slot{"a", 9}) > 0);
    EXPECT_TRUE(order(std::vector{1}, std::vector{1, 0}) < 0);
    EXPECT_TRUE(order(0.0, -0.0) != 0);
    EXPECT_TRUE(order(game::everything(), game::everything()) == 0);
}

TEST(Value, ACopyThatThrowsLeaksNothing) {
    const Type type = Type::structure("Two", {{"a", Type::of<game::Fragile>()},
                                              {"b", Type::array(Type::of<game::Fragile>(), 2)}});
    const ValueArray values(type, 2);
    const int live = Counted::live();
    for (int successes = 0; successes != 6; ++successes) {
        Counted::fail_after(successes);
        EXPECT_THROW(ValueArray{values}, Counted::Failure);
        EXPECT_EQ(Counted::live(), live);
    }
}

STORAGE_SUITE(RunTimeComponent);

TEST_P(RunTimeComponent, MovesAndOutlivesItsWorldAndItsDescription) {
    std::optional<Snapshot> kept;
    std::vector<Entity> ids(20);
    {
        const Type type = Type::structure("Bag", {{"all", Type::of<game::Everything>().portable()},
                                                  {"fragile", Type::of<game::Fragile>()}});
        ComponentInfo info = type.component();
        info.storage = GetParam();
        World first;
        const ComponentId bag = first.component(info);
        EXPECT_EQ(first.component(info), bag);
        first.spawn_batch(ids);
        for (const Entity entity : ids) {
            first.add(entity, bag);
            ValueRef(type, first.get_mut(entity, bag))["all"].set(game::everything());
            first.add<Enemy>(entity);
        }
        first.destroy(ids[0]);
        kept = snapshot(first);
    }
    restore(world, *kept);
    EXPECT_EQ(state_hash(world), state_hash(*kept));
    kept.reset();

    const ComponentId bag = world.find_component("Bag");
    const Type type = *Type::from(world.info(bag).schema);
    EXPECT_EQ(ValueView(type, world.get(ids[19], bag))["all"].as<game::Everything>(),
              game::everything());
}

TEST_P(RunTimeComponent, AnotherDescriptionOfTheNameIsRefused) {
    const auto add = [this](const Type& type) {
        ComponentInfo info = type.component();
        info.storage = GetParam();
        return world.component(info);
    };
    add(Type::structure("Heat", {{"degrees", i32()}}));
    EXPECT_REFUSED(world, Errc::invalid_component, add(Type::structure("Heat", {{"k", i32()}})));
}

} // namespace
} // namespace varve::test::run_time_test
