#pragma once

#include <optional>

#include <varve/result.hpp>

#include "concurrent/draft.hpp"

namespace varve::detail {

// Finds whether the world has changed, since a transaction began, in anything that it wrote. It
// needs the sole latch, and no open iteration may be writing those values.
class Conflicts {
public:
    // `present` is a snapshot of the world as it is, or null.
    Conflicts(const Draft& draft, const Image* present) noexcept;

    [[nodiscard]] std::optional<Failure> find();

    // Set if `find` met a value that only a snapshot of the present can vouch for.
    bool needs_present = false;

private:
    void check_patch(const DraftPatch& patch);
    void check_value(Entity entity, const TypeInfo& type);
    [[nodiscard]] bool is_unchanged(Entity entity, const Component& component);
    void check_links();
    void check_parent(Entity child);
    void check_dependants(const TreeDraft& tree, Entity doomed);
    void check_cascades(Entity doomed);
    void report(Entity entity, std::string_view what, std::string_view how);
    [[nodiscard]] bool is_own(Entity entity) const noexcept;

    const DraftView& view_;
    const Version& version_;
    const WorldState& world_;
    const Journal& journal_;
    const Journal::Start start_;
    const Image* present_;
    std::optional<Failure> failure_;
};

} // namespace varve::detail
