#pragma once

#include <cstddef>

#include "base/allocator.hpp"
#include "base/bits.hpp"
#include "type/values.hpp"

namespace varve::detail {

// Raw memory for values on their way into a world.
class Staging {
public:
    Staging(Account& account, const TypeInfo& type, std::size_t count)
        : account_(account), type_(type), count_(count) {
        const std::size_t bytes = array_bytes(count, type.size);
        if (bytes > sizeof local_ || type.alignment > alignof(std::max_align_t)) {
            memory_ = static_cast<std::byte*>(account.allocate(bytes, type.alignment));
        }
    }

    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;

    // Destroys the values that were made and not taken.
    ~Staging() {
        while (taken_ < made_) {
            destroy(type_, take());
        }
        if (memory_ != local_) {
            account_.deallocate(memory_, count_ * type_.size, type_.alignment);
        }
    }

    void fill(const Source& source) {
        for (; made_ < count_; ++made_) {
            construct(type_, memory_ + made_ * type_.size, source, made_);
        }
    }

    // The next value, which the caller must move or destroy.
    [[nodiscard]] void* take() noexcept { return memory_ + taken_++ * type_.size; }

private:
    alignas(std::max_align_t) std::byte local_[256];
    std::byte* memory_ = local_;
    Account& account_;
    const TypeInfo& type_;
    std::size_t count_;
    std::size_t made_ = 0;
    std::size_t taken_ = 0;
};

} // namespace varve::detail
