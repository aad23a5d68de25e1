#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "relation/link_editor.hpp"

namespace varve::detail {

// All that is destroyed along with some entities: their descendants, and the sources of pairs that
// cascade. The list is its own work queue, so depth, cycles and diamonds need no special care.
class Cascade {
public:
    Cascade(LinkedStore& store, LinkEditor& editor) noexcept;

    void begin();

    // Adds an entity that the editor knows, and all that follows from it.
    void add(Entity root);

    // Throws if a relation refuses. It then takes the pairs that observers watch out through the
    // editor, whose log is where they hear of them.
    void finish();

    [[nodiscard]] std::span<const Entity> doomed() const noexcept { return doomed_; }

    // The root that brought in the doomed entity at this position.
    [[nodiscard]] Entity root_of(std::size_t position) const noexcept {
        const auto end = std::ranges::upper_bound(root_ends_, position);
        return doomed_[end != root_ends_.begin() ? end[-1] : 0];
    }

    // Calls `visit(Entity)` root by root, and for each root with the furthest entities first.
    template <class Visit>
    void for_each_inward(Visit visit) const {
        std::size_t first = 0;
        for (const std::size_t end : root_ends_) {
            for (std::size_t at = end; at != first; --at) {
                visit(doomed_[at - 1]);
            }
            first = end;
        }
    }

    // Removes every link of the doomed.
    void unlink() noexcept;

    void release() noexcept;

private:
    [[nodiscard]] bool contains(Link link) const noexcept {
        return (marks_[link / 64] & bit(link)) != 0;
    }

    VARVE_INLINE void push(Link link);
    void check_refusal(const Relation& relation, Entity target) const;

    LinkedStore& store_;
    LinkEditor& editor_;
    Vector<Entity> doomed_;
    Vector<std::uint32_t> root_ends_;
    Vector<Word> marks_; // By link.
    Vector<const Relation*> cascading_;
};

[[noreturn]] void fail_still_targeted(std::string_view target, std::string_view relation,
                                      std::string_view source);

} // namespace varve::detail
