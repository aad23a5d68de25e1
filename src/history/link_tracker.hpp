#pragma once

#include <cstddef>
#include <cstdint>

#include "history/link_image.hpp"
#include "relation/links.hpp"

namespace varve::detail {

// What one PagedArray has changed since the base, and since the last hash.
//
// A map's page that is not covered counts as zeros, so covering or freeing one changes nothing.
struct ArrayTrack {
    explicit ArrayTrack(Account& account) noexcept
        : unsaved(&account), unhashed(&account), block_hashes(&account) {}

    // Takes the array's dirty bits.
    void collect(PagedArray& array);

    void forget_hashes(const PagedArray& array, std::size_t page, Word blocks);
    void rebase() noexcept;

    Vector<Word> unsaved; // By page.
    bool any_unsaved = false;

    // A bit and a hash for every 64 cells, however many of them fit in a page.
    Vector<Word> unhashed;
    Vector<std::uint64_t> block_hashes;
    std::uint64_t hash = 0; // Their sum.
};

struct RelationTrack {
    RelationTrack(Account& account, Relation& tracked) noexcept
        : relation(&tracked), ends(account), pairs(account), values(account) {}

    Relation* relation;
    ArrayTrack ends;
    ArrayTrack pairs;
    ArrayTrack values;
};

// The part of a Tracker that follows the world's links.
class LinkTracker {
public:
    LinkTracker(Links& tracked, Account& account) noexcept;

    void collect();

    // Whether the world's links are still those of its base.
    [[nodiscard]] bool is_unchanged_since(const LinkImage& base) const noexcept {
        return !any_unsaved_ && base.relations.size() == relations.size();
    }

    // Fills in the links of an image that has its layout. `base` may be null.
    void capture(Archive& archive, Image& image, const Image* base) const;

    void rebase() noexcept;

    Links& links;
    ArrayTrack nodes;
    ArrayTrack places;
    Vector<ArrayTrack> shelves;      // Up to the last that the world has.
    Vector<RelationTrack> relations; // In the world's order.

private:
    void collect(ArrayTrack& track, PagedArray& array);

    Account& account_;
    bool any_unsaved_ = false;
};

} // namespace varve::detail
