// The ring of recorded ticks. `bytes_` is the sum of what each entry gained over the one before.
#include <algorithm>

#include <varve/history.hpp>

#include "base/fail.hpp"

namespace varve {

History::History(World& world, const HistoryOptions& options) : world_(&world), options_(options) {
    if (options.ticks == 0) {
        detail::fail(Errc::missing_tick,
                     "a History must keep at least one tick. Set its `ticks` option.");
    }
}

std::uint64_t History::record() {
    const std::uint64_t tick = empty() ? 0 : newest() + 1;
    record(tick);
    return tick;
}

void History::record(std::uint64_t tick) {
    // It goes in before anything comes out, as only this step can fail.
    entries_.push_back({tick, snapshot(*world_)});
    while (entries_.size() > 1 && entries_[entries_.size() - 2].tick >= tick) {
        std::swap(entries_.back(), entries_[entries_.size() - 2]);
        drop_newest();
    }
    Entry& entry = entries_.back();
    entry.gained = entry.snapshot.bytes(entries_.size() > 1 ? entries_[entries_.size() - 2].snapshot
                                                            : Snapshot());
    bytes_ += entry.gained;
    while (entries_.size() > options_.ticks ||
           (entries_.size() > 1 && bytes_ > options_.max_bytes)) {
        drop_oldest();
    }
}

void History::rewind(std::uint64_t tick) {
    restore(*world_, at(tick));
    while (newest() != tick) {
        drop_newest();
    }
}

Snapshot History::at(std::uint64_t tick) const {
    const Entry* const entry = find(tick);
    if (entry == nullptr) {
        check_not_empty();
        detail::fail(Errc::missing_tick, "the history does not hold tick ", tick, ": it goes from ",
                     oldest(), " to ", newest(),
                     ". Check with contains, or raise its ticks or max_bytes.");
    }
    return entry->snapshot;
}

bool History::contains(std::uint64_t tick) const noexcept {
    return find(tick) != nullptr;
}

std::vector<std::uint64_t> History::ticks() const {
    std::vector<std::uint64_t> held(entries_.size());
    std::ranges::transform(entries_, held.begin(), &Entry::tick);
    return held;
}

std::uint64_t History::oldest() const {
    check_not_empty();
    return entries_.front().tick;
}

std::uint64_t History::newest() const {
    check_not_empty();
    return entries_.back().tick;
}

void History::clear() noexcept {
    entries_.clear();
    bytes_ = 0;
}

const History::Entry* History::find(std::uint64_t tick) const noexcept {
    const auto found = std::ranges::lower_bound(entries_, tick, {}, &Entry::tick);
    return found != entries_.end() && found->tick == tick ? &*found : nullptr;
}

void History::check_not_empty() const {
    if (empty()) {
        detail::fail(Errc::missing_tick, "the history holds no tick. Call record first.");
    }
}

void History::drop_newest() noexcept {
    bytes_ -= entries_.back().gained;
    entries_.pop_back();
}

// The next entry takes over the bytes that the two share.
void History::drop_oldest() noexcept {
    const Entry& oldest = entries_[0];
    const std::size_t lost = oldest.snapshot.bytes(entries_[1].snapshot);
    entries_[1].gained += oldest.gained - lost;
    bytes_ -= lost;
    entries_.pop_front();
}

} // namespace varve
