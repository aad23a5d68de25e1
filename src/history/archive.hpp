// The memory of snapshots, and the counted references through which they share it.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

#include "base/allocator.hpp"

namespace varve::detail {

// Owns one reference to an object that has `retain` and `release`.
template <class T>
class Shared {
public:
    Shared() noexcept = default;
    explicit Shared(T* adopted) noexcept : object_(adopted) {}
    Shared(const Shared& other) noexcept : object_(other.object_) {
        if (object_ != nullptr) {
            object_->retain();
        }
    }
    Shared(Shared&& other) noexcept : object_(other.detach()) {}

    Shared& operator=(Shared other) noexcept {
        std::swap(object_, other.object_);
        return *this;
    }

    ~Shared() {
        if (object_ != nullptr) {
            object_->release();
        }
    }

    static Shared another(T* object) noexcept {
        if (object != nullptr) {
            object->retain();
        }
        return Shared(object);
    }

    [[nodiscard]] T* get() const noexcept { return object_; }
    [[nodiscard]] T* detach() noexcept { return std::exchange(object_, nullptr); }
    T& operator*() const noexcept { return *object_; }
    T* operator->() const noexcept { return object_; }
    explicit operator bool() const noexcept { return object_ != nullptr; }

private:
    T* object_ = nullptr;
};

class Counter {
public:
    void retain() const noexcept { count_.fetch_add(1, std::memory_order_relaxed); }
    [[nodiscard]] bool is_unique() const noexcept { return count_.load() == 1; }

protected:
    // True for the last reference.
    [[nodiscard]] bool drop() const noexcept {
        return count_.fetch_sub(1, std::memory_order_acq_rel) == 1;
    }

private:
    mutable std::atomic<std::size_t> count_{1};
};

// The allocator of one world's snapshots. It lasts as long as the world or any of them.
struct Archive : Counter {
    explicit Archive(const Allocator& world) noexcept : allocator(Allocator::Sibling{world}) {}

    static Shared<Archive> create(const Allocator& world) {
        return Shared(create_owner<Archive>(world.custom(), world));
    }

    void release() noexcept {
        if (drop()) {
            dispose_owner(this);
        }
    }

    [[nodiscard]] Account& account() noexcept { return allocator.history; }

    Allocator allocator;
};

// A counted object in an archive, with any number of spare bytes after it. Once shared, it never
// changes.
template <class T>
class Node : public Counter {
public:
    template <class... Args>
    static Shared<T> create(Archive& archive, std::size_t spare, Args&&... args) {
        static_assert(std::is_nothrow_constructible_v<T, Args...>);
        const std::size_t size = sizeof(T) + spare;
        T* const object = ::new (archive.account().allocate_page(size, alignof(T)))
            T(std::forward<Args>(args)...);
        object->archive_ = Shared<Archive>::another(&archive);
        object->size_ = size;
        return Shared(object);
    }

    void release() const noexcept {
        if (drop()) {
            T* const object = static_cast<T*>(const_cast<Node*>(this));
            const Shared<Archive> archive = std::move(object->archive_);
            const std::size_t size = size_;
            object->~T();
            archive->account().deallocate_page(object, size, alignof(T));
        }
    }

    [[nodiscard]] std::size_t allocated() const noexcept { return size_; }

protected:
    [[nodiscard]] std::byte* spare_bytes() const noexcept {
        return reinterpret_cast<std::byte*>(const_cast<T*>(static_cast<const T*>(this) + 1));
    }

private:
    Shared<Archive> archive_;
    std::size_t size_ = 0;
};

} // namespace varve::detail
