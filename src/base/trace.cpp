#include <cstddef>
#include <iterator>

#include <varve/tracer.hpp>

namespace varve {

std::string_view to_string(Zone zone) noexcept {
    constexpr std::string_view names[] = {"tick", "phase",    "system",
                                          "task", "commands", "observer"};
    const auto index = static_cast<std::size_t>(zone);
    return index < std::size(names) ? names[index] : "unknown";
}

} // namespace varve
