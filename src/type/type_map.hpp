#pragma once

#include <cstddef>
#include <cstdint>

#include <varve/detail/lookup.hpp>

#include "base/allocator.hpp"

namespace varve::detail {

// From C++ types to one world's components. Slots are placed by the hash of the type's name and
// kept sparse, so that the inline lookup nearly always hits with its single probe.
class TypeMap {
public:
    explicit TypeMap(Account& account) noexcept : storage_(&account) {}

    // Also finds a type that was inserted from another binary. Null if it is unknown.
    [[nodiscard]] const ComponentAccess* find(const TypeInfo& type) const;

    // Whether this very constant has a slot.
    [[nodiscard]] bool lists(const TypeInfo& type) const noexcept;

    // After this, one insertion cannot fail. It may move the slots.
    void reserve();
    void insert(const TypeInfo& type, const ComponentAccess& component) noexcept;

    [[nodiscard]] const TypeSlot* slots() const noexcept { return slots_; }
    [[nodiscard]] std::size_t mask() const noexcept { return mask_; }

private:
    static constexpr TypeSlot no_slot{};

    // The slot that has `type`, or the empty one that ends its chain.
    [[nodiscard]] std::size_t probe(const TypeInfo& type) const noexcept;

    Vector<TypeSlot> storage_;
    const TypeSlot* slots_ = &no_slot;
    std::size_t mask_ = 0;
    std::size_t size_ = 0;
};

} // namespace varve::detail
