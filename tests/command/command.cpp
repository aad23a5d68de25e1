#include "command.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include <sys/wait.h>
#include <unistd.h>

namespace varve::command_test {

Command::Command()
    : folder(std::filesystem::temp_directory_path() /
             ("varve-command-" + std::to_string(getpid()))) {
    std::filesystem::create_directories(folder);
}

Command::~Command() {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
}

Outcome Command::run(const std::string& arguments) {
    const std::string line =
        "cd '" + folder.string() + "' && exec '" VARVE_COMMAND "' >output 2>errors " + arguments;
    const int status = std::system(line.c_str()); // NOLINT(bugprone-command-processor)
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read("output"), read("errors")};
}

std::string Command::output_of(const std::string& arguments) {
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 0) << arguments;
    // A machine that is busy enough makes any run long, which shows progress.
    EXPECT_THAT(outcome.errors, testing::MatchesRegex("([^\n]*: [0-9]+%\n)*")) << arguments;
    return outcome.output;
}

std::string Command::error_of(const std::string& arguments, int status) {
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, status) << arguments;
    EXPECT_EQ(outcome.output, "") << arguments;
    EXPECT_THAT(outcome.errors, HasSubstr("varve: ")) << arguments;
    return outcome.errors;
}

void Command::save_as(const std::string& name, const SaveOptions& options) {
    save(world, folder / name, options).value();
}

std::string Command::read(const std::string& name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(folder / name, std::ios::binary).rdbuf();
    return bytes.str();
}

void Command::write(const std::string& name, const std::string& bytes) const {
    std::ofstream(folder / name, std::ios::binary) << bytes;
}

Entity Command::named(std::string_view name, Entity parent) {
    const Entity entity = world.spawn();
    if (parent) {
        world.hierarchy().attach(entity, parent);
    }
    if (!name.empty()) {
        world.names().set(entity, name);
    }
    return entity;
}

} // namespace varve::command_test
