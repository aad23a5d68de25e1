// The sprite scene on plain arrays and on each of Varve's storages. The code that uses the
// components is the same for all four.
#include <cstddef>
#include <cstdint>
#include <vector>

#include <varve/varve.hpp>

#include "workloads/sprite_scene.hpp"

namespace {

using namespace bench;

class Arrays {
public:
    // Outgrown buffers would stay resident and make the baseline look larger than its data.
    void reserve(std::size_t count) {
        dirty_.reserve(count);
        transforms_.reserve(count);
        renders_.reserve(count);
    }

    void spawn_sprite(Dirty d, const Transform& t, Render r) {
        dirty_.push_back(d);
        transforms_.push_back(t);
        renders_.push_back(r);
    }

    std::uint64_t draw_all() {
        return draw(dirty_.data(), transforms_.data(), renders_.data(), dirty_.size());
    }

    std::uint64_t upload_then_draw() {
        // Copies, or each write to a flag would make the loop load the vectors' members again.
        Dirty* const dirty = dirty_.data();
        const Transform* const transforms = transforms_.data();
        const std::size_t count = dirty_.size();

        std::uint64_t work = 0;
        for (std::size_t i = 0; i < count; ++i) {
            work += upload(dirty[i], transforms[i]);
        }
        for (const Render& render : renders_) {
            work += submit(render);
        }
        return work;
    }

private:
    std::vector<Dirty> dirty_;
    std::vector<Transform> transforms_;
    std::vector<Render> renders_;
};

template <varve::Storage S>
class Scene {
public:
    Scene() {
        world_.component<Dirty>({.storage = S});
        world_.component<Transform>({.storage = S});
        world_.component<Render>({.storage = S});
        sprites_ = world_.query<Dirty, const Transform, const Render>();
        transforms_ = world_.query<Dirty, const Transform>();
        renders_ = world_.query<const Render>();
    }

    void spawn_sprite(Dirty d, const Transform& t, Render r) { world_.spawn(d, t, r); }

    std::uint64_t draw_all() {
        std::uint64_t work = 0;
        sprites_.each(
            [&](Dirty& d, const Transform& t, const Render& r) { work += draw(d, t, r); });
        return work;
    }

    std::uint64_t upload_then_draw() {
        std::uint64_t work = 0;
        transforms_.each([&](Dirty& d, const Transform& t) { work += upload(d, t); });
        renders_.each([&](const Render& r) { work += submit(r); });
        return work;
    }

private:
    varve::World world_;
    varve::Query<Dirty, const Transform, const Render> sprites_;
    varve::Query<Dirty, const Transform> transforms_;
    varve::Query<const Render> renders_;
};

} // namespace

int main(int argc, char** argv) {
    Suite suite(argc, argv);
    run_scene<Arrays>(suite, "arrays");
    run_scene<Scene<varve::Storage::table>>(suite, "varve-table");
    run_scene<Scene<varve::Storage::interleaved>>(suite, "varve-interleaved");
    run_scene<Scene<varve::Storage::sparse>>(suite, "varve-sparse");
    run_scene<Scene<varve::Storage::stable>>(suite, "varve-stable");
    return suite.exit_code();
}
