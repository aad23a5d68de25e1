// Observers of several terms, and of pairs.
#include <span>

#include "observer/journal.hpp"

namespace varve::test {
namespace {

class Matching : public JournalTest {
protected:
    template <class... Filters>
    void watch_matches() {
        const auto noting = [this](std::string_view what) {
            return [this, what](Entity entity, const Health& health) {
                note(what, entity, health.hp);
            };
        };
        observers.push_back(world.on_enter<const Health, Filters...>(noting("enter")));
        observers.push_back(world.on_exit<const Health, Filters...>(noting("exit")));
    }

    // An entry such as "add 0 to 1=5" has the source, the target and the damage.
    void watch_pairs() {
        const auto noting = [this](const std::string& what) {
            return [this, what](Entity source, Entity target, const Hit& hit) {
                EXPECT_EQ(&hit, world.relations().try_get<Hit>(source, target));
                note(what + ' ' + std::to_string(source.index()) + " to", target, hit.damage);
            };
        };
        observers.push_back(world.relations().on_add<Hit>(noting("add")));
        observers.push_back(world.relations().on_set<Hit>(noting("set")));
        observers.push_back(world.relations().on_remove<Hit>(noting("remove")));
    }
};

INSTANTIATE_TEST_SUITE_P(, Matching, testing::ValuesIn(storages), storage_name);

TEST_P(Matching, AnEntityEntersWithItsLastTermAndExitsWithItsFirst) {
    watch_matches<Enemy, Without<Frozen>>();
    const Entity entity = world.spawn(Health{1});
    world.add<Enemy>(entity);
    world.set(entity, Health{2});
    world.add<Position>(entity);
    EXPECT_EQ(journal(), "enter 0=1");
    world.add<Frozen>(entity);
    world.remove<Frozen>(entity);
    world.remove<Health>(entity);
    world.remove<Enemy>(entity);
    EXPECT_EQ(journal(), "exit 0=2, enter 0=2, exit 0=2");
    world.destroy(world.spawn(Health{3}, Enemy{}));
    world.destroy(world.spawn(Health{4}, Enemy{}, Frozen{}));
    EXPECT_EQ(journal(), "enter 1=3, exit 1=3");
}

TEST_P(Matching, TogglesAndTheDisabledAndPrefabTagsCount) {
    const Entity entity = world.spawn(Health{1}, Enemy{});
    const Entity parent = world.spawn();
    world.hierarchy().attach(entity, parent);
    watch_matches<Enemy, Without<Frozen>>();
    world.disable<Health>(entity);
    world.disable<Health>(entity);
    world.assign(entity, Health{2});
    world.set(entity, Health{3});
    EXPECT_EQ(journal(), "exit 0=1, enter 0=3");
    world.add<Frozen>(entity);
    world.disable<Frozen>(entity);
    EXPECT_EQ(journal(), "exit 0=3, enter 0=3");
    world.hierarchy().disable_subtree(parent);
    world.hierarchy().enable_subtree(parent);
    world.hierarchy().attach(parent, world.spawn(Prefab{}, Health{9}, Enemy{}));
    EXPECT_EQ(journal(), "exit 0=3, enter 0=3, exit 0=3");
}

TEST_P(Matching, BatchesAndBuffersFireTheirNetTransitions) {
    watch_matches<AnyOf<Enemy, Frozen>>();
    Ids e(3);
    world.spawn_batch(e, Health{1}, Enemy{});
    world.remove_batch<Enemy>(Ids{e[2], e[2]});
    EXPECT_EQ(sorted_journal(), "enter 0=1, enter 1=1, enter 2=1, exit 2=1");

    Commands commands(world);
    commands.remove<Enemy>(e[0]);
    commands.add<Frozen>(e[0]);
    commands.disable<Enemy>(e[1]);
    commands.add<Frozen>(e[2]);
    commands.set(e[2], Health{2});
    commands.apply();
    EXPECT_EQ(journal(), "exit 1=1, enter 2=2");
    world.clear<Health>();
    EXPECT_EQ(sorted_journal(), "exit 0=1, exit 2=2");
}

TEST_P(Matching, APairCanBeATerm) {
    const Ids e = {world.spawn(Health{1}), world.spawn(), world.spawn()};
    watch_matches<Related<Hit>>();
    world.relations().add_batch<Hit>(Ids{e[0], e[0]}, Ids{e[1], e[2]});
    world.relations().remove<Hit>(e[0], e[1]);
    EXPECT_EQ(journal(), "enter 0=1");
    world.destroy(e[2]);
    EXPECT_EQ(journal(), "exit 0=1");
}

TEST_P(Matching, ACallbackGetsOptionalAndWritableTerms) {
    const Observer typed = world.on_enter<Health, Optional<const Mass>>(
        [](Entity, Health& health, const Mass* mass) { health.hp = mass ? mass->kg : -1; });
    const Term terms[] = {{world.component<Health>()}, {world.component<Frozen>(), Use::without}};
    const Observer by_id =
        world.on_exit(terms, [this](Entity entity, std::span<void* const> values) {
            note("exit", entity, static_cast<const Health*>(values[0])->hp);
        });
    world.add<Frozen>(world.spawn(Health{}, Mass{3}));
    world.add<Frozen>(world.spawn(Health{}));
    EXPECT_EQ(journal(), "exit 0=3, exit 1=-1");
}

TEST_P(Matching, TermsThatNoChangeAnnouncesAreRefused) {
    const ComponentId health = world.component<Health>();
    const ComponentId shared = world.component<Hit>({.on_instantiate = OnInstantiate::share});
    for (const Term& term :
         {Term{health, Use::changed}, Term{health, Use::added}, Term{health, Use::from_parent},
          Term{shared, Use::read}, Term{health, Use::without}, Term{health, Use::optional_read}}) {
        EXPECT_ERROR(Errc::invalid_query,
                     world.on_enter({&term, 1}, [](Entity, std::span<void* const>) {}));
    }
}

TEST_P(Matching, PairsFireAsComponentsDo) {
    const Ids e = spawn_movers(world, 3);
    watch_pairs();
    world.set(e[0], Hit{9});
    world.relations().add<Hit>(e[0], e[1]);
    world.relations().add<Hit>(e[0], e[1]);
    world.relations().set(e[0], e[1], Hit{1});
    world.relations().get_mut<Hit>(e[0], e[1]).damage = 2;
    world.relations().remove<Hit>(e[0], e[1]);
    EXPECT_EQ(journal(), "add 0 to 1=0, set 0 to 1=1, remove 0 to 1=2");

    world.relations().add_batch<Hit>(Ids{e[0], e[1], e[1], e[2]}, Ids{e[1], e[1], e[2], e[0]});
    journal();
    world.destroy(e[1]);
    EXPECT_EQ(sorted_journal(), "remove 0 to 1=0, remove 1 to 1=0, remove 1 to 2=0");
    world.relations().clear<Hit>();
    EXPECT_EQ(journal(), "remove 2 to 0=0");
}

TEST_P(Matching, AReplacedPairIsRemovedAndASymmetricOneIsToldBothWays) {
    world.relations().define<Hit>({.exclusive = true, .symmetric = true});
    const Ids e = spawn_movers(world, 3);
    watch_pairs();
    world.relations().add<Hit>(e[1], e[0]);
    EXPECT_EQ(sorted_journal(), "add 0 to 1=0, add 1 to 0=0");
    world.relations().add<Hit>(e[2], e[0]);
    EXPECT_EQ(sorted_journal(), "add 0 to 2=0, add 2 to 0=0, remove 0 to 1=0, remove 1 to 0=0");
}

TEST_P(Matching, ABufferOfPairsFiresItsNetTransitions) {
    const Ids e = spawn_movers(world, 3);
    world.relations().set_batch(Ids{e[0], e[0]}, Ids{e[1], e[2]}, Hit{1});
    watch_pairs();
    Commands commands(world);
    commands.remove_targets<Hit>(e[0]);
    commands.set_pair(e[0], e[1], Hit{2});
    commands.add_pair<Hit>(e[1], e[2]);
    commands.remove_pair<Hit>(e[1], e[2]);
    commands.set_pair(e[2], e[0], Hit{3});
    commands.set_pair(e[2], e[0], Hit{4});
    commands.apply();
    EXPECT_EQ(sorted_journal(), "add 2 to 0=4, remove 0 to 2=1, set 0 to 1=2, set 2 to 0=4");
}

} // namespace
} // namespace varve::test
