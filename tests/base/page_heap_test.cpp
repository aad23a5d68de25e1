#include "base/page_heap.hpp"

#include <algorithm>
#include <cstring>
#include <random>
#include <vector>

#include <gtest/gtest.h>

namespace varve::detail {
namespace {

constexpr std::size_t mib = std::size_t{1} << 20U;

struct Piece {
    unsigned char* memory;
    std::size_t size;
    std::size_t alignment;
    unsigned char fill;
};

TEST(PageHeap, PiecesAreAlignedAndNeverOverlapAndAllComeBack) {
    PageHeap heap;
    std::mt19937_64 random(2);
    std::vector<Piece> pieces;
    const auto free_one = [&] {
        std::swap(pieces[random() % pieces.size()], pieces.back());
        const Piece piece = pieces.back();
        pieces.pop_back();
        EXPECT_EQ(std::count(piece.memory, piece.memory + piece.size, piece.fill), piece.size);
        heap.deallocate(piece.memory, piece.alignment);
    };
    for (int step = 0; step < 4000; ++step) {
        if (!pieces.empty() && random() % 5 < 2) {
            free_one();
            continue;
        }
        const std::size_t size = 1 + random() % (std::size_t{4} << (random() % 16));
        const std::size_t alignment = std::size_t{1} << (random() % 13);
        auto* const memory = static_cast<unsigned char*>(heap.allocate(size, alignment));
        ASSERT_NE(memory, nullptr);
        ASSERT_EQ(reinterpret_cast<std::uintptr_t>(memory) % alignment, 0U);
        pieces.push_back({memory, size, alignment, static_cast<unsigned char>(step)});
        std::memset(memory, pieces.back().fill, size);
    }
    while (!pieces.empty()) {
        free_one();
    }
    heap.trim();
    EXPECT_EQ(heap.held(), 0U);
}

TEST(PageHeap, MemoryFreedInOneSizeServesAnother) {
    PageHeap heap;
    std::vector<void*> pieces(200);
    std::ranges::generate(pieces, [&] { return heap.allocate(100'000, 64); });
    const std::size_t held = heap.held();
    for (void* piece : pieces) {
        heap.deallocate(piece, 64);
    }
    for (int count = 0; count < 100; ++count) {
        ASSERT_NE(heap.allocate(170'000, 64), nullptr);
    }
    EXPECT_EQ(heap.held(), held);
}

TEST(PageHeap, ASmallWorldTakesNoHugePage) {
    PageHeap heap;
    for (int count = 0; count < 10; ++count) {
        ASSERT_NE(heap.allocate(33'000, 64), nullptr);
    }
    EXPECT_LE(heap.held(), mib);
}

TEST(PageHeap, AnImpossibleRequestGivesNull) {
    PageHeap heap;
    EXPECT_EQ(heap.allocate(~std::size_t{0} - 8, 64), nullptr);
    EXPECT_EQ(heap.held(), 0U);
}

} // namespace
} // namespace varve::detail
