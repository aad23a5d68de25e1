// What tables and cached queries cost to make, hold and drop.
//
// The query rows need keep_query(int a, int b), which makes a cached query for Position, Tag<a>
// and Tag<b>, and count_kept(), the sum of their counts. A library may put off matching until a
// query is used, so every timed region ends with that count.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "harness/clock.hpp"
#include "harness/expect.hpp"
#include "harness/memory.hpp"
#include "harness/suite.hpp"
#include "workloads/setup.hpp"

namespace bench {

inline constexpr std::uint32_t table_count = 1U << tag_count;
inline constexpr std::uint32_t query_count = tag_count * (tag_count - 1) / 2;

template <class W>
void keep_queries(W& world) {
    for (int a = 0; a < tag_count; ++a) {
        for (int b = a + 1; b < tag_count; ++b) {
            world.keep_query(a, b);
        }
    }
}

// The best result of measure(world) on several fresh worlds.
template <class W, class Measure>
Result best_of_worlds(Measure measure) {
    Result best{never, 0};
    for (int i = 0; i < 5; ++i) {
        W world;
        const Result result = measure(world);
        best = {std::min(best.value, result.value), result.checksum};
    }
    return best;
}

template <class W>
Result query_create() {
    return best_of_worlds<W>([](W& world) {
        populate_fragmented(world, table_count);
        std::uint64_t matches = 0;
        const double ns = time_ns([&] {
            keep_queries(world);
            matches = world.count_kept();
        });
        expect(matches == query_count * table_count / 4, "each query to match a quarter");
        return Result{ns / query_count, matches};
    });
}

template <class W>
Result table_match() {
    return best_of_worlds<W>([](W& world) {
        keep_queries(world);
        std::uint64_t matches = world.count_kept();
        const double ns = time_ns([&] {
            populate_fragmented(world, table_count);
            matches += world.count_kept();
        });
        expect(matches == query_count * table_count / 4, "each query to match a quarter");
        return Result{ns / table_count, matches};
    });
}

// Needs drop_empty_tables(). The body with every tag survives.
template <class W>
Result table_drop() {
    return best_of_worlds<W>([](W& world) {
        keep_queries(world);
        auto ids = populate(world, table_count);
        for (std::uint32_t i = 0; i < table_count; ++i) {
            world.add_tags(ids[i], i);
        }
        const std::uint64_t before = world.count_kept();
        ids.pop_back();
        destroy_all(world, ids);

        std::uint64_t after = 0;
        const double ns = time_ns([&] {
            world.drop_empty_tables();
            after = world.count_kept();
        });
        expect(after == query_count, "each query to match the survivor");
        return Result{ns / double(ids.size()), chain(before, after)};
    });
}

template <int N>
struct Field {
    float value = N;
};

// Needs add<T>(Id) and count<T>(). Body i gets Mark<N> for every bit N of i, one call each.
template <class W, template <int> class Mark>
Result one_row_tables() {
    constexpr std::uint32_t count = 100'000;
    constexpr int bits = 17;
    const double before = resident_bytes();
    W world;
    [&]<int... N>(std::integer_sequence<int, N...>) {
        for (std::uint32_t i = 0; i < count; ++i) {
            const auto id = spawn_numbered(world, i);
            ((i >> N & 1U ? world.template add<Mark<N>>(id) : void()), ...);
        }
    }(std::make_integer_sequence<int, bits>{});
    const double growth = resident_bytes() - before;
    expect(world.template count<Mark<0>>() == count / 2, "half the bodies to have the first mark");
    return {growth / 1e6, body_checksum(world)};
}

template <class W>
void run_table_drop(Suite& suite, const char* library) {
    suite.run(library, "table_drop", "ns", table_drop<W>);
}

template <class W>
void run_cached_queries(Suite& suite, const char* library) {
    suite.run(library, "query_create", "ns", query_create<W>);
    suite.run(library, "table_match", "ns", table_match<W>);
    run_table_drop<W>(suite, library);
}

template <class W>
void run_table_memory(Suite& suite, const char* library) {
    suite.run(library, "tag_tables_100k", "MB", one_row_tables<W, Tag>);
    suite.run(library, "data_tables_100k", "MB", one_row_tables<W, Field>);
}

} // namespace bench
