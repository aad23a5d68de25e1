// validate must notice damaged links, or the tests of restore that lean on it prove little.
#include "support/fixtures.hpp"
#include "world/state.hpp"

namespace varve::test {
namespace {

using detail::Link;

// The entities have the links 1 to 4. The first is the parent of the next two, and their source.
class LinkAudit : public WorldTest {
protected:
    LinkAudit() {
        world.spawn_batch(ids);
        for (const Entity child : {ids[1], ids[2]}) {
            world.hierarchy().attach(child, ids[0]);
            world.relations().set(ids[0], child, Mass{});
        }
        world.names().set(ids[1], "a");
        world.names().set(ids[2], "b");
    }

    void expect_corrupt(std::string_view problem) {
        const Result<void> result = validate(world);
        ASSERT_FALSE(result);
        EXPECT_EQ(result.error().code, Errc::corrupt);
        EXPECT_TRUE(mentions(result.error().message, {problem}));
    }

    template <class T>
    void expect_noticed(T& field, std::type_identity_t<T> wrong, std::string_view problem) {
        ASSERT_TRUE(is_valid(world));
        const T right = std::exchange(field, wrong);
        expect_corrupt(problem);
        field = right;
    }

    Ids ids = Ids(4);
    detail::Links& links = detail::WorldAccess::state(world).links;
};

TEST_F(LinkAudit, NoticesABrokenTree) {
    auto& nodes = links.tree.nodes;
    expect_noticed(nodes.edit(1).children.size, 3, "list");
    expect_noticed(nodes.edit(3).next, 2, "list");
    expect_noticed(nodes.edit(3).next, 1'000'000, "list");
    expect_noticed(nodes.edit(4).next, 2, "no parent");
    expect_noticed(nodes.edit(4).parent, 1, "root");
    expect_noticed(nodes.edit(9).parent, 1, "free slot");

    links.tree.place(1, 2, 0);
    expect_corrupt("root");
    links.tree.place(1, 0, 0);
}

TEST_F(LinkAudit, NoticesBrokenNames) {
    expect_noticed(links.names.places.edit(2).index, 1, "place");
    expect_noticed(links.names.places.edit(2).shelf, 99, "place");
    expect_noticed(links.names.places.edit(2).shelf, 0, "no entity has");
    auto& header = *reinterpret_cast<detail::NameHeader*>(links.names.shelves[0]->cell(0));
    expect_noticed(header.hash, header.hash + 1, "index");

    links.names.set(3, "a");
    expect_corrupt("sibling");
    links.names.set(3, "b");
}

TEST_F(LinkAudit, NoticesBrokenPairs) {
    detail::Relation& relation = *links.relations()[0];
    expect_noticed(relation.pairs.edit(1).previous[0], 0, "list");
    expect_noticed(relation.pairs.edit(1).next[0], 1'000'000, "list");
    expect_noticed(relation.ends.edit(2).of[1], {}, "no list");
    expect_noticed(relation.ends.edit(9).of[0].size, 1, "free slot");
    expect_noticed(relation.options.exclusive, true, "exclusive");

    const auto entry = detail::Relation::entry_for(relation.pair(2), 2);
    relation.index.erase(entry);
    expect_corrupt("index");
    relation.index.insert(entry);

    relation.append(1, 2);
    expect_corrupt("twice");
    relation.erase(3);

    world.relations().add<Mass>(ids[3], ids[0]);
    expect_noticed(relation.options.symmetric, true, "wrong way round");
}

TEST_F(LinkAudit, NoticesACycleOfBases) {
    const Entity prefab = world.spawn(Prefab{});
    const Link variant = detail::link_to(world.prefabs().variant(prefab));
    auto& is_a = const_cast<detail::Relation&>(*links.is_a());
    is_a.append(detail::link_to(prefab), variant);
    expect_corrupt("cycle");
    is_a.erase(2);
}

} // namespace
} // namespace varve::test
