#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "syntax/tree.hpp"

namespace varve::detail::script {

// The variables that are in scope at a point of a parse, and the slots that they get.
class Variables {
public:
    // Units are at most two deep: a file, and a template or a function in it.
    void enter(Unit& unit);
    void leave();
    [[nodiscard]] Unit& unit() const noexcept { return *units_.back().unit; }
    [[nodiscard]] bool is_in_definition() const noexcept { return units_.size() > 1; }

    void open_scope() { units_.back().scopes.emplace_back(); }
    void close_scope() { units_.back().scopes.pop_back(); }
    [[nodiscard]] bool is_outermost() const noexcept { return units_.back().scopes.size() == 1; }

    // The name must outlive this. Fails if the scope has it already.
    std::uint32_t declare(std::string_view name, Place place);

    // `none` if there is no such variable. One from outside the unit is captured.
    std::uint32_t find(std::string_view name);

private:
    using Slots = std::map<std::string_view, std::uint32_t>;

    struct Open {
        [[nodiscard]] std::uint32_t find(std::string_view name) const;
        [[nodiscard]] std::uint32_t add_slot(std::string_view name) const;

        Unit* unit;
        std::vector<Slots> scopes;
        Slots captured;
    };

    std::vector<Open> units_;
};

} // namespace varve::detail::script
