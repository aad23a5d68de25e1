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
    explicit Step(std::uint64_t seed) : seed_(seed) {}

    void run(const AnyState& /*state*/, Twins& twins) const override { twins.step(seed_); }

    void show(std::ostream& out) const override {
        Dice dice(seed_);
        out << pick_operation(dice).name;
    }

private:
    std::uint64_t seed_;
};

rc::Gen<std::shared_ptr<const Step::CommandType>> any_step(const AnyState& /*state*/) {
    return [](const rc::Random& random, int /*size*/) {
        return rc::shrinkable::just<std::shared_ptr<const Step::CommandType>>(
            std::make_shared<const Step>(rc::Random(random).next()));
    };
}

// Uniform at every size, and shrinks towards 0.
int draw(int limit) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, limit));
}

std::string describe(const Setup& setup) {
    static constexpr std::array names{"table", "interleaved", "sparse", "stable"};
    std::string description;
    for (const Kind kind : all_kinds) {
        description += words(kind, names[static_cast<std::size_t>(setup.storage[kind])]) + '\n';
    }
    return setup.transient ? description + "Unique is transient\n" : description;
}

void run_case(std::size_t scale) {
    Setup setup{.scale = scale};
    // One storage prevails, so that the fast paths for unmixed entities are taken too.
    const int prevailing = draw(4);
    const int mixing = draw(4);
    for (Storage& storage : setup.storage) {
        storage = static_cast<Storage>(draw(3) < mixing ? draw(4) : prevailing);
    }
    setup.transient = draw(2) == 1;
    test::CountingResource memory;
    {
        Twins twins(setup, &memory);
        if (draw(4) == 3) {
            twins.register_unused_components();
        }
        twins.register_components();
        try {
            rc::state::check(AnyState{}, twins, any_step);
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
    defaults.testParams = {.seed = 1, .maxSuccess = 1200, .maxSize = 150};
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
    check(9000, 120);
}

} // namespace
} // namespace varve::model
