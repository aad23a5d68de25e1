// A fixture that writes down what observers see.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/fixtures.hpp"

// Declares a suite whose TEST_P cases run once for each storage, with a journal.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared.
#define JOURNAL_SUITE(name)                                                        \
    using name = ::varve::test::JournalTest;                                       \
    INSTANTIATE_TEST_SUITE_P(, name, ::testing::ValuesIn(::varve::test::storages), \
                             ::varve::test::storage_name)
// NOLINTEND(bugprone-macro-parentheses)

namespace varve::test {

struct Hit {
    int damage = 0;
};

class JournalTest : public StorageTest {
protected:
    // Writes an entry such as "set 3=10", in which 3 is the entity's slot.
    void note(std::string_view what, Entity entity);
    void note(std::string_view what, Entity entity, int value);

    // Notes each "add", "set" and "remove" of a `Health`.
    void watch_health();

    // The entries since the last call, joined by commas. The second is for an order that is not
    // promised.
    std::string journal();
    std::string sorted_journal();

    std::vector<Observer> observers;

private:
    std::vector<std::string> entries_;
};

} // namespace varve::test
