#pragma once

#include <cstdint>
#include <string_view>

namespace varve {

/// What a span of a trace is spent on. Later releases may add values.
enum class Zone : std::uint8_t {
    tick,
    phase,
    system,
    task,     ///< Some rows of a parallel system, under that system's name.
    commands, ///< The playback of one buffer, under its system's name if it has one.
    observer, ///< One call, under the name of the component or event.
};

/// Hears when a world's work begins and ends. Give one to `World::set_tracer`.
///
/// Calls come from every thread of a schedule at once. On each thread they nest.
class Tracer {
public:
    Tracer() = default;
    Tracer(const Tracer&) = delete;
    Tracer& operator=(const Tracer&) = delete;
    virtual ~Tracer() = default;

    /// `name` is valid only during the call.
    virtual void push(Zone zone, std::string_view name) noexcept = 0;
    virtual void pop() noexcept = 0;
};

/// The value's own spelling, such as "system".
[[nodiscard]] std::string_view to_string(Zone zone) noexcept;

} // namespace varve
