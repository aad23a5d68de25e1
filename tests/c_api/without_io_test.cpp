// Compiled only where varve::io is not.
#include "c_api/fixture.hpp"

namespace varve::test {
namespace {

TEST_F(CApi, ABuildWithoutSavesSaysWhatItLacks) {
    VarveBuffer* buffer;
    ok(varve_buffer_create(&buffer));
    refused(varve_save_memory(world, buffer, nullptr), VARVE_ERROR_UNSUPPORTED, "no varve::io");
    ok(varve_buffer_destroy(buffer));

    auto* snapshot = reinterpret_cast<VarveSnapshot*>(this);
    refused(varve_snapshot_load_memory(world, nullptr, 0, nullptr, &snapshot),
            VARVE_ERROR_UNSUPPORTED, "varve_snapshot_load_memory: ");
    EXPECT_EQ(snapshot, nullptr);
}

} // namespace
} // namespace varve::test
