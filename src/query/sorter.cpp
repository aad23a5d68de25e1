#include "query/sorter.hpp"

#include <algorithm>
#include <numeric>

#include "base/scope.hpp"

namespace varve::detail {
namespace {

// Unlike std::sort it stays in bounds under an inconsistent comparison, such as one that meets a
// NaN, and unlike std::stable_sort it allocates nothing.
template <class Before>
void merge_sort(std::span<std::uint32_t> items, std::uint32_t* spare, Before before) {
    for (std::size_t width = 1; width < items.size(); width *= 2) {
        for (std::size_t first = 0; first + width < items.size(); first += 2 * width) {
            std::uint32_t* out = items.data() + first;
            std::uint32_t* right = out + width;
            if (!before(*right, right[-1])) {
                continue;
            }
            std::uint32_t* const end = items.data() + std::min(first + 2 * width, items.size());
            const std::uint32_t* left = spare;
            std::copy(out, right, spare);
            while (out != right) {
                *out++ = right != end && before(*right, *left) ? *right++ : *left++;
            }
        }
    }
}

} // namespace

void StoredOrdering::assign(const Ordering& ordering) {
    const TypeInfo& type = *ordering.closure_type;
    if (!in_force_ && closure_.use_count() == 1 && ordering_.closure_type == &type &&
        type.lifecycle.destroy == nullptr) {
        construct(type, closure_.get(), ordering.closure);
    } else {
        void* const closure = account_.allocate(type.size, type.alignment);
        OnExit undo([&] { account_.deallocate(closure, type.size, type.alignment); });
        construct(type, closure, ordering.closure);
        undo.dismiss();
        const auto dispose = [&type, &account = account_](void* object) {
            destroy(type, object);
            account.deallocate(object, type.size, type.alignment);
        };
        closure_.reset(closure, dispose, std::pmr::polymorphic_allocator<>(&account_));
    }
    ordering_ = ordering;
    in_force_ = true;
}

void StoredOrdering::share(const StoredOrdering& other) noexcept {
    ordering_ = other.ordering_;
    closure_ = other.closure_;
    in_force_ = other.in_force_;
}

void Sorter::sort(const Store& store, const StoredOrdering& groups,
                  const StoredOrdering& comparison, std::span<Entity> entities,
                  std::span<const std::uint32_t> depths) {
    items_.clear();
    make_room(items_, entities.size());
    for (const Entity entity : entities) {
        const std::int64_t key = !depths.empty() ? depths[items_.size()]
                                 : groups ? groups.key(store.read(groups.component(), entity))
                                          : 0;
        items_.push_back(
            {entity, key, comparison ? store.read(comparison.component(), entity) : nullptr});
    }
    spare_.resize(entities.size());
    if (order.size() != entities.size()) {
        order.resize(entities.size());
        std::iota(order.begin(), order.end(), 0U);
    }

    // A comparison that throws can leave `order` without some of its indexes.
    OnExit forget([this] { order.clear(); });
    merge_sort(order, spare_.data(), [&](std::uint32_t left, std::uint32_t right) {
        const Item& a = items_[left];
        const Item& b = items_[right];
        if (a.key != b.key || !comparison) {
            return a.key != b.key ? a.key < b.key : left < right;
        }
        return left < right ? !comparison.less(b.value, a.value)
                            : comparison.less(a.value, b.value);
    });
    forget.dismiss();

    for (std::size_t at = 0; at < entities.size(); ++at) {
        entities[at] = items_[order[at]].entity;
    }
}

std::span<Entity> Sorter::group(std::span<Entity> entities, std::int64_t key) const noexcept {
    const auto range = std::ranges::equal_range(
        order, key, {}, [this](std::uint32_t at) { return items_[at].key; });
    return entities.subspan(static_cast<std::size_t>(range.begin() - order.begin()), range.size());
}

} // namespace varve::detail
