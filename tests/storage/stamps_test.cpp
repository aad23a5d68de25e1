#include "storage/stamps.hpp"

#include <algorithm>
#include <new>
#include <random>
#include <vector>

#include <gtest/gtest.h>

namespace varve::detail {
namespace {

TEST(Stamps, AgreeWithOneTickForEachRow) {
    constexpr std::uint32_t rows = 200;
    std::vector<Tick> memory(Stamps::bytes_for(rows) / sizeof(Tick));
    Stamps& stamps = *::new (memory.data()) Stamps(rows);
    std::vector<Tick> expected(rows);
    std::mt19937_64 random(3);
    Tick clock = 4;

    for (int step = 0; step < 3000; ++step) {
        clock += random() % 4 == 0 ? 1U : 0U;
        const auto row = narrow(random() % rows);
        const Tick tick = clock - random() % 4;
        if (random() % 3 == 0) {
            stamps.assign(row, tick);
            expected[row] = tick;
        } else {
            const std::uint32_t block = row / 64;
            const Word some =
                (random() % 2 == 0 ? random() : bit(row)) & low_bits(rows - block * 64);
            stamps.raise(block, some, tick);
            for_each_bit(some, [&](std::uint32_t at) {
                expected[block * 64 + at] = std::max(expected[block * 64 + at], tick);
            });
        }
        const Tick since = clock - random() % 5;
        for (std::uint32_t at = 0; at < rows; ++at) {
            ASSERT_EQ(stamps.of(at), expected[at]);
            const bool found = (stamps.blocks_after(since) & bit(at / 64)) != 0 &&
                               (stamps.rows_after(at / 64, since) & bit(at)) != 0;
            ASSERT_EQ(found, expected[at] > since);
        }
    }
}

} // namespace
} // namespace varve::detail
