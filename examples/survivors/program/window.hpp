#pragma once

#include <memory>
#include <optional>

#include "../game/keys.hpp"
#include "canvas.hpp"

namespace survivors {

class Window {
public:
    virtual ~Window() = default;

    /// The keys that are down or were tapped since the last call. Nothing once the player has quit.
    virtual std::optional<Keys> poll() = 0;

    virtual void show(const Canvas& canvas) = 0;
};

/// Null if there is no SDL2 or no display, which it has then said on stderr.
std::unique_ptr<Window> open_window();

} // namespace survivors
