// Snapshots, restores, forks and hashes.
#include <varve/history.hpp>

#include "failure/links.hpp"

namespace varve::failure {
namespace {

// Observing this shows a hash that a failure left stale, or a snapshot that missed a write.
void keep_hashes(Scene& scene) {
    const std::uint64_t hash = state_hash(scene.world);
    EXPECT_EQ(state_hash(snapshot(scene.world)), hash);
    scene.keep(Entity::from_bits(hash));
}

void save(Scene& scene) {
    scene.saved = snapshot(scene.world);
}

// Adds and frees tables, pages, types and resources.
void move_on(Scene& scene) {
    World& world = scene.world;
    world.assign(scene.ids[1], Common(1));
    world.set(scene.ids[2], Unseen(2));
    world.add(scene.ids[3], scene.described);
    world.disable<Plain>(scene.ids[3]);
    world.destroy(scene.ids[4]);
    world.spawn_batch(scene.spawned, Absent(3), Tag{});
    world.clear<Partial>();
    world.remove_resource<Common>();
    world.set_resource(Unseen(4));
    world.shrink();
}

void save_and_move_on(Scene& scene) {
    save(scene);
    (void)state_hash(scene.world);
    move_on(scene);
}

// Adds and frees nodes, names, pairs and a relation.
void relink(Scene& scene) {
    World& world = scene.world;
    world.destroy(scene.ids[2]);
    world.hierarchy().attach(scene.ids[1], scene.ids[14]);
    world.names().set(scene.ids[3], "renamed");
    world.relations().set(scene.ids[6], scene.ids[7], Owes(1));
    world.relations().clear<Weds>();
    world.relations().add<Unseen>(scene.ids[0], scene.ids[1]);
    world.prefabs().instantiate(scene.prefab);
    world.shrink();
}

void save_and_relink(Scene& scene) {
    add_links(scene);
    save(scene);
    (void)state_hash(scene.world);
    relink(scene);
}

void restore_saved(Scene& scene) {
    restore(scene.world, scene.saved);
}

void fork_saved(Scene& scene) {
    const World other = fork(scene.saved, {.memory = &scene.memory});
    EXPECT_EQ(state_hash(other), state_hash(scene.saved));
}

void hash_world(Scene& scene) {
    scene.keep(Entity::from_bits(state_hash(scene.world)));
}

void keep_saved_hash(Scene& scene) {
    scene.keep(Entity::from_bits(state_hash(scene.saved)));
    keep_hashes(scene);
}

TEST(AFailureChangesNothing, InTheFirstSnapshot) {
    sweep({.call = save, .finish = keep_saved_hash, .scale = Scale::rows});
}

TEST(AFailureChangesNothing, InALaterSnapshot) {
    sweep({.prepare = save_and_move_on,
           .call = save,
           .finish = keep_saved_hash,
           .scale = Scale::rows});
}

TEST(AFailureChangesNothing, InRestoringThePast) {
    sweep({.prepare = save_and_move_on, .call = restore_saved, .finish = keep_hashes});
}

TEST(AFailureChangesNothing, InRestoringADiscardedFuture) {
    sweep({.prepare =
               [](Scene& scene) {
                   const Snapshot past = snapshot(scene.world);
                   move_on(scene);
                   save(scene);
                   restore(scene.world, past);
               },
           .call = restore_saved,
           .finish = keep_hashes,
           .scale = Scale::rows});
}

TEST(AFailureChangesNothing, InFork) {
    sweep({.prepare = save, .call = fork_saved, .scale = Scale::rows});
}

TEST(AFailureChangesNothing, InTheFirstHash) {
    sweep({.call = hash_world, .finish = keep_hashes});
}

TEST(AFailureChangesNothing, InALaterHash) {
    sweep({.prepare = save_and_move_on, .call = hash_world, .finish = keep_hashes});
}

TEST(AFailureChangesNothing, InASnapshotOrHashOfLinks) {
    for (const auto prepare : {add_links, save_and_relink}) {
        sweep({prepare, save, keep_saved_hash, Scale::one});
        sweep({prepare, hash_world, keep_hashes, Scale::one});
    }
}

TEST(AFailureChangesNothing, InRestoringLinks) {
    sweep({save_and_relink, restore_saved, keep_hashes, Scale::one});
    sweep({save_and_relink, fork_saved, keep_hashes, Scale::one});
}

TEST(AFailureTellsNoObserver, InRestoringLinksThatTheWorldHasLost) {
    const auto prepare = [](Scene& scene) {
        const Snapshot unlinked = snapshot(scene.world);
        add_links(scene);
        save(scene);
        restore(scene.world, unlinked);
        scene.world.shrink();
        watch(scene);
    };
    sweep({prepare, restore_saved, keep_hashes, Scale::one});
}

} // namespace
} // namespace varve::failure
