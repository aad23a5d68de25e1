#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "query/ancestry.hpp"
#include "query/frozen.hpp"
#include "query/page_cursor.hpp"
#include "query/page_set.hpp"
#include "query/plan.hpp"

namespace varve::detail {

// Where one term's cells are for the rows of a block.
struct Lane {
    enum class Kind : std::uint8_t {
        absent,
        aligned,   // Consecutive rows of one segment.
        scattered, // Found one by one.
    };

    Kind kind = Kind::absent;
    Word present = 0; // The rows whose component counts as there.

    Cell first; // These three describe an aligned lane.
    std::uint32_t first_row = 0;
    std::uint32_t stride = 0;

    Location guess; // Where the next block would be if the lane stayed aligned.

    Cell cells[block_rows];
    std::uint16_t rows[block_rows] = {};
};

// Some consecutive entities, and which of them match.
//
// A block is a whole page if every term can be read from that page. Its lanes are then all aligned
// or absent, and present for every match. Otherwise it has at most 64 entities.
struct Block {
    const Entity* entities = nullptr;
    std::uint32_t size = 0;
    bool all_match = false;
    bool starts_page = false; // Never, for entities that come from a list.
    Word words = 0; // Those of `matches` that are not zero. The others hold nothing of use.
    Word matches[page_rows / block_rows] = {};

    [[nodiscard]] std::uint32_t match_count() const noexcept {
        std::uint32_t count = 0;
        for_each_bit(all_match ? 0 : words,
                     [&](std::uint32_t word) { count += count_bits(matches[word]); });
        return all_match ? size : count;
    }
};

// Finds the rows that match a plan, a block at a time, on any mix of storages.
class Scanner {
public:
    enum class Need : std::uint8_t {
        entities, // Lanes are not filled in.
        fields,
    };

    Scanner(const LinkedStore& store, const Plan& plan, const Frozen& frozen,
            Account& account) noexcept
        : store_(store),
          plan_(plan),
          frozen_(frozen),
          account_(account),
          pages_(plan, frozen),
          lanes_(&account),
          ancestries_(&account) {}

    // `since` has, by spec, the tick after which a tracked term's event counts; zero takes all.
    void scan(const TableSource& tables, const Tick* since, Need need);

    // Goes through entities that are known to match, to find their fields.
    void replay(std::span<const Entity> entities);

    // Goes through live entities, to find those that match.
    void sift(std::span<const Entity> entities, const Tick* since);

    // False at the end. A block has at least one match.
    bool next() noexcept;

    [[nodiscard]] bool is_replaying() const noexcept { return replaying_; }
    [[nodiscard]] Block& block() noexcept { return block_; }
    [[nodiscard]] Lane& lane(std::size_t term) noexcept { return lanes_[term]; }
    [[nodiscard]] PageCursor& pages() noexcept { return pages_; }

    // If not null, it gets the pages that fields point into by way of links.
    PageSet* lenders = nullptr;

private:
    // Where the block's entities are, by one set of records.
    struct Probe {
        bool aligned = false; // Then only the first location is filled in.
        Location at[block_rows];
    };

    [[nodiscard]] SparseSet* choose_driver(const TableSource& tables) const noexcept;
    [[nodiscard]] bool is_local(const PlanTerm& term) const noexcept;
    [[nodiscard]] bool is_wanted(const PlanTerm& term) const noexcept;
    [[nodiscard]] Tick since(const PlanTerm& term) const noexcept;

    void reset_lanes();
    void enter_page() noexcept;
    bool step() noexcept;
    void match_page() noexcept;
    void filter_page(const PlanTerm& term, Marks& marks) noexcept;
    void match_block() noexcept;
    [[nodiscard]] bool block_starts_at(Location first) const noexcept;
    void probe(const RecordView& records, Word rows, Location& guess, Probe& found) const noexcept;
    [[nodiscard]] const Probe& homes(Word rows) noexcept;
    [[nodiscard]] Word rows_in_admitted_tables(Word rows) noexcept;
    void fill_lane(std::uint32_t term_index, Word rows) noexcept;
    void align_lane(const PlanTerm& term, Lane& lane, Row first, std::uint32_t column) noexcept;
    void scatter_lane(const PlanTerm& term, Lane& lane, const Probe& found, Word rows) noexcept;

    void begin_ancestries();
    void link_lane(std::uint32_t term_index, Word rows) noexcept;
    [[nodiscard]] Cell inherited_cell(std::uint32_t term_index, Link parent) noexcept;

    const LinkedStore& store_;
    const Plan& plan_;
    const Frozen& frozen_;
    Account& account_;
    PageCursor pages_;
    Vector<Lane> lanes_;
    Vector<Ancestry> ancestries_; // By term.

    Need need_ = Need::fields;
    const Tick* since_ = nullptr;
    SparseSet* driver_ = nullptr; // The set whose rows are scanned, in place of tables.
    bool replaying_ = false;      // The entities come from `remaining_`.
    bool trusting_ = false;       // They are known to match.
    std::span<const Entity> remaining_;

    Word blocks_ = 0; // Of the current page, still to be looked at.
    bool whole_page_ = false;
    std::uint32_t first_row_ = 0;
    Block block_;
    bool homes_known_ = false;
    Location home_guess_;
    Probe homes_;
    Probe elsewhere_;
};

} // namespace varve::detail
