// Values and their differences as text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <varve/diff.hpp>
#include <varve/reflect/value.hpp>

namespace varve {

/// The value as JSON on one line, in the form that a JSON save has it.
///
/// With `names`, an entity is written as its path there, and as "" if it is not alive.
void append_json(std::string& text, ValueView value, const NamesView* names = nullptr);

/// A JSON string. Bytes that are not UTF-8 become U+FFFD.
void append_json(std::string& text, std::string_view string);

[[nodiscard]] std::string to_json(ValueView value);

/// One part of a value that differs, with both sides as JSON. A side that lacks it is empty.
struct FieldDifference {
    std::string path; ///< Such as "slots[2].count". Empty for the whole value.
    std::string before;
    std::string after;

    bool operator==(const FieldDifference&) const = default;
};

/// The types may differ: fields match by name, elements by position and entries by key.
[[nodiscard]] std::vector<FieldDifference> diff_fields(ValueView before, ValueView after);

/// For a component or a resource that `diff` found changed. Empty if its type is not declared.
[[nodiscard]] std::vector<FieldDifference>
diff_fields(const Snapshot& before, const Snapshot& after, const Difference& difference);

/// As `to_string(diff(before, after))`, with lines such as "42v3: Position.x: 1 -> 2".
[[nodiscard]] std::string describe_diff(const Snapshot& before, const Snapshot& after);

} // namespace varve
