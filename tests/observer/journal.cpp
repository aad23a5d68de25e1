#include "observer/journal.hpp"

#include <algorithm>

namespace varve::test {

void JournalTest::note(std::string_view what, Entity entity) {
    entries_.push_back(std::string(what) + ' ' + std::to_string(entity.index()));
}

void JournalTest::note(std::string_view what, Entity entity, int value) {
    note(what, entity);
    entries_.back() += '=' + std::to_string(value);
}

void JournalTest::watch_health() {
    const auto noting = [this](std::string_view what) {
        return [this, what](Entity entity, const Health& health) {
            EXPECT_EQ(&health, world.try_get<Health>(entity));
            note(what, entity, health.hp);
        };
    };
    observers.push_back(world.on_add<Health>(noting("add")));
    observers.push_back(world.on_set<Health>(noting("set")));
    observers.push_back(world.on_remove<Health>(noting("remove")));
}

std::string JournalTest::journal() {
    std::string text;
    for (const std::string& entry : entries_) {
        text += (text.empty() ? "" : ", ") + entry;
    }
    entries_.clear();
    return text;
}

std::string JournalTest::sorted_journal() {
    std::sort(entries_.begin(), entries_.end());
    return journal();
}

} // namespace varve::test
