#include "concurrent/journal.hpp"

#include <algorithm>

namespace varve::detail {
namespace {

// Two keys that collide can only cause a needless conflict.
std::uint64_t journal_key(Entity entity, std::uint64_t type_hash) noexcept {
    return (mix(entity.bits()) + type_hash) | 1U;
}

} // namespace

Journal::Start Journal::open() noexcept {
    constexpr std::size_t worth_pruning = 32 << 10U;
    if (eras_[era_].bytes() >= worth_pruning) {
        prune();
    }
    open_[era_].fetch_add(1);
    return {now_, era_};
}

void Journal::note(Entity entity, const TypeInfo& type) {
    eras_[era_].assign(journal_key(entity, type.hash), now_);
    eras_[era_].assign(journal_key(entity, 0), now_);
}

void Journal::note_unseen(const TypeInfo& type) {
    eras_[era_].assign(journal_key({}, type.hash), now_);
    any_unseen_ = now_;
}

bool Journal::wrote_since(Start start, Entity entity, const TypeInfo& type) const noexcept {
    return is_after(start, journal_key(entity, type.hash));
}

bool Journal::wrote_since(Start start, Entity entity) const noexcept {
    return is_after(start, journal_key(entity, 0));
}

bool Journal::unseen_since(Start start, const TypeInfo& type) const noexcept {
    return unseen_since(start) && (all_unseen_ > start.time || wrote_since(start, {}, type));
}

std::size_t Journal::prune() noexcept {
    std::size_t bytes = 0;
    for (int turn = 0; turn < 2 && open_[1 - era_].load() == 0; ++turn) {
        era_ = 1 - era_;
        bytes += eras_[era_].bytes();
        eras_[era_].release();
    }
    return bytes;
}

bool Journal::is_after(Start start, std::uint64_t key) const noexcept {
    return std::ranges::any_of(eras_, [&](const FlatMap<std::uint64_t>& era) {
        const std::uint64_t* const time = era.find(key);
        return time != nullptr && *time > start.time;
    });
}

} // namespace varve::detail
