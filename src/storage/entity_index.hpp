#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>

#include <varve/limits.hpp>

#include "base/allocator.hpp"
#include "storage/free_slots.hpp"
#include "storage/records.hpp"

namespace varve::detail {

// Ids that a command buffer holds for entities that are not alive yet.
struct HeldIds {
    explicit HeldIds(Account& account) noexcept : ids(&account) {}

    Vector<Entity> ids;
    HeldIds* next = nullptr;
};

// Issues ids and records where each live entity is.
//
// A slot below the high-water mark is live, free, held by a command buffer, or retired. Its record
// keeps the generation of its last occupant, and the next occupant takes the one after.
class EntityIndex {
public:
    static constexpr std::uint32_t last_generation = ~std::uint32_t{0};

    EntityIndex(Allocator& allocator, RecordView& view) noexcept
        : records(allocator.entities, view),
          free_(allocator.entities),
          held_ids_account_(allocator.commands) {}
    EntityIndex(const EntityIndex&) = delete;
    EntityIndex& operator=(const EntityIndex&) = delete;
    ~EntityIndex();

    [[nodiscard]] std::size_t live() const noexcept { return live_; }
    [[nodiscard]] std::size_t high_water() const noexcept { return std::min(next_, limit_); }
    [[nodiscard]] const FreeSlots& free_slots() const noexcept { return free_; }

    // False for a live id, and for one that is yet to come alive.
    [[nodiscard]] bool has_died(Entity entity) const noexcept {
        const bool recorded = entity.index() / page_rows < records.view().page_count;
        return entity.generation() <= (recorded ? records.view()[entity.index()].generation : 0) &&
               !records.find(entity);
    }

    // Lowers the limit on slots, which no test could otherwise afford to reach.
    void set_limit(std::size_t slots) noexcept;

    // After this, `count` ids can be taken, and every held id can be revived.
    void reserve(std::size_t count);

    // Makes `target` writable for the `count` ids that will be taken next.
    void cover_upcoming(Records& target, std::size_t count) const;

    // Fills `slots` with those that will be taken next. `reserve` must have come first.
    void list_upcoming(std::span<std::uint32_t> slots) const noexcept;

    [[nodiscard]] VARVE_INLINE bool can_take_one() const noexcept {
        return (free_.size() != 0 || next_ < capacity_) &&
               abandoned_.load(std::memory_order_relaxed) == nullptr;
    }

    VARVE_INLINE Entity take(Location location) noexcept {
        std::uint32_t slot = 0;
        if (free_.size() != 0) {
            const FreeSlots::Group group = free_.take(1);
            slot = group.first + lowest_bit(group.slots);
        } else {
            slot = narrow(next_++);
        }
        Record& record = records.edit(slot);
        record = {record.generation + 1, location};
        ++live_;
        return entity_at(slot, record.generation);
    }

    // Takes ids for consecutive rows of one page.
    void take(std::span<Entity> ids, Location first) noexcept;

    // Kills a live entity.
    VARVE_INLINE void release(Entity entity) noexcept {
        --live_;
        bury(entity);
    }

    void release(std::span<const Entity> entities) noexcept;

    // An id for a command buffer. Several threads may call this at once, beside readers.
    Entity hold();

    // Holds many, in rising slots. Unlike the other, it runs alone, and after `reserve`.
    void hold(std::span<Entity> ids) noexcept;

    void revive(Entity held, Location location) noexcept {
        records.place(held, location);
        ++live_;
    }

    // For consecutive rows of one page.
    void revive(std::span<const Entity> held, Location first) noexcept;

    // Frees a held id that nobody has seen, as if it had never been held. `reserve` must have
    // come before the `hold`.
    void unhold(Entity entity) noexcept {
        free_.insert({entity.index() / 64 * 64, bit(entity.index())}, 1);
    }

    // Kills a held id.
    VARVE_INLINE void bury(Entity entity) noexcept {
        records.place(entity, {});
        if (entity.generation() != last_generation) [[likely]] {
            free_.insert({entity.index() / 64 * 64, bit(entity.index())}, 1);
        }
    }

    // Takes over the ids of a dropped buffer. It may run beside `hold` and readers, so the ids
    // are buried only by the next `reserve`.
    void abandon(HeldIds* ids) noexcept;

    // An abandoned id whose slot `hold` takes again is never buried, so the slot's record lags
    // behind until the new id lives or dies. These two let a snapshot or a hash bring it up to
    // date.
    [[nodiscard]] bool take_reuse_notice() noexcept {
        return std::exchange(reused_abandoned_, false);
    }
    void bury_predecessors(std::span<const Entity> held) noexcept;

    // For a restore, which writes the records itself. The high-water mark never falls, as a slot
    // that was never used behaves the same on either side of it.
    void cover(std::size_t slots);
    void restore(std::size_t high_water, std::size_t live) noexcept;
    void restore_block(std::uint32_t first_slot) noexcept;

    // Whether every slot has an entity, and none is listed as free.
    [[nodiscard]] bool is_full() const noexcept { return live_ == next_ && free_.size() == 0; }

    // Raises the high-water mark. The new slots are free only once their blocks are restored.
    void extend(std::size_t slots);

    Records records;

private:
    bool reuse_abandoned(Entity& entity) noexcept;
    void drop_first_abandoned() noexcept;
    [[noreturn]] void fail_full() const;

    FreeSlots free_;
    Account& held_ids_account_;
    std::size_t next_ = 0;     // The high-water mark. `hold` can take it past `capacity_`.
    std::size_t capacity_ = 0; // Slots that have records, up to the limit.
    std::size_t limit_ = limits::entities;
    std::size_t live_ = 0;
    std::atomic<HeldIds*> abandoned_{nullptr};
    std::mutex abandoned_mutex_;
    bool reused_abandoned_ = false;
};

} // namespace varve::detail
