#include "failure/sweep.hpp"

#include <varve/validate.hpp>

#include "support/sample.hpp"

namespace varve::failure {
namespace {

constexpr std::size_t more_than_a_page = 4200;

std::vector<Layout> layouts(Scale scale) {
    using enum Storage;
    if (scale == Scale::one) {
        return {{{table, sparse, stable, interleaved}, 16, true}};
    }
    if (scale == Scale::mixed) {
        return {{{table, sparse, stable, interleaved}, 16, true},
                {{stable, interleaved, sparse, table}, 16, false}};
    }
    std::vector<Layout> all;
    for (const Storage storage : {table, interleaved, sparse, stable}) {
        // Sixteen entities fill the first pages of their two tables, so one more needs another.
        if (!test::only_a_sample()) {
            all.push_back({{storage, storage, storage, storage}, 16, false});
        }
        all.push_back({{storage, storage, storage, storage}, 16, true});
    }
    const std::size_t population = scale == Scale::rows ? 16 : 80;
    all.push_back({{table, sparse, stable, interleaved}, population, true});
    all.push_back({{stable, interleaved, sparse, table}, population, false});
    if (scale == Scale::pages) {
        all.push_back({{table, sparse, interleaved, table}, more_than_a_page, true});
    }
    return all;
}

void expect_scene(Scene& scene, const Observation& expected, const char* when) {
    const Result<void> valid = validate(scene.world);
    ASSERT_TRUE(valid) << when << ": " << valid.error().message;
    const Observation seen = scene.observe();
    EXPECT_EQ(seen.order, expected.order) << when;
    EXPECT_EQ(seen.values, expected.values) << when;
    EXPECT_EQ(seen.query_rows, expected.query_rows) << when;
    EXPECT_EQ(seen.resources, expected.resources) << when;
    EXPECT_EQ(seen.results, expected.results) << when;
    EXPECT_EQ(seen.links, expected.links) << when;
    EXPECT_EQ(seen.told, expected.told) << when;
    EXPECT_EQ(seen.buffer_empty, expected.buffer_empty) << when;
}

// One trial in one layout, with the outcomes of the same steps where nothing fails.
class Sweep {
public:
    Sweep(const Trial& trial, const Layout& layout)
        : trial_(trial),
          layout_(layout),
          before_(outcome([](Scene&) {})),
          after_(outcome([this](Scene& scene) { complete(scene); })),
          after_detour_(outcome([this](Scene& scene) {
              detour(scene);
              complete(scene);
          })) {}

    // False once the call makes too few attempts to reach the failure.
    bool fail_at(Fuse& fuse, std::size_t passes, Outage outage) const {
        Scene scene(layout_);
        trial_.prepare(scene);

        fuse.arm(passes, outage);
        const bool returned = try_call(scene);
        const bool blown = fuse.disarm();

        if (returned) {
            EXPECT_FALSE(blown && &fuse == &construction_fuse) << "an exception was swallowed";
            trial_.finish(scene);
            scene.probe();
            expect_scene(scene, after_, "after the call returned");
            return blown;
        }
        EXPECT_TRUE(blown);
        expect_scene(scene, before_, "after the failure");
        if (outage == Outage::once) {
            complete(scene);
            expect_scene(scene, after_, "after a retry");
        } else {
            detour(scene);
            complete(scene);
            expect_scene(scene, after_detour_, "after other calls and a retry");
        }
        return blown;
    }

private:
    [[nodiscard]] Observation outcome(const Step& steps) const {
        Scene scene(layout_);
        trial_.prepare(scene);
        steps(scene);
        return scene.observe();
    }

    bool try_call(Scene& scene) const {
        try {
            trial_.call(scene);
            return true;
        } catch (const std::bad_alloc&) {
            return false;
        } catch (const ConstructionFailed&) {
            return false;
        }
    }

    // An immediate retry would cover up an id, a table or a command that the failure left behind.
    void detour(Scene& scene) const {
        trial_.finish(scene);
        scene.probe();
    }

    void complete(Scene& scene) const {
        trial_.call(scene);
        trial_.finish(scene);
        scene.probe();
    }

    const Trial& trial_;
    Layout layout_;
    Observation before_;
    Observation after_;
    Observation after_detour_;
};

std::size_t construction_stride(const Layout& layout) {
    if (layout.population == more_than_a_page) {
        return 1499;
    }
    return test::only_a_sample() && layout.population > 16 ? 7 : 1;
}

// A sample has the two kinds of outage take turns.
bool fail_both_ways(const Sweep& sweep, Fuse& fuse, std::size_t passes) {
    if (test::only_a_sample()) {
        return sweep.fail_at(fuse, passes, passes % 2 == 0 ? Outage::lasting : Outage::once);
    }
    return sweep.fail_at(fuse, passes, Outage::once) &&
           sweep.fail_at(fuse, passes, Outage::lasting);
}

void sweep_layout(const Trial& trial, const Layout& layout) {
    const Sweep sweep(trial, layout);
    for (Fuse* fuse : {&allocation_fuse, &construction_fuse}) {
        const bool constructing = fuse == &construction_fuse;
        const std::size_t stride = constructing ? construction_stride(layout) : 1;
        bool reached = true;
        for (std::size_t passes = 0; reached && !testing::Test::HasFailure(); passes += stride) {
            SCOPED_TRACE(to_string(layout) + (constructing ? ": construction " : ": allocation ") +
                         std::to_string(passes + 1));
            reached = fail_both_ways(sweep, *fuse, passes);
            EXPECT_EQ(std::exchange(Fragile::live, 0), 0) << "values were leaked";
        }
    }
}

} // namespace

void sweep(const Trial& trial) {
    for (const Layout& layout : layouts(trial.scale)) {
        sweep_layout(trial, layout);
    }
}

} // namespace varve::failure
