#include <any>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

using Boxes = std::vector<std::unique_ptr<int>>;

// Its copy constructor is declared but does not compile, and nothing can look inside it.
class Vault {
    Boxes boxes_;
};

} // namespace
} // namespace varve::test

template <>
inline constexpr bool varve::copyable<varve::test::Vault> = false;

namespace varve::test {
namespace {

template <class First, class Second>
struct Fields {
    First first;
    Second second;
};

struct Bank {
    Vault vault;
};

struct Street {
    std::vector<Vault> vaults;
};

struct Labelled {
    char label[300];
    Boxes boxes;
};

struct Shelves {
    Boxes rows[2];
};

struct Document {
    char label[300];
    std::string text;
};

static_assert(!copyable<Bank> && !copyable<Street> && !copyable<std::vector<Bank>>);
static_assert(!copyable<Labelled> && !copyable<Shelves>);
static_assert(copyable<Document>);

// A member that converts from anything must not hide the ones after it, nor seem move-only.
template <class... Members>
constexpr bool are_seen_past =
    ((copyable<Fields<Members, std::string>> && !copyable<Fields<Members, Boxes>>) && ...);
static_assert(are_seen_past<std::any, std::function<void()>, std::optional<int>,
                            std::variant<int, std::string>, std::tuple<std::string>>);

template <class T>
void expect_moved_but_never_copied(World& world, Storage storage) {
    const ComponentId id = world.component<T>({.storage = storage});
    const Entity entity = world.spawn(T{});
    world.add<Enemy>(entity);
    const Entity other = world.spawn();
    EXPECT_REFUSED(world, Errc::invalid_component, world.set(other, id, world.get(entity, id)));
}

STORAGE_SUITE(Copyable);

TEST_P(Copyable, AnOverrideHoldsForStructsAndVectorsAroundTheType) {
    expect_moved_but_never_copied<Vault>(world, GetParam());
    expect_moved_but_never_copied<Bank>(world, GetParam());
    expect_moved_but_never_copied<Street>(world, GetParam());
}

TEST_P(Copyable, AMoveOnlyContainerIsFoundAfterALongArray) {
    expect_moved_but_never_copied<Labelled>(world, GetParam());
}

} // namespace
} // namespace varve::test
