// Runs the real program, on files in a folder of the test's own.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <varve/io.hpp>

namespace varve::command_test {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

struct Position {
    float x = 0;
    float y = 0;
};
VARVE_REFLECT(Position, "game.Position", x, y);

struct Enemy {};
VARVE_REFLECT(Enemy, "Enemy");

struct Likes {};
VARVE_REFLECT(Likes, "Likes");

struct Owes {
    std::int32_t coins = 0;
};
VARVE_REFLECT(Owes, "Owes", coins);

struct Target {
    Entity who;
};
VARVE_REFLECT(Target, "Target", who);

enum class Mood : std::uint8_t { calm, angry };
VARVE_REFLECT(Mood, "Mood", calm, angry);

struct Weather {
    Mood mood = Mood::calm;
};
VARVE_REFLECT(Weather, "Weather", mood);

struct Outcome {
    int status = -1;
    std::string output;
    std::string errors;
};

class Command : public testing::Test {
protected:
    Command();
    ~Command() override;

    /// The arguments are as a shell takes them, in the test's folder.
    Outcome run(const std::string& arguments);

    /// What a run prints, which must succeed with no complaint.
    std::string output_of(const std::string& arguments);

    /// What a run says on standard error, which must end with this status and no output.
    std::string error_of(const std::string& arguments, int status);

    void save_as(const std::string& name, const SaveOptions& options = {});
    [[nodiscard]] std::string read(const std::string& name) const;
    void write(const std::string& name, const std::string& bytes) const;

    Entity named(std::string_view name, Entity parent = {});

    World world;
    std::filesystem::path folder;
};

} // namespace varve::command_test
