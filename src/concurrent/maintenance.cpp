#include "concurrent/maintenance.hpp"

#include "concurrent/editing.hpp"

namespace varve::detail {
namespace {

bool is_held(const SharedState& state, const Table& table) noexcept {
    return state.participants.any_hold(
        [&table](const Participant&, const Hold& hold) { return hold.reaches(table); });
}

// Rows keep their values and their order, so the published version stays true.
template <class Accept>
std::size_t compact(SharedState& state, Accept accept) noexcept {
    const Scoped moving(state.world.phase, Phase::moving);
    return state.world.tidy([&](const Table& table) {
        if (!accept(table) || is_held(state, table)) {
            return false;
        }
        state.versions.touch_all();
        return true;
    });
}

} // namespace

MaintenanceReport maintain(SharedState& state) noexcept {
    Participant* me = nullptr;
    if_memory_allows([&] { me = &state.this_thread(); });
    if (me == nullptr || !state.try_open_session(*me)) {
        return {.work_left = true};
    }
    const OnExit close([&] { state.close_session(*me); });
    if (state.owner != nullptr) {
        return {.work_left = true};
    }
    std::exception_ptr error;
    catch_first(error, [&state] { apply_ready_commands(state); });
    if (error) {
        keep_for_later(*me, std::move(error));
    }
    MaintenanceReport report;
    report.tables_compacted = compact(state, [](const Table&) { return true; });
    state.versions.steady();
    report.bytes_freed = state.reclaimer.collect() + state.journal.prune();
    report.work_left = state.finds_chores();
    return report;
}

void maintain_for(SharedState& state, const Walker& walker) noexcept {
    const Table* oldest = nullptr;
    state.world.tidy([&](const Table& table) {
        oldest = walker.reaches(table) || is_held(state, table) ? oldest : &table;
        return false;
    });
    compact(state, [&](const Table& table) { return &table == oldest || walker.reaches(table); });
}

} // namespace varve::detail
