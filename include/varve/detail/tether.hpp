#pragma once

namespace varve::detail {

class Tethered;
class Tethers;

// A counted reference to an object in a world's memory. The world cuts every tether when it is
// destroyed, so a handle that outlives it holds nothing.
class Tether {
public:
    Tether() noexcept = default;
    explicit Tether(Tethered& object) noexcept;
    Tether(const Tether& other) noexcept;
    Tether(Tether&& other) noexcept;
    Tether& operator=(Tether other) noexcept;
    ~Tether();

    void reset() noexcept;

    // Null once cut or moved from.
    [[nodiscard]] Tethered* get() const noexcept { return object_; }

private:
    friend class Tethers;

    Tethered* object_ = nullptr;
    Tether* previous_ = nullptr;
    Tether* next_ = nullptr;
};

} // namespace varve::detail
