#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <varve/history.hpp>
#include <varve/script.hpp>
#include <varve/validate.hpp>

namespace varve::script_test {

using testing::HasSubstr;
using testing::StartsWith;

enum class Side : std::uint8_t { left, right };
VARVE_REFLECT(Side, "game.Side", left, right);

struct Spot {
    float x = 0;
    float y = 7;
};
VARVE_REFLECT(Spot, "game.space.Spot", x, y);

struct Crew {
    std::string motto;
    std::vector<Spot> posts;
    Side side = Side::left;
    Entity captain;
};
VARVE_REFLECT(Crew, "game.units.Crew", motto, posts, side, captain);

inline constexpr std::string_view vec = "struct Vec { x = f32; y = f32 }\n";

/// A world with a runner. Each call that changes it gives the failure's message, or nothing.
struct Stage {
    explicit Stage(const ScriptOptions& options = {})
        : limits(options.limits), runner(world, options) {}

    std::string run(std::string_view text);
    std::string load(std::string_view text);

    /// The value of an expression as JSON, with paths for entities, or else the failure's message.
    std::string value(std::string_view expression);

    [[nodiscard]] Entity find(std::string_view path) const { return world.names().find(path); }

    ScriptLimits limits;
    World world;
    ScriptRunner runner;
};

/// A folder of its own for each test.
struct Folder {
    Folder();
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder();

    std::filesystem::path write(const std::string& name, std::string_view text) const;

    std::filesystem::path path;
};

} // namespace varve::script_test
