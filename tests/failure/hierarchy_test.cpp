// The verbs of the hierarchy and of names, and destruction that follows links.
#include "failure/links.hpp"

namespace varve::failure {
namespace {

// `Hierarchy` and `Commands` spell their verbs alike.
template <class Verb>
void sweep_hierarchy(Verb verb, const Step& prepare = add_links, Scale scale = Scale::one) {
    sweep_links({.prepare = prepare,
                 .direct =
                     [verb](Scene& scene) {
                         Hierarchy hierarchy = scene.world.hierarchy();
                         verb(scene, hierarchy);
                     },
                 .record = [verb](Scene& scene) { verb(scene, scene.commands); },
                 .scale = scale});
}

std::span<const Entity> last_ids(const Scene& scene) {
    return std::span(scene.ids).subspan(4);
}

TEST(AFailureChangesNothing, InAttach) {
    const auto attach = [](Scene& scene, auto& target) {
        target.attach(scene.ids[2], scene.ids[15]);
    };
    sweep_hierarchy(attach, define_links);
    sweep_hierarchy(attach);
    sweep_hierarchy(
        [](Scene& scene, auto& target) { target.attach_before(scene.ids[5], scene.ids[1]); });
}

TEST(AFailureChangesNothing, InAttachBatch) {
    const auto attach = [](Scene& scene, auto& target) {
        target.attach_batch(last_ids(scene), scene.ids[1]);
    };
    sweep_hierarchy(attach, define_links);
    sweep_hierarchy(attach);
}

TEST(AFailureChangesNothing, InAttachingUnderAPrefab) {
    sweep_hierarchy([](Scene& scene, auto& target) { target.attach(scene.ids[0], scene.prefab); },
                    add_links, Scale::mixed);
    sweep_hierarchy(
        [](Scene& scene, auto& target) { target.attach_batch(last_ids(scene), scene.prefab); });
}

TEST(AFailureChangesNothing, InDetach) {
    sweep_hierarchy([](Scene& scene, auto& target) { target.detach(scene.ids[2]); });
    sweep_hierarchy([](Scene& scene, auto& target) { target.detach_batch(scene.scattered); });
}

TEST(AFailureChangesNothing, InReorder) {
    sweep_hierarchy([](Scene& scene, auto& target) {
        target.reorder(scene.ids[0], std::array{scene.ids[3], scene.ids[1], scene.ids[2]});
    });
}

TEST(AFailureChangesNothing, InTogglingASubtree) {
    sweep_hierarchy([](Scene& scene, auto& target) { target.disable_subtree(scene.ids[0]); },
                    add_links, Scale::mixed);
    sweep_hierarchy([](Scene& scene, auto& target) { target.enable_subtree(scene.ids[2]); },
                    [](Scene& scene) {
                        add_links(scene);
                        scene.world.hierarchy().disable_subtree(scene.ids[0]);
                        scene.world.shrink();
                    });
}

TEST(AFailureChangesNothing, InNaming) {
    const std::string name(300, 'n');
    for (const auto prepare : {define_links, add_links}) {
        sweep_links({.prepare = prepare,
                     .direct = [&](Scene& scene) { scene.world.names().set(scene.ids[4], name); },
                     .record = [&](Scene& scene) { scene.commands.set_name(scene.ids[4], name); }});
    }
    sweep_links({.direct = [](Scene& scene) { scene.world.names().remove(scene.ids[4]); },
                 .record = [](Scene& scene) { scene.commands.remove_name(scene.ids[4]); }});
}

TEST(AFailureChangesNothing, InADestroyThatCascades) {
    sweep_links({.direct = [](Scene& scene) { scene.world.destroy(scene.ids[0]); },
                 .record = [](Scene& scene) { scene.commands.destroy(scene.ids[0]); },
                 .scale = Scale::mixed});
    const auto victims = [](const Scene& scene) {
        return std::array{scene.ids[4], scene.prefab, scene.ids[2], scene.ids[9]};
    };
    sweep_links({.direct = [&](Scene& scene) { scene.world.destroy_batch(victims(scene)); },
                 .record = [&](Scene& scene) { scene.commands.destroy_batch(victims(scene)); }});
}

TEST(AFailureChangesNothing, InAQueryThatReadsParentsFirst) {
    sweep({.prepare = add_links,
           .call =
               [](Scene& scene) {
                   std::vector<Entity> rows;
                   scene.world.query({{scene.common, Use::read}, {scene.partial, Use::from_parent}})
                       .parents_first()
                       .each([&](Entity entity, std::span<void* const> values) {
                           rows.push_back(values[1] != nullptr ? entity : Entity{});
                       });
                   scene.keep(rows);
               },
           .scale = Scale::mixed});
}

TEST(AFailureChangesNothing, InShrinkingLinks) {
    sweep({.prepare =
               [](Scene& scene) {
                   add_links(scene);
                   scene.world.destroy(scene.ids[2]);
               },
           .call = [](Scene& scene) { scene.world.shrink(); },
           .finish = [](Scene& scene) { scene.world.names().set(scene.ids[7], "later"); },
           .scale = Scale::one});
}

} // namespace
} // namespace varve::failure
