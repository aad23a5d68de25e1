#pragma once

#include <filesystem>

#include <gtest/gtest.h>

#include "io/game.hpp"
#include "support/errors.hpp"

namespace varve::test {

// The same hash, no difference, the same order of empty tables, and a valid world.
testing::AssertionResult is_in_state(const World& world, const Snapshot& state);

testing::AssertionResult fails_with(const Failure& failure, Errc code,
                                    std::initializer_list<std::string_view> parts = {});

// An empty folder, which goes with all in it.
class Folder {
public:
    Folder();
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder();

    [[nodiscard]] std::size_t file_count() const;

    std::filesystem::path path;
};

Bytes contents_of(const std::filesystem::path& file);

} // namespace varve::test
