// The fixtures of the suites that test the public API. It brings in the other helpers too.
#pragma once

#include <string>

#include <gtest/gtest.h>

#include <varve/varve.hpp>

#include "support/components.hpp"
#include "support/errors.hpp"
#include "support/ids.hpp"

// Declares a suite whose TEST_P cases run once for each storage.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared.
#define STORAGE_SUITE(name)                                                        \
    using name = ::varve::test::StorageTest;                                       \
    INSTANTIATE_TEST_SUITE_P(, name, ::testing::ValuesIn(::varve::test::storages), \
                             ::varve::test::storage_name)
// NOLINTEND(bugprone-macro-parentheses)

namespace varve::test {

inline constexpr Storage storages[] = {Storage::table, Storage::interleaved, Storage::sparse,
                                       Storage::stable};

// After each test, the world must be valid, and must take every `Counted` with it.
class WorldTest : public testing::Test {
protected:
    WorldTest();
    ~WorldTest() override;

    World world;
};

// `Position`, `Health`, `Mass`, `Name`, `Owned`, `Counted` and `Frozen` have the storage under
// test. `Velocity` and `Enemy` stay in tables, so that most tests also mix two storages.
class StorageTest : public WorldTest, public testing::WithParamInterface<Storage> {
protected:
    StorageTest();
};

void register_components(World& world, Storage storage);

std::string storage_name(const testing::TestParamInfo<Storage>& info);

} // namespace varve::test
