// Links that keep changing: children that come and go, and pairs that last for one frame.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "harness/clock.hpp"
#include "harness/expect.hpp"
#include "harness/suite.hpp"
#include "workloads/hierarchy.hpp"
#include "workloads/setup.hpp"

namespace bench {

// A link between two entities, by their numbers or their ids.
template <class End>
struct Link {
    End from, to;
};

template <class Id>
std::vector<Link<Id>> pick_links(const std::vector<Id>& ids,
                                 const std::vector<Link<std::uint32_t>>& links) {
    std::vector<Link<Id>> picked;
    picked.reserve(links.size());
    for (const auto [from, to] : links) {
        picked.push_back({ids[from], ids[to]});
    }
    return picked;
}

// Needs add_root, add_child, attach(Id child, Id parent), detach(Id) and Ids children(Id). Only the
// newest thousand children move, so that every size touches the same amount of memory.
template <class W, std::uint32_t Count>
Result siblings() {
    constexpr std::uint32_t moving = 1'000;
    constexpr int passes = 20;
    W world;
    const auto parent = world.add_root({});
    Ids<W> children(Count);
    for (std::uint32_t i = 0; i < Count; ++i) {
        children[i] = world.add_child(parent, local_of(i));
    }

    const Ids<W> newest(children.end() - moving, children.end());
    const auto leaving = pick(newest, sample(moving, moving, 1));
    const auto returning = pick(newest, sample(moving, moving, 2));
    const double ns = best_ns(20, [&] {
        for (int pass = 0; pass < passes; ++pass) {
            for (const auto child : leaving) {
                world.detach(child);
            }
            for (const auto child : returning) {
                world.attach(child, parent);
            }
        }
    });

    std::copy(returning.begin(), returning.end(), children.end() - moving);
    expect(world.children(parent) == children, "the children in the order of attachment");
    return {ns / passes / moving, 0};
}

// The shape of the forest of hierarchy(), from which to draw moves that close no cycle.
class ForestModel {
public:
    ForestModel() {
        for (std::uint32_t node = 0; node < forest_size; ++node) {
            const std::uint32_t k = node % tree_size;
            parents_[node] = k == 0 ? none : node - k + (k - 1) / fan_out;
        }
    }

    bool is_root(std::uint32_t node) const { return parents_[node] == none; }
    std::uint32_t parent(std::uint32_t node) const { return parents_[node]; }

    // Each takes a random child, with its descendants, to a random node outside that subtree.
    std::vector<Link<std::uint32_t>> shuffle(std::uint32_t count) {
        std::vector<Link<std::uint32_t>> moves;
        while (moves.size() < count) {
            const std::uint32_t child = random_.below(forest_size);
            const std::uint32_t new_parent = random_.below(forest_size);
            if (!is_root(child) && new_parent != parent(child) && !holds(child, new_parent)) {
                parents_[child] = new_parent;
                moves.push_back({child, new_parent});
            }
        }
        return moves;
    }

    // What global_checksum gives after a pass that took parents first.
    std::uint64_t checksum() const {
        std::uint64_t sum = 0;
        for (std::uint32_t node = 0; node < forest_size; ++node) {
            Global g{};
            for (std::uint32_t at = node; at != none; at = parent(at)) {
                g = compose(g, local_of(at));
            }
            sum += hash_fields(g.x, g.y, g.z);
        }
        return sum;
    }

private:
    static constexpr std::uint32_t none = forest_size;

    bool holds(std::uint32_t top, std::uint32_t node) const {
        while (node != none && node != top) {
            node = parent(node);
        }
        return node == top;
    }

    std::vector<std::uint32_t> parents_ = std::vector<std::uint32_t>(forest_size);
    Random random_{5};
};

// Needs attach(Id child, Id parent) and what hierarchy() needs. finish_build() follows each frame's
// moves.
template <class W>
Result hierarchy_reparent() {
    constexpr int frames = 20;
    ForestModel model;
    W world;
    Ids<W> nodes(forest_size);
    for (std::uint32_t i = 0; i < forest_size; ++i) {
        nodes[i] = model.is_root(i) ? world.add_root(local_of(i))
                                    : world.add_child(nodes[model.parent(i)], local_of(i));
    }
    world.finish_build();
    world.propagate();

    double ns = 0;
    for (int frame = 0; frame < frames; ++frame) {
        const auto moves = pick_links(nodes, model.shuffle(forest_size / 100));
        ns += time_ns([&] {
            for (const auto [child, parent] : moves) {
                world.attach(child, parent);
            }
            world.finish_build();
            world.propagate();
        });
    }
    const std::uint64_t checksum = global_checksum(world);
    expect(checksum == model.checksum(), "each node to follow its new ancestors");
    return {ns / frames / forest_size, checksum};
}

// `count` distinct pairs of different bodies, in random order. Each body is the source of as many.
inline std::vector<Link<std::uint32_t>> random_pairs(std::uint32_t count, std::uint32_t bodies,
                                                     std::uint64_t seed) {
    const std::uint32_t per_body = count / bodies;
    const std::uint32_t band = (bodies - 1) / per_body;
    Random random(seed);
    std::vector<Link<std::uint32_t>> pairs;
    pairs.reserve(count);
    for (const std::uint32_t i : sample(count, count, seed + 1)) {
        // Each pair of one source draws its distance from a band of its own, so none repeats.
        const std::uint32_t source = i / per_body;
        const std::uint32_t distance = 1 + i % per_body * band + random.below(band);
        pairs.push_back({source, (source + distance) % bodies});
    }
    return pairs;
}

// Needs touch(Id source, Id target), part(Id source, Id target) and each_touched(Id source, f),
// which calls f(Id target).
template <class W>
Result pairs_churn() {
    constexpr std::uint32_t bodies = 25'000, count = 100'000, frames = 4;
    W world;
    const auto ids = populate(world, bodies);
    const auto checksum = [&] {
        std::uint64_t sum = 0;
        for (std::uint32_t i = 0; i < bodies; ++i) {
            world.each_touched(ids[i], [&](typename W::Id target) {
                const Position p = world.position(target);
                sum += hash_fields(i, p.x, p.y, p.z);
            });
        }
        return sum;
    };

    Result best{never, 0};
    for (std::uint64_t frame = 0; frame < frames; ++frame) {
        const auto pairs = pick_links(ids, random_pairs(count, bodies, 10 + 2 * frame));
        double ns = time_ns([&] {
            for (const auto [source, target] : pairs) {
                world.touch(source, target);
            }
        });
        const std::uint64_t touching = checksum();
        ns += time_ns([&] {
            for (const auto [source, target] : pairs) {
                world.part(source, target);
            }
        });
        expect(touching != 0 && checksum() == 0, "the pairs to come and go");
        best = {std::min(best.value, ns / count), chain(best.checksum, touching)};
    }
    return best;
}

template <class W>
void run_siblings(Suite& suite, const char* library) {
    suite.run(library, "siblings_1k", "ns", siblings<W, 1'000>);
    suite.run(library, "siblings_1m", "ns", siblings<W, million>);
}

template <class W>
void run_reparenting(Suite& suite, const char* library) {
    suite.run(library, "hierarchy_reparent", "ns", hierarchy_reparent<W>);
}

template <class W>
void run_pairs(Suite& suite, const char* library) {
    suite.run(library, "pairs_churn", "ns", pairs_churn<W>);
}

} // namespace bench
