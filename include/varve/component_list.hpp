#pragma once

#include <cstddef>
#include <cstdint>

#include <varve/component.hpp>
#include <varve/entity.hpp>

namespace varve {

class World;

namespace detail {
struct Lookup;
}

/// The components of one entity, disabled ones included, as a range of `ComponentValue`.
///
/// A view, valid until the next structural change. Sparse components come last.
class ComponentList {
public:
    class Iterator {
    public:
        using value_type = ComponentValue;
        using difference_type = std::ptrdiff_t;

        Iterator() noexcept = default;

        ComponentValue operator*() const noexcept;
        Iterator& operator++() noexcept;

        Iterator operator++(int) noexcept {
            const Iterator before = *this;
            ++*this;
            return before;
        }

        bool operator==(const Iterator& other) const noexcept {
            return position_ == other.position_;
        }

    private:
        friend class ComponentList;

        static constexpr std::size_t past_end = ~std::size_t{0};

        void skip_absent() noexcept;

        const detail::Lookup* world_ = nullptr;
        Entity entity_;
        std::size_t position_ = past_end;
    };

    using value_type = ComponentValue;
    using const_iterator = Iterator;

    [[nodiscard]] Iterator begin() const noexcept;
    [[nodiscard]] Iterator end() const noexcept { return {}; }
    [[nodiscard]] std::size_t size() const noexcept;
    [[nodiscard]] bool empty() const noexcept { return begin() == end(); }

private:
    friend class World;

    ComponentList(const detail::Lookup& world, Entity entity) noexcept
        : world_(&world), entity_(entity) {}

    const detail::Lookup* world_;
    Entity entity_;
};

} // namespace varve
