// The verbs of prefabs.
#include "failure/links.hpp"

namespace varve::failure {
namespace {

// `Prefabs` and `Commands` spell their verbs alike.
template <class Verb>
void sweep_prefabs(Verb verb, Scale scale = Scale::mixed, const Step& prepare = add_links) {
    sweep_links({.prepare = prepare,
                 .direct =
                     [verb](Scene& scene) {
                         Prefabs prefabs = scene.world.prefabs();
                         verb(scene, prefabs);
                     },
                 .record = [verb](Scene& scene) { verb(scene, scene.commands); },
                 .scale = scale});
}

TEST(AFailureChangesNothing, InMakingAPrefabOfATree) {
    sweep_links({.direct = [](Scene& scene) { scene.world.add<Prefab>(scene.ids[0]); },
                 .record = [](Scene& scene) { scene.commands.add<Prefab>(scene.ids[0]); }});
}

TEST(AFailureChangesNothing, InInstantiate) {
    const auto instantiate = [](Scene& scene, auto& target) {
        scene.keep(target.instantiate(scene.prefab));
    };
    sweep_prefabs(instantiate);
    sweep_prefabs(instantiate, Scale::one, [](Scene& scene) {
        define_links(scene);
        scene.prefab = scene.world.spawn(Prefab{}, Common(1), Absent(2));
    });
}

TEST(AFailureChangesNothing, InInstantiatingMany) {
    sweep_prefabs([](Scene& scene, auto& target) {
        std::vector<Entity> roots(3);
        target.instantiate(scene.variant, roots);
        scene.keep(roots);
    });
}

TEST(AFailureChangesNothing, InMakingAVariant) {
    sweep_links({.prepare =
                     [](Scene& scene) {
                         add_links(scene);
                         scene.world.add<Prefab>(scene.ids[2]);
                     },
                 .direct =
                     [](Scene& scene) {
                         scene.keep(scene.world.prefabs().variant({scene.variant, scene.ids[2]}));
                     }});
}

TEST(AFailureChangesNothing, InInherit) {
    sweep_prefabs([](Scene& scene, auto& target) { target.inherit(scene.ids[1], scene.variant); });
}

TEST(AFailureChangesNothing, InAnInheritThatMergesNamesakes) {
    sweep_prefabs([](Scene& scene, auto& target) { target.inherit(scene.ids[0], scene.prefab); },
                  Scale::one,
                  [](Scene& scene) {
                      add_links(scene);
                      Names names = scene.world.names();
                      const Entity turret = scene.world.hierarchy().children(scene.prefab).front();
                      names.set(scene.ids[3], names.get(turret));
                  });
}

TEST(AFailureChangesNothing, InAddingASlot) {
    sweep_links(
        {.prepare =
             [](Scene& scene) {
                 define_links(scene);
                 scene.world.hierarchy().attach(scene.ids[1], scene.ids[0]);
                 scene.world.add<Prefab>(scene.ids[0]);
             },
         .direct =
             [](Scene& scene) { scene.world.prefabs().add_slot(scene.ids[0], scene.ids[1]); }});
}

TEST(AFailureChangesNothing, InOverride) {
    sweep_links(
        {.direct = [](Scene& scene) { scene.world.prefabs().override<Shared>(scene.instance); },
         .scale = Scale::mixed});
}

TEST(AFailureChangesNothing, InAQueryOfASharedComponent) {
    sweep({.prepare = add_links,
           .call =
               [](Scene& scene) {
                   std::vector<Entity> rows;
                   scene.world.each([&](Entity entity, const Shared&) { rows.push_back(entity); });
                   EXPECT_EQ(rows, std::vector{scene.instance});
               },
           .scale = Scale::mixed});
}

} // namespace
} // namespace varve::failure
