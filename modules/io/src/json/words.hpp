// The words that stand for options in a file. Each list is in the order of its enum.
#pragma once

#include <array>
#include <string_view>

namespace varve::detail::io::json {

inline constexpr std::string_view format_word = "varve";

inline constexpr std::array<std::string_view, 4> storage_words{"table", "interleaved", "sparse",
                                                               "stable"};
inline constexpr std::array<std::string_view, 3> on_instantiate_words{"copy", "share", "skip"};
inline constexpr std::array<std::string_view, 3> on_target_destroyed_words{"remove", "cascade",
                                                                           "refuse"};

// From TypeKind::enumeration on, and from TypeKind::array on.
inline constexpr std::array<std::string_view, 3> named_kind_words{"enum", "bitmask", "struct"};
inline constexpr std::array<std::string_view, 4> container_words{"array", "vector", "optional",
                                                                 "map"};

} // namespace varve::detail::io::json
