// Saves, loads and deltas of a million bodies, beside a copy of their values.
#include <filesystem>
#include <memory_resource>
#include <vector>

#include <varve/io.hpp>

#include "harness/components.hpp"

namespace bench {
VARVE_REFLECT(Position, "Position", x, y, z);
VARVE_REFLECT(Velocity, "Velocity", x, y, z);
VARVE_REFLECT(Health, "Health", hp, max);
} // namespace bench

#include "drivers/varve_adapter.hpp"
#include "workloads.hpp"
#include "workloads/history.hpp"

namespace {

using namespace bench;
using Bytes = std::vector<std::byte>;

class Bodies : public VarveAdapter<> {
public:
    Bodies() : ids(populate(*this, million)) {}

    varve::World& world() { return world_; }
    void rewrite_all() {
        world_.each([](Position& p) { p.x += 1; });
    }

    const std::vector<varve::Entity> ids;
};

// Memory whose pages have been touched, so that a new world pays for no page faults.
class WarmMemory {
public:
    varve::WorldOptions fresh() {
        resource_.release();
        return {.memory = &resource_};
    }

private:
    Bytes bytes_ = Bytes(std::size_t{256} << 20U);
    std::pmr::monotonic_buffer_resource resource_{bytes_.data(), bytes_.size()};
};

template <class Work>
double best_us(Work work) {
    return best_ns(2, work) / 1e3;
}

Result save_to_memory() {
    Bodies bodies;
    Bytes bytes;
    const double us =
        mean_us([](std::uint32_t) {}, [&] { varve::save(bodies.world(), bytes).value(); });
    return {us, varve::state_hash(varve::load_snapshot(bytes).value())};
}

Result load_from_memory() {
    Bodies bodies;
    Bytes bytes;
    varve::save(bodies.world(), bytes).value();
    WarmMemory memory;
    std::optional<varve::World> world;
    const auto renew = [&](std::uint32_t) {
        world.reset();
        world.emplace(memory.fresh());
    };
    const double us = mean_us(renew, [&] { varve::load(*world, bytes).value(); });
    expect(varve::state_hash(*world) == varve::state_hash(bodies.world()), "a load to be exact");
    return {us, varve::state_hash(*world)};
}

Result load_over_entities() {
    Bodies bodies;
    Bytes bytes;
    varve::save(bodies.world(), bytes).value();
    const double us = mean_us([&](std::uint32_t) { bodies.rewrite_all(); },
                              [&] { varve::load(bodies.world(), bytes).value(); });
    return {us, varve::state_hash(bodies.world())};
}

// The peak that a save to a file adds, as a part of the world's own memory.
Result streaming_memory() {
    Bodies bodies;
    const std::filesystem::path file =
        std::filesystem::temp_directory_path() / ("varve-bench-" + std::to_string(getpid()));
    const double before = resident_bytes();
    varve::save(bodies.world(), file).value();
    const double added = peak_resident_bytes() - before;
    const std::uintmax_t size = std::filesystem::file_size(file);
    std::filesystem::remove(file);
    return {added / double(bodies.world().memory().used), size};
}

template <varve::SaveFormat SaveFormat, varve::Compression Compression, bool Loads>
Result other_form() {
    Bodies bodies;
    Bytes bytes;
    const auto save = [&] {
        varve::save(bodies.world(), bytes, {SaveFormat, Compression}).value();
    };
    const auto load = [&] {
        varve::World world;
        varve::load(world, bytes).value();
    };
    save();
    return {Loads ? best_us(load) : best_us(save), bytes.size()};
}

template <Edit Kind, bool Applies>
Result delta_after() {
    Bodies sender;
    varve::Snapshot before;
    varve::Snapshot after = varve::snapshot(sender.world());
    varve::World receiver = varve::fork(after);
    Bytes delta;
    const auto make = [&] { delta = varve::make_delta(before, after).value(); };
    const auto apply = [&] { varve::apply_delta(receiver, delta).value(); };
    const auto prepare = [&](std::uint32_t cycle) {
        edit(sender, sender.ids, Kind, cycle);
        before = std::exchange(after, varve::snapshot(sender.world()));
        if (Applies) {
            make();
        }
    };
    return {Applies ? mean_us(prepare, apply) : mean_us(prepare, make), delta.size()};
}

} // namespace

int main(int argc, char** argv) {
    using enum varve::SaveFormat;
    using enum varve::Compression;
    Suite suite(argc, argv);
    suite.run("memcpy", "file_payload", "us", copy_payload);
    suite.run("varve", "file_save", "us", save_to_memory);
    suite.run("varve", "file_load_new", "us", load_from_memory);
    suite.run("varve", "file_load_over", "us", load_over_entities);
    suite.run("varve", "file_memory", "x", streaming_memory);
    suite.run("varve", "file_save_zstd", "us", other_form<binary, fast, false>);
    suite.run("varve", "file_load_zstd", "us", other_form<binary, fast, true>);
    suite.run("varve", "file_save_json", "us", other_form<json, none, false>);
    suite.run("varve", "file_load_json", "us", other_form<json, none, true>);
    suite.run("varve", "delta_make_adjacent", "us", delta_after<Edit::adjacent, false>);
    suite.run("varve", "delta_make_scattered", "us", delta_after<Edit::scattered, false>);
    suite.run("varve", "delta_apply_adjacent", "us", delta_after<Edit::adjacent, true>);
    suite.run("varve", "delta_apply_scattered", "us", delta_after<Edit::scattered, true>);
    return suite.exit_code();
}
