// What differs between the links of two snapshots.
#pragma once

#include <vector>

#include <varve/diff.hpp>

#include "history/link_image.hpp"
#include "history/value_hasher.hpp"

namespace varve::detail {

class LinkDiffer {
public:
    LinkDiffer(const LinkImage& before, const LinkImage& after) noexcept
        : links_{&before, &after} {}

    void compare_tree();
    void compare_names();

    // One relation as each side has it. `alike` tells whether `hasher` suits the values of both.
    void compare_pairs(const RelationImage& before, const RelationImage& after,
                       const ValueHasher& hasher, bool alike);

    // All that was found, sorted.
    [[nodiscard]] std::vector<LinkDifference> finish();

private:
    using Kind = LinkDifference::Kind;

    struct PairSide;

    [[nodiscard]] bool is_in_both(Link link) const noexcept;
    [[nodiscard]] bool keeps_parent(Link child) const noexcept;
    [[nodiscard]] Link kept_sibling_before(std::size_t side, Link child) const noexcept;
    [[nodiscard]] PairSide find_suspects(std::size_t side, const RelationImage& ours,
                                         const RelationImage& theirs) const;
    void report_pair(Kind kind, std::size_t side, const RelationImage& relation, const Pair& pair);
    void report(Kind kind, Link link, std::string_view relation = {}, Entity target = {});

    const LinkImage* links_[2];
    std::vector<LinkDifference> found_;
};

} // namespace varve::detail
