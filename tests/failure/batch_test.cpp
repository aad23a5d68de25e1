// The verbs for many entities.
#include <optional>

#include "failure/sweep.hpp"

namespace varve::failure {
namespace {

TEST(AFailureChangesNothing, InSpawningBareIds) {
    sweep_every_path(
        [](Scene& scene, auto& target) {
            target.spawn_batch(scene.spawned);
            scene.keep(scene.spawned);
        },
        Scale::pages);
}

TEST(AFailureChangesNothing, InSpawningSharedValues) {
    sweep_every_path([](Scene& scene, auto& target) {
        target.spawn_batch(scene.spawned, scene.commons[0], Plain{1});
        scene.keep(scene.spawned);
    });
}

TEST(AFailureChangesNothing, InSpawningColumns) {
    sweep_every_path(
        [](Scene& scene, auto& target) {
            target.spawn_columns(scene.spawned, scene.commons, scene.partials);
            scene.keep(scene.spawned);
        },
        Scale::pages);
}

TEST(AFailureChangesNothing, InSpawningABatchById) {
    sweep_every_path([](Scene& scene, auto& target) {
        target.spawn_batch(scene.spawned, std::array{ComponentValue{scene.described}});
        scene.keep(scene.spawned);
    });
    sweep_every_path([](Scene& scene, auto& target) {
        const ComponentColumn column{scene.common, scene.commons.data(), scene.commons.size()};
        target.spawn_columns(scene.spawned, std::array{column});
        scene.keep(scene.spawned);
    });
}

TEST(AFailureChangesNothing, InAllocate) {
    sweep({.call = [](Scene& scene) {
        scene.world.allocate<Unit>(scene.spawned);
        scene.keep(scene.spawned);
    }});
}

TEST(AFailureChangesNothing, InWritingAllocatedRows) {
    std::optional<Rows<Unit>> rows;
    sweep({.prepare = [&](Scene& scene) { rows = scene.world.allocate<Unit>(scene.spawned); },
           .call = [&](Scene& scene) { rows->write(scene.commons); }});
}

TEST(AFailureChangesNothing, InASetBatchThatAddsAndOverwrites) {
    sweep_every_path(
        [](Scene& scene, auto& target) { target.set_batch(scene.scattered, scene.partials); },
        Scale::pages);
}

TEST(AFailureChangesNothing, InASetBatchOfPlainValues) {
    sweep_every_path(
        [](Scene& scene, auto& target) { target.set_batch(scene.scattered, scene.plains); },
        Scale::pages);
}

TEST(AFailureChangesNothing, InASetBatchThatMovesWholeTables) {
    sweep_every_path([](Scene& scene, auto& target) { target.set_batch(scene.ids, Absent(1)); });
    sweep_every_path([](Scene& scene, auto& target) { target.set_batch(scene.ids, Tag{}); });
}

TEST(AFailureChangesNothing, InASetBatchById) {
    sweep_every_path([](Scene& scene, auto& target) {
        target.set_batch(scene.scattered,
                         ComponentColumn{scene.common, scene.commons.data(), scene.commons.size()});
    });
}

TEST(AFailureChangesNothing, InASetBatchFromAGenerator) {
    sweep({.call = [](Scene& scene) {
        std::size_t next = 0;
        scene.world.set_batch([&] {
            const Entity entity =
                next < scene.scattered.size() ? scene.scattered[next++] : Entity{};
            return std::pair(entity, Partial(static_cast<int>(next)));
        });
    }});
}

TEST(AFailureChangesNothing, InRemoveBatch) {
    sweep_every_path(
        [](Scene& scene, auto& target) { target.template remove_batch<Common>(scene.scattered); },
        Scale::pages);
    sweep_every_path(
        [](Scene& scene, auto& target) { target.remove_batch(scene.ids, scene.partial); });
}

TEST(AFailureChangesNothing, InDestroyBatch) {
    sweep_every_path([](Scene& scene, auto& target) { target.destroy_batch(scene.scattered); },
                     Scale::pages);
}

TEST(AFailureChangesNothing, InClear) {
    sweep_every_path([](Scene&, auto& target) { target.template clear<Common>(); }, Scale::pages);
    sweep_every_path([](Scene& scene, auto& target) { target.clear(scene.partial); });
}

} // namespace
} // namespace varve::failure
