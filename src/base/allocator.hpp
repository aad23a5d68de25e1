#pragma once

#include <algorithm>
#include <cstddef>
#include <memory_resource>
#include <mutex>
#include <new>
#include <utility>
#include <vector>

#include <varve/detail/compiler.hpp>

#include "base/page_heap.hpp"
#include "base/scope.hpp"

namespace varve::detail {

class Account;
class Allocator;

// One allocation.
struct Allocation {
    Account* account = nullptr;
    void* memory = nullptr;
    std::size_t size = 0;
    std::size_t alignment = 0;
    bool is_page = false;

    // Frees it, whether or not its account has a keeper.
    void release() const noexcept;
};

// Looks after an account whose memory other threads read without a lock.
class Keeper {
public:
    // A table of pointers is about to grow, and so to move.
    virtual void before_allocation() noexcept = 0;

    // Takes over memory that is no longer needed, to release it once nobody can be reading it.
    virtual void retire(const Allocation& allocation) noexcept = 0;

protected:
    ~Keeper() = default;
};

// The bytes that one part of a world holds. Safe to use from any thread.
class Account final : public std::pmr::memory_resource {
public:
    explicit Account(Allocator& allocator) noexcept : allocator_(allocator) {}

    // For bulk data, which belongs in the page heap. Plain `allocate` is for small, long-lived
    // records, which would keep its regions from ever emptying.
    [[nodiscard]] void* allocate_page(std::size_t size, std::size_t alignment);
    void deallocate_page(void* memory, std::size_t size, std::size_t alignment) noexcept;

    template <class T, class... Args>
    [[nodiscard]] T* create(Args&&... args) {
        void* const memory = allocate(sizeof(T), alignof(T));
        OnExit undo([&] { deallocate(memory, sizeof(T), alignof(T)); });
        T* const object = ::new (memory) T(std::forward<Args>(args)...);
        undo.dismiss();
        return object;
    }

    template <class T>
    void dispose(T* object) noexcept {
        object->~T();
        deallocate(object, sizeof(T), alignof(T));
    }

    [[nodiscard]] std::size_t held() const noexcept;

    // For a part of an allocation that goes into or out of use, which readers must notice too.
    void note_reuse() const noexcept {
        if (keeper != nullptr) {
            keeper->before_allocation();
        }
    }

    Keeper* keeper = nullptr;

private:
    friend class Allocator;
    friend struct Allocation;

    void give_back(const Allocation& allocation) noexcept;
    void* do_allocate(std::size_t size, std::size_t alignment) override;
    void do_deallocate(void* memory, std::size_t size, std::size_t alignment) override;

    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }

    Allocator& allocator_;
    std::size_t held_ = 0;
};

// The source of every byte in one world: the user's memory resource, or else the page heap and
// the ordinary heap.
class Allocator {
public:
    explicit Allocator(std::pmr::memory_resource* custom) noexcept;

    // Another allocator on the same memory resource, which may outlive this one.
    struct Sibling {
        const Allocator& of;
    };

    explicit Allocator(Sibling sibling) noexcept
        : custom_(sibling.of.custom_),
          mutex_(custom_ != nullptr ? sibling.of.mutex_ : own_mutex_) {}

    [[nodiscard]] std::pmr::memory_resource* custom() const noexcept { return custom_; }

    void trim() noexcept;

    // Bytes of the page heap that no account holds.
    [[nodiscard]] std::size_t spare() const noexcept;

    // What the accounts of a world's state and types hold together.
    [[nodiscard]] std::size_t held_for_state() const noexcept;

    Account entities{*this};
    Account tables{*this};
    Account sparse{*this};
    Account stable{*this};
    Account links{*this};
    Account tracking{*this};
    Account resources{*this};
    Account queries{*this};
    Account commands{*this};
    Account bookkeeping{*this};
    Account history{*this};
    Account scratch{*this};

private:
    friend class Account;
    friend struct Allocation;

    std::pmr::memory_resource* custom_;
    std::mutex own_mutex_;
    std::mutex& mutex_;
    std::size_t page_bytes_ = 0;
    PageHeap heap_;
};

// The memory of an object that has an Allocator as its member `allocator`, and so cannot use it.
void* allocate_owner(std::pmr::memory_resource* custom, std::size_t size, std::size_t alignment);
void deallocate_owner(std::pmr::memory_resource* custom, void* memory, std::size_t size,
                      std::size_t alignment) noexcept;

template <class Owner, class... Args>
[[nodiscard]] Owner* create_owner(std::pmr::memory_resource* custom, Args&&... args) {
    void* const memory = allocate_owner(custom, sizeof(Owner), alignof(Owner));
    OnExit undo([&] { deallocate_owner(custom, memory, sizeof(Owner), alignof(Owner)); });
    auto* const owner = ::new (memory) Owner(std::forward<Args>(args)...);
    undo.dismiss();
    return owner;
}

template <class Owner>
void dispose_owner(Owner* owner) noexcept {
    std::pmr::memory_resource* const custom = owner->allocator.custom();
    owner->~Owner();
    deallocate_owner(custom, owner, sizeof(Owner), alignof(Owner));
}

template <class T>
using Vector = std::pmr::vector<T>;

// Reserves with geometric growth, so that later appends cannot fail.
template <class T>
void make_room(Vector<T>& items, std::size_t total) {
    if (total > items.capacity()) {
        items.reserve(std::max(total, 2 * items.capacity()));
    }
}

// For working space, which never shrinks and so is not initialised again.
template <class T>
void grow_to(Vector<T>& items, std::size_t size) {
    if (items.size() < size) {
        items.resize(size);
    }
}

template <class T>
void release_memory(Vector<T>& items) noexcept {
    Vector<T>(items.get_allocator()).swap(items);
}

// For work that only speeds things up, and that leaves all as it was if memory runs out.
template <class Work>
void if_memory_allows(Work work) noexcept {
#if VARVE_EXCEPTIONS
    try {
        work();
    } catch (...) { // NOLINT(bugprone-empty-catch)
    }
#else
    work();
#endif
}

} // namespace varve::detail
