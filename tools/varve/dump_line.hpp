#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <varve/reflect.hpp>
#include <varve/state.hpp>

namespace varve::command {

/// One element of a dump's "entities". Its parts can be added in any order.
class DumpLine {
public:
    explicit DumpLine(const StateReader& state) noexcept : state_(state) {}

    void mark_as_prefab() noexcept { is_prefab_ = true; }

    /// A script's type, template or the like, which is left out unless it holds something.
    void mark_as_definition() noexcept { is_definition_ = true; }

    void add_value(std::string_view name, ValueView value) { values_.emplace_back(name, value); }

    /// Each lists a tag without a value. The type and the value must last until `take`.
    void add(std::string_view name, ValueView value);
    void add_pair(std::string_view relation, Entity target, ValueView value);
    void add_pair(std::string_view relation, Entity target);

    /// Gives the JSON, or nothing for an entity that is left out, and starts again.
    [[nodiscard]] std::string take(std::string_view path);

private:
    const StateReader& state_;
    bool is_prefab_ = false;
    bool is_definition_ = false;
    std::vector<std::string_view> tags_;
    std::vector<std::pair<std::string, std::string>> pairs_;
    std::vector<std::pair<std::string, ValueView>> values_;
};

} // namespace varve::command
