// The state of a world's schedules is saved as resources with reserved names. So both formats have
// it without more ado, and a program keeps the events and locals whose types it does not know.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "entry.hpp"
#include "problem.hpp"

namespace varve::detail::io {

// Refuses an event or a Local whose type is not declared.
std::vector<std::pair<std::string, ValueArray>> schedule_resources(const StateReader& state);

[[nodiscard]] bool is_schedule_name(std::string_view name) noexcept;

// The type to convert such a resource to. Empty if the program does not know what it holds.
std::optional<Type> schedule_type(const Entry& saved);

class ScheduleParts {
public:
    // The value is of the `schedule_type`.
    void add(const std::string& name, ValueView value, Budget& budget);

    // `present_name` gives the world's name for a component that a cursor follows.
    void put(StateWriter& writer,
             const std::function<std::string(const std::string&)>& present_name) const;

private:
    std::map<std::string, ValueArray> parts_;
};

} // namespace varve::detail::io
