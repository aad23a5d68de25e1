#include "storage/box_pool.hpp"

#include <algorithm>
#include <cstring>
#include <functional>

#include "base/bits.hpp"
#include "base/platform.hpp"

namespace varve::detail {
namespace {

constexpr std::size_t smallest_slab = 256;
constexpr std::size_t largest_slab = 64 * std::size_t{1024};

} // namespace

BoxPool::BoxPool(Account& account, std::size_t size, std::size_t alignment) noexcept
    : account_(account),
      slabs_(&account),
      box_size_(round_up(size, sizeof(void*))),
      alignment_(std::max(alignment, alignof(void*))) {}

BoxPool::~BoxPool() {
    for (const Slab& slab : slabs_) {
        unpoison(slab.memory, slab.boxes * box_size_);
        account_.deallocate_page(slab.memory, slab.boxes * box_size_, alignment_);
    }
}

void BoxPool::reserve(std::size_t count) {
    while (available_ < count) {
        const std::size_t wanted = std::max(capacity_, count - available_) * box_size_;
        const std::size_t boxes =
            std::max<std::size_t>(std::clamp(wanted, smallest_slab, largest_slab) / box_size_, 1);
        make_room(slabs_, slabs_.size() + 1);
        auto* const memory =
            static_cast<std::byte*>(account_.allocate_page(boxes * box_size_, alignment_));
        slabs_.push_back({memory, boxes, 0});
        capacity_ += boxes;
        for (std::size_t box = boxes; box-- != 0;) {
            give_back(memory + box * box_size_);
        }
    }
}

void* BoxPool::take() noexcept {
    --available_;
    return pop();
}

void BoxPool::give_back(void* box) noexcept {
    ++available_;
    push(box);
}

void* BoxPool::take_locked() {
    const std::lock_guard lock(mutex_);
    reserve(1);
    return take();
}

void BoxPool::give_back_locked(void* box) noexcept {
    const std::lock_guard lock(mutex_);
    give_back(box);
}

void BoxPool::trim() noexcept {
    std::sort(slabs_.begin(), slabs_.end(), [](const Slab& left, const Slab& right) {
        return std::less<>()(left.memory, right.memory);
    });
    // One pass counts each slab's free boxes, and a second keeps those of the slabs that stay.
    void* counted = nullptr;
    while (free_ != nullptr) {
        void* const box = pop();
        ++slab_of(box).unused;
        std::memcpy(box, static_cast<const void*>(&counted), sizeof counted);
        counted = box;
    }
    while (void* const box = counted) {
        std::memcpy(static_cast<void*>(&counted), box, sizeof counted);
        if (const Slab& slab = slab_of(box); slab.unused != slab.boxes) {
            push(box);
        }
    }
    std::erase_if(slabs_, [this](const Slab& slab) {
        if (slab.unused != slab.boxes) {
            return false;
        }
        capacity_ -= slab.boxes;
        available_ -= slab.boxes;
        account_.deallocate_page(slab.memory, slab.boxes * box_size_, alignment_);
        return true;
    });
    for (Slab& slab : slabs_) {
        slab.unused = 0;
    }
}

void BoxPool::push(void* box) noexcept {
    std::memcpy(box, static_cast<const void*>(&free_), sizeof free_);
    poison(box, box_size_);
    free_ = box;
}

void* BoxPool::pop() noexcept {
    void* const box = free_;
    unpoison(box, box_size_);
    std::memcpy(static_cast<void*>(&free_), box, sizeof free_);
    return box;
}

BoxPool::Slab& BoxPool::slab_of(const void* box) noexcept {
    const auto after = std::partition_point(slabs_.begin(), slabs_.end(), [box](const Slab& slab) {
        return std::less_equal<const void*>()(slab.memory, box);
    });
    return *(after - 1);
}

} // namespace varve::detail
