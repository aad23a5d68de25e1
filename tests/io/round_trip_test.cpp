#include <thread>

#include "io/checks.hpp"
#include "support/sample.hpp"

namespace varve::test {
namespace {

struct Undeclared {
    int value = 0;
};

struct UndeclaredTag {};

struct Bolted {
    Bolted() = default;
    Bolted(const Bolted& other) : turns(other.turns) {}
    Bolted(Bolted&&) = delete;

    int turns = 0;
    const Bolted* self = this;
};

VARVE_REFLECT(Bolted, "io.Bolted", turns);

const SaveOptions every_form[] = {
    {}, {.compression = Compression::fast}, {.format = SaveFormat::json}};

TEST(Saves, GiveTheSameStateAndTheSameFuture) {
    for (std::uint64_t seed = 0; seed != (only_a_sample() ? 6U : 45U); ++seed) {
        SCOPED_TRACE(seed);
        World original = played_game(seed, 300);
        const Bytes bytes = saved(original, every_form[seed % 3]);
        World copy = seed % 2 == 0 ? World() : played_game(seed + 1000, 100);
        load(copy, bytes).value();
        ASSERT_TRUE(is_in_state(copy, snapshot(original)));

        if (seed % 2 != 0) {
            model::Dice dice[2] = {model::Dice(seed), model::Dice(seed)};
            play(original, dice[0], 100);
            play(copy, dice[1], 100);
            ASSERT_TRUE(is_in_state(copy, snapshot(original)));
        }
    }
}

TEST(Saves, ReplaceTheDeadIdsAndResourcesOfAWorldWithoutEntities) {
    World world = new_game();
    std::vector<Entity> ids(5000);
    world.spawn_batch(ids, Vitals{});
    world.destroy_batch(ids);
    world.set_resource(Owes{3});
    World original = new_game();
    original.spawn(Spot{1, 2});

    load(world, saved(original)).value();
    EXPECT_TRUE(is_in_state(world, snapshot(original)));
    EXPECT_EQ(world.spawn(), original.spawn());
}

TEST(Saves, OfAnEmptyWorldLoad) {
    for (const SaveOptions& form : every_form) {
        World world = played_game(1, 50);
        load(world, saved(World(), form)).value();
        EXPECT_TRUE(is_in_state(world, Snapshot()));
    }
}

TEST(Saves, KeepReferencesAmongRecycledIds) {
    World world;
    const Entity gone = world.spawn();
    world.destroy(gone);
    const Entity post = world.spawn(Spot{7, 8});
    const Entity boat = world.spawn(Anchor{post});
    const Entity wreck = world.spawn(Anchor{gone});

    World copy;
    load(copy, saved(world)).value();
    EXPECT_EQ(copy.get<Spot>(copy.get<Anchor>(boat).to).x, 7);
    EXPECT_FALSE(copy.alive(copy.get<Anchor>(wreck).to));
}

TEST(Saves, SpanManyFramesInMemoryAndInFiles) {
    World world;
    std::vector<Entity> ids(40'000);
    world.spawn_batch(ids, Spot{}, Vitals{true, 5});
    for (std::size_t at = 0; at < ids.size(); at += 97) {
        world.set(ids[at], Spot{static_cast<float>(at), 1});
        world.disable<Vitals>(ids[at]);
        world.destroy(ids[at + 1]);
    }
    world.spawn(Spot{},
                Bag{std::string(700'000, 'y'), std::vector<Spot>(90'000, {1, 2}), {}, {}, {}},
                Fever{9});
    const Folder folder;
    for (const Compression compression : {Compression::none, Compression::small}) {
        save(world, folder.path / "big.varve", {.compression = compression}).value();
        const Bytes bytes = saved(snapshot(world), {.compression = compression});
        EXPECT_EQ(contents_of(folder.path / "big.varve"), bytes);

        Bytes used(3 * bytes.size() + 1'000'000, std::byte{7});
        save(world, used, {.compression = compression}).value();
        EXPECT_EQ(used, bytes);

        LoadReport report;
        World copies[2];
        load(copies[0], folder.path / "big.varve", {.report = &report}).value();
        load(copies[1], bytes).value();
        EXPECT_EQ(state_hash(copies[0]), state_hash(world));
        EXPECT_EQ(state_hash(copies[1]), state_hash(world));
        EXPECT_EQ(report.is_compressed, compression != Compression::none);
    }
}

TEST(Saves, HoldAVeryDeepChainOfParents) {
    World world;
    std::vector<Entity> ids(only_a_sample() ? 20'000 : 1'000'000);
    world.spawn_batch(ids);
    for (std::size_t at = 1; at != ids.size(); ++at) {
        world.hierarchy().attach(ids[at], ids[at - 1]);
    }
    World copy;
    load(copy, saved(world)).value();
    EXPECT_EQ(copy.hierarchy().depth(ids.back()), ids.size() - 1);
}

TEST(Saves, OfASnapshotCanRunBesideTheGame) {
    World world = played_game(3, 200);
    const Snapshot state = snapshot(world);
    Bytes bytes;
    std::thread saver([&] { bytes = saved(state); });
    model::Dice dice(4);
    play(world, dice, 200);
    saver.join();

    load(world, bytes).value();
    EXPECT_TRUE(is_in_state(world, state));
}

TEST(Saves, NameTheTypeThatIsNotDeclared) {
    const auto failure_after = [](auto change) {
        World world;
        change(world, world.spawn());
        Bytes bytes(3);
        const Result<void> done = save(world, bytes);
        EXPECT_TRUE(bytes.empty());
        return done.error();
    };
    const auto names = [](const Failure& failure, std::string_view role) {
        return fails_with(failure, Errc::invalid_component, {role, "Undeclared", "VARVE_REFLECT"});
    };
    EXPECT_TRUE(
        names(failure_after([](World& w, Entity e) { w.add<Undeclared>(e); }), "component"));
    EXPECT_TRUE(
        names(failure_after([](World& w, Entity e) { w.add<UndeclaredTag>(e); }), "component"));
    EXPECT_TRUE(
        names(failure_after([](World& w, Entity) { w.set_resource(Undeclared{}); }), "resource"));
    EXPECT_TRUE(
        names(failure_after([](World& w, Entity e) { w.relations().add<Undeclared>(e, e); }),
              "relation"));
}

TEST(Saves, PassOverTypesThatAreTransientOrOutOfUse) {
    World world;
    world.component<Undeclared>({.transient = true});
    const Entity entity = world.spawn(Spot{1, 2}, Undeclared{5}, UndeclaredTag{});
    world.set_resource(Undeclared{6});
    world.remove<UndeclaredTag>(entity);
    const std::uint64_t hash = state_hash(world);

    load(world, saved(world)).value();
    EXPECT_EQ(state_hash(world), hash);
    EXPECT_FALSE(world.has<Undeclared>(entity));
    EXPECT_EQ(world.resource<Undeclared>().value, 6);
}

TEST(Saves, HoldNamedTagsScalarResourcesAndRenamedComponents) {
    World world;
    world.component<UndeclaredTag>({.name = "flag"});
    world.component<Spot>({.name = "place"});
    const Entity entity = world.spawn(UndeclaredTag{}, Spot{3, 4});
    world.set_resource(42LL);

    World copy;
    copy.component<UndeclaredTag>({.name = "flag"});
    load(copy, saved(world)).value();
    EXPECT_TRUE(is_in_state(copy, snapshot(world)));
    EXPECT_TRUE(copy.has<UndeclaredTag>(entity));
    EXPECT_EQ(copy.get<Spot>(entity).y, 4);
    EXPECT_EQ(copy.resource<long long>(), 42);
}

TEST(Loads, RunOnlyTheObserversOfRestoreAndKeepQueriesWorking) {
    World original;
    original.spawn(Spot{1, 2});
    original.spawn(Spot{3, 4}, Asleep{});
    for (const bool has_entities : {false, true}) {
        World world;
        if (has_entities) {
            world.spawn(Spot{});
        }
        auto changed = world.query<const Spot, Changed<Spot>>();
        changed.each([](const Spot&) {});
        std::string log;
        const Observer adds = world.on_add<Spot>([&](Entity, const Spot&) { log += "add "; });
        const Observer removes =
            world.on_remove<Spot>([&](Entity, const Spot&) { log += "remove "; });
        const Observer restores = world.on_restore([&] { log += std::to_string(world.size()); });

        load(world, saved(original)).value();
        EXPECT_EQ(log, "2");
        EXPECT_EQ(changed.count(), 2U);
    }
}

TEST(Loads, AreMisuseDuringAnIteration) {
    World world;
    world.spawn(Spot{});
    Bytes bytes = saved(world);
    world.each([&](const Spot&) {
        EXPECT_ERROR(Errc::iterating, load(world, bytes));
        EXPECT_ERROR(Errc::iterating, save(world, bytes));
    });
    EXPECT_EQ(bytes, saved(world));
}

TEST(Loads, ReportProgressAndStopIfThatThrows) {
    const Bytes bytes = saved(played_game(5, 100));
    World world;
    std::vector<double> steps;
    load(world, bytes, {.progress = [&](double done) { steps.push_back(done); }}).value();
    EXPECT_TRUE(std::ranges::is_sorted(steps));
    EXPECT_EQ(steps.back(), 1);

    World other;
    const auto cancel = [](double done) { return done == 1 ? throw std::logic_error("stop") : 0; };
    EXPECT_THROW(static_cast<void>(load(other, bytes, {.progress = cancel})), std::logic_error);
    EXPECT_TRUE(is_in_state(other, Snapshot()));
}

TEST(Merges, PointReferencesAtTheCopiesBeforeObserversRun) {
    World level;
    const Entity post = level.spawn(Spot{7, 8});
    const Entity boat = level.spawn(Anchor{post});
    level.names().set(post, "post");
    for (const SaveOptions& form : every_form) {
        World world;
        const Entity harbour = world.spawn(Spot{0, 0});
        float seen = 0;
        const Observer watch = world.on_add<Anchor>(
            [&](Entity, const Anchor& anchor) { seen = world.get<Spot>(anchor.to).x; });

        const EntityMap made = merge(world, saved(level, form)).value();
        EXPECT_EQ(seen, 7);
        EXPECT_EQ(world.get<Anchor>(made[boat]).to, made[post]);
        EXPECT_TRUE(
            fails_with(merge(world, saved(level, form)).error(), Errc::duplicate_name, {"post"}));
        EXPECT_TRUE(merge(world, saved(level, form), {.parent = harbour}));
        EXPECT_EQ(world.size(), 5U);
    }
}

TEST(Saves, HoldComponentsThatCannotMove) {
    World world;
    world.component<Bolted>({.storage = Storage::stable});
    const Entity plate = world.spawn();
    world.add<Bolted>(plate);
    world.get_mut<Bolted>(plate).turns = 3;
    for (const SaveFormat format : {SaveFormat::binary, SaveFormat::json}) {
        World later;
        load(later, saved(world, {.format = format})).value();
        EXPECT_EQ(later.get<Bolted>(plate).turns, 3);
        EXPECT_EQ(later.get<Bolted>(plate).self, &later.get<Bolted>(plate));
    }
}

TEST(Saves, KeepAReservedNameThatCameFromAFile) {
    const std::string_view text = R"({"format": "varve", "version": 1,
        "components": {"varve.Later": {"type": "io.Fever"}, "varve.Reader": {"type": "i8"}},
        "resources": {"varve.Later": {"degrees": 1}, "varve.Reader": 2}})";
    World world;
    LoadReport report;
    load(world, std::as_bytes(std::span(text)), {.report = &report}).value();
    EXPECT_EQ(report.unknown.size(), 2U);
    EXPECT_FALSE(saved(world).empty());
}

TEST(Saves, RefuseAReservedName) {
    for (const char* name : {"varve.i32", "varve.Prefab", "varve.Clocks"}) {
        World world;
        world.component<Spot>({.name = name});
        world.spawn(Spot{});
        Bytes bytes;
        EXPECT_TRUE(fails_with(save(world, bytes).error(), Errc::invalid_name, {name, "reserved"}));
    }
}

TEST(Merges, PointAResourceThatIsAnEntityAtItsCopy) {
    World level;
    const Entity player = level.spawn();
    level.set_resource(player);
    World world;
    world.spawn();
    const EntityMap copies = merge(world, saved(level)).value();
    EXPECT_EQ(world.resource<Entity>(), copies[player]);
}

} // namespace
} // namespace varve::test
