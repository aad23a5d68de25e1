#include <varve/memory.hpp>
#include <varve/world.hpp>

#include "world/state.hpp"

namespace varve {
namespace {

MemoryUse all_used(const detail::Account& account) noexcept {
    const std::size_t bytes = account.held();
    return {bytes, bytes};
}

} // namespace

MemoryReport World::memory() const {
    const detail::WorldState& world = detail::state_to_read(*state_, "measure the world");
    const detail::Allocator& allocator = world.allocator;
    MemoryReport report{
        .entities = {world.index.live() * sizeof(detail::Record), allocator.entities.held()},
        .tables = {0, allocator.tables.held()},
        .sparse = {0, allocator.sparse.held()},
        .stable = {0, allocator.stable.held()},
        .links = all_used(allocator.links),
        .tracking = all_used(allocator.tracking),
        .resources = all_used(allocator.resources),
        .queries = all_used(allocator.queries),
        .commands = all_used(allocator.commands),
        .bookkeeping = all_used(allocator.bookkeeping),
        .history = all_used(allocator.history),
        .scratch = {0, allocator.scratch.held()},
        .spare = allocator.spare(),
    };
    if (world.history != nullptr) {
        const MemoryUse snapshots = world.history->memory();
        report.history.used += snapshots.used;
        report.history.reserved += snapshots.reserved;
    }
    report.bookkeeping.used += sizeof world;
    report.bookkeeping.reserved += sizeof world;

    world.for_each_table([&report](const detail::Table& table) {
        if (table.sparse) {
            report.sparse.used += table.size() * (table.row_bytes() + sizeof(detail::Record));
        } else {
            report.tables.used += table.size() * table.row_bytes();
        }
        for (const detail::Column& column : table.columns) {
            report.stable.used +=
                column.component->boxed ? table.size() * column.component->type.size : 0;
        }
    });

    report.reserved = report.spare;
    for (const MemoryUse& part :
         {report.entities, report.tables, report.sparse, report.stable, report.links,
          report.tracking, report.resources, report.queries, report.commands, report.bookkeeping,
          report.history, report.scratch}) {
        report.used += part.used;
        report.reserved += part.reserved;
    }
    return report;
}

} // namespace varve
