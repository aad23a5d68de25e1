#include "io/checks.hpp"
#include "support/sample.hpp"

namespace varve::test {
namespace {

struct Rope {
    int length = 0;
    int colour = 0;
};

[[maybe_unused]] std::uint64_t varve_hash(const Rope& rope) {
    return static_cast<std::uint64_t>(rope.length);
}

VARVE_REFLECT(Rope, "io.Rope", length, colour);

TEST(Deltas, LeadBetweenAnyTwoStates) {
    for (std::uint64_t seed = 0; seed != (only_a_sample() ? 3U : 30U); ++seed) {
        World sender = new_game();
        World receiver;
        model::Dice dice(seed);
        std::vector<Snapshot> states = {Snapshot()};
        Snapshot held;
        for (int step = 0; step != 30; ++step) {
            SCOPED_TRACE(testing::Message() << "seed " << seed << ", step " << step);
            if (dice.one_in(8)) {
                restore(sender, dice.among(states));
            }
            play(sender, dice, static_cast<int>(dice.below(dice.one_in(3) ? 80 : 6)));
            states.push_back(snapshot(sender));
            const Snapshot next = dice.one_in(6)    ? dice.among(states)
                                  : dice.one_in(12) ? snapshot(played_game(seed + 99, 100))
                                                    : states.back();
            const DeltaOptions options{step % 5 == 0 ? Compression::fast : Compression::none};
            const Result<void> applied =
                apply_delta(receiver, make_delta(held, next, options).value());
            ASSERT_TRUE(applied) << applied.error().message << '\n' << to_string(diff(held, next));
            ASSERT_TRUE(is_in_state(receiver, next));
            held = next;
        }
    }
}

TEST(Deltas, HoldOnlyWhatChanged) {
    World world;
    std::vector<Entity> ids(20'000);
    world.spawn_batch(ids, Spot{}, Vitals{});
    world.hierarchy().attach_batch(std::span(ids).subspan(1), ids[0]);
    World receiver;
    load(receiver, saved(world)).value();
    const auto size_after = [&](auto change) {
        const Snapshot before = snapshot(world);
        change();
        const Bytes delta = make_delta(before, snapshot(world)).value();
        apply_delta(receiver, delta).value();
        return delta.size();
    };
    EXPECT_LT(size_after([] {}), 80U);
    EXPECT_LT(size_after([&] { world.each([](Spot&) {}); }), 80U);
    EXPECT_LT(size_after([&] { world.set(ids[9000], Spot{1, 1}); }), 130U);
    EXPECT_LT(size_after([&] { world.destroy(ids[5]); }), 130U);
    EXPECT_LT(size_after([&] { world.names().set(ids[6], "six"); }), 130U);
    EXPECT_LT(size_after([&] { world.hierarchy().attach(world.spawn(Spot{}, Vitals{}), ids[0]); }),
              300U);
    EXPECT_EQ(state_hash(receiver), state_hash(world));
}

TEST(Deltas, AreRefusedByAWorldInAnotherState) {
    World world = played_game(1, 100);
    const Snapshot before = snapshot(world);
    world.spawn(Spot{});
    const Bytes delta = make_delta(before, snapshot(world)).value();
    const Snapshot after = snapshot(world);

    EXPECT_TRUE(fails_with(apply_delta(world, delta).error(), Errc::wrong_base));
    EXPECT_TRUE(
        fails_with(apply_delta(world, delta, {DeltaCheck::changes}).error(), Errc::corrupt));
    EXPECT_TRUE(
        fails_with(apply_delta(world, saved(world)).error(), Errc::incompatible, {"not a delta"}));
    EXPECT_TRUE(fails_with(load(world, delta).error(), Errc::incompatible, {"apply_delta"}));
    EXPECT_TRUE(is_in_state(world, after));
}

TEST(Deltas, MarkOnlyWhatTheyWriteAndLeaveTransientComponents) {
    World sender;
    std::vector<Entity> ids(300);
    sender.spawn_batch(ids, Spot{});
    World receiver;
    receiver.component<Fever>({.transient = true});
    load(receiver, saved(sender)).value();
    receiver.set(ids[7], Fever{39});
    auto changed = receiver.query<const Spot, Changed<Spot>>();
    changed.each([](const Spot&) {});
    int restores = 0;
    const Observer watch = receiver.on_restore([&] { ++restores; });

    const Snapshot before = snapshot(sender);
    sender.set(ids[7], Spot{1, 2});
    apply_delta(receiver, make_delta(before, snapshot(sender)).value()).value();
    EXPECT_EQ(changed.count(), 1U);
    EXPECT_EQ(receiver.get<Fever>(ids[7]).degrees, 39);
    EXPECT_EQ(restores, 1);
}

TEST(Deltas, ReachAReceiverWithOtherFieldsIfHashesAreNotChecked) {
    World sender;
    const Type old = Type::structure("io.Fever", {{"degrees", Type::of<std::int8_t>()}});
    const std::int8_t degrees = -40;
    const Entity entity = sender.spawn();
    sender.set(entity, sender.component(old.component()), &degrees);
    const Bytes delta = make_delta(Snapshot(), snapshot(sender)).value();

    World receiver;
    EXPECT_TRUE(fails_with(apply_delta(receiver, delta).error(), Errc::incompatible,
                           {"DeltaCheck::changes"}));
    EXPECT_EQ(receiver.size(), 0U);
    apply_delta(receiver, delta, {DeltaCheck::changes}).value();
    EXPECT_EQ(receiver.get<Fever>(entity).degrees, -40);
}

TEST(Deltas, CarryTheFieldsThatAHashLeavesOut) {
    World sender;
    const Entity post = sender.spawn(Rope{});
    sender.relations().set(post, post, Rope{});
    const Snapshot before = snapshot(sender);
    sender.set(post, Rope{0, 1});
    sender.relations().set(post, post, Rope{0, 2});

    World receiver = fork(before);
    apply_delta(receiver, make_delta(before, snapshot(sender)).value()).value();
    EXPECT_EQ(saved(receiver), saved(sender));
}

} // namespace
} // namespace varve::test
