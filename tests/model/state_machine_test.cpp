// Random operations against a model. The seed is fixed; RC_PARAMS overrides it and the effort:
//
//   RC_PARAMS="seed=7 max_success=5000 max_size=300" model_tests
#include <cstdlib>
#include <memory>
#include <ostream>
#include <sstream>

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>
#include <rapidcheck/state.h>

#include "model/twins.hpp"
#include "support/counting_resource.hpp"

namespace varve::model {
namespace {

// What an operation does can depend on row order, which only a running world knows. So the model
// is kept beside the world, and RapidCheck's own has nothing in it: any sequence of steps is
// valid, and shrinks by losing any of them.
struct AnyState {};

class Step final : public rc::state::Command<AnyState, Twins> {
public:
    Step(const Setup& setup, std::uint64_t seed) : setup_(setup), seed_(seed) {}

    void run(const AnyState& /*state*/, Twins& twins) const override { twins.step(seed_); }

    void show(std::ostream& out) const override {
        Dice dice(seed_);
        out << pick_operation(setup_, dice).name;
    }

private:
    Setup setup_;
    std::uint64_t seed_;
};

rc::Gen<std::shared_ptr<const Step::CommandType>> any_step(const Setup& setup) {
    return [setup](const rc::Random& random, int /*size*/) {
        return rc::shrinkable::just<std::shared_ptr<const Step::CommandType>>(
            std::make_shared<const Step>(setup, rc::Random(random).next()));
    };
}

// Uniform at every size, and shrinks towards 0.
int draw(int limit) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, limit));
}

std::string describe(const Setup& setup) {
    static constexpr std::array names{"table", "interleaved", "sparse", "stable"};
    static constexpr std::array passings{"", "shared", "skipped"};
    static constexpr std::array policies{"", "cascade", "refuse"};
    std::string description = setup.observed ? "observed\n" : "";
    for (const Kind kind : all_kinds) {
        const RelationOptions options = setup.rules.options(kind);
        description +=
            words(kind, names[static_cast<std::size_t>(setup.storage[kind])],
                  setup.is_transient(kind) ? "transient" : "",
                  passings[static_cast<std::size_t>(setup.rules.passing(kind))],
                  options.exclusive ? "exclusive" : "", options.symmetric ? "symmetric" : "",
                  options.transitive ? "transitive" : "",
                  policies[static_cast<std::size_t>(options.on_target_destroyed)]);
        description += '\n';
    }
    return description;
}

Rules draw_rules() {
    // A relation cannot be shared.
    static constexpr std::array shareable{aligned, owning, mark, raw};
    static constexpr std::array skippable{unique, unique, large, label, text};
    Rules rules;
    rules.shared = shareable[static_cast<std::size_t>(draw(4))];
    rules.skipped = skippable[static_cast<std::size_t>(draw(5))];
    for (const Kind relation : own_relations) {
        RelationOptions& options = rules.relations[relation];
        options.exclusive = draw(3) == 2;
        options.symmetric = draw(3) == 2;
        options.transitive = draw(3) == 2;
        options.on_target_destroyed = static_cast<OnTargetDestroyed>(std::max(draw(5) - 2, 0));
    }
    return rules;
}

Setup draw_setup(std::size_t scale) {
    Setup setup{.scale = scale};
    // One storage prevails, so that the fast paths for unmixed entities are taken too.
    const int prevailing = draw(4);
    const int mixing = draw(4);
    for (Storage& storage : setup.storage) {
        storage = static_cast<Storage>(draw(3) < mixing ? draw(4) : prevailing);
    }
    setup.transient = draw(2) == 1;
    setup.observed = draw(3) == 2;
    setup.linked = draw(2) == 1;
    if (setup.linked) {
        setup.rules = draw_rules();
    }
    return setup;
}

void run_case(std::size_t scale) {
    const Setup setup = draw_setup(scale);
    test::CountingResource memory;
    {
        Twins twins(setup, &memory);
        if (draw(4) == 3) {
            twins.register_unused_components();
        }
        twins.register_components();
        try {
            rc::state::check(AnyState{}, twins, [&](const AnyState&) { return any_step(setup); });
            twins.finish();
        } catch (const std::exception& error) {
            RC_FAIL(describe(setup) + '\n' + twins.story() + '\n' + error.what());
        }
    }
    RC_ASSERT(Tracer::live == 0);
    RC_ASSERT(memory.bytes() == 0U);
}

// `divisor` cuts the number of cases, for the scales at which each costs more.
void check(std::size_t scale, int divisor) {
    using namespace rc::detail;
    Configuration defaults;
    defaults.testParams = {.seed = 1, .maxSuccess = 1000, .maxSize = 150};
    const char* const overrides = std::getenv("RC_PARAMS");
    TestParams params =
        configFromString(overrides != nullptr ? overrides : "", defaults).testParams;
    params.maxSuccess = std::max(params.maxSuccess / divisor, 1);

    const auto property = [scale] {
        Tracer::live = 0;
        run_case(scale);
    };
    TestListenerAdapter silent;
    const TestResult result = checkProperty(toProperty(property), {}, params, silent, {});
    if (!result.is<SuccessResult>()) {
        std::ostringstream message;
        printResultMessage(result, message);
        FAIL() << "With seed=" << params.seed << ": " << message.str();
    }
}

TEST(StateMachine, AgreesWithTheModelOnAFewEntities) {
    check(8, 1);
}

TEST(StateMachine, AgreesWithTheModelAcrossBlocks) {
    check(200, 6);
}

TEST(StateMachine, AgreesWithTheModelAcrossPages) {
    check(9000, 140);
}

} // namespace
} // namespace varve::model
