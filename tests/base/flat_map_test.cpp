#include "base/flat_map.hpp"

#include <gtest/gtest.h>

namespace varve::detail {
namespace {

TEST(FlatMap, FindsWhatWasInsertedAndNothingElseAsItGrows) {
    Allocator allocator(nullptr);
    FlatMap<std::uint64_t> map(allocator.scratch);
    for (std::uint64_t key = 1; key <= 1000; ++key) {
        map.insert(key * 4096, key);
    }
    for (std::uint64_t key = 1; key <= 1000; ++key) {
        ASSERT_NE(map.find(key * 4096), nullptr);
        EXPECT_EQ(*map.find(key * 4096), key);
        EXPECT_EQ(map.find(key * 4096 + 1), nullptr);
    }
    map.release();
    EXPECT_EQ(allocator.scratch.held(), 0U);
}

TEST(FlatMap, KeepsEveryValueOfARepeatedKey) {
    Allocator allocator(nullptr);
    FlatMap<int> map(allocator.scratch);
    map.insert(7, 1);
    map.insert(7, 2);
    EXPECT_NE(map.find(7, [](int value) { return value == 1; }), nullptr);
    EXPECT_NE(map.find(7, [](int value) { return value == 2; }), nullptr);
    EXPECT_EQ(map.find(7, [](int value) { return value == 3; }), nullptr);
}

} // namespace
} // namespace varve::detail
