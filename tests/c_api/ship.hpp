// A component with an array, nested structs, entities, padding and a member that is not listed.
#pragma once

#include <cstdint>

#include "c_api/fixture.hpp"

namespace varve::test {

struct Gun {
    std::uint8_t heat;
    VarveEntity target;
};

struct Ship {
    char label[5];
    float speed;
    Gun guns[2];
    VarveEntity leader;
    const void* sprite;
};

inline constexpr VarveField gun_fields[] = {{VARVE_FIELD(Gun, heat), .kind = VARVE_KIND_U8},
                                            {VARVE_FIELD(Gun, target), .kind = VARVE_KIND_ENTITY}};
inline constexpr VarveStructDesc gun_desc{"Gun", sizeof(Gun), gun_fields, 2};

inline constexpr VarveField ship_fields[] = {
    {VARVE_FIELD(Ship, label), .kind = VARVE_KIND_CHAR, .length = 5},
    {VARVE_FIELD(Ship, speed), .kind = VARVE_KIND_F32},
    {VARVE_FIELD(Ship, guns), .kind = VARVE_KIND_STRUCT, .length = 2, .structure = &gun_desc},
    {VARVE_FIELD(Ship, leader), .kind = VARVE_KIND_ENTITY}};
inline constexpr VarveComponentDesc ship_desc{
    .name = "Ship", .size = sizeof(Ship), .fields = ship_fields, .field_count = 4};

// A world with two ships. The wingman follows the leader, and aims its second gun at it.
class CApiFleet : public CApi {
protected:
    CApiFleet() {
        const Ship first{.label = "lead", .speed = 2};
        leader = launch(first);
        wingman = launch({"wing", 1.5F, {{}, {7, leader}}, leader, &ship_desc});
    }

    VarveEntity launch(const Ship& value) {
        const VarveValue part{ship, &value};
        VarveEntity made;
        ok(varve_spawn(world, &part, 1, &made));
        return made;
    }

    [[nodiscard]] Ship ship_of(VarveEntity entity) const {
        const void* value;
        ok(varve_get(world, entity, ship, &value));
        return value != nullptr ? *static_cast<const Ship*>(value) : Ship{};
    }

    // Checks that the map's ships point to each other, and destroys it.
    void expect_second_fleet(VarveEntityMap* map) const {
        VarveEntity copies[2];
        ok(varve_entity_map_find(map, leader, &copies[0]));
        ok(varve_entity_map_find(map, wingman, &copies[1]));
        ok(varve_entity_map_destroy(map));
        const Ship copy = ship_of(copies[1]);
        EXPECT_TRUE(copies[0] != leader && ship_of(copies[0]).speed == 2);
        EXPECT_TRUE(copy.leader == copies[0] && copy.guns[1].target == copies[0]);
    }

public:
    VarveComponent ship = component(ship_desc);
    VarveEntity leader = 0;
    VarveEntity wingman = 0;
};

} // namespace varve::test
