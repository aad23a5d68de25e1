// Making and running queries.
#include "failure/sweep.hpp"

namespace varve::failure {
namespace {

int sort_key(const void* value) {
    return static_cast<const Fragile*>(value)->number();
}

void run_last_query(Scene& scene) {
    std::vector<Entity> rows;
    scene.queries.back().each(
        [&](Entity entity, std::span<void* const>) { rows.push_back(entity); });
    scene.keep(rows);
}

void query_common(Scene& scene) {
    scene.queries.push_back(scene.world.query({{scene.common, Use::read}}));
}

void sort_last_query(Scene& scene) {
    scene.queries.back().sort_by(scene.common,
                                 [held = Fragile(1)](const void* left, const void* right) {
                                     return sort_key(left) > sort_key(right);
                                 });
}

void group_last_query(Scene& scene) {
    scene.queries.back().group_by(
        scene.common, [held = Fragile(1)](const void* value) { return sort_key(value) % 3; });
}

// Gives a query that tracks changes something to find.
void change_some_values(Scene& scene) {
    scene.world.set(scene.ids[4], Common(1));
    scene.world.set(scene.ids[5], Partial(2));
}

TEST(AFailureChangesNothing, InMakingATypedQuery) {
    sweep({.call = [](Scene& scene) {
        const auto query =
            scene.world.query<const Common, Optional<const Plain>, Without<Unseen>>();
        std::vector<Entity> rows;
        for (const auto [entity, common, plain] : query) {
            rows.push_back(entity);
        }
        scene.keep(rows);
    }});
}

TEST(AFailureChangesNothing, InMakingAQueryThatTracksChanges) {
    sweep({.call =
               [](Scene& scene) {
                   scene.queries.push_back(scene.world.query(
                       {{scene.common, Use::changed}, {scene.partial, Use::added}}));
               },
           .finish = change_some_values});
}

TEST(AFailureChangesNothing, InTheFirstRunOfAQueryThatTracksChanges) {
    for (const Use use : {Use::changed, Use::added}) {
        sweep({.prepare =
                   [use](Scene& scene) {
                       scene.queries.push_back(scene.world.query({{scene.partial, use}}));
                   },
               .call = run_last_query,
               .finish = change_some_values,
               .scale = Scale::pages});
    }
}

TEST(AFailureChangesNothing, InRunningAQueryThatHasNewTablesToMatch) {
    sweep({.prepare =
               [](Scene& scene) {
                   query_common(scene);
                   run_last_query(scene);
                   scene.world.add<Tag>(scene.ids[0]);
                   scene.world.add<Tag>(scene.ids[1]);
                   scene.world.add<Absent>(scene.ids[2]);
                   scene.world.add<Absent>(scene.ids[3]);
               },
           .call = run_last_query});
}

TEST(AFailureChangesNothing, InAnUncachedQuery) {
    sweep({.call = [](Scene& scene) {
        std::vector<Entity> rows;
        scene.world.each<Without<Plain>>(
            [&](Entity entity, const Common&, const Partial*) { rows.push_back(entity); });
        EXPECT_EQ((scene.world.count<Common, Without<Plain>>()), rows.size());
        scene.keep(rows);
    }});
}

TEST(AFailureChangesNothing, InGivingAQueryAnOrder) {
    sweep({.prepare = query_common, .call = sort_last_query});
    sweep({.prepare = query_common, .call = group_last_query});
}

TEST(AFailureChangesNothing, InRunningASortedAndGroupedQuery) {
    sweep({.prepare =
               [](Scene& scene) {
                   query_common(scene);
                   sort_last_query(scene);
                   group_last_query(scene);
               },
           .call = run_last_query});
}

TEST(AFailureChangesNothing, InSpawningDuringAnIteration) {
    sweep({.call = [](Scene& scene) {
        bool first = true;
        scene.world.each([&](const Common&) {
            if (std::exchange(first, false)) {
                scene.world.spawn_columns(scene.spawned, scene.commons, scene.plains);
            }
        });
        scene.keep(scene.spawned);
    }});
}

} // namespace
} // namespace varve::failure
