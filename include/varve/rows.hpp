#pragma once

#include <cstddef>
#include <span>

#include <varve/archetype.hpp>
#include <varve/detail/source.hpp>
#include <varve/detail/verbs.hpp>
#include <varve/entity.hpp>

namespace varve {

class World;

/// The entities of one `World::allocate`, waiting for their columns.
///
/// It views the caller's id list, which must outlive it. The entities may move in the meantime.
template <class Arch>
class Rows {
public:
    [[nodiscard]] std::size_t size() const noexcept { return ids_.size(); }

    /// Fills and enables one component on every row. Throws, changing nothing, if the lengths
    /// differ or one of the entities has died.
    template <detail::ColumnLike Values>
    void write(Values&& values) const {
        detail::set_batch(*world_, ids_, part(values));
    }

    /// The same for the rows from `offset` on. Throws if the values run past the last row.
    template <detail::ColumnLike Values>
    void write(Values&& values, std::size_t offset) const {
        const detail::Part column = part(values);
        detail::set_batch(*world_, detail::rows_at(ids_, offset, column.count), column);
    }

private:
    friend class World;

    Rows(detail::Lookup& world, std::span<const Entity> ids) noexcept : world_(&world), ids_(ids) {}

    template <class Values>
    static detail::Part part(Values& values) noexcept {
        static_assert(detail::is_in<detail::ElementOf<Values>, detail::ComponentsOf<Arch>>,
                      "the archetype has no such component");
        return detail::column_of(values);
    }

    detail::Lookup* world_;
    std::span<const Entity> ids_;
};

} // namespace varve
