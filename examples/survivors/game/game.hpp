#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <varve/history.hpp>
#include <varve/schedule.hpp>
#include <varve/script.hpp>

#include "keys.hpp"

namespace survivors {

struct GameOptions {
    std::uint64_t seed = 1;
    varve::ScheduleOptions schedule{};
    std::string script{};    ///< A file, in place of the built-in script.
    std::string save_file{}; ///< With none, a save stays in memory.
};

/// A world and its systems, with what goes on outside its time: pause, rewind, save and load.
class Game {
public:
    /// Throws varve::Error if the script is no good.
    explicit Game(const GameOptions& options = {});

    /// Takes 1/60 s. The same options and keys always give the same world.
    void tick(Keys keys);

    /// Takes in an edit of the script's file, if there is one. Call it a few times a second.
    void follow_script();

    /// Calls `change`, which says whether it changed the world. If it throws varve::Error, or the
    /// systems could not run with the result, it is undone. True if there was a change and it
    /// stays.
    bool try_change(const std::function<bool()>& change);

    [[nodiscard]] bool is_rewinding() const { return held_.has(Key::rewind); }

    /// What has just happened, such as "Saved", or nothing.
    [[nodiscard]] const std::string& notice() const { return notice_; }

    varve::World world;
    varve::Schedule schedule;
    varve::History history;

private:
    void restart();
    void rewind();
    void save();
    void load();
    void forget_the_past();
    void tell(std::string notice);
    void complain(const std::string& fault);

    varve::ScriptRunner runner_{world};
    std::string script_;
    std::string save_file_;
    std::vector<std::byte> saved_;
    Keys held_;
    std::string notice_;
    int notice_ticks_ = 0;
};

} // namespace survivors
