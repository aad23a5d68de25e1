#include "window.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <string_view>

#ifdef VARVE_HAS_SDL2
#define SDL_MAIN_HANDLED
#include <SDL.h>
#endif

namespace traffic {

namespace {

std::unique_ptr<Window> go_without(const char* reason) {
    std::fprintf(stderr, "varve-traffic: running headless: %s.\n", reason);
    return nullptr;
}

} // namespace

#ifdef VARVE_HAS_SDL2

namespace {

// The place under `pixel` stays under it.
void zoom(Camera& camera, int steps, Point pixel) {
    const Point place = camera.to_map(pixel);
    camera.zoom = std::clamp(camera.zoom * std::pow(1.25, steps), 0.25, 40.0);
    camera.centre = camera.centre + (place - camera.to_map(pixel));
}

void pan(Camera& camera, int right, int down) {
    camera.centre = camera.centre + Point{right / camera.zoom, down / camera.zoom};
}

void press(Controls& controls, const SDL_KeyboardEvent& key) {
    Camera& camera = controls.camera;
    switch (key.keysym.sym) {
    case SDLK_SPACE:
        controls.paused = controls.paused != (key.repeat == 0);
        break;
    case SDLK_r:
    case SDLK_BACKSPACE:
        controls.rewind = true;
        break;
    case SDLK_PLUS:
    case SDLK_EQUALS:
    case SDLK_KP_PLUS:
        zoom(camera, 1, camera.to_pixel(camera.centre));
        break;
    case SDLK_MINUS:
    case SDLK_KP_MINUS:
        zoom(camera, -1, camera.to_pixel(camera.centre));
        break;
    case SDLK_ESCAPE:
    case SDLK_q:
        controls.quit = true;
        break;
    default:
        break;
    }
}

class SdlWindow final : public Window {
public:
    explicit SdlWindow(SDL_Window* window) : window_(window) {}

    ~SdlWindow() override {
        SDL_DestroyWindow(window_);
        SDL_Quit();
    }

    void poll(Controls& controls) override {
        Camera& camera = controls.camera;
        controls.rewind = false;
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            if (event.type == SDL_QUIT) {
                controls.quit = true;
            } else if (event.type == SDL_KEYDOWN) {
                press(controls, event.key);
            } else if (event.type == SDL_MOUSEMOTION && event.motion.state != 0) {
                pan(camera, -event.motion.xrel, -event.motion.yrel);
            } else if (event.type == SDL_MOUSEWHEEL) {
                int x = 0;
                int y = 0;
                SDL_GetMouseState(&x, &y);
                zoom(camera, event.wheel.y, {static_cast<double>(x), static_cast<double>(y)});
            }
        }
        const Uint8* const held = SDL_GetKeyboardState(nullptr);
        pan(camera, 16 * (held[SDL_SCANCODE_RIGHT] - held[SDL_SCANCODE_LEFT]),
            16 * (held[SDL_SCANCODE_DOWN] - held[SDL_SCANCODE_UP]));
        SDL_GetWindowSize(window_, &camera.width, &camera.height);
    }

    void show(const Canvas& canvas, const std::string& title) override {
        if (title != SDL_GetWindowTitle(window_)) {
            SDL_SetWindowTitle(window_, title.c_str());
        }
        const Camera& camera = canvas.camera();
        if (SDL_Surface* const surface = SDL_GetWindowSurface(window_)) {
            SDL_ConvertPixels(std::min(camera.width, surface->w),
                              std::min(camera.height, surface->h), SDL_PIXELFORMAT_RGB888,
                              canvas.pixels().data(), camera.width * 4, surface->format->format,
                              surface->pixels, surface->pitch);
            SDL_UpdateWindowSurface(window_);
        }
    }

private:
    SDL_Window* window_;
};

// Left to itself, SDL would take over a text console, or open a window that nobody can see.
bool start_video() {
#ifdef __linux__
    const auto is_set = [](const char* name) {
        const char* const value = SDL_getenv(name);
        return value != nullptr && *value != '\0';
    };
    if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY")) {
        return false;
    }
#endif
    SDL_SetMainReady();
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        return false;
    }
    const std::string_view driver = SDL_GetCurrentVideoDriver();
    return driver != "offscreen" && driver != "dummy";
}

} // namespace

std::unique_ptr<Window> open_window() {
    if (!start_video()) {
        SDL_Quit();
        return go_without("there is no display");
    }
    SDL_Window* const window =
        SDL_CreateWindow("Varve traffic", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 1280, 720,
                         SDL_WINDOW_RESIZABLE);
    if (window == nullptr) {
        go_without(SDL_GetError());
        SDL_Quit();
        return nullptr;
    }
    return std::make_unique<SdlWindow>(window);
}

#else

std::unique_ptr<Window> open_window() {
    return go_without("this build has no SDL2. For a window, install libsdl2-dev and build again");
}

#endif

} // namespace traffic
