#pragma once

#include <cstddef>
#include <mutex>

#include <varve/detail/tether.hpp>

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

    // Whether it holds changes that are still to be made.
    [[nodiscard]] virtual bool pending() const noexcept { return false; }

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
    [[nodiscard]] bool any_pending() const noexcept;

private:
    friend class Tether;

    void attach(Tether& tether, Tethered& object) noexcept;
    void detach(Tether& tether) noexcept;

    std::mutex& mutex_;
    Tether* first_ = nullptr;
};

} // namespace varve::detail
