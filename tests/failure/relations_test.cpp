// The verbs for pairs, and reads that follow them.
#include "failure/links.hpp"

namespace varve::failure {
namespace {

template <class R>
void sweep_set(std::size_t source, std::size_t target, const Step& prepare = add_links) {
    sweep_links({.prepare = prepare,
                 .direct =
                     [=](Scene& scene) {
                         const R value(1);
                         scene.world.relations().set(scene.ids[source], scene.ids[target], value);
                     },
                 .record =
                     [=](Scene& scene) {
                         const R value(1);
                         scene.commands.set_pair(scene.ids[source], scene.ids[target], value);
                     }});
}

// As long as `scattered`, with one target of many sources.
std::vector<Entity> targets_for(const Scene& scene) {
    std::vector<Entity> targets(scene.scattered.rbegin(), scene.scattered.rend());
    std::fill_n(targets.begin(), 5, scene.ids[1]);
    return targets;
}

TEST(AFailureChangesNothing, InDefiningARelation) {
    sweep(
        {.prepare = define_links,
         .call = [](Scene& scene) { scene.world.relations().define<Unseen>({.exclusive = true}); },
         .finish =
             [](Scene& scene) {
                 const ComponentId id = scene.world.find_component<Unseen>();
                 const bool defined = id && scene.world.relations().options(id).exclusive;
                 scene.keep(defined ? scene.ids[0] : Entity{});
             },
         .scale = Scale::one});
}

TEST(AFailureChangesNothing, InSettingAPair) {
    sweep_set<Owes>(6, 2, define_links);
    sweep_set<Owes>(6, 2);
    sweep_set<Owes>(6, 1);
    sweep_set<Unseen>(6, 1);
}

TEST(AFailureChangesNothing, InAPairThatReplacesTwoOthers) {
    sweep_set<Weds>(9, 10);
}

TEST(AFailureChangesNothing, InAddingAPair) {
    sweep_links(
        {.direct =
             [](Scene& scene) { scene.world.relations().add<Owes>(scene.ids[7], scene.ids[2]); },
         .record =
             [](Scene& scene) { scene.commands.add_pair<Owes>(scene.ids[7], scene.ids[2]); }});
    sweep_links({.direct =
                     [](Scene& scene) {
                         scene.world.relations().add(scene.ids[7], scene.described, scene.ids[2]);
                     },
                 .record =
                     [](Scene& scene) {
                         scene.commands.add_pair(scene.ids[7], scene.described, scene.ids[2]);
                     }});
}

TEST(AFailureChangesNothing, InABatchOfPairs) {
    sweep_links({.direct = [](Scene& scene) {
        scene.world.relations().add_batch<Needs>(scene.scattered, targets_for(scene));
    }});
    sweep_links({.direct = [](Scene& scene) {
        scene.world.relations().set_batch(scene.scattered, targets_for(scene), Weds(1));
    }});
    sweep_links({.direct = [](Scene& scene) {
        const ComponentColumn column{scene.owes, scene.commons.data(), scene.commons.size()};
        scene.world.relations().set_batch(scene.scattered, targets_for(scene), column);
    }});
}

TEST(AFailureChangesNothing, InRemovingPairs) {
    sweep_links(
        {.direct =
             [](Scene& scene) { scene.world.relations().remove<Owes>(scene.ids[6], scene.ids[0]); },
         .record =
             [](Scene& scene) { scene.commands.remove_pair<Owes>(scene.ids[6], scene.ids[0]); }});
    sweep_links({.direct = [](Scene& scene) {
        scene.world.relations().remove_batch<Owes>(std::array{scene.ids[7], scene.ids[6]},
                                                   std::array{scene.ids[1], scene.ids[0]});
    }});
    sweep_links(
        {.direct = [](Scene& scene) { scene.world.relations().remove_targets<Owes>(scene.ids[6]); },
         .record = [](Scene& scene) { scene.commands.remove_targets<Owes>(scene.ids[6]); }});
    sweep_links(
        {.direct = [](Scene& scene) { scene.world.relations().remove_sources<Owes>(scene.ids[1]); },
         .record = [](Scene& scene) { scene.commands.remove_sources<Owes>(scene.ids[1]); }});
    sweep_links({.direct = [](Scene& scene) { scene.world.relations().clear<Weds>(); },
                 .record = [](Scene& scene) { scene.commands.clear_pairs<Weds>(); }});
}

TEST(AFailureChangesNothing, InFollowingPairs) {
    sweep({.prepare = add_links,
           .call =
               [](Scene& scene) {
                   World& world = scene.world;
                   std::vector<Entity> rows =
                       world.relations().reachable_sources<Needs>(scene.ids[4]);
                   const auto list = [&](Entity entity, std::span<void* const>) {
                       rows.push_back(entity);
                   };
                   world.query({{scene.owes, Use::related}}).each(list);
                   world.query({{scene.common, Use::read}})
                       .related_to(world.component<Needs>(), scene.ids[4])
                       .each(list);
                   scene.keep(rows);
               },
           .scale = Scale::mixed});
}

TEST(AFailureChangesNothing, InChangingLinksDuringAnIteration) {
    sweep_links({.direct = [](Scene& scene) {
        std::vector<Entity> rows;
        scene.world.query({{scene.owes, Use::related}})
            .each([&](Entity entity, std::span<void* const>) {
                if (rows.empty()) {
                    scene.world.relations().clear<Owes>();
                }
                rows.push_back(entity);
            });
        scene.keep(rows);
    }});
}

} // namespace
} // namespace varve::failure
