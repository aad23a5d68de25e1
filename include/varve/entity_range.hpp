#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>

#include <varve/entity.hpp>

namespace varve {

namespace detail {

class LinkSource;
class PairSource;

enum class Path : std::uint8_t { children, ancestors, descendants, targets, sources };

// The entities that one kind of link leads to from `origin`.
struct Route {
    const LinkSource* links = nullptr;
    const PairSource* pairs = nullptr;
    Entity origin;
    Path path = Path::children;
};

// Two hashes of the nodes on a way down the hierarchy, each with one of its neighbours.
struct Trail {
    std::uint64_t by_previous = 0;
    std::uint64_t by_next = 0;
};

} // namespace detail

/// The children, ancestors, descendants, targets or sources of one entity. A view of a world or a
/// snapshot, which must outlive it. Each step takes constant time, amortised for descendants.
///
/// A loop over children, targets or sources may unlink or destroy the entity it is at, and takes no
/// more steps than the range had entities. One over ancestors may move the entity it is at. A step
/// that can no longer tell what comes next throws; copy the range to a vector first for such a
/// loop.
class EntityRange {
public:
    class Iterator {
    public:
        using iterator_category = std::forward_iterator_tag;
        using value_type = Entity;
        using difference_type = std::ptrdiff_t;
        using pointer = void;
        using reference = Entity;

        Iterator() noexcept = default;

        Entity operator*() const noexcept { return current_; }
        Iterator& operator++();

        Iterator operator++(int) {
            const Iterator before = *this;
            ++*this;
            return before;
        }

        bool operator==(const Iterator& other) const noexcept { return current_ == other.current_; }

    private:
        friend class EntityRange;

        void enter_child(Entity child) noexcept;
        void enter_ancestor(Entity ancestor) noexcept;
        void enter_pair(std::uint32_t number) noexcept;
        void next_child();
        void next_descendant();
        void check_trail();
        void next_pair();
        [[noreturn]] void fail_lost() const;

        detail::Route route_;
        Entity current_;
        // How things stood when the loop got to `current_`.
        Entity previous_;
        Entity next_;
        Entity last_; // The last child when the loop began, until it is reached.
        detail::Trail trail_;
        std::uint64_t version_ = 0;
        std::uint32_t next_pair_ = 0;
        std::uint32_t left_ = 0; // The most steps still to take.
    };

    using value_type = Entity;
    using iterator = Iterator;
    using const_iterator = Iterator;

    EntityRange() noexcept = default;
    explicit EntityRange(const detail::Route& route) noexcept : route_(route) {}

    [[nodiscard]] Iterator begin() const noexcept;
    [[nodiscard]] Iterator end() const noexcept { return {}; }
    [[nodiscard]] bool empty() const noexcept { return begin() == end(); }

    /// Null if the range is empty.
    [[nodiscard]] Entity front() const noexcept { return *begin(); }

    /// Constant time, except for ancestors and descendants, which it counts.
    [[nodiscard]] std::size_t size() const;

private:
    detail::Route route_;
};

} // namespace varve
