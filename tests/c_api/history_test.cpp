#include "c_api/fixture.hpp"

namespace varve::test {
namespace {

TEST_F(CApi, ARestoreBringsBackAllButTransientComponents) {
    const VarveComponent cache = component({.name = "Cache", .size = 4, .transient = true});
    const VarveEntity kept = spawn(1);
    const VarveEntity lost = spawn(2);
    const std::uint64_t before = hash();
    VarveSnapshot* snapshot;
    ok(varve_snapshot_create(world, &snapshot));

    set(kept, health, 9);
    set(kept, cache, 5);
    ok(varve_destroy(world, lost));
    EXPECT_NE(hash(), before);
    ok(varve_defer_destroy(commands, kept));
    refused(varve_restore(world, snapshot), VARVE_ERROR_PENDING_COMMANDS, "restore");
    ok(varve_commands_discard(commands));

    ok(varve_restore(world, snapshot));
    EXPECT_EQ(hash(), before);
    EXPECT_TRUE(get(kept, health) == 1 && get(lost, health) == 2 && get(kept, cache) == 5);
    ok(varve_snapshot_destroy(snapshot));
}

TEST_F(CApi, ASnapshotCanBeReadAfterItsWorldIsGone) {
    const VarveEntity e = spawn(7);
    VarveSnapshot* snapshot;
    ok(varve_snapshot_create(world, &snapshot));
    destroy_world();

    std::size_t count;
    bool lives;
    bool armoured;
    const void* value;
    ok(varve_snapshot_size(snapshot, &count));
    ok(varve_snapshot_alive(snapshot, e, &lives));
    ok(varve_snapshot_has(snapshot, e, armour, &armoured));
    ok(varve_snapshot_get(snapshot, e, health, &value));
    EXPECT_TRUE(count == 1 && lives && !armoured && *static_cast<const int*>(value) == 7);
    refused(varve_snapshot_get(snapshot, 0, health, &value), VARVE_ERROR_DEAD_ENTITY, "Health");
    ok(varve_snapshot_destroy(snapshot));
}

TEST_F(CApi, AWorldOutlivesTheOneWhoseSnapshotItTookOn) {
    Heap other_heap;
    const VarveWorldOptions options = other_heap.options();
    const VarveComponentDesc desc{.name = "Health", .size = sizeof(int)};
    const int hp = 7;
    VarveValue value{.data = &hp};
    VarveWorld* other;
    VarveEntity e;
    VarveSnapshot* snapshot;
    ok(varve_world_create(&options, &other));
    ok(varve_component_register(other, &desc, &value.component));
    ok(varve_spawn(other, &value, 1, &e));
    ok(varve_snapshot_create(other, &snapshot));

    ok(varve_restore(world, snapshot));
    ok(varve_world_destroy(other));
    ok(varve_snapshot_destroy(snapshot));
    ok(varve_snapshot_create(world, &snapshot));
    EXPECT_EQ(get(e, health), 7);

    ok(varve_snapshot_destroy(snapshot));
    destroy_world();
    EXPECT_EQ(other_heap.held, 0U);
}

} // namespace
} // namespace varve::test
