#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

std::vector<ComponentValue> make_tags(World& world, std::size_t count) {
    std::vector<ComponentValue> tags(count);
    for (std::size_t i = 0; i < count; ++i) {
        tags[i].id = world.component({.name = "Tag" + std::to_string(i)});
    }
    return tags;
}

using Limits = WorldTest;

TEST_F(Limits, ANameCanReachItsLimitButNotPassIt) {
    const std::string longest(limits::name_size, 'n');
    EXPECT_EQ(world.info(world.component({.name = longest})).name, longest);
    EXPECT_ERROR(Errc::limit_reached, world.component({.name = longest + 'n'}));
    EXPECT_ERROR(Errc::limit_reached, world.component<Health>({.name = longest + 'n'}));
    EXPECT_FALSE(world.find_component<Health>());
}

TEST_F(Limits, AComponentsSizeCanReachItsLimitButNotPassIt) {
    EXPECT_TRUE(world.component({.name = "Largest", .size = limits::component_size}));
    EXPECT_ERROR(Errc::limit_reached,
                 world.component({.name = "Larger", .size = limits::component_size + 1}));
}

TEST_F(Limits, TheSizeLimitCoversAnEntitysTableComponentsTogether) {
    const std::size_t size = limits::component_size / 2 + 1;
    const ComponentValue values[] = {{world.component({.name = "Left", .size = size})},
                                     {world.component({.name = "Right", .size = size})}};
    EXPECT_REFUSED(world, Errc::limit_reached, world.spawn(values));
}

TEST_F(Limits, TheSizeLimitHoldsForASumThatWouldWrapIn32Bits) {
    std::vector<ComponentValue> values;
    values.reserve(16);
    for (int number = 0; number < 16; ++number) {
        values.push_back(
            {world.component({.name = long_text(number), .size = limits::component_size})});
    }
    EXPECT_REFUSED(world, Errc::limit_reached, world.spawn(values));
}

TEST_F(Limits, AlignmentCanReachItsLimitButNotPassIt) {
    constexpr std::size_t most = limits::component_alignment;
    for (const Storage storage : storages) {
        const std::string name = long_text(static_cast<int>(storage));
        const ComponentId id =
            world.component({.name = name, .size = most, .alignment = most, .storage = storage});
        const Entity entity = world.spawn(Health{});
        world.add(entity, id);
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(world.get(entity, id)) % most, 0U);
    }
    EXPECT_ERROR(Errc::limit_reached,
                 world.component({.name = "Wider", .size = 2 * most, .alignment = 2 * most}));
}

TEST_F(Limits, AnEntityHoldsTheMostComponentsAndSparseOnesBeyond) {
    std::vector<ComponentValue> tags = make_tags(world, limits::components_per_entity + 1);
    EXPECT_REFUSED(world, Errc::limit_reached, world.spawn(tags));
    const ComponentId extra = tags.back().id;
    tags.pop_back();
    const Entity entity = world.spawn(tags);
    EXPECT_REFUSED(world, Errc::limit_reached, world.add(entity, extra));

    Commands commands(world);
    commands.add(entity, extra);
    EXPECT_REFUSED(world, Errc::limit_reached, commands.apply());

    world.add(entity, world.component({.name = "Sparse", .storage = Storage::sparse}));
    EXPECT_EQ(world.components(entity).size(), limits::components_per_entity + 1);
}

TEST_F(Limits, AQueryNamesTheMostTermsAndNoMore) {
    const std::vector<ComponentValue> tags = make_tags(world, limits::query_terms + 1);
    const Entity entity = world.spawn(tags);
    std::vector<Term> terms;
    terms.reserve(tags.size());
    for (const ComponentValue& tag : tags) {
        terms.push_back({tag.id, Use::with});
    }
    EXPECT_ERROR(Errc::limit_reached, world.query(terms));
    terms.pop_back();
    EXPECT_EQ(visited(world.query(terms)), Ids{entity});
}

TEST_F(Limits, AThousandTypesAndTablesStayDistinct) {
    const std::vector<ComponentValue> tags = make_tags(world, 1000);
    Ids ids = spawn_movers(world, 1000);
    for (std::size_t i = 0; i < ids.size(); ++i) {
        world.add(ids[i], tags[i].id);
    }
    for (std::size_t i = 0; i < ids.size(); ++i) {
        ASSERT_EQ(world.get<Position>(ids[i]).x, static_cast<int>(i));
        ASSERT_FALSE(world.has(ids[i], tags[(i + 64) % 1000].id));
        ASSERT_EQ(visited(world.query({{tags[i].id, Use::with}})), Ids{ids[i]});
    }
}

} // namespace
} // namespace varve::test
