#include "storage/entity_index.hpp"

#include <algorithm>
#include <numeric>

#include "base/fail.hpp"

namespace varve::detail {
namespace {

// The fixed count and the local arrays are what lets a compiler vectorise this at -O2.
void issue_block(Record* block, std::uint32_t first_slot, Location first, Entity* ids) noexcept {
    std::uint32_t generations[block_rows];
    for (std::uint32_t at = 0; at < block_rows; ++at) {
        generations[at] = block[at].generation + 1;
        block[at] = {generations[at], {first.bits + at}};
    }
    for (std::uint32_t at = 0; at < block_rows; ++at) {
        ids[at] = entity_at(first_slot + at, generations[at]);
    }
}

} // namespace

EntityIndex::~EntityIndex() {
    while (abandoned_.load() != nullptr) {
        drop_first_abandoned();
    }
}

void EntityIndex::set_limit(std::size_t slots) noexcept {
    limit_ = slots;
    capacity_ = std::min(capacity_, slots);
}

void EntityIndex::reserve(std::size_t count) {
    next_ = high_water();
    cover(next_);
    while (const HeldIds* held = abandoned_.load(std::memory_order_relaxed)) {
        for (const Entity entity : held->ids) {
            bury(entity);
        }
        drop_first_abandoned();
    }
    const std::size_t fresh = count - std::min(count, free_.size());
    if (fresh > limit_ - next_) {
        fail_full();
    }
    cover(next_ + fresh);
}

void EntityIndex::cover_upcoming(Records& target, std::size_t count) const {
    std::size_t reused = std::min(count, free_.size());
    const std::size_t end = next_ + (count - reused);
    for (std::uint32_t page = free_.next_filled_page(0); reused != 0;
         page = free_.next_filled_page(page + 1)) {
        target.cover(page * page_rows);
        reused -= reused == 1 ? 1 : std::min(reused, free_.count_in_page(page));
    }
    for (std::size_t slot = next_; slot < end; slot = (slot | (page_rows - 1)) + 1) {
        target.cover(narrow(slot));
    }
}

void EntityIndex::list_upcoming(std::span<std::uint32_t> slots) const noexcept {
    const std::size_t reused = std::min(slots.size(), free_.size());
    free_.list_lowest(slots.first(reused));
    std::iota(slots.begin() + static_cast<std::ptrdiff_t>(reused), slots.end(), narrow(next_));
}

void EntityIndex::take(std::span<Entity> ids, Location first) noexcept {
    Entity* id = ids.data();
    Entity* const end = id + ids.size();
    const auto issue = [&](Record& record, std::uint32_t slot, std::uint32_t generation) {
        record = {generation, first};
        *id++ = entity_at(slot, generation);
        ++first.bits;
    };
    while (id != end && free_.size() != 0) {
        const FreeSlots::Group group = free_.take(static_cast<std::size_t>(end - id));
        Record* const block = records.edit(group.first, block_rows);
        if (group.slots == all_bits) {
            issue_block(block, group.first, first, id);
            id += block_rows;
            first.bits += block_rows;
            continue;
        }
        for_each_bit(group.slots, [&](std::uint32_t at) {
            issue(block[at], group.first + at, block[at].generation + 1);
        });
    }
    while (id != end) {
        const std::uint32_t slot = narrow(next_);
        const std::uint32_t count =
            std::min(narrow(static_cast<std::size_t>(end - id)), page_rows - slot % page_rows);
        Record* const fresh = records.edit(slot, count);
        for (std::uint32_t at = 0; at < count; ++at) {
            issue(fresh[at], slot + at, 1);
        }
        next_ += count;
    }
    live_ += ids.size();
}

// Neighbouring rows tend to have neighbouring slots, which are then freed a word at a time.
void EntityIndex::release(std::span<const Entity> entities) noexcept {
    for (auto entity = entities.begin(); entity != entities.end();) {
        FreeSlots::Group group{entity->index() / 64 * 64, 0};
        Record* const block = &records.edit(group.first);
        std::uint32_t count = 0;
        do {
            block[entity->index() % 64].location = {};
            if (entity->generation() != last_generation) [[likely]] {
                group.slots |= bit(entity->index());
                ++count;
            }
            ++entity;
        } while (entity != entities.end() && entity->index() - group.first < 64);
        if (count != 0) {
            free_.insert(group, count);
        }
    }
    live_ -= entities.size();
}

Entity EntityIndex::hold() {
    if (Entity entity;
        abandoned_.load(std::memory_order_relaxed) != nullptr && reuse_abandoned(entity)) {
        return entity;
    }
    if (std::uint32_t slot = 0; free_.take_concurrently(slot)) {
        return entity_at(slot, records.view()[slot].generation + 1);
    }
    const std::size_t slot = std::atomic_ref(next_).fetch_add(1, std::memory_order_relaxed);
    if (slot >= limit_) {
        fail_full();
    }
    return entity_at(narrow(slot), 1);
}

void EntityIndex::hold(std::span<Entity> ids) noexcept {
    auto id = ids.begin();
    while (id != ids.end() && free_.size() != 0) {
        const FreeSlots::Group group = free_.take(static_cast<std::size_t>(ids.end() - id));
        const Record* const block = &records.view()[group.first];
        for_each_bit(group.slots, [&](std::uint32_t at) {
            *id++ = entity_at(group.first + at, block[at].generation + 1);
        });
    }
    std::size_t slot = next_;
    for (; id != ids.end(); ++id) {
        *id = entity_at(narrow(slot++), 1);
    }
    next_ = slot;
}

void EntityIndex::revive(std::span<const Entity> held, Location first) noexcept {
    live_ += held.size();
    while (!held.empty()) {
        const std::uint32_t count = narrow(std::min<std::size_t>(held.size(), block_rows));
        if (starts_with_run(held)) {
            Record* const block = records.edit(held[0].index(), block_rows);
            const std::uint32_t generation = held[0].generation();
            for (std::uint32_t at = 0; at < block_rows; ++at) {
                block[at] = {generation, {first.bits + at}};
            }
        } else {
            for (std::uint32_t at = 0; at < count; ++at) {
                records.place(held[at], {first.bits + at});
            }
        }
        first.bits += count;
        held = held.subspan(count);
    }
}

void EntityIndex::abandon(HeldIds* ids) noexcept {
    std::sort(ids->ids.begin(), ids->ids.end(),
              [](Entity left, Entity right) { return left.index() > right.index(); });
    const std::lock_guard lock(abandoned_mutex_);
    ids->next = abandoned_.load();
    abandoned_.store(ids);
}

void EntityIndex::bury_predecessors(std::span<const Entity> held) noexcept {
    for (const Entity entity : held) {
        records.edit(entity.index()).generation = entity.generation() - 1;
    }
}

void EntityIndex::restore(std::size_t high_water, std::size_t live) noexcept {
    const std::size_t before = std::exchange(next_, std::max(next_, high_water));
    for (std::size_t slot = before; slot < next_; slot = (slot | (block_rows - 1)) + 1) {
        restore_block(narrow(slot / block_rows * block_rows));
    }
    live_ = live;
}

void EntityIndex::restore_block(std::uint32_t first_slot) noexcept {
    if (first_slot >= next_) {
        return;
    }
    const Record* const block = &records.view()[first_slot];
    std::uint32_t any_free = 0; // Unlike the next loop, this one is vectorised.
    for (std::uint32_t at = 0; at < block_rows; ++at) {
        any_free |= block[at].location.bits == 0 ? 1U : 0U;
    }
    Word free = 0;
    for (std::uint32_t at = 0; any_free != 0 && at < block_rows; ++at) {
        free |= Word{!block[at].location && block[at].generation != last_generation} << at;
    }
    free_.assign({first_slot, free & low_bits(next_ - first_slot)});
}

void EntityIndex::extend(std::size_t slots) {
    cover(slots);
    for (; next_ < slots; next_ = std::min(slots, (next_ | (block_rows - 1)) + 1)) {
        static_cast<void>(records.edit(narrow(next_)));
    }
}

void EntityIndex::cover(std::size_t slots) {
    if (slots > limit_) {
        fail_full();
    }
    while (capacity_ < slots) {
        records.cover(narrow(free_.page_count()) * page_rows);
        free_.add_page();
        capacity_ = std::min(free_.page_count() * page_rows, limit_);
    }
}

// An abandoned slot is as good as free, so that no id depends on when `reserve` last ran.
bool EntityIndex::reuse_abandoned(Entity& entity) noexcept {
    const std::lock_guard lock(abandoned_mutex_);
    while (abandoned_.load() != nullptr && abandoned_.load()->ids.empty()) {
        drop_first_abandoned();
    }
    Vector<Entity>* lowest = nullptr;
    for (HeldIds* held = abandoned_.load(); held != nullptr; held = held->next) {
        while (held->next != nullptr && held->next->ids.empty()) {
            held_ids_account_.dispose(std::exchange(held->next, held->next->next));
        }
        if (lowest == nullptr || held->ids.back().index() < lowest->back().index()) {
            lowest = &held->ids;
        }
    }
    if (lowest == nullptr || lowest->back().generation() == last_generation ||
        free_.has_lower_concurrently(lowest->back().index())) {
        return false;
    }
    entity = entity_at(lowest->back().index(), lowest->back().generation() + 1);
    lowest->pop_back();
    reused_abandoned_ = true;
    return true;
}

void EntityIndex::drop_first_abandoned() noexcept {
    HeldIds* const held = abandoned_.load();
    abandoned_.store(held->next);
    held_ids_account_.dispose(held);
}

void EntityIndex::fail_full() const {
    fail(Errc::limit_reached, "cannot spawn: the world has reached its limit of ", limit_,
         " entities. Destroy some, or use several worlds.");
}

} // namespace varve::detail
