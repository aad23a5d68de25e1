// The parts of messages about a text.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace varve::detail::io::json {

// The start of the text, if it is long.
std::string shorten(std::string_view text);

// The same as a JSON string.
std::string quote(std::string_view text);

void add_key_to_path(std::string& path, std::string_view key);
void add_index_to_path(std::string& path, std::size_t index);

// Such as "line 3, column 14, at entities[0].id". Columns count characters.
std::string describe_place(std::string_view text, std::size_t offset, const std::string& path);

// A sentence, after a space, with the nearest of the names. Empty if none is near.
std::string suggest(std::string_view wrong, std::span<const std::string_view> names);

// The same, but it lists a few names if none is near.
std::string suggest_or_list(std::string_view wrong, std::span<const std::string_view> names);

} // namespace varve::detail::io::json
