#pragma once

#include <cstddef>
#include <mutex>
#include <span>

#include <varve/detail/tether.hpp>
#include <varve/entity.hpp>

namespace varve::detail {

// An object in a world's memory that lives for as long as a Tether or a running call holds it.
class Tethered {
public:
    Tethered(const Tethered&) = delete;
    Tethered& operator=(const Tethered&) = delete;

    // Both need the owner's mutex. After `release` returns true, call `dispose` without it.
    void retain() noexcept { ++references_; }
    [[nodiscard]] bool release() noexcept { return --references_ == 0; }

    // Destroys the object and frees its memory.
    virtual void dispose() noexcept = 0;

    // Whether it holds changes that are still to be made, and the ids it holds for them.
    [[nodiscard]] virtual bool pending() const noexcept { return false; }
    [[nodiscard]] virtual std::span<const Entity> held_ids() const noexcept { return {}; }

protected:
    explicit Tethered(Tethers& owner) noexcept : owner_(owner) {}
    ~Tethered() = default;

private:
    friend class Tether;

    Tethers& owner_;
    std::size_t references_ = 0;
};

// Every tether into one world.
class Tethers {
public:
    explicit Tethers(std::mutex& mutex) noexcept : mutex_(mutex) {}

    void cut_all() noexcept;

    // Calls `visit(Tethered&)` once for each tether.
    template <class Visit>
    void for_each(Visit visit) const {
        const std::lock_guard lock(mutex_);
        for (const Tether* tether = first_; tether != nullptr; tether = tether->next_) {
            visit(*tether->object_);
        }
    }

private:
    friend class Tether;

    void attach(Tether& tether, Tethered& object) noexcept;
    void detach(Tether& tether) noexcept;

    std::mutex& mutex_;
    Tether* first_ = nullptr;
};

} // namespace varve::detail
