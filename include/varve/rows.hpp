#pragma once

#include <cstddef>
#include <span>

#include <varve/archetype.hpp>
#include <varve/detail/source.hpp>
#include <varve/detail/verbs.hpp>
#include <varve/entity.hpp>

namespace varve {

class World;

namespace detail {
template <class Self>
class EditorVerbs;
}

/// The entities of one `allocate`, waiting for their columns.
///
/// It views the caller's id list, which must outlive it, as must the world or transaction that made
/// it. The entities may move in the meantime.
template <class Arch>
class Rows {
public:
    [[nodiscard]] std::size_t size() const noexcept { return ids_.size(); }

    /// Fills and enables one component on every row. Throws, changing nothing, if the lengths
    /// differ or one of the entities has died.
    template <detail::ColumnLike Values>
    void write(Values&& values) const {
        write_(target_, ids_, part(values));
    }

    /// The same for the rows from `offset` on. Throws if the values run past the last row.
    template <detail::ColumnLike Values>
    void write(Values&& values, std::size_t offset) const {
        const detail::Part column = part(values);
        write_(target_, detail::rows_at(ids_, offset, column.count), column);
    }

private:
    friend class World;
    template <class Self>
    friend class detail::EditorVerbs;

    template <class Target>
    Rows(Target& target, std::span<const Entity> ids) noexcept
        : target_(&target),
          write_([](void* erased, std::span<const Entity> rows, const detail::Part& column) {
              set_batch(*static_cast<Target*>(erased), rows, column);
          }),
          ids_(ids) {}

    template <class Values>
    static detail::Part part(Values& values) noexcept {
        static_assert(detail::is_in<detail::ElementOf<Values>, detail::ComponentsOf<Arch>>,
                      "the archetype has no such component");
        return detail::column_of(values);
    }

    void* target_;
    void (*write_)(void* target, std::span<const Entity> rows, const detail::Part& column);
    std::span<const Entity> ids_;
};

} // namespace varve
