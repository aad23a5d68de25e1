#pragma once

#include <cstdint>

#include <varve/detail/lookup.hpp>
#include <varve/entity.hpp>

namespace varve {

class World;

/// A cached way to one entity's `T`, made by `World::ref`. It follows the value when it moves.
///
/// It is plain data, so it can be copied, stored and destroyed at any time, but it must not be
/// used after its world is destroyed.
template <class T>
class Ref {
public:
    /// Refers to nothing: `try_get` gives null.
    Ref() noexcept = default;

    [[nodiscard]] Entity entity() const noexcept { return entity_; }

    /// Null while the entity is dead or has no `T`.
    [[nodiscard]] VARVE_INLINE const T* try_get() {
        if (!fresh()) [[unlikely]] {
            refresh();
        }
        return value_;
    }

    /// Leaves the cache alone, so that threads can share a const `Ref`.
    [[nodiscard]] VARVE_INLINE const T* try_get() const {
        return fresh() ? value_ : Ref(*this).try_get();
    }

    /// Throws where `try_get` gives null.
    [[nodiscard]] const T& get() { return checked(try_get()); }
    [[nodiscard]] const T& get() const { return checked(try_get()); }

    /// Marks the value changed.
    [[nodiscard]] T* try_get_mut() const {
        return world_ != nullptr ? static_cast<T*>(world_->write(type(), entity_)) : nullptr;
    }

    [[nodiscard]] T& get_mut() const { return checked(try_get_mut()); }

private:
    friend class World;

    Ref(detail::Lookup& world, Entity entity) : world_(&world), entity_(entity) { refresh(); }

    static const detail::TypeInfo& type() noexcept { return detail::component_type<T>(); }

    [[nodiscard]] VARVE_INLINE bool fresh() const noexcept {
        return value_ != nullptr && epoch_ == world_->address_epoch &&
               record_->location.bits == location_.bits &&
               record_->generation == entity_.generation();
    }

    void refresh() {
        value_ = world_ != nullptr ? static_cast<const T*>(world_->read(type(), entity_)) : nullptr;
        // No epoch is zero, so a shared value is looked up afresh each time.
        epoch_ = 0;
        if (value_ != nullptr && world_->owns(type(), entity_)) {
            record_ = &(*world_->access(type()).records)[entity_.index()];
            location_ = record_->location;
            epoch_ = world_->address_epoch;
        }
    }

    template <class Value>
    Value& checked(Value* value) const {
        if (value == nullptr) {
            detail::fail_ref(world_, type(), entity_);
        }
        return *value;
    }

    const T* value_ = nullptr;
    const detail::Record* record_ = nullptr;
    detail::Lookup* world_ = nullptr;
    std::uint64_t epoch_ = 0;
    Entity entity_;
    detail::Location location_;
};

} // namespace varve
