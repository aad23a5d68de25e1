#pragma once

#include <memory>
#include <string>

#include "canvas.hpp"

namespace traffic {

/// What the user has asked for.
struct Controls {
    Camera camera;
    bool paused = false;
    bool rewind = false; ///< For this frame only.
    bool quit = false;
};

class Window {
public:
    Window() = default;
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    virtual ~Window() = default;

    virtual void poll(Controls& controls) = 0;
    virtual void show(const Canvas& canvas, const std::string& title) = 0;
};

/// Null if there is no display or no SDL2, which it has then said on stderr.
[[nodiscard]] std::unique_ptr<Window> open_window();

} // namespace traffic
