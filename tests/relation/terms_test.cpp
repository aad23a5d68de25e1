#include <cstddef>
#include <cstdint>
#include <random>
#include <span>

#include <varve/history.hpp>

#include "relation/fixture.hpp"

namespace varve::test {
namespace {

LINK_SUITE(LinkTerms);

using Propagation = Query<const Position, Health, FromParent<const Health>>;

// Gives each `Health` the sum of `Position::x` along its path, and returns the order it went in.
Ids propagate(const Propagation& query) {
    Ids order;
    query.each([&](Entity entity, const Position& local, Health& global, const Health* above) {
        global.hp = local.x + (above != nullptr ? above->hp : 0);
        append(order, entity);
    });
    return order;
}

Propagation propagation(World& world) {
    return world.query<const Position, Health, FromParent<const Health>>().parents_first();
}

const Health* nearest_health(const World& world, Entity entity) {
    for (const Entity ancestor : world.hierarchy().ancestors(entity)) {
        if (world.enabled<Health>(ancestor)) {
            return &world.get<Health>(ancestor);
        }
    }
    return nullptr;
}

// The kept query must give the order of a new one, with the pointers that a search gives.
void expect_current(World& world, const Propagation& kept) {
    Ids order;
    std::size_t depth = 0;
    kept.parents_first().each(
        [&](Entity entity, const Position& local, Health& global, const Health* above) {
            EXPECT_EQ(&local, &world.get<Position>(entity));
            EXPECT_EQ(&global, &world.get<Health>(entity));
            EXPECT_EQ(above, nearest_health(world, entity)) << to_string(entity);
            EXPECT_GE(world.hierarchy().depth(entity), depth);
            depth = world.hierarchy().depth(entity);
            append(order, entity);
        });
    EXPECT_EQ(order, propagate(propagation(world)));
    EXPECT_EQ(order.size(), (world.count<Position, Health>()));
}

TEST_P(LinkTerms, FromParentReadsTheNearestAncestorThatHasItEnabled) {
    const Ids e = spawn_chain(world, 5);
    for (const Entity entity : {e[0], e[1], e[4]}) {
        world.set(entity, Health{world.get<Position>(entity).x});
    }
    const auto query = world.query<const Position, FromParent<const Health>>();
    const auto inherited = [&] {
        std::vector<int> values(5, -2);
        for (const auto [entity, position, above] : query) {
            values[static_cast<std::size_t>(position.x)] = above != nullptr ? above->hp : -1;
        }
        return values;
    };
    EXPECT_EQ(inherited(), (std::vector{-1, 0, 1, 1, 1}));
    world.disable<Health>(e[1]);
    EXPECT_EQ(inherited(), (std::vector{-1, 0, 0, 0, 0}));
    detach(e[3]);
    EXPECT_EQ(inherited(), (std::vector{-1, 0, 0, -1, -1}));
}

TEST_P(LinkTerms, ParentsFirstPropagatesInOnePass) {
    const Ids e = spawn_points(world, 5);
    world.set_batch(e, Health{-100});
    world.add<Enemy>(e[3]);
    attach(e[1], e[2]);
    attach(e[2], e[3]);
    attach(e[0], e[4]);
    attach(e[3], e[4]);
    const Propagation query = propagation(world);
    EXPECT_EQ(propagate(query), (Ids{e[4], e[0], e[3], e[2], e[1]}));
    EXPECT_EQ(world.get<Health>(e[1]).hp, 4 + 3 + 2 + 1);
    EXPECT_EQ(propagate(query.group(1)), (Ids{e[0], e[3]}));
    EXPECT_EQ(propagate(query.slice(2, 2)), (Ids{e[3], e[2]}));

    std::vector<std::size_t> sizes;
    query.each_group([&](std::int64_t depth, const Propagation& rows) {
        EXPECT_EQ(static_cast<std::size_t>(depth), sizes.size());
        sizes.push_back(rows.count());
    });
    EXPECT_EQ(sizes, (std::vector<std::size_t>{1, 2, 1, 1}));
}

TEST_P(LinkTerms, AKeptOrderIsRightAfterEveryKindOfChange) {
    const Propagation kept = propagation(world);
    const Entity prefab = world.spawn(Prefab{}, Position{}, Health{});
    put_under(world, prefab, world.spawn(Position{}, Health{}));
    Ids e(40);
    std::mt19937 dice(1);
    Snapshot past = snapshot(world);
    for (int step = 0; step < 300 && !HasFailure(); ++step) {
        for (Entity& entity : e) {
            entity = world.alive(entity) ? entity : world.spawn(Position{step, 0}, Health{});
        }
        expect_current(world, kept);
        const Entity one = e[dice() % e.size()];
        const Entity other = e[dice() % e.size()];
        const auto kind = dice() % 24;
        SCOPED_TRACE(testing::Message() << "step " << step << ", kind " << kind);
        switch (kind) {
        case 0:
            detach(one);
            break;
        case 1:
            destroy(one);
            break;
        case 2:
            world.add<Enemy>(one);
            break;
        case 3:
            world.remove_batch<Enemy>(Ids{one, other});
            break;
        case 4:
            world.remove<Health>(one);
            break;
        case 5:
            world.set_batch(Ids{one, other}, Health{});
            break;
        case 6:
            world.add<Disabled>(one);
            break;
        case 7:
            enable_subtree(world.hierarchy().root(one));
            break;
        case 8:
            world.shrink();
            break;
        case 9:
            attach(instantiate(prefab), one);
            break;
        case 10:
            world.disable<Position>(one);
            break;
        case 11:
            world.add<Position>(one);
            break;
        case 12:
            world.add<Health>(one);
            expect_current(world, kept);
            world.disable<Health>(one);
            break;
        case 13:
            past = snapshot(world);
            break;
        case 14:
            restore(world, past);
            break;
        default:
            if (one != other && !world.hierarchy().is_ancestor(one, other)) {
                attach(one, other);
            }
        }
        expect_current(world, kept);
    }
}

TEST_P(LinkTerms, AKeptOrderStillMarksItsWritesAsChanged) {
    const Ids e = spawn_chain(world, 3);
    world.set_batch(e, Health{});
    world.remove<Position>(e[0]);
    const Propagation query = propagation(world);
    const auto changed = world.query<Changed<Health>>();
    EXPECT_EQ(matches(changed), e);
    for (int frame = 0; frame < 3; ++frame) {
        propagate(query);
        EXPECT_EQ(matches(changed), (Ids{e[1], e[2]}));
    }
}

TEST_P(LinkTerms, AKeptOrderStillMarksItsWritesForHistory) {
    const Ids e = spawn_chain(world, 3);
    world.set_batch(e, Health{});
    const Propagation query = propagation(world);
    for (int frame = 0; frame < 3; ++frame) {
        world.get_mut<Position>(e[0]).x = frame;
        propagate(query);
        EXPECT_EQ(snapshot(world).get<Health>(e[2]).hp, frame + 1 + 2);
    }
}

TEST_P(LinkTerms, SortByOrdersEachDepthAndGroupByIsRefused) {
    const Ids e = spawn_points(world, 4);
    world.hierarchy().attach_batch(Ids{e[2], e[3]}, e[0]);
    auto query = world.query<const Position>().parents_first();
    query.sort_by<Position>([](const Position& a, const Position& b) { return a.x > b.x; });
    EXPECT_EQ(visited(query), (Ids{e[1], e[0], e[3], e[2]}));
    world.get_mut<Position>(e[2]).x = 9;
    EXPECT_EQ(visited(query), (Ids{e[1], e[0], e[2], e[3]}));

    auto grouped = world.query<const Position>();
    grouped.group_by<Position>([](const Position& position) { return position.x; });
    EXPECT_ERROR(Errc::invalid_query, grouped.parents_first());
}

TEST_P(LinkTerms, AnIterationGoesOnWithTheLinksItBeganWith) {
    const Ids e = spawn_chain(world, 200);
    world.set_batch(e, Health{});
    for (const bool ordered : {false, true}) {
        const Propagation query = world.query<const Position, Health, FromParent<const Health>>();
        std::size_t seen = 0;
        (ordered ? query.parents_first() : query)
            .each([&](Entity entity, const Position&, Health&, const Health* above) {
                EXPECT_EQ(entity, e[seen]);
                EXPECT_EQ(above, seen == 0 ? nullptr : &world.get<Health>(e[seen - 1]));
                detach(e[e.size() - ++seen]);
            });
        EXPECT_EQ(seen, e.size());
        expect_current(world, query);
        for (std::size_t i = 1; i < e.size(); ++i) {
            attach(e[i], e[i - 1]);
        }
    }
}

TEST_P(LinkTerms, AnAncestorsValueCannotBeMovedWhileItIsRead) {
    const Entity parent = world.spawn(Health{7});
    const Entity neighbour = world.spawn(Health{8});
    put_under(world, neighbour, world.spawn(Position{}));
    world.query<const Position, FromParent<const Health>>().each(
        [&](const Position&, const Health* above) {
            EXPECT_REFUSED(world, Errc::iterating, world.remove<Health>(neighbour));
            EXPECT_REFUSED(world, Errc::iterating, destroy(parent));
            EXPECT_EQ(above->hp, 8);
        });
}

TEST_P(LinkTerms, RelatedNeedsAnyTargetOrNone) {
    const auto related = world.query<const Position, Related<Likes>>();
    const auto unrelated = world.query<const Position, Without<Related<Likes>>>();
    const Ids e = spawn_points(world, 4);
    EXPECT_EQ(matches(unrelated), e);
    world.add<Likes>(e[0]);
    add_pair(e[1], likes, e[0]);
    add_pair(e[1], likes, e[3]);
    add_pair(e[2], likes, e[3]);
    EXPECT_EQ(matches(related), (Ids{e[1], e[2]}));
    EXPECT_EQ(matches(unrelated), (Ids{e[0], e[3]}));
    destroy(e[3]);
    EXPECT_TRUE(related.contains(e[1]) && unrelated.contains(e[2]));
    remove_pair(e[1], likes, e[0]);
    EXPECT_EQ(world.count<Related<Likes>>(), 0U);
}

TEST_P(LinkTerms, RelatedToGivesTheMatchingSourcesInTheirOrder) {
    const Ids e = spawn_points(world, 6);
    for (const Entity source : {e[4], e[2], e[1], e[3], e[5]}) {
        add_pair(source, likes, e[0]);
    }
    world.add<Disabled>(e[2]);
    world.disable<Position>(e[5]);
    add_pair(e[1], owes, e[2]);
    const auto all = world.query<const Position>();
    const auto fans = all.related_to<Likes>(e[0]);
    EXPECT_EQ(visited(fans), (Ids{e[4], e[1], e[3]}));
    EXPECT_EQ(visited(fans.related_to<Owes>(e[2])), Ids{e[1]});
    EXPECT_EQ(visited(fans.slice(1, 5)), (Ids{e[1], e[3]}));
    EXPECT_EQ(all.count(), 4U);
    EXPECT_EQ(all.related_to<Likes>(Entity{}).count(), 0U);
    EXPECT_EQ(all.related_to<Mass>(e[0]).count(), 0U);

    auto narrow = all;
    for (std::size_t i = 0; i < limits::query_targets; ++i) {
        narrow = narrow.related_to<Likes>(e[0]);
    }
    EXPECT_ERROR(Errc::limit_reached, narrow.related_to<Likes>(e[0]));
    destroy(e[0]);
    EXPECT_EQ(fans.count(), 0U);
}

TEST_P(LinkTerms, AQueryForOneTargetFollowsATransitiveRelation) {
    const ComponentId within = world.relations().define<Likes>({.transitive = true});
    const Ids e = spawn_points(world, 4);
    world.relations().add_batch<Likes>(Ids{e[2], e[1], e[1]}, Ids{e[0], e[2], e[1]});
    EXPECT_EQ(visited(world.query<const Position>().related_to<Likes>(e[0])), (Ids{e[2], e[1]}));
    EXPECT_EQ(matches(world.query({{within, Use::related, 0, e[0]}})), (Ids{e[1], e[2]}));
    EXPECT_EQ(matches(world.query({{within, Use::unrelated, 0, e[0]}})), (Ids{e[0], e[3]}));
}

TEST_P(LinkTerms, AnIterationGoesOnWithThePairsItBeganWith) {
    const Ids e = spawn_points(world, 300);
    const Ids fans = every_nth(e, 2);
    const auto related = world.query<const Position, Related<Likes>>();
    for (const auto& query : {related, related.related_to<Likes>(e[0])}) {
        world.relations().clear<Likes>();
        world.relations().add_batch<Likes>(fans, Ids(fans.size(), e[0]));
        Ids seen;
        query.each([&](Entity entity, const Position&) {
            append(seen, entity);
            remove_pair(fans[fans.size() - seen.size()], likes, e[0]);
            add_pair(e[2 * seen.size() - 1], likes, e[0]);
        });
        EXPECT_EQ(seen, fans);
        EXPECT_FALSE(query.contains(e[0]));
    }
}

TEST_P(LinkTerms, RunTimeTermsDoTheSame) {
    const Ids e = spawn_points(world, 3);
    attach(e[0], e[1]);
    attach(e[1], e[2]);
    add_pair(e[0], likes, e[2]);
    const ComponentId position = world.component<Position>();
    const DynamicQuery query =
        world.query({{position, Use::write}, {position, Use::from_parent}}).parents_first();
    query.each([](Entity, std::span<void* const> values) {
        const auto* const above = static_cast<const Position*>(values[1]);
        static_cast<Position*>(values[0])->y = above != nullptr ? above->y + 1 : 10;
    });
    EXPECT_EQ(world.get<Position>(e[0]).y, 12);
    EXPECT_EQ(visited(query.related_to(likes, e[2])), Ids{e[0]});
    EXPECT_EQ(matches(world.query({{likes, Use::related}})), Ids{e[0]});
    EXPECT_EQ(matches(world.query({{likes, Use::unrelated}})), (Ids{e[1], e[2]}));
}

TEST_P(LinkTerms, FromParentHoldsOnlyTheTablesThatLendItValues) {
    const Entity parent = world.spawn(Health{7});
    attach(put_under(world, parent, world.spawn()), parent);
    put_under(world, world.hierarchy().children(parent).front(), world.spawn(Position{}));
    const auto query = world.query<const Position, FromParent<const Health>>();
    for (int run = 0; run < 2; ++run) {
        const Entity bystander = world.spawn(Health{1}, Mass{});
        query.each([&](const Position&, const Health* above) {
            world.add<Enemy>(bystander);
            EXPECT_REFUSED(world, Errc::iterating, world.remove<Health>(parent));
            EXPECT_EQ(above->hp, 7);
        });
        EXPECT_TRUE(world.has<Enemy>(bystander));
    }
}

} // namespace
} // namespace varve::test
