#include "syntax/variables.hpp"

namespace varve::detail::script {

void Variables::enter(Unit& unit) {
    units_.push_back({&unit, std::vector<Slots>(1), {}});
}

void Variables::leave() {
    units_.pop_back();
}

std::uint32_t Variables::declare(std::string_view name, Place place) {
    Open& open = units_.back();
    if (open.scopes.back().contains(name)) {
        fail(place, "the variable " + in_quotes(name) + " is already declared in this scope.");
    }
    return open.scopes.back()[name] = open.add_slot(name);
}

std::uint32_t Variables::find(std::string_view name) {
    Open& open = units_.back();
    const std::uint32_t own = open.find(name);
    const std::uint32_t outer = own == none && is_in_definition() ? units_[0].find(name) : none;
    if (outer == none) {
        return own;
    }
    open.unit->captures.push_back({outer, open.add_slot(name)});
    return open.captured[name] = open.unit->captures.back().inner;
}

std::uint32_t Variables::Open::find(std::string_view name) const {
    for (auto scope = scopes.rbegin(); scope != scopes.rend(); ++scope) {
        if (const auto found = scope->find(name); found != scope->end()) {
            return found->second;
        }
    }
    const auto found = captured.find(name);
    return found != captured.end() ? found->second : none;
}

std::uint32_t Variables::Open::add_slot(std::string_view name) const {
    unit->variables.emplace_back(name);
    return static_cast<std::uint32_t>(unit->variables.size() - 1);
}

} // namespace varve::detail::script
