#include <cstdint>
#include <string>

#include "c_api/fixture.hpp"

namespace varve::test {
namespace {

TEST_F(CApi, TheVerbsMeanTheSameInEveryStorage) {
    for (VarveStorage storage = VARVE_STORAGE_TABLE; storage <= VARVE_STORAGE_STABLE; ++storage) {
        const std::string name = "Mana" + std::to_string(storage);
        const VarveComponent mana =
            component({.name = name.c_str(), .size = sizeof(int), .storage = storage});
        const VarveQuery* const casters = query({{mana}});
        const VarveEntity e = spawn(1);

        ok(varve_add(world, e, mana));
        EXPECT_EQ(get(e, mana), 0);
        set(e, mana, 5);
        void* value;
        ok(varve_get_mut(world, e, mana, &value));
        ++*static_cast<int*>(value);

        bool enabled;
        ok(varve_disable(world, e, mana));
        ok(varve_enabled(world, e, mana, &enabled));
        EXPECT_TRUE(!enabled && has(e, mana) && visited(casters).empty());
        ok(varve_enable(world, e, mana));
        ok(varve_enabled(world, e, mana, &enabled));
        EXPECT_TRUE(enabled && visited(casters) == Ids{e});
        EXPECT_EQ(get(e, mana), 6);

        ok(varve_remove(world, e, mana));
        EXPECT_FALSE(has(e, mana));
    }
}

TEST_F(CApi, EachStorageHasItsOwnLayout) {
    const auto in = [&](const char* name, VarveStorage storage) {
        return component({.name = name, .size = sizeof(int), .storage = storage});
    };
    const auto address = [&](VarveEntity entity, VarveComponent type) {
        const void* value;
        ok(varve_get(world, entity, type, &value));
        return static_cast<const int*>(value);
    };
    const VarveComponent left = in("Left", VARVE_STORAGE_INTERLEAVED);
    const VarveComponent right = in("Right", VARVE_STORAGE_INTERLEAVED);
    const VarveComponent sparse = in("Sparse", VARVE_STORAGE_SPARSE);
    const VarveComponent stable = in("Stable", VARVE_STORAGE_STABLE);
    const VarveEntity e = spawn(1);

    set(e, stable, 1);
    const int* const pinned = address(e, stable);
    set(e, left, 1);
    set(e, right, 1);
    EXPECT_EQ(address(e, stable), pinned);
    EXPECT_EQ(std::abs(address(e, left) - address(e, right)), 1);

    const int* const row = address(e, health);
    set(e, sparse, 1);
    EXPECT_EQ(address(e, health), row);
}

TEST_F(CApi, AValueIsAlignedAsAskedOrElseAsItsSizeAllows) {
    const VarveComponent byte = component({.name = "Byte", .size = 1, .storage = 1});
    const VarveComponent real = component({.name = "Real", .size = 8, .storage = 1});
    const VarveComponent line = component({.name = "Line", .size = 256, .alignment = 256});
    const VarveValue values[] = {{byte}, {real}, {line}};
    VarveEntity ids[2];
    ok(varve_spawn_batch(world, ids, 2, values, 3));

    const void* value;
    ok(varve_get(world, ids[1], real, &value));
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(value) % 8, 0U);
    ok(varve_get(world, ids[1], line, &value));
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(value) % 256, 0U);
}

TEST_F(CApi, ANameStandsForOneDescription) {
    VarveComponent found;
    ok(varve_component_find(world, "Health", &found));
    EXPECT_EQ(found.bits, health.bits);
    EXPECT_EQ(component({.name = "Health", .size = sizeof(int)}).bits, health.bits);
    ok(varve_component_find(world, "Wealth", &found));
    EXPECT_EQ(found.bits, 0U);

    const VarveComponentDesc wider{.name = "Health", .size = 8};
    refused(varve_component_register(world, &wider, &found), VARVE_ERROR_INVALID_COMPONENT,
            "different component");
}

TEST_F(CApi, ALifecycleEndsEveryValueThatItMade) {
    int live = 0;
    const VarveLifecycle counted{
        .construct =
            [](void* to, void* count) {
                *static_cast<int*>(to) = 7;
                ++*static_cast<int*>(count);
            },
        .copy =
            [](void* to, const void* from, void* count) {
                *static_cast<int*>(to) = *static_cast<const int*>(from);
                ++*static_cast<int*>(count);
            },
        .relocate = [](void* to, void* from,
                       void*) { *static_cast<int*>(to) = *static_cast<int*>(from) + 100; },
        .destroy = [](void*, void* count) { --*static_cast<int*>(count); },
        .hash = [](const void*, void*) { return std::uint64_t{1}; },
        .user = &live};
    const VarveComponent owner = component({.name = "Owner", .size = 4, .lifecycle = counted});
    const VarveEntity e = spawn(1);
    ok(varve_add(world, e, owner));
    set(spawn(2), owner, 8);
    EXPECT_EQ(live, 2);

    ok(varve_add(world, e, frozen));
    EXPECT_TRUE(get(e, owner) > 100 && get(e, owner) % 100 == 7);
    EXPECT_NE(hash(), 0U);
    destroy_world();
    EXPECT_EQ(live, 0);
}

TEST_F(CApi, AnEntityListsAsManyComponentsAsThereIsRoomFor) {
    std::vector<VarveValue> values;
    values.reserve(40);
    const int one = 1;
    for (int i = 0; i < 40; ++i) {
        values.push_back({component({.name = std::to_string(i).c_str(), .size = 4}), &one});
    }
    VarveEntity e;
    ok(varve_spawn(world, values.data(), values.size(), &e));

    VarveValue listed[3] = {};
    std::size_t count;
    ok(varve_components(world, e, listed, 2, &count));
    EXPECT_EQ(count, 40U);
    EXPECT_TRUE(has(e, listed[1].component) && *static_cast<const int*>(listed[1].data) == 1);
    EXPECT_EQ(listed[2].component.bits, 0U);
}

TEST_F(CApi, BatchesSpawnSetRemoveAndDestroy) {
    const int hps[] = {1, 2, 3};
    const VarveValue columns[] = {{health, hps}, {frozen}};
    VarveEntity own[3];
    VarveEntity alike[3];
    ok(varve_spawn_columns(world, own, 3, columns, 2));
    ok(varve_spawn_batch(world, alike, 3, columns, 1));
    EXPECT_TRUE(get(own[2], health) == 3 && has(own[2], frozen) && get(alike[2], health) == 1);

    const VarveEntity some[] = {own[0], alike[1], own[0]};
    ok(varve_set_batch(world, some, 3, armour, hps));
    EXPECT_TRUE(get(own[0], armour) == 3 && get(alike[1], armour) == 2);
    ok(varve_remove_batch(world, some, 3, health));
    EXPECT_TRUE(!has(own[0], health) && has(own[1], health));
    ok(varve_destroy_batch(world, some, 3));
    EXPECT_EQ(size(), 4U);
}

TEST_F(CApi, ABadBatchChangesNothing) {
    VarveEntity ids[] = {spawn(1), 0};
    const int values[] = {1, 2};
    const VarveValue twice[] = {{health, values}, {health, values}};
    const VarveValue empty{health};
    const std::uint64_t before = hash();

    refused(varve_set_batch(world, ids, 2, armour, values), VARVE_ERROR_DEAD_ENTITY, "Armour");
    refused(varve_spawn_columns(world, ids, 2, twice, 2), VARVE_ERROR_INVALID_BATCH, "Health");
    refused(varve_spawn_columns(world, ids, 2, &empty, 1), VARVE_ERROR_INVALID_COMPONENT, "null");
    EXPECT_EQ(hash(), before);
}

TEST_F(CApi, AResourceIsThereFromSetToRemove) {
    const int hp = 4;
    void* written;
    const void* read;
    bool present;
    ok(varve_resource_set(world, health, &hp));
    ok(varve_resource_get_mut(world, health, &written));
    ++*static_cast<int*>(written);
    ok(varve_resource_get(world, health, &read));
    ok(varve_resource_has(world, health, &present));
    EXPECT_TRUE(present && *static_cast<const int*>(read) == 5);

    ok(varve_resource_remove(world, health));
    ok(varve_resource_has(world, health, &present));
    EXPECT_FALSE(present);
    refused(varve_resource_get(world, health, &read), VARVE_ERROR_MISSING_COMPONENT,
            "no resource Health");
}

TEST_F(CApi, ChildrenKeepTheirOrderAndDieWithTheirParent) {
    const VarveEntity train = spawn(0);
    const Ids wagons{spawn(1), spawn(2), spawn(3)};
    for (const VarveEntity wagon : {wagons[2], wagons[0], wagons[1]}) {
        ok(varve_attach(world, wagon, train));
    }
    refused(varve_attach(world, train, wagons[0]), VARVE_ERROR_CYCLE, "cycle");

    Ids children(3);
    std::size_t count;
    VarveEntity parent;
    ok(varve_children(world, train, children.data(), 2, &count));
    ok(varve_parent(world, wagons[0], &parent));
    EXPECT_EQ(children, (Ids{wagons[2], wagons[0], 0}));
    EXPECT_TRUE(count == 3 && parent == train);

    ok(varve_detach(world, wagons[1]));
    ok(varve_destroy(world, train));
    EXPECT_TRUE(size() == 1 && alive(wagons[1]));
}

TEST_F(CApi, NamesAreFoundByPathAndCopiedAsFarAsTheyFit) {
    const VarveEntity ship = spawn(0);
    const VarveEntity turret = spawn(1);
    ok(varve_name_set(world, ship, "ship"));
    refused(varve_name_set(world, turret, "ship"), VARVE_ERROR_DUPLICATE_NAME, "ship");
    ok(varve_name_set(world, turret, "turret"));
    ok(varve_attach(world, turret, ship));

    VarveEntity found;
    char name[4];
    std::size_t length;
    ok(varve_name_find(world, "ship.turret", &found));
    ok(varve_name_get(world, turret, name, sizeof name, &length));
    EXPECT_TRUE(found == turret && length == 6);
    EXPECT_STREQ(name, "tur");

    ok(varve_name_remove(world, turret));
    ok(varve_name_find(world, "ship.turret", &found));
    ok(varve_name_get(world, turret, name, sizeof name, &length));
    EXPECT_TRUE(found == 0 && length == 0 && name[0] == '\0');
}

} // namespace
} // namespace varve::test
