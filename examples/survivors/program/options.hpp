#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace survivors {

/// The command line. `usage` says what each is for.
struct Options {
    bool help = false;
    bool headless = false;
    bool inspect = false;
    std::optional<std::uint64_t> ticks;
    std::optional<std::uint64_t> threads;
    std::optional<std::uint64_t> seed;
    std::optional<std::uint64_t> port;
    std::string record;
    std::string replay;
    std::string script;
    std::string save_file;
    std::string screenshot;
};

/// Throws std::invalid_argument for a mistake.
Options parse_options(std::span<char* const> arguments);

inline constexpr const char* usage = R"(Usage: varve-survivors [options]

Stay alive for five minutes. The window shows the keys.

  --seed N               The same seed and keys give the same game (default 1)
  --record FILE          Write the seed and the keys to FILE at the end
  --replay FILE          Take them from FILE. In a window, you take over where it ends
  --headless             Open no window, and run as fast as possible
  --ticks N              Stop after N/60 s (headless: by default the replay's length, or 600)
  --threads N            Changes only the speed; 0 takes one for each processor (default 1)
  --script FILE.flecs    Take the hero, foes, waves and HUD from it, and follow its edits
  --save-file FILE       Where F5 saves (default survivors.varve, or memory with a recording)
  --screenshot FILE.png  Save a picture at the end
  --inspect              Serve the inspector, and keep to real time even if headless
  --port N               The inspector's port; 0 picks a free one (default 8347)
  --help                 Show this text
)";

} // namespace survivors
