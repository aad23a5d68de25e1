#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

#include <varve/detail/source.hpp>
#include <varve/detail/type_info.hpp>

namespace varve::detail {

// An array of values of one movable type that is known by its description. Like what any other
// resource allocates for itself, it is on the ordinary heap.
class ValueList {
public:
    explicit ValueList(const TypeInfo& type) noexcept : type_(&type) {}
    // Throws if there are values that cannot be copied.
    ValueList(const ValueList& other);
    ValueList(ValueList&& other) noexcept;
    ValueList& operator=(const ValueList&) = delete;
    ~ValueList();

    [[nodiscard]] const TypeInfo& type() const noexcept { return *type_; }
    [[nodiscard]] std::size_t size() const noexcept { return size_; }

    [[nodiscard]] void* at(std::size_t index) const noexcept { return values_ + index * stride(); }

    template <class T, class Value>
    VARVE_INLINE void emplace(Value&& value) {
        if (size_ == capacity_) [[unlikely]] {
            // The argument may be one of these values.
            T kept(std::forward<Value>(value));
            reserve(size_ + 1);
            put<T>(std::move(kept));
        } else {
            put<T>(std::forward<Value>(value));
        }
    }

    void emplace_from(const Source& source);
    void reserve(std::size_t total);

    // Moves all of the other's values to the end of this one.
    void take(ValueList& other);

    // Moves the last value over one that exists.
    void pop_into(void* value) noexcept;

    void drop_front(std::size_t count) noexcept;
    void clear() noexcept { drop_front(size_); }

private:
    [[nodiscard]] std::size_t stride() const noexcept {
        return type_->size != 0 ? type_->size : type_->alignment;
    }

    // Lists have whole cache lines, as neighbouring tasks each write their own.
    [[nodiscard]] std::size_t alignment() const noexcept {
        return type_->alignment > 64 ? type_->alignment : 64;
    }

    template <class T, class Value>
    VARVE_INLINE void put([[maybe_unused]] Value&& value) {
        if constexpr (!is_tag<T>) {
            ::new (values_ + size_ * sizeof(T)) T(std::forward<Value>(value));
        }
        ++size_;
    }

    const TypeInfo* type_;
    std::byte* values_ = nullptr;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

struct EventView {
    const void* first = nullptr;
    std::size_t size = 0;
    std::uint64_t missed = 0;
};

template <class T>
constexpr const TypeInfo& listed_type() noexcept {
    static_assert(!std::is_const_v<T> && std::is_move_constructible_v<T>,
                  "an event, a Local or a Reduce needs a type that is movable and not const");
    return type_info<T>;
}

} // namespace varve::detail
