// A memory resource and a component that fail on demand.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory_resource>
#include <new>
#include <utility>

#include <gtest/gtest.h>

namespace varve::failure {

enum class Outage : std::uint8_t {
    once,
    lasting, ///< Every later attempt fails too, so a rollback cannot lean on one.
};

/// Lets a number of attempts pass, and then fails.
class Fuse {
public:
    void arm(std::size_t passes, Outage outage) {
        passes_ = passes;
        outage_ = outage;
        armed_ = true;
        blown_ = false;
    }

    /// Whether any attempt failed since `arm`.
    bool disarm() {
        armed_ = false;
        return blown_;
    }

    bool fails() {
        if (!armed_) {
            return false;
        }
        if (passes_ > 0) {
            --passes_;
            return false;
        }
        armed_ = outage_ == Outage::lasting;
        blown_ = true;
        return true;
    }

private:
    std::size_t passes_ = 0;
    Outage outage_ = Outage::once;
    bool armed_ = false;
    bool blown_ = false;
};

inline Fuse allocation_fuse;
inline Fuse construction_fuse;

/// Fails the test unless every block comes back, with the size and alignment it was asked for.
class FailingResource final : public std::pmr::memory_resource {
public:
    ~FailingResource() override;

private:
    void* do_allocate(std::size_t size, std::size_t alignment) override;
    void do_deallocate(void* block, std::size_t size, std::size_t alignment) override;

    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }

    std::map<void*, std::pair<std::size_t, std::size_t>> blocks_;
};

struct ConstructionFailed {};

/// Every constructor but the move can throw. Objects that were moved from or destroyed read as
/// negative numbers.
class Fragile {
public:
    static inline std::ptrdiff_t live = 0;

    Fragile() : Fragile(0) {}

    explicit Fragile(int number) : number_(number) {
        if (construction_fuse.fails()) {
            throw ConstructionFailed{};
        }
        ++live;
    }

    Fragile(const Fragile& other) : Fragile(other.number()) {}
    Fragile(Fragile&& other) noexcept : number_(other.number()) {
        other.number_ = -1;
        ++live;
    }

    Fragile& operator=(const Fragile&) = delete;

    ~Fragile() {
        if (number_ == destroyed) {
            ADD_FAILURE() << "a value was destroyed twice";
        }
        number_ = destroyed;
        --live;
    }

    [[nodiscard]] int number() const { return number_; }
    friend std::uint64_t varve_hash(const Fragile& value) {
        return static_cast<std::uint64_t>(value.number());
    }
    void increase() { number_ = number_ + 1; }

private:
    static constexpr int destroyed = -2;

    volatile int number_; // So that the destructor's store is kept.
};

} // namespace varve::failure
