#include "command.hpp"

namespace varve::command_test {
namespace {

TEST_F(Command, HelpListsTheSubcommandsAndTheirOptions) {
    EXPECT_THAT(output_of("--help"), AllOf(HasSubstr("info"), HasSubstr("dump"), HasSubstr("diff"),
                                           HasSubstr("convert"), HasSubstr("check")));
    EXPECT_THAT(output_of("convert --help"),
                AllOf(HasSubstr("IN OUT"), HasSubstr("--compression"), HasSubstr("--max-bytes")));
    EXPECT_EQ(output_of("--version"), "varve " VARVE_VERSION "\n");
}

TEST_F(Command, RefusesBadArguments) {
    EXPECT_THAT(error_of("", 2), HasSubstr("subcommand"));
    EXPECT_THAT(error_of("dunp a.varve", 2), HasSubstr("dunp"));
    EXPECT_THAT(error_of("info", 2), HasSubstr("FILE"));
    EXPECT_THAT(error_of("info a.varve b.varve", 2), HasSubstr("b.varve"));
    EXPECT_THAT(error_of("inspect a.varve --port 65536", 2), HasSubstr("--port"));
    for (const std::string size : {"-1", "1.5G", "G", "1X", "99999999999T"}) {
        EXPECT_THAT(error_of("info a.varve --max-bytes=" + size, 2), HasSubstr(size));
    }
}

TEST_F(Command, NamesAFileThatItCannotRead) {
    write("notes.varve", "These are not the bytes of a save, though there are enough of them.");
    for (const std::string subcommand : {"info", "dump", "check"}) {
        EXPECT_THAT(error_of(subcommand + " gone.varve", 1), HasSubstr("gone.varve"));
        EXPECT_THAT(error_of(subcommand + " notes.varve", 1), HasSubstr("notes.varve"));
    }
}

TEST_F(Command, MaxBytesSetsTheLimitOfALoad) {
    for (int count = 0; count != 1000; ++count) {
        world.spawn(Position{});
    }
    save_as("a.varve");
    EXPECT_THAT(error_of("check a.varve --max-bytes 2K", 1), HasSubstr("--max-bytes"));
    EXPECT_EQ(output_of("check --max-bytes 16g a.varve"), "a.varve: ok\n");
}

TEST_F(Command, AFailedWriteIsAnError) {
    if (!std::filesystem::exists("/dev/full")) {
        GTEST_SKIP();
    }
    save_as("empty.varve");
    for (int count = 0; count != 1000; ++count) {
        world.spawn();
    }
    save_as("a.varve");
    for (const std::string arguments : {"--version", "check a.varve", "dump a.varve"}) {
        EXPECT_THAT(error_of(arguments + " >/dev/full", 1), HasSubstr("standard output"));
    }
    EXPECT_THAT(error_of("diff empty.varve a.varve >/dev/full", 2), HasSubstr("standard output"));
}

TEST_F(Command, PrintsNoControlCharacterOfAName) {
    const std::string name = "a\x1b[2J\n\xc2\x9bz";
    const std::string shown = R"(a\u001b[2J\u000a\u009bz)";
    const Type type = Type::structure(name, {{name, Type::of<std::int32_t>()}});
    const ComponentId id = world.component(type.component());
    const Entity entity = named(name);
    world.add(entity, id);
    save_as("a.varve");
    *static_cast<std::int32_t*>(world.get_mut(entity, id)) = 1;
    save_as("b.varve");

    EXPECT_THAT(output_of("info a.varve"),
                HasSubstr("  " + shown + " (1 entity, table)\n    " + shown + ": i32\n"));
    EXPECT_THAT(output_of("dump a.varve"), HasSubstr(R"({"path":"a\u001b[2J\n\u009bz",)"));
    EXPECT_EQ(run("diff a.varve b.varve").output,
              to_string(entity) + ": " + shown + '.' + shown + ": 0 -> 1\n");
    EXPECT_THAT(error_of("check '" + name + "\xff'", 1), HasSubstr(shown + R"(\ufffd)"));
}

} // namespace
} // namespace varve::command_test
