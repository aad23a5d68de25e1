#pragma once

#include <cstdint>

#include "base/flat_map.hpp"
#include "storage/table.hpp"

namespace varve::detail {

// How things stood when an iteration began, for those that have changed since.
//
// This is what lets an iteration visit exactly the rows that matched at its start, however far
// ahead it happens to have looked. It stays empty, and costs nothing, unless the callback appends
// rows or toggles components.
class Frozen {
public:
    explicit Frozen(Account& account) noexcept : facts_(account) {}

    [[nodiscard]] bool empty() const noexcept { return facts_.empty(); }
    void clear() noexcept { facts_.clear(); }

    [[nodiscard]] VARVE_INLINE std::uint32_t size_of(const Table& table) const noexcept {
        const Word* const before = facts_.find(key_of(&table));
        return before != nullptr ? std::min(narrow(*before), table.size()) : table.size();
    }

    [[nodiscard]] VARVE_INLINE bool existed(Row row) const noexcept {
        return empty() || row.in_table() < size_of(*row.page->table);
    }

    [[nodiscard]] VARVE_INLINE Word disabled(Marks& marks, std::uint32_t block) const noexcept {
        const Word* const now = marks.disabled() + block;
        const Word* const before = facts_.find(key_of(now));
        return before != nullptr ? *before : *now;
    }

    [[nodiscard]] bool was_toggled(const Table& table) const noexcept {
        return facts_.find(key_of(&table) + 1) != nullptr;
    }

    void keep_size(const Table& table) { keep(key_of(&table), table.size()); }

    void keep_disabled(const Table& table, Marks& marks, std::uint32_t block) {
        keep(key_of(&table) + 1, 1);
        keep(key_of(marks.disabled() + block), marks.disabled()[block]);
    }

private:
    void keep(std::uint64_t key, Word fact) {
        if (facts_.find(key) == nullptr) {
            facts_.insert(key, fact);
        }
    }

    FlatMap<Word> facts_;
};

} // namespace varve::detail
