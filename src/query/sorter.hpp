#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include <varve/detail/walk.hpp>

#include "storage/store.hpp"

namespace varve::detail {

// An Ordering whose closure lives in the world's memory.
class StoredOrdering {
public:
    explicit StoredOrdering(Account& account) noexcept : account_(account) {}
    StoredOrdering(const StoredOrdering&) = delete;
    StoredOrdering& operator=(const StoredOrdering&) = delete;

    explicit operator bool() const noexcept { return in_force_; }

    void assign(const Ordering& ordering);

    // Takes the other's present ordering. The two then share one closure, which may be move-only.
    void share(const StoredOrdering& other) noexcept;

    // Keeps the closure's memory for the next `assign`.
    void suspend() noexcept { in_force_ = false; }

    [[nodiscard]] const TypeInfo& component() const noexcept { return *ordering_.component; }

    [[nodiscard]] bool less(const void* left, const void* right) const {
        return ordering_.less(closure_.get(), left, right);
    }

    [[nodiscard]] std::int64_t key(const void* value) const {
        return ordering_.key(closure_.get(), value);
    }

private:
    Account& account_;
    Ordering ordering_;
    std::shared_ptr<void> closure_;
    bool in_force_ = false;
};

// Puts a query's matches in order by group, then by comparison, then by their original position.
class Sorter {
public:
    explicit Sorter(Account& account) noexcept
        : order(&account), items_(&account), spare_(&account) {}

    // `depths`, unless it is empty, has each entity's group.
    void sort(const Store& store, const StoredOrdering& groups, const StoredOrdering& comparison,
              std::span<Entity> entities, std::span<const std::uint32_t> depths);

    // The part of the entities, as last sorted, that is in one group.
    [[nodiscard]] std::span<Entity> group(std::span<Entity> entities,
                                          std::int64_t key) const noexcept;

    [[nodiscard]] std::int64_t key_at(std::size_t position) const noexcept {
        return items_[order[position]].key;
    }

    // The permutation that was last found. The next sort starts from it, so it takes linear time
    // if little has changed.
    Vector<std::uint32_t> order;

private:
    struct Item {
        Entity entity;
        std::int64_t key;
        const void* value;
    };

    Vector<Item> items_;
    Vector<std::uint32_t> spare_;
};

} // namespace varve::detail
