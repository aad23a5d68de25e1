#pragma once

#include <chrono>
#include <string>

#include <varve/script.hpp>

#include "city/city.hpp"

namespace traffic {

/// The file of --script. It runs in a world of its own, so that a city only sees a valid design.
class LiveScript {
public:
    /// False if the file is no good, which it has then explained on stderr.
    bool open(const std::string& path);

    /// The last that was valid, or else the built-in one.
    [[nodiscard]] const Design& design() const noexcept { return design_; }

    /// Cheap enough for every tick. True if an edit of the file has changed the city.
    bool follow(City& city);

private:
    bool take_design();

    varve::World scene_;
    varve::ScriptRunner runner_{scene_};
    Design design_ = built_in_design();
    std::string path_;
    std::chrono::steady_clock::time_point due_;
};

} // namespace traffic
