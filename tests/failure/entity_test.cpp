// The verbs for one entity.
#include "failure/sweep.hpp"

namespace varve::failure {
namespace {

TEST(AFailureChangesNothing, InSpawningABareEntity) {
    sweep_every_path([](Scene& scene, auto& target) { scene.keep(target.spawn()); });
}

TEST(AFailureChangesNothing, InSpawningPlainValues) {
    sweep_every_path([](Scene& scene, auto& target) { scene.keep(target.spawn(Plain{1}, Tag{})); });
}

TEST(AFailureChangesNothing, InSpawningIntoAFullTable) {
    sweep_every_path([](Scene& scene, auto& target) {
        scene.keep(target.spawn(scene.commons[0], scene.partials[0]));
    });
}

TEST(AFailureChangesNothing, InSpawningAnArchetypeWithANewType) {
    sweep_every_path([](Scene& scene, auto& target) {
        scene.keep(target.template spawn<Unit>(Unseen(1), scene.commons[0]));
    });
}

TEST(AFailureChangesNothing, InSpawningById) {
    sweep_every_path([](Scene& scene, auto& target) {
        const std::array<ComponentValue, 3> values{
            {{scene.common, &scene.commons[0]}, {scene.absent}, {scene.described}}};
        scene.keep(target.spawn(values));
    });
}

TEST(AFailureChangesNothing, InDestroy) {
    sweep_every_path([](Scene& scene, auto& target) { target.destroy(scene.with_partial); });
}

TEST(AFailureChangesNothing, InASetThatAdds) {
    sweep_every_path([](Scene& scene, auto& target) { target.set(scene.ids[3], Partial(1)); });
    sweep({.prepare = [](Scene& scene) { scene.world.remove<Plain>(scene.ids[3]); },
           .call = [](Scene& scene) { scene.world.set(scene.ids[3], scene.partials[0]); }});
}

TEST(AFailureChangesNothing, InASetThatOverwrites) {
    sweep_every_path(
        [](Scene& scene, auto& target) { target.set(scene.with_partial, scene.partials[0]); });
}

TEST(AFailureChangesNothing, InSettingAPlainValue) {
    sweep_every_path([](Scene& scene, auto& target) { target.set(scene.with_partial, Plain{1}); });
}

TEST(AFailureChangesNothing, InSettingANewType) {
    sweep_every_path([](Scene& scene, auto& target) { target.set(scene.ids[2], Unseen(1)); });
}

TEST(AFailureChangesNothing, InSettingById) {
    sweep_every_path([](Scene& scene, auto& target) {
        target.set(scene.ids[2], scene.described, static_cast<const Fragile*>(&scene.commons[0]));
    });
}

TEST(AFailureChangesNothing, InAssign) {
    sweep({.call = [](Scene& scene) { scene.world.assign(scene.ids[1], scene.commons[0]); }});
    sweep({.call = [](Scene& scene) {
        scene.world.assign(scene.ids[0], scene.partial, scene.partials.data());
    }});
}

TEST(AFailureChangesNothing, InAdd) {
    sweep_every_path([](Scene& scene, auto& target) { target.template add<Absent>(scene.ids[0]); });
    sweep_every_path([](Scene& scene, auto& target) { target.template add<Common>(scene.ids[1]); });
    sweep_every_path([](Scene& scene, auto& target) { target.template add<Tag>(scene.ids[0]); });
    sweep_every_path([](Scene& scene, auto& target) { target.add(scene.ids[0], scene.described); });
}

TEST(AFailureChangesNothing, InEmplace) {
    sweep_every_path(
        [](Scene& scene, auto& target) { target.template emplace<Absent>(scene.ids[1], 5); });
    sweep_every_path(
        [](Scene& scene, auto& target) { target.template emplace<Common>(scene.ids[1], 5); });
}

struct Pinned {
    explicit Pinned(int number) : value(number) {}
    Pinned(Pinned&&) = delete;

    Fragile value;
};

TEST(AFailureChangesNothing, InReplacingAnImmovableValue) {
    sweep({.prepare =
               [](Scene& scene) {
                   scene.world.component<Pinned>({.storage = Storage::stable});
                   scene.world.emplace<Pinned>(scene.ids[0], 1);
               },
           .call = [](Scene& scene) { scene.world.emplace<Pinned>(scene.ids[0], 2); },
           .finish =
               [](Scene& scene) {
                   const int number = scene.world.get<Pinned>(scene.ids[0]).value.number();
                   scene.world.set(scene.ids[0], Plain{number});
               }});
}

TEST(AFailureChangesNothing, InRemove) {
    sweep_every_path(
        [](Scene& scene, auto& target) { target.template remove<Common>(scene.ids[0]); });
    sweep_every_path(
        [](Scene& scene, auto& target) { target.remove(scene.ids[2], scene.partial); });
}

TEST(AFailureChangesNothing, InTheFirstToggle) {
    sweep_every_path(
        [](Scene& scene, auto& target) { target.template disable<Plain>(scene.ids[3]); },
        Scale::pages);
    sweep_every_path(
        [](Scene& scene, auto& target) { target.disable(scene.ids[2], scene.common); });
    sweep_every_path([](Scene& scene, auto& target) { target.enable(scene.ids[1], scene.common); });
}

} // namespace
} // namespace varve::failure
