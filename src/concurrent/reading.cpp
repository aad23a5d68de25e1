// The reads by id that the inline paths leave: without the latch if at all possible.
#include <cstring>

#include "concurrent/editing.hpp"

namespace varve::detail {
namespace {

enum class Answer : std::uint8_t { no, yes, disturbed, needs_latch };

// `component` stays null if the world does not know the type.
VARVE_INLINE Answer glance_at_type(const Lookup& world, const Glance& glance, const TypeInfo& type,
                                   const ComponentAccess*& component) noexcept {
    const TypeSlot* const slots = racy(world.type_slots);
    const std::uint64_t mask = racy(world.type_mask);
    for (std::uint64_t at = type.hash; glance.holds(); ++at) {
        const TypeInfo* const listed = racy(slots[at & mask].type);
        const ComponentAccess* const its = racy(slots[at & mask].component);
        if (!glance.holds()) {
            break;
        }
        if (listed == nullptr || listed == &type) {
            component = listed != nullptr ? its : type.described;
            return component != nullptr ? Answer::yes : Answer::no;
        }
        if (listed->hash == type.hash) {
            return Answer::needs_latch;
        }
    }
    return Answer::disturbed;
}

// ThreadSanitizer would see a memcpy, wherever it is called from.
VARVE_INLINE void copy_racy(void* to, const std::byte* from, std::size_t size) noexcept {
    if constexpr (SharedLookup::reads_inline) {
        std::memcpy(to, from, size);
    } else {
        for (std::size_t at = 0; at < size; ++at) {
            static_cast<std::byte*>(to)[at] = racy(from[at]);
        }
    }
}

// A table's columns never change, so they need no check once reached. A page's header may, since
// its place in a slab is used again without waiting for readers.
VARVE_RACES_ON_PURPOSE Answer glance_at(const Lookup& world, const Glance& glance, Entity entity,
                                        const TypeInfo* type, void* to) noexcept {
    const ComponentAccess* component = nullptr;
    if (type != nullptr) {
        if (const Answer known = glance_at_type(world, glance, *type, component);
            known != Answer::yes) {
            return known;
        }
    }
    const PageEntry* const entries = racy(world.page_entries);
    const RecordView& view = type != nullptr ? *component->records : world.entities;
    Record* const* const pages = racy(view.pages);
    const std::uint32_t page_count = racy(view.page_count);
    if (!glance.holds()) {
        return Answer::disturbed;
    }
    const Location at = find_racy(pages, page_count, entity);
    if (!glance.holds()) {
        return Answer::disturbed;
    }
    if (type == nullptr) {
        return at ? Answer::yes : Answer::no;
    }
    Page* const page = racy(entries[at.page()].page);
    if (!glance.holds()) {
        return Answer::disturbed;
    }
    const Table* const table = at ? racy(page->table) : nullptr;
    if (!glance.holds()) {
        return Answer::disturbed;
    }
    const std::uint32_t column = at ? table->find_column(*component) : Table::no_column;
    if (column == Table::no_column) {
        return component->has_bit == component->id ? Answer::no : Answer::needs_latch;
    }
    if (to != nullptr) {
        std::byte* value = racy(page->segment(column).data);
        if (!glance.holds()) {
            return Answer::disturbed;
        }
        value += std::size_t{at.row()} * table->columns[column].stride;
        value = component->boxed ? racy(*reinterpret_cast<std::byte**>(value)) : value;
        if (!glance.holds()) {
            return Answer::disturbed;
        }
        copy_racy(to, value, type->size);
    }
    return glance.holds() ? Answer::yes : Answer::disturbed;
}

} // namespace

bool SharedLookup::search(Entity entity, const TypeInfo* type, void* to, ReaderCache& cache) {
    SharedState& state = shared_state_of(*this);
    Participant& me = state.this_thread();
    const bool must_fence = state.reclaimer.readers_must_fence();
    if (!must_fence) {
        cache = {serial, &me.announcement};
    }
    // Inside a change of its own, a thread could try for ever.
    Answer answer = me.depth == 0 ? Answer::disturbed : Answer::needs_latch;
    for (Backoff backoff; answer == Answer::disturbed && backoff.is_spinning();) {
        Glance::announce(me.announcement);
        if (must_fence) {
            fence(std::memory_order_seq_cst);
        }
        if (const Glance glance(stripe_of(entity), me.announcement, {}); glance.is_open()) {
            answer = glance_at(state.world, glance, entity, type, to);
        }
        if (answer == Answer::disturbed) {
            backoff.wait();
        }
    }
    if (answer <= Answer::yes) {
        return answer == Answer::yes;
    }

    const Session session(state, LatchMode::shared);
    if (to == nullptr) {
        return type != nullptr ? state.world.has(*type, entity)
                               : static_cast<bool>(state.world.entities.find(entity));
    }
    const void* const value = state.world.read(*type, entity);
    if (value != nullptr) {
        std::memcpy(to, value, type->size);
    }
    return value != nullptr;
}

bool SharedLookup::copy_locked(Entity entity, const TypeInfo& type, void* to,
                               void (*copy)(void* to, const void* from)) {
    const Session session(shared_state_of(*this), LatchMode::shared);
    const void* const value = session.state.world.read(type, entity);
    if (value != nullptr) {
        copy(to, value);
    }
    return value != nullptr;
}

void SharedLookup::track_read(const TypeInfo& type) {
    SharedState& state = shared_state_of(*this);
    if (state.this_thread().depth == 0) {
        const Session session(state, LatchMode::sole);
        check_overlap(state, session.me, {&type, false});
    }
}

} // namespace varve::detail
