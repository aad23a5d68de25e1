#include <cstring>
#include <string>

#include "c_api/ship.hpp"

namespace varve::test {
namespace {

TEST_F(CApiFleet, OnlyFieldsAreHashed) {
    const std::uint64_t before = hash();
    void* value;
    ok(varve_get_mut(world, wingman, ship, &value));
    static_cast<Ship*>(value)->sprite = this;
    std::memset(static_cast<char*>(value) + sizeof(Ship::label), 1, 3);
    EXPECT_EQ(hash(), before);

    ok(varve_get_mut(world, wingman, ship, &value));
    ++static_cast<Ship*>(value)->guns[1].heat;
    EXPECT_NE(hash(), before);
}

TEST_F(CApiFleet, FieldsArePartOfADescription) {
    EXPECT_EQ(component(ship_desc).bits, ship.bits);
    VarveComponentDesc fewer = ship_desc;
    fewer.field_count = 3;
    VarveComponent id;
    refused(varve_component_register(world, &fewer, &id), VARVE_ERROR_INVALID_COMPONENT, "Ship");
}

TEST_F(CApi, EachKindIsTheTypeOfItsName) {
    const char* const names[] = {"bool", "char", "i8",  "i16", "i32", "i64",   "u8",
                                 "u16",  "u32",  "u64", "f32", "f64", "entity"};
    for (VarveKind kind = VARVE_KIND_BOOL; kind <= VARVE_KIND_ENTITY; ++kind) {
        const VarveField field{.name = "x", .size = 3, .kind = kind};
        const VarveComponentDesc desc{.name = "Odd", .size = 8, .fields = &field, .field_count = 1};
        VarveComponent id;
        refused(varve_component_register(world, &desc, &id), VARVE_ERROR_INVALID_TYPE,
                std::string("the field x of Odd has 3 bytes, but ") + names[kind - 1] + " has");
    }
}

TEST_F(CApi, BadFieldsAreRefusedAndRegisterNothing) {
    VarveField fields[2] = {{.name = "a", .kind = VARVE_KIND_I32}};
    VarveComponentDesc desc{.name = "Pair", .size = 8, .fields = fields, .field_count = 2};
    VarveComponent id;
    const auto with = [&](const VarveField& second) {
        fields[1] = second;
        return varve_component_register(world, &desc, &id);
    };
    constexpr VarveStatus invalid = VARVE_ERROR_INVALID_TYPE;
    constexpr VarveKind i32 = VARVE_KIND_I32;
    constexpr VarveKind nested = VARVE_KIND_STRUCT;
    const VarveStructDesc itself{"Loop", 8, fields, 2};
    const VarveStructDesc bare{"Bare", 4};
    const VarveStructDesc sizeless{"Sizeless", 0, fields, 1};

    refused(with({.name = "b", .offset = 4}), invalid, "the field b of Pair has the kind 0");
    refused(with({.name = "a", .offset = 4, .kind = i32}), invalid, "two members named a");
    refused(with({.name = "b", .offset = 2, .kind = i32}), invalid, "overlaps");
    refused(with({.name = "b", .offset = 4, .kind = i32, .length = 2}), invalid, "outside");
    refused(with({.name = "b", .kind = nested}), invalid, "`structure`");
    refused(with({.name = "b", .kind = i32, .structure = &bare}), invalid, "`structure`");
    refused(with({.name = "b", .kind = nested, .structure = &bare}), invalid, "without fields");
    refused(with({.name = "b", .kind = nested, .structure = &sizeless}), invalid, "needs a size");
    refused(with({.name = "b", .kind = nested, .structure = &itself}), invalid, "contain itself");
    refused(with({.kind = i32}), VARVE_ERROR_INVALID_ARGUMENT, "`fields.name`");
    refused(with({.name = "b", .kind = i32, .former_name_count = 1}), VARVE_ERROR_INVALID_ARGUMENT,
            "`fields.former_names`");

    const VarveField good{.name = "b", .offset = 4, .kind = i32};
    desc.lifecycle.destroy = [](void*, void*) {};
    refused(with(good), invalid, "cannot have a copy, relocate or destroy function");
    desc.lifecycle = {};
    desc.size = 0;
    refused(with(good), invalid, "Pair has fields, so it needs a size");
    desc.size = 8;
    ok(with(good));
}

TEST_F(CApiFleet, AMergePointsEntityFieldsToTheCopies) {
    VarveSnapshot* fleet;
    ok(varve_snapshot_create(world, &fleet));
    const VarveMergeOptions options{.parent = spawn(1)};
    VarveEntityMap* map;
    ok(varve_merge(world, fleet, &options, &map));

    VarveEntity copies[2] = {};
    VarveEntity parent;
    VarveEntity unknown;
    std::size_t count;
    ok(varve_entity_map_entities(map, copies, 1, &count));
    ok(varve_entity_map_find(map, options.parent, &unknown));
    ok(varve_parent(world, copies[0], &parent));
    EXPECT_TRUE(count == 2 && copies[1] == 0 && unknown == 0 && parent == options.parent);
    expect_second_fleet(map);

    ok(varve_merge(world, fleet, nullptr, nullptr));
    EXPECT_EQ(size(), 7U);
    ok(varve_snapshot_destroy(fleet));
}

TEST_F(CApiFleet, ARefusedMergeGivesNoMapAndChangesNothing) {
    ok(varve_name_set(world, leader, "leader"));
    VarveSnapshot* fleet;
    ok(varve_snapshot_create(world, &fleet));
    const std::uint64_t before = hash();

    auto* map = reinterpret_cast<VarveEntityMap*>(this);
    refused(varve_merge(world, fleet, nullptr, &map), VARVE_ERROR_DUPLICATE_NAME, "leader");
    EXPECT_TRUE(map == nullptr && hash() == before);
    ok(varve_snapshot_destroy(fleet));
}

} // namespace
} // namespace varve::test
