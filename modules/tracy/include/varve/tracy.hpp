#pragma once

#include <string_view>

#include <varve/tracer.hpp>

namespace varve {

/// Shows a world's work as zones in the Tracy profiler, nested with the program's own zones.
///
/// It marks no frames, and does nothing if the client was built without `TRACY_ENABLE`. Names are
/// cut to 4,096 bytes, and zones nested more than 256 deep are left out.
class TracyTracer final : public Tracer {
public:
    void push(Zone zone, std::string_view name) noexcept override;
    void pop() noexcept override;
};

} // namespace varve
