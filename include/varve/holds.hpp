// What a thread can hold of a SharedWorld: one value, some types, or all of it.
//
// Each counts as the hold of the thread that took it, wherever it is moved. It must end before its
// world does.
#pragma once

#include <type_traits>
#include <utility>

#include <varve/detail/list.hpp>
#include <varve/detail/shared_walk.hpp>
#include <varve/entity.hpp>

namespace varve {

class SharedWorld;
class World;

/// Keeps one value at its address, by holding its table. Null if there was no such value.
///
/// It does not stop another thread from overwriting the value; for that, see `Claim`.
template <class T>
class [[nodiscard]] Pin {
public:
    Pin() noexcept = default;
    Pin(Pin&& other) noexcept
        : ticket_(std::move(other.ticket_)), value_(std::exchange(other.value_, nullptr)) {}

    Pin& operator=(Pin&& other) noexcept {
        ticket_ = std::move(other.ticket_);
        value_ = std::exchange(other.value_, nullptr);
        return *this;
    }

    ~Pin() = default;

    explicit operator bool() const noexcept { return value_ != nullptr; }
    [[nodiscard]] const T* get() const noexcept { return value_; }

    /// Both throw if it is null.
    const T& operator*() const { return *operator->(); }

    const T* operator->() const {
        if (value_ == nullptr) [[unlikely]] {
            detail::fail_null_pin(detail::component_type<T>());
        }
        return value_;
    }

    void reset() noexcept { *this = Pin(); }

private:
    friend class SharedWorld;

    detail::Ticket ticket_;
    const T* value_ = nullptr;
};

/// Arguments of `SharedWorld::access`. A write includes a read.
template <class T>
struct Read {
    using Type = std::remove_const_t<T>;
    static constexpr bool writes = false;
};

template <class T>
struct Write {
    using Type = T;
    static constexpr bool writes = true;
};

/// While it lives, no other claim writes a type that this one names, or reads one that it writes.
///
/// Claims bind only those who take them. A reference that it gives stays valid for as long as the
/// claim does, because the claim pins that value.
template <class... Uses>
class [[nodiscard]] Claim {
public:
    template <class T>
    [[nodiscard]] const T* try_get(Entity entity) const {
        return find<const T>(entity, nullptr);
    }

    /// Throws if the entity is dead or has no `T`.
    template <class T>
    [[nodiscard]] const T& get(Entity entity) const {
        return *find<const T>(entity, "get");
    }

    template <class T>
    T* try_get_mut(Entity entity) const {
        return find<T>(entity, nullptr);
    }

    template <class T>
    T& get_mut(Entity entity) const {
        return *find<T>(entity, "get");
    }

    /// As `SharedWorld::each`, for data terms that are claimed.
    template <class... Filters, class F>
    void each(F&& callback) const {
        const auto terms = detail::terms_of_callback<F>();
        check_terms(terms);
        detail::shared_each<SharedWorld, Filters...>(detail::world_of(ticket_), terms, callback);
    }

private:
    friend class SharedWorld;

    explicit Claim(detail::Ticket ticket) noexcept : ticket_(std::move(ticket)) {}

    // `T` is const for a read.
    template <class T>
    static constexpr void check_covers() noexcept {
        static_assert(((std::is_same_v<const T, const typename Uses::Type> &&
                        (Uses::writes || std::is_const_v<T>)) ||
                       ...),
                      "the claim does not cover this: name the type in access, and as Write<T> to "
                      "change it");
    }

    template <class... Terms>
    static constexpr void check_terms(detail::List<Terms...> /*terms*/) noexcept {
        []<class... Fields>(detail::List<Fields...>) {
            (check_covers<typename Fields::Type>(), ...);
        }(detail::FieldsOf<Terms...>{});
    }

    template <class T>
    T* find(Entity entity, const char* verb) const {
        check_covers<T>();
        return static_cast<T*>(detail::pin_for_claim(
            ticket_, entity, {&detail::component_type<T>(), !std::is_const_v<T>}, verb));
    }

    detail::Ticket ticket_;
};

/// The whole `World`, for one thread and those that it hands work to.
///
/// Whatever is made from that `World&`, such as a query, a schedule or an observer's handle, may be
/// kept. Use it, and destroy it, only under an `Exclusive` or when no other thread uses the world.
class [[nodiscard]] Exclusive {
public:
    /// Both throw if it was moved from.
    World& operator*() const;
    World* operator->() const { return &**this; }

private:
    friend class SharedWorld;

    explicit Exclusive(detail::Ticket ticket) noexcept : ticket_(std::move(ticket)) {}

    detail::Ticket ticket_;
};

} // namespace varve
