#include <filesystem>
#include <fstream>
#include <random>
#include <string>

#include "c_api/ship.hpp"

namespace varve::test {
namespace {

// Beside the fleet: a buffer, a folder, and a second world that knows no components yet.
class CApiSaves : public CApiFleet {
protected:
    CApiSaves() {
        const VarveWorldOptions options = heap.options();
        ok(varve_world_create(&options, &other));
        ok(varve_buffer_create(&buffer));
        std::filesystem::create_directory(folder);
    }

    ~CApiSaves() override {
        std::filesystem::remove_all(folder);
        for (VarveSnapshot* const made : snapshots) {
            ok(varve_snapshot_destroy(made));
        }
        ok(varve_buffer_destroy(buffer));
        ok(varve_world_destroy(other));
    }

    VarveSnapshot* snapshot() {
        ok(varve_snapshot_create(world, &snapshots.emplace_back()));
        return snapshots.back();
    }

    VarveComponent teach_other(const VarveComponentDesc& desc) const {
        VarveComponent id;
        ok(varve_component_register(other, &desc, &id));
        return id;
    }

    [[nodiscard]] std::uint64_t other_hash() const {
        std::uint64_t answer;
        ok(varve_state_hash(other, &answer));
        return answer;
    }

    [[nodiscard]] std::string bytes() const {
        const void* data;
        std::size_t count;
        ok(varve_buffer_get(buffer, &data, &count));
        return count != 0 ? std::string(static_cast<const char*>(data), count) : "";
    }

    [[nodiscard]] std::string saved(const VarveSaveOptions& options = {}) const {
        ok(varve_save_memory(world, buffer, &options));
        return bytes();
    }

    static VarveStatus load(VarveWorld* into, const std::string& save,
                            const VarveLoadOptions& options = {}) {
        return varve_load_memory(into, save.data(), save.size(), &options);
    }

public:
    VarveWorld* other = nullptr;
    VarveBuffer* buffer = nullptr;
    std::vector<VarveSnapshot*> snapshots;
    std::string folder = ::testing::TempDir() + "varve-c-" + std::to_string(std::random_device()());
    std::string file = folder + "/fl\xC3\xA5te.varve";
};

TEST_F(CApiSaves, AFileGivesAnotherWorldTheSameState) {
    ok(varve_attach(world, wingman, leader));
    ok(varve_add(world, leader, frozen));
    ok(varve_resource_set(world, ship, nullptr));
    ok(varve_save_file(world, file.c_str(), nullptr));
    EXPECT_TRUE(std::filesystem::exists(file));

    const VarveComponent theirs = teach_other(ship_desc);
    ok(varve_load_file(other, file.c_str(), nullptr));
    EXPECT_EQ(other_hash(), hash());
    const void* value;
    ok(varve_get(other, wingman, theirs, &value));
    ASSERT_NE(value, nullptr);
    const Ship& loaded = *static_cast<const Ship*>(value);
    EXPECT_STREQ(loaded.label, "wing");
    EXPECT_TRUE(loaded.guns[1].heat == 7 && loaded.leader == leader && loaded.sprite == nullptr);
}

TEST_F(CApiSaves, EachCompressionLoadsTheSame) {
    Ids ids(1000);
    const VarveValue idle{ship};
    ok(varve_spawn_batch(world, ids.data(), ids.size(), &idle, 1));
    teach_other(ship_desc);
    const std::size_t plain = saved().size();
    for (const VarveCompression compression : {VARVE_COMPRESSION_FAST, VARVE_COMPRESSION_SMALL}) {
        const std::string save = saved({.compression = compression});
        ok(load(other, save));
        EXPECT_TRUE(save.size() < plain / 2 && other_hash() == hash());
    }
}

TEST_F(CApiSaves, JsonIsChosenByTheOptionsOrThePath) {
    teach_other(ship_desc);
    const std::string text = saved({.format = VARVE_FORMAT_JSON});
    ok(load(other, text));
    EXPECT_TRUE(text.starts_with('{') && other_hash() == hash());

    const std::string path = folder + "/fleet.json";
    ok(varve_save_file(world, path.c_str(), nullptr));
    EXPECT_EQ(std::ifstream(path).get(), '{');
    const VarveSaveOptions binary{.format = VARVE_FORMAT_BINARY};
    ok(varve_save_file(world, path.c_str(), &binary));
    EXPECT_NE(std::ifstream(path).get(), '{');
}

TEST_F(CApiSaves, ASnapshotIsSavedAndLoadedWithoutChangingTheWorld) {
    const VarveSnapshot* const taken = snapshot();
    const std::uint64_t before = hash();
    ok(varve_destroy(world, wingman));
    ok(varve_snapshot_save_file(taken, file.c_str(), nullptr));
    ok(varve_snapshot_save_memory(taken, buffer, nullptr));

    const std::string save = bytes();
    snapshots.resize(3);
    ok(varve_snapshot_load_file(world, file.c_str(), nullptr, &snapshots[1]));
    ok(varve_snapshot_load_memory(world, save.data(), save.size(), nullptr, &snapshots[2]));
    for (const VarveSnapshot* const loaded : {snapshots[1], snapshots[2]}) {
        const void* value;
        ok(varve_snapshot_get(loaded, wingman, ship, &value));
        EXPECT_TRUE(value != nullptr && static_cast<const Ship*>(value)->speed == 1.5F);
        EXPECT_FALSE(alive(wingman));
        ok(varve_restore(world, loaded));
        EXPECT_EQ(hash(), before);
        ok(varve_destroy(world, wingman));
    }
}

TEST_F(CApiSaves, ALoadedSnapshotIsReadWithItsWorldsComponents) {
    const VarveComponent marked = component({.name = "Marked", .storage = VARVE_STORAGE_SPARSE});
    ok(varve_add(world, leader, marked));
    const std::string save = saved();
    ok(varve_snapshot_load_memory(world, save.data(), save.size(), nullptr,
                                  &snapshots.emplace_back()));

    const auto holds = [&](VarveEntity entity, VarveComponent type) {
        bool answer;
        ok(varve_snapshot_has(snapshots[0], entity, type, &answer));
        return answer;
    };
    EXPECT_TRUE(holds(leader, ship) && holds(leader, marked));
    EXPECT_FALSE(holds(wingman, marked) || holds(leader, health));
    const void* value;
    refused(varve_snapshot_get(snapshots[0], leader, health, &value), VARVE_ERROR_MISSING_COMPONENT,
            "no entity of the save");
    refused(varve_snapshot_get(snapshots[0], leader, {}, &value), VARVE_ERROR_INVALID_COMPONENT,
            "null");
}

TEST_F(CApiSaves, FieldsMayBeAddedRemovedMovedWidenedAndRenamed) {
    struct Later {
        VarveEntity leader;
        std::int32_t fuel;
        double pace;
    };
    const char* const former[] = {"rate", "speed"};
    const VarveField fields[] = {{VARVE_FIELD(Later, leader), .kind = VARVE_KIND_ENTITY},
                                 {VARVE_FIELD(Later, fuel), .kind = VARVE_KIND_I32},
                                 {VARVE_FIELD(Later, pace), .kind = VARVE_KIND_F64,
                                  .former_names = former, .former_name_count = 2}};
    const VarveLifecycle full{
        .construct = [](void* to, void*) { *static_cast<Later*>(to) = {0, 9}; }};
    const VarveComponent later = teach_other({.name = "Ship",
                                              .size = sizeof(Later),
                                              .lifecycle = full,
                                              .fields = fields,
                                              .field_count = 3});
    ok(load(other, saved()));

    const void* value;
    ok(varve_get(other, wingman, later, &value));
    ASSERT_NE(value, nullptr);
    const Later& loaded = *static_cast<const Later*>(value);
    EXPECT_TRUE(loaded.leader == leader && loaded.fuel == 0 && loaded.pace == 1.5);
}

TEST_F(CApiSaves, AValueThatItsFieldCannotHoldFailsTheLoad) {
    const VarveField whole{.name = "speed", .kind = VARVE_KIND_I32};
    teach_other({.name = "Ship", .size = 4, .fields = &whole, .field_count = 1});
    const std::uint64_t before = other_hash();
    refused(load(other, saved()), VARVE_ERROR_INCOMPATIBLE, "speed");
    EXPECT_EQ(other_hash(), before);
}

TEST_F(CApiSaves, AnUnknownComponentIsKeptAndWrittenBack) {
    const std::uint64_t before = hash();
    ok(load(other, saved()));
    ok(varve_destroy(world, wingman));
    ok(varve_save_memory(other, buffer, nullptr));
    ok(load(world, bytes()));
    EXPECT_EQ(hash(), before);
}

TEST_F(CApiSaves, AComponentWithoutFieldsFailsASaveUnlessItIsATagOrTransient) {
    set(leader, component({.name = "Cache", .size = sizeof(int), .transient = true}), 1);
    ok(varve_add(world, leader, frozen));
    EXPECT_NE(saved(), "");

    set(leader, health, 1);
    refused(varve_save_memory(world, buffer, nullptr), VARVE_ERROR_INVALID_COMPONENT, "Health");
    EXPECT_EQ(bytes(), "");
    refused(varve_save_file(world, file.c_str(), nullptr), VARVE_ERROR_INVALID_COMPONENT,
            "In C, see the fields");
}

TEST_F(CApiSaves, ABadFileSaysWhatIsWrongAndChangesNothing) {
    const std::string save = saved();
    std::string damaged = save;
    damaged[damaged.find("wing")] = 'k';
    ok(varve_destroy(world, wingman));
    const std::uint64_t before = hash();

    refused(load(world, save.substr(0, save.size() / 2)), VARVE_ERROR_TRUNCATED,
            "varve_load_memory");
    refused(load(world, damaged), VARVE_ERROR_CORRUPT, "checksum");
    refused(load(world, save, {.max_bytes = 1}), VARVE_ERROR_LIMIT_REACHED, "max_bytes");
    refused(varve_load_file(world, file.c_str(), nullptr), VARVE_ERROR_IO, file);
    refused(varve_save_file(world, (folder + "/no/such").c_str(), nullptr), VARVE_ERROR_IO, "such");
    EXPECT_EQ(hash(), before);
}

TEST_F(CApiSaves, BadArgumentsAreNamedAndEmptyTheBuffer) {
    constexpr VarveStatus invalid = VARVE_ERROR_INVALID_ARGUMENT;
    const VarveSaveOptions odd{.compression = 3};
    EXPECT_NE(saved(), "");
    refused(varve_save_memory(world, buffer, &odd), invalid, "`options.compression` is 3");
    EXPECT_EQ(bytes(), "");
    refused(varve_save_memory(world, nullptr, nullptr), invalid, "`buffer`");
    refused(varve_save_file(world, nullptr, nullptr), invalid, "`path`");
    refused(varve_load_memory(world, nullptr, 1, nullptr), invalid, "`data`");
    refused(varve_make_delta(snapshot(), nullptr, buffer, nullptr), invalid, "`after`");
}

TEST_F(CApiSaves, ProgressReachesOneAndCanAbandonTheWork) {
    double last = 0;
    const VarveProgressFn note = [](double done, void* seen) -> VarveStatus {
        *static_cast<double*>(seen) = done;
        return VARVE_OK;
    };
    const std::string save = saved({.progress = note, .user = &last});
    EXPECT_EQ(last, 1);

    const VarveProgressFn cancel = [](double, void*) { return varve_fail("cancelled"); };
    const VarveSaveOptions options{.progress = cancel};
    refused(varve_save_file(world, file.c_str(), &options), VARVE_ERROR_CALLBACK, "cancelled");
    EXPECT_TRUE(std::filesystem::is_empty(folder));

    const VarveProgressFn drop = [](double, void* own) {
        return varve_world_destroy(static_cast<VarveWorld*>(own));
    };
    ok(varve_destroy(world, wingman));
    refused(load(world, save, {.progress = drop, .user = world}), VARVE_ERROR_REENTERED, "`world`");
    EXPECT_FALSE(alive(wingman));
}

TEST_F(CApiSaves, AMergeAddsASavesEntitiesBesideThoseThatAreThere) {
    const std::string save = saved();
    ok(varve_save_file(world, file.c_str(), nullptr));
    VarveEntityMap* map;
    ok(varve_merge_memory(world, save.data(), save.size(), nullptr, nullptr, &map));
    expect_second_fleet(map);

    const VarveMergeOptions where{.parent = leader};
    ok(varve_merge_file(world, file.c_str(), &where, nullptr, &map));
    expect_second_fleet(map);
    std::size_t children;
    ok(varve_children(world, leader, nullptr, 0, &children));
    EXPECT_TRUE(children == 2 && size() == 6);
}

TEST_F(CApiSaves, ADeltaTakesAWorldFromItsFirstStateAndNoOther) {
    teach_other(ship_desc);
    ok(load(other, saved()));
    const VarveSnapshot* const before = snapshot();
    ok(varve_destroy(world, wingman));
    launch({.label = "new", .leader = leader});
    ok(varve_make_delta(before, snapshot(), buffer, nullptr));

    const std::string delta = bytes();
    ok(varve_apply_delta(other, delta.data(), delta.size(), nullptr));
    EXPECT_EQ(other_hash(), hash());
    refused(varve_apply_delta(other, delta.data(), delta.size(), nullptr), VARVE_ERROR_WRONG_BASE,
            "varve_apply_delta: ");
    EXPECT_EQ(other_hash(), hash());
}

TEST_F(CApiSaves, AReceiverWithOtherFieldsVerifiesOnlyTheChanges) {
    VarveComponentDesc fewer = ship_desc;
    fewer.field_count = 2;
    teach_other(fewer);
    ok(load(other, saved()));
    const VarveSnapshot* const before = snapshot();
    const VarveEntity recruit = launch({});
    const VarveDeltaOptions packed{.compression = VARVE_COMPRESSION_FAST};
    ok(varve_make_delta(before, snapshot(), buffer, &packed));

    const std::string delta = bytes();
    const VarveApplyOptions lenient{.verify = VARVE_VERIFY_CHANGES};
    refused(varve_apply_delta(other, delta.data(), delta.size(), nullptr), VARVE_ERROR_WRONG_BASE,
            "varve_apply_delta: ");
    ok(varve_apply_delta(other, delta.data(), delta.size(), &lenient));
    bool arrived;
    ok(varve_alive(other, recruit, &arrived));
    EXPECT_TRUE(arrived);
}

} // namespace
} // namespace varve::test
