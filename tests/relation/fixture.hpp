// Runs a test of links on every storage, and through direct calls, batches and commands.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "support/fixtures.hpp"

// Declares a suite whose TEST_P cases run once for each storage and each `Via`.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared.
#define LINK_SUITE(name)                                                              \
    using name = ::varve::test::LinkTest;                                             \
    INSTANTIATE_TEST_SUITE_P(, name, ::testing::ValuesIn(::varve::test::every_way()), \
                             ::varve::test::way_name)
// NOLINTEND(bugprone-macro-parentheses)

// As EXPECT_REFUSED, and every parent, child order, name and pair must stay as it was too.
#define EXPECT_LINKS_KEPT(world, code, ...) \
    ::varve::test::expect_links_kept(world, code, VARVE_TEST_CALL(__VA_ARGS__))

namespace varve::test {

struct Owes {
    int coins = 5;
};

enum class Via : std::uint8_t { direct, batch, commands };
using Way = std::tuple<Storage, Via>;

// Its verbs go by the path under test. One that has no batch form is then a direct call.
class LinkTest : public WorldTest, public testing::WithParamInterface<Way> {
protected:
    LinkTest();

    [[nodiscard]] static Storage storage() { return std::get<Storage>(GetParam()); }
    [[nodiscard]] static Via via() { return std::get<Via>(GetParam()); }

    void destroy(Entity entity);

    void attach(Entity child, Entity parent);
    void attach_before(Entity child, Entity sibling);
    void detach(Entity child);
    void reorder(Entity parent, const Ids& order);
    void disable_subtree(Entity root);
    void enable_subtree(Entity root);

    void set_name(Entity entity, std::string_view name);
    void remove_name(Entity entity);

    void add_pair(Entity source, ComponentId relation, Entity target);
    void set_pair(Entity source, ComponentId relation, Entity target, const void* value);
    void remove_pair(Entity source, ComponentId relation, Entity target);

    Entity instantiate(Entity prefab);
    void inherit(Entity entity, Entity base);

    ComponentId likes;
    ComponentId owes;
};

std::vector<Way> every_way();
std::string way_name(const testing::TestParamInfo<Way>& info);

// Returns the error's message.
std::string expect_links_kept(const World& world, Errc code, const Call& call);

Ids listed(const EntityRange& range);
Ids children_of(const World& world, Entity parent);

// The `Position::x` of each counts up from zero.
Ids spawn_points(World& world, int count);

// Each is the parent of the next.
Ids spawn_chain(World& world, int count);

// Attaches `child`, names it unless `name` is empty, and returns it.
Entity put_under(World& world, Entity parent, Entity child, std::string_view name = {});

} // namespace varve::test
