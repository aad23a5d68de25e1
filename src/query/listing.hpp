#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <varve/detail/walk.hpp>

#include "query/page_cursor.hpp"
#include "query/page_set.hpp"
#include "query/plan.hpp"
#include "query/run_buffer.hpp"

namespace varve::detail {

// The rows of a query that follows links, each with a pointer to every field.
//
// Such an iteration is listed in full before its first callback, so links can change under it. A
// cached query keeps the list, and runs at the speed of a plain loop over it for as long as no row
// or link that it depends on changes.
class Listing {
public:
    // Differs whenever the list could.
    struct Key {
        static Key of(const LinkedStore& store, const Plan& plan, const TableSource& tables,
                      bool by_depth) noexcept;

        std::uint64_t plan_epoch = 0; // Zero in the key of a list that cannot be used again.
        std::uint64_t address_epoch = 0;
        std::uint64_t versions = 0; // A sum of counters that only rise.
        bool by_depth = false;

        bool operator==(const Key&) const = default;
    };

    explicit Listing(Account& account) noexcept
        : level_ends(&account),
          lenders(account),
          entities_(&account),
          columns_(&account),
          written_(&account) {}

    [[nodiscard]] std::size_t size() const noexcept { return size_; }

    // Takes all that a started buffer delivers as `runs`, in that order.
    void fill(RunBuffer& buffer, const Runs& runs, std::size_t fields);

    // The same by rising depth, given that of each row.
    void fill(RunBuffer& buffer, const Runs& runs, std::size_t fields,
              std::span<const std::uint32_t> depths);

    // Marks the blocks of the written fields dirty.
    void mark_written(bool shared) const noexcept;

    // Points `runs` at some of the rows.
    void deliver(Runs& runs, std::size_t first, std::size_t count) noexcept;

    Key key;
    Vector<std::uint32_t> level_ends; // After a fill by depth: where each depth's rows end.
    PageSet lenders;                  // The pages that fields point into by way of links.

private:
    bool refill(RunBuffer& buffer, const Runs& runs);
    void make_room_for(std::size_t rows);

    Vector<const Entity*> entities_;
    Vector<void*> columns_;
    Vector<RunBuffer::Written> written_;
    std::size_t size_ = 0;
    std::size_t fields_ = 0;
};

} // namespace varve::detail
