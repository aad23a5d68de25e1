#include <csignal>

#include <sys/resource.h>
#include <unistd.h>

#include "io/checks.hpp"

namespace varve::test {
namespace {

namespace fs = std::filesystem;

World large_world() {
    World world;
    std::vector<Entity> ids(50'000);
    world.spawn_batch(ids, Spot{1, 2});
    return world;
}

// Writes past this size fail, as they do on a full disk.
class FileSizeLimit {
public:
    explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
        getrlimit(RLIMIT_FSIZE, &old_);
        const rlimit limit{bytes, old_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &limit);
    }

    FileSizeLimit(const FileSizeLimit&) = delete;
    FileSizeLimit& operator=(const FileSizeLimit&) = delete;

    ~FileSizeLimit() {
        setrlimit(RLIMIT_FSIZE, &old_);
        std::signal(SIGXFSZ, handler_);
    }

private:
    void (*handler_)(int);
    rlimit old_{};
};

TEST(Files, StayWholeWhenAWriteFails) {
    const Folder folder;
    const fs::path file = folder.path / "game.varve";
    save(played_game(1, 30), file).value();
    const Bytes old = contents_of(file);
    const World world = large_world();
    const std::size_t size = saved(world).size();

    for (const std::size_t room : {std::size_t{0}, std::size_t{20}, size / 2, size - 1}) {
        const Result<void> done = [&] {
            const FileSizeLimit limit(room);
            return save(world, file);
        }();
        EXPECT_TRUE(fails_with(done.error(), Errc::io, {"cannot save", "game.varve"}));
        EXPECT_EQ(contents_of(file), old);
        EXPECT_EQ(folder.file_count(), 1U);
    }
}

TEST(Files, StayWholeWhenTheProgramIsKilled) {
    const Folder folder;
    const fs::path file = folder.path / "game.varve";
    save(played_game(1, 30), file).value();
    const Bytes old = contents_of(file);
    const World world = large_world();

    for (const double moment : {0.0, 0.7, 1.0}) {
        const Progress die = [moment](double done) {
            return done >= moment && raise(SIGKILL) != 0;
        };
        EXPECT_EXIT(static_cast<void>(save(world, file, {.progress = die})),
                    testing::KilledBySignal(SIGKILL), "");
        EXPECT_EQ(contents_of(file), old);
    }
    save(world, file).value();
    EXPECT_EQ(contents_of(file), saved(world));
}

TEST(Files, KeepTheirLinksAndPermissions) {
    const Folder folder;
    const fs::path file = folder.path / u8"spéciale ☃.varve";
    const fs::perms secret = fs::perms::owner_read | fs::perms::owner_write;
    save(World(), file).value();
    fs::permissions(file, secret);
    fs::create_symlink(file.filename(), folder.path / "latest");

    const World world = played_game(1, 30);
    save(world, folder.path / "latest").value();
    EXPECT_TRUE(fs::is_symlink(folder.path / "latest"));
    EXPECT_EQ(contents_of(file), saved(world));
    EXPECT_EQ(fs::status(file).permissions(), secret);
}

TEST(Files, AreJsonByTheirExtensionAndLoadByTheirContents) {
    const Folder folder;
    const World world = played_game(1, 30);
    save(world, folder.path / "game.JSON").value();
    fs::rename(folder.path / "game.JSON", folder.path / "game.varve");

    LoadReport report;
    const Snapshot state = load_snapshot(folder.path / "game.varve", {.report = &report}).value();
    EXPECT_EQ(report.format, SaveFormat::json);
    EXPECT_EQ(state_hash(state), state_hash(world));
}

TEST(Files, ThatCannotBeOpenedAreNamed) {
    const Folder folder;
    World world;
    EXPECT_TRUE(
        fails_with(load(world, folder.path / "none.varve").error(), Errc::io, {"none.varve"}));
    EXPECT_TRUE(fails_with(load(world, folder.path).error(), Errc::io, {"regular file"}));
    EXPECT_TRUE(fails_with(save(world, folder.path).error(), Errc::io, {"regular file"}));
    EXPECT_TRUE(
        fails_with(save(world, folder.path / "no" / "a.varve").error(), Errc::io, {"a.varve"}));
    EXPECT_TRUE(fails_with(save(world, "").error(), Errc::io));
    EXPECT_EQ(folder.file_count(), 0U);
}

} // namespace
} // namespace varve::test
