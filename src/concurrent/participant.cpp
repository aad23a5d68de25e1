#include "concurrent/participant.hpp"

#include <algorithm>
#include <sstream>

namespace varve::detail {

bool Blocker::is_there() const noexcept {
    return std::ranges::count(holder->holds, number, &Hold::number) != 0;
}

bool Wish::is_against(const Hold& hold) const noexcept {
    if (hold.kind == Hold::Kind::claim) {
        return no_holds || std::ranges::any_of(claims, [&](TypeUse wanted) {
                   return hold.uses([wanted](TypeUse held) { return clash(wanted, held); });
               });
    }
    return no_holds || (no_writers && hold.is_writing()) ||
           std::ranges::any_of(tables, [&](const Table* table) { return hold.reaches(*table); });
}

ThreadMark ThreadMark::of_this_thread() noexcept {
    static std::atomic<std::uint64_t> count{0};
    thread_local const std::uint64_t own = ++count;
    return {&count, own};
}

std::string Participant::label() const {
    std::ostringstream text;
    text << "thread " << id;
    if (!name.empty()) {
        text << " (\"" << name << "\")";
    }
    return text.str();
}

Participants::~Participants() {
    for (Participant* participant = first(); participant != nullptr;) {
        account_.dispose(std::exchange(participant, participant->next));
    }
}

Participant& Participants::find_or_add_this_thread() {
    const std::thread::id id = std::this_thread::get_id();
    const ThreadMark mark = ThreadMark::of_this_thread();
    Participant* vacant = nullptr;
    for (Participant* known = first(); known != nullptr; known = known->next) {
        if (known->id != id) {
            continue;
        }
        if (known->mark.binary != mark.binary || known->mark.number == mark.number) {
            return *known;
        }
        vacant = known->has_holds.load(std::memory_order_acquire) ? vacant : known;
    }
    if (vacant != nullptr) {
        vacant->mark = mark;
        vacant->name.clear();
        vacant->late_error = nullptr;
        return *vacant;
    }
    auto* const added = account_.create<Participant>(state_, account_);
    while (!first_.compare_exchange_weak(added->next, added)) {
    }
    return *added;
}

} // namespace varve::detail
