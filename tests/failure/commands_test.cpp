// What only a buffer does: callbacks, and many verbs in one step.
#include "failure/links.hpp"

namespace varve::failure {
namespace {

void sweep_recording_and_applying(const Step& record) {
    sweep({.call = record, .finish = apply_commands});
    sweep({.prepare = record, .call = apply_commands});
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

// Later commands undo earlier ones, so a rollback has to take them in order.
void record_every_link(Scene& scene) {
    Commands& commands = scene.commands;
    const std::vector<Entity>& ids = scene.ids;
    const Entity newcomer = commands.spawn(Common(1));
    commands.attach(newcomer, ids[2]);
    commands.attach_before(commands.instantiate(scene.prefab), ids[3]);
    commands.detach(ids[4]);
    commands.attach(ids[0], ids[4]);
    commands.destroy(ids[5]);
    commands.set_name(newcomer, "entity 5");
    commands.set_name(ids[1], "renamed");
    commands.remove_name(ids[1]);
    commands.set_pair(ids[6], ids[1], Owes(2));
    commands.remove_targets<Owes>(ids[6]);
    commands.set_pair(ids[6], newcomer, Owes(3));
    commands.add_pair<Weds>(ids[9], ids[10]);
    commands.add_pair<Needs>(ids[14], ids[5]);
    commands.disable_subtree(ids[2]);
    commands.set(ids[3], Partial(4));
    commands.emit(newcomer, Absent(5));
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
           .finish = apply_commands});
}

TEST(AFailureChangesNothing, InApplyingManyVerbsAtOnce) {
    sweep({.prepare = record_a_bit_of_everything, .call = apply_commands});
}

TEST(AFailureChangesNothing, InAnApplyWhoseBufferIsThenDropped) {
    sweep({.prepare = record_a_bit_of_everything,
           .call = apply_commands,
           .finish = [](Scene& scene) { scene.commands.discard(); }});
}

TEST(AFailureChangesNothing, InApplyingManyLinksAtOnce) {
    for (const bool observed : {false, true}) {
        const auto record = [observed](Scene& scene) {
            add_links(scene);
            if (observed) {
                watch(scene);
            }
            record_every_link(scene);
        };
        sweep({.prepare = record, .call = apply_commands, .scale = Scale::mixed});
    }
}

TEST(AFailureChangesNothing, InDroppingABuffer) {
    sweep({.prepare = record_a_bit_of_everything,
           .call = [](Scene& scene) { scene.commands.discard(); }});
}

} // namespace
} // namespace varve::failure
