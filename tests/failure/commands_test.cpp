// What only a buffer does: callbacks, and many verbs in one step.
#include "failure/sweep.hpp"

namespace varve::failure {
namespace {

void apply(Scene& scene) {
    scene.commands.apply();
}

void sweep_recording_and_applying(const Step& record) {
    sweep({.call = record, .finish = apply});
    sweep({.prepare = record, .call = apply});
}

void record_a_bit_of_everything(Scene& scene) {
    Commands& commands = scene.commands;
    const Entity newcomer = commands.spawn(Common(1), Plain{2});
    commands.set(newcomer, Absent(3));
    commands.destroy(commands.spawn(Partial(4)));
    commands.spawn_batch<Unit>(scene.spawned, Plain{5});
    commands.set_batch(scene.scattered, scene.partials);
    commands.remove<Common>(scene.ids[0]);
    commands.add<Common>(scene.ids[0]);
    commands.update<Absent>(scene.ids[1], [](Absent& value) { value.increase(); });
    commands.update<Common>(scene.ids[2], [](Common& value) { value.increase(); });
    commands.disable<Partial>(scene.ids[2]);
    commands.clear<Plain>();
    commands.set(scene.ids[3], Plain{6});
    commands.set(scene.ids[4], Unseen(7));
    commands.destroy(scene.ids[5]);
}

TEST(AFailureChangesNothing, InMakingABuffer) {
    sweep({.call = [](Scene& scene) { scene.commands = Commands(scene.world); }});
}

TEST(AFailureChangesNothing, InUpdate) {
    sweep_recording_and_applying([](Scene& scene) {
        scene.commands.update<Absent>(scene.ids[0],
                                      [held = Fragile(1)](Absent& value) { value.increase(); });
    });
    sweep_recording_and_applying([](Scene& scene) {
        scene.commands.update(scene.ids[1], scene.common, [held = Fragile(1)](void* value) {
            static_cast<Common*>(value)->increase();
        });
    });
}

TEST(AFailureChangesNothing, InSpawningWithAnInitialiser) {
    sweep_recording_and_applying([](Scene& scene) {
        const auto initialise = [held = Fragile(1)](Entity, std::span<void* const> values) {
            static_cast<Fragile*>(values[1])->increase();
        };
        scene.keep(scene.commands.spawn(std::array{scene.common, scene.described}, initialise));
    });
}

TEST(AFailureChangesNothing, InRecordingAfterOtherCommands) {
    sweep({.prepare = record_a_bit_of_everything,
           .call =
               [](Scene& scene) {
                   scene.commands.spawn_columns(scene.spawned, scene.commons, scene.plains);
                   scene.keep(scene.spawned);
               },
           .finish = apply});
}

TEST(AFailureChangesNothing, InApplyingManyVerbsAtOnce) {
    sweep({.prepare = record_a_bit_of_everything, .call = apply});
}

TEST(AFailureChangesNothing, InAnApplyWhoseBufferIsThenDropped) {
    sweep({.prepare = record_a_bit_of_everything, .call = apply, .finish = [](Scene& scene) {
               scene.commands.discard();
           }});
}

TEST(AFailureChangesNothing, InDroppingABuffer) {
    sweep({.prepare = record_a_bit_of_everything,
           .call = [](Scene& scene) { scene.commands.discard(); }});
}

} // namespace
} // namespace varve::failure
