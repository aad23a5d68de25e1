#include "window.hpp"

#include <cstdio>
#include <string_view>
#include <utility>

#ifdef VARVE_HAS_SDL2
#define SDL_MAIN_HANDLED
#include <SDL.h>
#endif

namespace survivors {

namespace {

std::unique_ptr<Window> go_without(const char* reason) {
    std::fprintf(stderr, "varve-survivors: running headless: %s.\n", reason);
    return nullptr;
}

} // namespace

#ifdef VARVE_HAS_SDL2

namespace {

constexpr std::pair<SDL_Scancode, Key> bindings[] = {
    {SDL_SCANCODE_A, Key::left},     {SDL_SCANCODE_LEFT, Key::left},
    {SDL_SCANCODE_D, Key::right},    {SDL_SCANCODE_RIGHT, Key::right},
    {SDL_SCANCODE_W, Key::up},       {SDL_SCANCODE_UP, Key::up},
    {SDL_SCANCODE_S, Key::down},     {SDL_SCANCODE_DOWN, Key::down},
    {SDL_SCANCODE_SPACE, Key::dash}, {SDL_SCANCODE_1, Key::one},
    {SDL_SCANCODE_2, Key::two},      {SDL_SCANCODE_3, Key::three},
    {SDL_SCANCODE_P, Key::pause},    {SDL_SCANCODE_R, Key::rewind},
    {SDL_SCANCODE_F5, Key::save},    {SDL_SCANCODE_F9, Key::load},
    {SDL_SCANCODE_N, Key::restart},
};

class SdlWindow final : public Window {
public:
    // SDL_Quit destroys the window, but not what draws in it.
    ~SdlWindow() override {
        if (renderer_ != nullptr) {
            SDL_DestroyRenderer(renderer_);
        }
        SDL_Quit();
    }

    /// Null, or else why it could not.
    const char* open() {
#ifdef __linux__
        // Left to itself, SDL would take over a text console.
        if (SDL_getenv("DISPLAY") == nullptr && SDL_getenv("WAYLAND_DISPLAY") == nullptr) {
            return "there is no display";
        }
#endif
        SDL_SetMainReady();
        if (SDL_Init(SDL_INIT_VIDEO) != 0) {
            return SDL_GetError();
        }
        const std::string_view driver = SDL_GetCurrentVideoDriver();
        if (driver == "offscreen" || driver == "dummy") {
            return "there is no display";
        }
        SDL_Rect desktop{};
        SDL_GetDisplayUsableBounds(0, &desktop);
        const int scale = desktop.w > 3 * Canvas::width && desktop.h > 3 * Canvas::height ? 3 : 2;
        SDL_Window* window = nullptr;
        if (SDL_CreateWindowAndRenderer(scale * Canvas::width, scale * Canvas::height,
                                        SDL_WINDOW_RESIZABLE, &window, &renderer_) != 0) {
            return SDL_GetError();
        }
        SDL_SetWindowTitle(window, "Varve survivors");
        SDL_RenderSetLogicalSize(renderer_, Canvas::width, Canvas::height);
        texture_ = SDL_CreateTexture(renderer_, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING,
                                     Canvas::width, Canvas::height);
        return texture_ == nullptr ? SDL_GetError() : nullptr;
    }

    std::optional<Keys> poll() override {
        Keys keys;
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            const SDL_Scancode tapped =
                event.type == SDL_KEYDOWN ? event.key.keysym.scancode : SDL_SCANCODE_UNKNOWN;
            if (event.type == SDL_QUIT || tapped == SDL_SCANCODE_ESCAPE) {
                return std::nullopt;
            }
            for (const auto& [code, key] : bindings) {
                if (code == tapped) {
                    keys.add(key);
                }
            }
        }
        for (const auto& [code, key] : bindings) {
            if (SDL_GetKeyboardState(nullptr)[code] != 0) {
                keys.add(key);
            }
        }
        return keys;
    }

    void show(const Canvas& canvas) override {
        SDL_UpdateTexture(texture_, nullptr, canvas.pixels().data(), Canvas::width * 4);
        SDL_RenderClear(renderer_);
        SDL_RenderCopy(renderer_, texture_, nullptr, nullptr);
        SDL_RenderPresent(renderer_);
    }

private:
    SDL_Renderer* renderer_ = nullptr;
    SDL_Texture* texture_ = nullptr;
};

} // namespace

std::unique_ptr<Window> open_window() {
    auto window = std::make_unique<SdlWindow>();
    if (const char* const reason = window->open()) {
        return go_without(reason);
    }
    return window;
}

#else

std::unique_ptr<Window> open_window() {
    return go_without("this build has no SDL2. For a window, install libsdl2-dev and build again");
}

#endif

} // namespace survivors
