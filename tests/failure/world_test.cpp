// The world as a whole: its birth and death, types, resources and memory.
#include <memory>
#include <string>

#include "failure/sweep.hpp"

namespace varve::failure {
namespace {

TEST(AFailureChangesNothing, InMakingAWorld) {
    sweep({.call = [](Scene& scene) {
        World other({.memory = &scene.memory});
        scene.keep(other.spawn(Common(1), Plain{2}));
    }});
}

TEST(AFailureChangesNothing, InDestroyingAWorldBeforeItsQueriesAndBuffers) {
    sweep({.call = [](Scene& scene) {
        Query<Common> query;
        auto other = std::make_unique<World>(WorldOptions{.memory = &scene.memory});
        query = other->query<Common>();
        Commands commands(*other);
        other->spawn(Common(1));
        other->set_resource(Common(2));
        commands.spawn(Common(3));
        other.reset();
    }});
}

TEST(AFailureChangesNothing, InRegisteringAType) {
    sweep({.call = [](Scene& scene) {
        scene.world.component<Unseen>({.name = "unseen", .storage = Storage::sparse});
        EXPECT_TRUE(scene.world.find_component("unseen"));
        scene.world.add<Unseen>(scene.ids[0]);
    }});
}

// Enough to make every index of types grow. A retry finds the earlier ones already there.
TEST(AFailureChangesNothing, InDescribingManyTypes) {
    sweep({.call = [](Scene& scene) {
        for (std::size_t i = 0; i < 12; ++i) {
            const std::string name = "a type with the number " + std::to_string(i);
            const ComponentId id =
                scene.world.component(describe_fragile(name, static_cast<Storage>(i % 4)));
            EXPECT_EQ(scene.world.find_component(name), id);
        }
    }});
}

TEST(AFailureChangesNothing, InSettingAResource) {
    sweep({.call = [](Scene& scene) { scene.world.set_resource(scene.commons[0]); }});
    sweep({.call = [](Scene& scene) { scene.world.emplace_resource<Unseen>(1); }});
    sweep({.call = [](Scene& scene) {
        scene.world.set_resource(scene.described, scene.commons.data());
    }});
}

TEST(AFailureChangesNothing, InRemovingAResource) {
    sweep({.call = [](Scene& scene) { scene.world.remove_resource<Common>(); }});
}

TEST(AFailureChangesNothing, InShrink) {
    sweep({.prepare =
               [](Scene& scene) {
                   scene.world.set_batch(scene.scattered, Absent(1));
                   scene.world.destroy_batch(scene.scattered);
               },
           .call = [](Scene& scene) { scene.world.shrink(); },
           .finish = [](Scene& scene) { scene.world.spawn(Common(1), Plain{2}, Absent(3)); },
           .scale = Scale::pages});
}

} // namespace
} // namespace varve::failure
