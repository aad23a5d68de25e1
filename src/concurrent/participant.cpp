#include "concurrent/participant.hpp"

#include <algorithm>
#include <sstream>

namespace varve::detail {

bool Blocker::is_there() const noexcept {
    return std::ranges::count(holder->holds, number, &Hold::number) != 0;
}

bool Wish::is_against(const Hold& hold) const noexcept {
    if (hold.kind == Hold::Kind::claim) {
        return no_holds ||
               std::ranges::any_of(claims, [&](TypeUse wanted) { return clash(wanted, hold.use); });
    }
    return no_holds || (no_writers && hold.is_writing()) ||
           std::ranges::any_of(tables, [&](const Table* table) { return hold.reaches(*table); });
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
    for (Participant* known = first(); known != nullptr; known = known->next) {
        if (known->id == id) {
            return *known;
        }
    }
    auto* const added = account_.create<Participant>(state_, account_);
    while (!first_.compare_exchange_weak(added->next, added)) {
    }
    return *added;
}

} // namespace varve::detail
