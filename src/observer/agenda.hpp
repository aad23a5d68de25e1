#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <span>

#include "base/flat_map.hpp"
#include "observer/observers.hpp"
#include "relation/link_editor.hpp"

namespace varve::detail {

enum class Presence : std::uint8_t { absent, disabled, enabled };

Presence presence_of(const Store& store, const Component& component, Entity entity) noexcept;

// The net effect of a change on one observed component of one entity.
struct Delta {
    const Component* component = nullptr;
    Presence before = Presence::absent;
    Presence after = Presence::absent;
    bool written = false;
    bool of_pairs = false; // It is about having any pair in the component's relation.
};

enum class Life : std::uint8_t { goes_on, begins, ends };

// One call that is due.
struct Notice {
    Listener* listener = nullptr;
    Entity entity;
    Entity target;
    const void* payload = nullptr;
};

// Works out whom a change must tell, before the change is made. Only that can fail.
//
// Both lists are stacks, as a callback may itself write an observed value or emit an event.
class Agenda {
public:
    explicit Agenda(Observers& observers) noexcept;

    void expect(Entity entity, std::span<const Delta> deltas, Life life);
    void expect_destruction(Entity entity);

    void expect_event(const TypeInfo* type, Entity entity, const void* payload);

    // The net effect of the editor's log. Call it before the `expect` of any entity, which then
    // takes in that entity's pairs, and call `finish_pairs` after the last.
    void expect_pairs(const LinkEditor& editor);
    void finish_pairs();

    // For entities that are spawned alike, whose ids are not known yet. The notices from `first` on
    // are those of one. They are repeated for `count`, and then given their ids.
    void repeat(std::size_t first, std::size_t count);
    void address(std::size_t first, std::span<const Entity> ids) noexcept;

    // Makes one call, with the values as they are now.
    void deliver(Notice notice, Commands& commands) const;

    void forget_pairs() noexcept { pair_deltas_.clear(); }
    void release() noexcept;

    Vector<Notice> before; // Of losses, due while the values are still there.
    Vector<Notice> after;

private:
    struct PairDelta {
        Entity entity;
        const Component* component = nullptr;
        std::int64_t gained = 0;
        bool taken = false;
    };

    struct PairOutcome {
        const LinkEditor::PairEdit* first = nullptr;
        bool written = false;
    };

    void expect_matches(Entity entity, std::span<const Delta> deltas, Life life);
    void expect_pair(Trigger trigger, const Relation& relation, Entity source, Entity target);
    void take_pair_deltas(Entity entity);
    void note_pair(const LinkEditor& editor, const PairOutcome& outcome);
    void add_all(Listeners& listeners, Entity entity, Entity target = {});
    void put_in_order(std::size_t first_before, std::size_t first_after) noexcept;

    Observers& observers_;
    QueryHost& host_;
    Listeners listeners_;
    Vector<Delta> losses_;
    Vector<Delta> merged_;
    Vector<PairDelta> pair_deltas_; // Sorted by entity and component.
    Vector<PairOutcome> pair_outcomes_;
    FlatMap<std::size_t> outcome_of_pair_;
};

} // namespace varve::detail
