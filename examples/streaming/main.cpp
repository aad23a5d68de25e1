// A loader thread streams regions of forest in and out while the main thread runs the simulation.
// Each step of the loader is one transaction, so no frame sees part of a region, or a gap.
#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <thread>
#include <utility>
#include <vector>

#include <varve/schedule.hpp>
#include <varve/shared_world.hpp>

namespace streaming {
namespace {

constexpr std::size_t regions = 4;
constexpr std::size_t region_size = 200'000;
constexpr std::size_t sector_size = 50'000;
constexpr std::size_t birds = 1'000;

struct Position {
    float x, y;
};

struct Tree {
    std::size_t region;
};

struct Bird {
    float speed;
};

// Stands for reading a file. A region comes in sectors, and each is spawned as one batch.
std::vector<varve::Entity> load(varve::Transaction& tx, std::size_t region) {
    std::vector<varve::Entity> ids(region_size);
    std::vector<Position> positions(sector_size);
    const std::vector<Tree> trees(sector_size, Tree{region});
    for (std::size_t first = 0; first < region_size; first += sector_size) {
        for (std::size_t i = 0; i < sector_size; ++i) {
            positions[i] = {static_cast<float>(region), static_cast<float>(first + i)};
        }
        tx.spawn_columns(std::span(ids).subspan(first, sector_size), positions, trees);
    }
    return ids;
}

// The simulation only reads trees, so these commits cannot conflict. If it wrote to one between
// `begin` and `commit`, destroying that tree would.
void stream(varve::SharedWorld& shared, std::vector<varve::Entity> loaded) {
    for (std::size_t region = 1; region < regions; ++region) {
        varve::Transaction tx = shared.begin();
        tx.destroy_batch(loaded);
        loaded = load(tx, region);
        tx.commit().value();
    }
}

void fly(Position& position, const Bird& bird, varve::Time time) {
    position.x += bird.speed * time.dt;
}

struct Survey {
    std::size_t frames = 0;
    std::size_t torn_frames = 0;
    std::size_t region = 0;
};

void survey_forest(varve::Query<const Tree>& trees, Survey& survey) {
    std::array<std::size_t, regions> counts{};
    trees.each([&](const Tree& tree) { ++counts.at(tree.region); });
    survey.region = static_cast<std::size_t>(std::ranges::max_element(counts) - counts.begin());
    if (counts[survey.region] != region_size || trees.count() != region_size) {
        ++survey.torn_frames;
    }
    ++survey.frames;
}

int run() {
    varve::SharedWorld shared;
    varve::Transaction opening = shared.begin();
    std::vector<varve::Entity> first_region = load(opening, 0);
    std::vector<varve::Entity> flock(birds);
    opening.spawn_batch(flock, Position{0, 0}, Bird{2});
    opening.commit().value();

    // A schedule may be kept, but while the loader runs it is used only under `exclusive`.
    Survey survey;
    varve::Schedule schedule(*shared.exclusive("simulation"));
    schedule.add("fly", fly);
    schedule.add("survey", [&](varve::Query<const Tree>& trees) { survey_forest(trees, survey); });

    std::atomic<bool> loading = true;
    std::thread loader([&] {
        shared.name_thread("loader");
        stream(shared, std::move(first_region));
        loading = false;
    });

    for (bool more = true; more;) {
        more = loading; // Read first, so that the last frame comes after the last commit.
        {
            const varve::Exclusive owner = shared.exclusive();
            schedule.tick(0.5F);
        }
        shared.maintain(); // Frees what the old regions left behind, and never waits.
        std::this_thread::sleep_for(std::chrono::milliseconds(2)); // Stands for rendering.
    }
    loader.join();

    const float flown = shared.read<Position>(flock.back()).value().x;
    std::printf("%zu regions of %zu trees went by in %zu frames; %zu saw part of one\n",
                survey.region + 1, region_size, survey.frames, survey.torn_frames);
    if (survey.torn_frames != 0 || survey.region != regions - 1 ||
        shared.size() != region_size + birds || flown != static_cast<float>(survey.frames)) {
        std::fprintf(stderr, "wrong result: %zu entities, and the birds flew %g\n", shared.size(),
                     static_cast<double>(flown));
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

} // namespace
} // namespace streaming

int main() {
    return streaming::run();
}
