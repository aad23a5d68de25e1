#include "base/bits.hpp"

#include <array>
#include <numeric>
#include <random>

#include <gtest/gtest.h>

#include "base/bytes.hpp"

namespace varve::detail {
namespace {

TEST(Bits, RunsCoverExactlyTheSetBitsAndNeverTouch) {
    std::mt19937_64 random(1);
    for (int trial = 0; trial < 1000; ++trial) {
        const Word word = trial == 0 ? all_bits : random() | (trial % 2 != 0 ? random() : 0);
        Word covered = 0;
        std::uint32_t runs = 0;
        for_each_run(word, [&](std::uint32_t first, std::uint32_t count) {
            EXPECT_TRUE(first == 0 || (word & bit(first - 1)) == 0);
            covered |= low_bits(count) << first;
            ++runs;
        });
        EXPECT_EQ(covered, word);
        EXPECT_EQ(runs, count_runs(word));
        EXPECT_EQ(count_bits(word), static_cast<std::uint32_t>(std::popcount(word)));
    }
}

TEST(Bits, WordsOfARangeHoldExactlyItsBits) {
    for (std::uint32_t first = 0; first < 130; first += 7) {
        for (std::uint32_t count = 0; count < 130; ++count) {
            std::array<Word, 5> words{};
            for_each_word(first, count, [&](std::uint32_t at, Word mask) { words.at(at) |= mask; });
            for (std::uint32_t index = 0; index < 320; ++index) {
                ASSERT_EQ((words.at(index / 64) & bit(index)) != 0,
                          index >= first && index < first + count);
            }
        }
    }
}

TEST(Bytes, ACopyOfAnySizeWritesThatManyBytes) {
    std::array<unsigned char, 80> from{};
    std::iota(from.begin(), from.end(), 1);
    for (std::size_t size = 0; size <= 70; ++size) {
        std::array<unsigned char, 80> to{};
        copy_bytes(to.data(), from.data(), size);
        for (std::size_t at = 0; at < to.size(); ++at) {
            ASSERT_EQ(to.at(at), at < size ? from.at(at) : 0) << "size " << size;
        }
    }
}

TEST(Bits, TheSizeOfAnArrayDoesNotWrap) {
    EXPECT_EQ(array_bytes(1000, 24), 24000U);
    EXPECT_GT(array_bytes(std::size_t{1} << 20U, 4097), std::size_t{3} << 30U);
}

} // namespace
} // namespace varve::detail
