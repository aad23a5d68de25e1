#include <varve/tracy.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

#include <tracy/TracyC.h>

namespace varve {

#ifdef TRACY_ENABLE

namespace {

// Tracy keeps the size of a source location in 16 bits, and does not check it.
constexpr std::size_t max_name_size = 4096;

// Tracy ends a zone by the context that began it. `depth` also counts the zones that did not fit.
struct OpenZones {
    std::array<TracyCZoneCtx, 256> contexts;
    std::size_t depth;
};

thread_local OpenZones open_zones;

// Tracy copies the strings, and gathers its statistics by their contents.
std::uint64_t location_of(Zone zone, std::string_view name) noexcept {
    constexpr std::string_view file = "varve";
    constexpr std::uint32_t no_line = 0;
    constexpr std::uint32_t no_colour = 0;
    const std::string_view function = to_string(zone);
    const std::string_view label = name.empty() ? function : name.substr(0, max_name_size);
    return ___tracy_alloc_srcloc_name(no_line, file.data(), file.size(), function.data(),
                                      function.size(), label.data(), label.size(), no_colour);
}

} // namespace

void TracyTracer::push(Zone zone, std::string_view name) noexcept {
    auto& [contexts, depth] = open_zones;
    if (depth < contexts.size()) {
        contexts[depth] = ___tracy_emit_zone_begin_alloc(location_of(zone, name), 1);
    }
    ++depth;
}

void TracyTracer::pop() noexcept {
    auto& [contexts, depth] = open_zones;
    if (depth == 0) {
        return;
    }
    if (--depth < contexts.size()) {
        ___tracy_emit_zone_end(contexts[depth]);
    }
}

#else

void TracyTracer::push(Zone /*zone*/, std::string_view /*name*/) noexcept {}
void TracyTracer::pop() noexcept {}

#endif

} // namespace varve
