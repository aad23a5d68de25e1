#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <simdjson.h>

#include <varve/reflect.hpp>

namespace varve::detail::inspector {

/// The JSON object of an edit. Members throw a `Refusal` for what is missing or wrong.
class Body {
public:
    /// Refuses any member that is not in `known`, since a misspelt one would be ignored.
    Body(const std::string& text, std::span<const std::string_view> known);
    Body(const Body&) = delete;
    Body& operator=(const Body&) = delete;

    [[nodiscard]] bool has(std::string_view name) const;
    [[nodiscard]] std::string_view text(std::string_view name) const;
    [[nodiscard]] std::uint64_t count(std::string_view name) const;

    /// Null for a JSON null.
    [[nodiscard]] Entity entity(std::string_view name) const;

    /// Writes "value" into the part of `whole` that "path" names. It may be left partly written.
    void write_value(ValueRef whole) const;

private:
    [[nodiscard]] simdjson::dom::element member(std::string_view name) const;

    simdjson::dom::parser parser_;
    simdjson::dom::object members_;
};

} // namespace varve::detail::inspector
