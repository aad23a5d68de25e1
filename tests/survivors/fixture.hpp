#pragma once

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <string_view>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "survivors/game/components.hpp"
#include "survivors/game/game.hpp"
#include "survivors/game/recording.hpp"

namespace survivors {

inline std::string shipped(const std::string& name) {
    std::ostringstream text;
    text << std::ifstream(SURVIVORS_FOLDER "/" + name).rdbuf();
    return text.str();
}

inline void hold(Game& game, Keys keys, int ticks = 1) {
    for (int tick = 0; tick < ticks; ++tick) {
        game.tick(keys);
    }
}

// Removed when the test ends.
class TemporaryFile {
public:
    TemporaryFile() = default;
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;
    ~TemporaryFile() { std::filesystem::remove(path); }

    void write(std::string_view text) const { std::ofstream(path, std::ios::binary) << text; }

    const std::string path =
        testing::TempDir() + "survivors-" + std::to_string(std::random_device()());
};

} // namespace survivors
