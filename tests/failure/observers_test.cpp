// Registering observers, events, and the verbs for components while they are observed.
#include "failure/links.hpp"

namespace varve::failure {
namespace {

void define_and_watch(Scene& scene) {
    define_links(scene);
    watch(scene);
}

template <class Verb>
void sweep_observed(Verb verb) {
    {
        SCOPED_TRACE("called directly");
        sweep({.prepare = define_and_watch,
               .call = [verb](Scene& scene) { verb(scene, scene.world); },
               .scale = Scale::mixed});
    }
    SCOPED_TRACE("while applying");
    const auto record = [verb](Scene& scene) {
        define_and_watch(scene);
        verb(scene, scene.commands);
    };
    sweep({.prepare = record, .call = apply_commands, .scale = Scale::mixed});
}

// Its copy can throw, and a leak of it shows.
struct Listener {
    Scene* scene = nullptr;
    const Fragile held{1};

    template <class... Rest>
    void operator()(Entity entity, const Rest&... /*rest*/) const {
        scene->told.push_back(to_string(entity));
    }
};

void sweep_registration(Observer (*observe)(World&, const Scene&, Listener)) {
    sweep({.prepare = define_links,
           .call = [=](Scene& scene) { observe(scene.world, scene, {&scene}).release(); },
           .finish =
               [](Scene& scene) {
                   scene.world.set(scene.ids[1], Unseen(1));
                   scene.world.relations().add<Unseen>(scene.ids[2], scene.ids[3]);
                   scene.world.emit(scene.ids[4], Unseen(2));
               },
           .scale = Scale::one});
}

TEST(AFailureChangesNothing, InRegisteringAnObserver) {
    sweep_registration([](World& world, const Scene&, Listener listener) {
        return world.on_add<Unseen>(std::move(listener));
    });
    sweep_registration([](World& world, const Scene&, Listener listener) {
        return world.on_enter<const Common, With<Unseen>>(std::move(listener));
    });
    sweep_registration([](World& world, const Scene&, Listener listener) {
        return world.relations().on_add<Unseen>(std::move(listener));
    });
    sweep_registration([](World& world, const Scene& scene, Listener listener) {
        return world.on_event<Unseen>(scene.ids[4], std::move(listener));
    });
}

TEST(AFailureChangesNothing, InEmit) {
    sweep_links({.prepare = define_links,
                 .direct = [](Scene& scene) { scene.world.emit(scene.ids[0], Absent(1)); },
                 .record = [](Scene& scene) { scene.commands.emit(scene.ids[0], Absent(1)); }});
}

TEST(AFailureTellsNoObserver, InSpawning) {
    sweep_observed([](Scene& scene, auto& target) {
        scene.keep(target.spawn(scene.commons[0], scene.partials[0]));
    });
    sweep_observed([](Scene& scene, auto& target) {
        target.spawn_columns(scene.spawned, scene.commons, scene.plains);
        scene.keep(scene.spawned);
    });
}

TEST(AFailureTellsNoObserver, InSet) {
    sweep_observed([](Scene& scene, auto& target) { target.set(scene.ids[3], scene.partials[0]); });
    sweep_observed([](Scene& scene, auto& target) { target.set(scene.ids[2], scene.commons[0]); });
    sweep_observed(
        [](Scene& scene, auto& target) { target.set_batch(scene.scattered, scene.partials); });
}

TEST(AFailureTellsNoObserver, InRemove) {
    sweep_observed([](Scene& scene, auto& target) { target.remove(scene.ids[2], scene.common); });
    sweep_observed(
        [](Scene& scene, auto& target) { target.remove_batch(scene.scattered, scene.common); });
    sweep_observed([](Scene& scene, auto& target) { target.clear(scene.partial); });
}

TEST(AFailureTellsNoObserver, InAToggle) {
    sweep_observed([](Scene& scene, auto& target) { target.disable(scene.ids[3], scene.common); });
}

TEST(AFailureTellsNoObserver, InDestroy) {
    sweep_observed([](Scene& scene, auto& target) { target.destroy(scene.ids[3]); });
    sweep_observed([](Scene& scene, auto& target) { target.destroy_batch(scene.scattered); });
}

} // namespace
} // namespace varve::failure
