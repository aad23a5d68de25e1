// A program built with one release's header must work with a later release's library.
#include "c_api/fixture.hpp"

namespace varve::test {
namespace {

TEST(CApiLayout, StructsThatAProgramFillsInKeepTheirSizes) {
    if (sizeof(void*) != 8) {
        GTEST_SKIP() << "The sizes are those of 64-bit targets.";
    }
    using Sizes = std::vector<std::size_t>;
    EXPECT_EQ((Sizes{sizeof(VarveComponent), sizeof(VarveValue), sizeof(VarveTerm),
                     sizeof(VarveAccess), sizeof(VarveAllocator), sizeof(VarveLifecycle)}),
              (Sizes{8, 16, 16, 16, 24, 48}));
    EXPECT_EQ((Sizes{sizeof(VarveField), sizeof(VarveStructDesc), sizeof(VarveComponentDesc),
                     sizeof(VarveQueryDesc), sizeof(VarveSystemDesc)}),
              (Sizes{96, 64, 160, 88, 312}));
    EXPECT_EQ((Sizes{sizeof(VarveWorldOptions), sizeof(VarveScheduleOptions),
                     sizeof(VarveMergeOptions), sizeof(VarveSaveOptions), sizeof(VarveLoadOptions),
                     sizeof(VarveDeltaOptions), sizeof(VarveApplyOptions)}),
              (Sizes{88, 80, 72, 88, 88, 72, 80}));
}

TEST_F(CApi, AMemberThatThisReleaseDoesNotKnowIsRefused) {
    constexpr VarveStatus invalid = VARVE_ERROR_INVALID_ARGUMENT;
    const VarveWorldOptions options{.reserved = {0, 0, 0, 0, 0, 0, 0, 1}};
    VarveWorld* other;
    refused(varve_world_create(&options, &other), invalid, "`options.reserved` is not zero");

    const VarveField field{.name = "x", .kind = VARVE_KIND_U8, .reserved = {1}};
    const VarveComponentDesc type{.name = "New", .size = 1, .fields = &field, .field_count = 1};
    VarveComponent id;
    refused(varve_component_register(world, &type, &id), invalid, "`fields.reserved`");

    const VarveQueryDesc rows{.reserved = {1}};
    VarveQuery* made;
    refused(varve_query_create(world, &rows, &made), invalid, "`desc.reserved`");

    const VarveSystemFn run = [](const VarveSystemCall*, void*) { return varve_fail("it ran"); };
    VarveSystemDesc system{.name = "new", .run = run, .rows = rows};
    refused(varve_system_add(schedule, &system), invalid, "`desc.rows.reserved`");
    system = {.name = "new", .run = run, .streams = &rows, .stream_count = 1};
    refused(varve_system_add(schedule, &system), invalid, "`desc.streams.reserved`");
}

} // namespace
} // namespace varve::test
