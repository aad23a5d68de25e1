// The numbers that can be plotted: numeric fields of components, and computed ones.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <varve/inspector.hpp>
#include <varve/reflect.hpp>

namespace varve::detail::inspector {

struct NumberField {
    std::string name; ///< Such as "Position.x" or "Grid.cells[2]".
    ComponentId component{};
    std::size_t offset = 0;
    TypeKind kind = TypeKind::f64;
    const ComputedField* computed = nullptr;

    /// Empty if the entity has no such number, or it is not finite.
    [[nodiscard]] std::optional<double> read(const Snapshot& snapshot, Entity entity) const;
};

/// Those at a fixed place in the component, up to a limit.
[[nodiscard]] std::vector<NumberField> numbers_of(const Snapshot& snapshot, ComponentId component);

/// Throws a `Refusal` if there is none.
[[nodiscard]] NumberField find_number(const Snapshot& snapshot, const InspectorOptions& options,
                                      const std::string& name);

} // namespace varve::detail::inspector
