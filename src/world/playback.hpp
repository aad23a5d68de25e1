#pragma once

#include <cstddef>
#include <span>

#include "query/host.hpp"
#include "world/command_buffer.hpp"
#include "world/fold.hpp"
#include "world/link_playback.hpp"
#include "world/reaction.hpp"

namespace varve::detail {

// Applies command buffers: it folds, checks and reserves, runs the callbacks, and only then moves
// anything. Each entity moves at most once.
class Playback {
public:
    explicit Playback(QueryHost& world) noexcept;

    // Returns the number of skipped commands.
    std::size_t apply(CommandBuffer& buffer);

    // For an entity that the next buffer will name.
    void prefetch(Entity entity) const noexcept { fold_.prefetch(entity); }

    void release() noexcept;

private:
    std::size_t apply_as_batch(CommandBuffer& buffer, Reaction& reaction);
    std::size_t apply_folded(CommandBuffer& buffer, Reaction& reaction);
    void expect_notices(std::span<const Command> commands);
    void expand_clears(CommandBuffer& buffer);
    VARVE_INLINE void prepare(Outcome& outcome);
    VARVE_INLINE void prepare_change(const Outcome& outcome, const Change& change, Location home);
    Table& table_for_spawn(std::span<const Change> changes);
    Table& table_after(const Table* source, std::span<const Change> changes);
    VARVE_INLINE void expect_row(Table& table);
    void forget_arrivals() noexcept;
    void run_callbacks(std::span<const Command> commands);
    void commit(std::span<Command> commands) noexcept;
    VARVE_INLINE static void move_to(const Outcome& outcome, Row from, Row to) noexcept;
    VARVE_INLINE void commit_change(const Change& change, Entity entity, Location home,
                                    std::span<Command> commands) noexcept;
    VARVE_INLINE void prefetch_ahead(std::span<const Outcome> outcomes,
                                     std::size_t index) const noexcept;

    QueryHost& world_;
    LinkPlayback links_;
    Fold fold_;
    Vector<Delta> deltas_;
    Vector<Table*> expecting_; // The tables and components whose `arriving` is not zero.
    Vector<Component*> boxing_;
    Vector<Component*> components_;
    Vector<Entity> batch_ids_;
    Vector<Word> batch_values_;
    std::span<const Change> last_spawn_; // The changes that `last_spawn_table_` was found for.
    Table* last_spawn_table_ = nullptr;
    bool restructures_ = false;
};

} // namespace varve::detail
