// The members of SharedWorld that are not inline.
#include <varve/shared_world.hpp>

#include <algorithm>
#include <new>
#include <thread>

#include "base/fail.hpp"
#include "concurrent/draft.hpp"
#include "concurrent/editing.hpp"
#include "concurrent/holding.hpp"
#include "concurrent/maintenance.hpp"
#include "history/tracker.hpp"

namespace varve {
namespace detail {
namespace {

// Returns once no value can be written through a reference.
void wait_for_writers(Session& session, std::string_view verb) {
    SharedState& state = session.state;
    if (session.is_direct()) {
        check_at_rest(state.world, verb);
    }
    if (session.me.depth > 1) {
        fail(Errc::reentered, "cannot ", verb,
             " from a constructor or a destructor. Do it afterwards.");
    }
    await(session, {verb}, [](Obstacles& obstacles) { obstacles.writers(nullptr); });
}

} // namespace
} // namespace detail

using detail::LatchMode;
using detail::Session;
using detail::shared_state_of;
using detail::SharedState;

detail::SharedLookup* SharedWorld::create(const SharedWorldOptions& options, bool tracks_access) {
    return detail::create_owner<SharedState>(options.memory, options, tracks_access);
}

SharedWorld::~SharedWorld() {
    detail::dispose_owner(&shared_state_of(*state_));
}

detail::Editor& SharedWorld::editor() const noexcept {
    return shared_state_of(*state_).editor;
}

bool SharedWorld::has(Entity entity, ComponentId id) const {
    return state_->search(entity, &editor().origin_of(id), nullptr);
}

std::size_t SharedWorld::size() const {
    const Session session(shared_state_of(*state_), LatchMode::shared);
    return session.state.world.index.live();
}

ComponentId SharedWorld::register_type(const detail::TypeInfo& type,
                                       const ComponentOptions* options) {
    return shared_state_of(*state_).editor.register_type(type, options);
}

ComponentId SharedWorld::component(const ComponentInfo& info) {
    const Session session(shared_state_of(*state_), LatchMode::sole);
    const detail::Editing editing(session.state);
    return session.state.whole.component(info);
}

Exclusive SharedWorld::exclusive(std::string_view name) {
    return Exclusive(detail::take_exclusive(shared_state_of(*state_), "take the world", name));
}

Transaction SharedWorld::begin() {
    SharedState& state = shared_state_of(*state_);
    Session session(state, LatchMode::sole);
    if (!state.published) {
        detail::wait_for_writers(session, "begin a transaction");
    }
    if (!state.published) {
        state.published = detail::Version::capture(state.world);
    }
    Transaction transaction(*state.world.allocator.commands.create<detail::Draft>(state));
    if (state.owner != nullptr) {
        state.note_unseen_writes();
    }
    return transaction;
}

// Those who collided sleep for different times, as their ids differ.
void SharedWorld::back_off(unsigned attempt) noexcept {
    constexpr unsigned eager_attempts = 4;
    if (attempt <= eager_attempts) {
        std::this_thread::yield();
        return;
    }
    const std::uint64_t noise =
        detail::mix(std::hash<std::thread::id>()(std::this_thread::get_id()) + attempt);
    std::this_thread::sleep_for(
        std::chrono::microseconds(noise % (std::uint64_t{1} << std::min(attempt, 9U))));
}

MaintenanceReport SharedWorld::maintain() noexcept {
    SharedState& state = shared_state_of(*state_);
    return state.has_chores.load(std::memory_order_relaxed) ? detail::maintain(state)
                                                            : MaintenanceReport{};
}

void SharedWorld::shrink() {
    SharedState& state = shared_state_of(*state_);
    const detail::Ticket owner = detail::take_exclusive(state, "shrink the world", {});
    const Session session(state, LatchMode::sole);
    state.free_spare_buffers();
    state.journal.prune();
    state.whole.shrink();
}

MemoryReport SharedWorld::memory() const {
    const Session session(shared_state_of(*state_), LatchMode::sole);
    const detail::Allocator& own = session.state.allocator;
    MemoryReport report = session.state.whole.memory();
    const auto add = [&report](MemoryUse& part, std::size_t bytes) {
        report.used += bytes;
        report.reserved += bytes;
        part.used += bytes;
        part.reserved += bytes;
    };
    add(report.bookkeeping, sizeof(SharedState) + own.bookkeeping.held());
    add(report.history, own.history.held());
    return report;
}

void SharedWorld::name_thread(std::string_view name) {
    const Session session(shared_state_of(*state_), LatchMode::sole);
    session.me.name = name;
}

Snapshot snapshot(const SharedWorld& world) {
    Session session(shared_state_of(*world.state_), LatchMode::sole);
    detail::wait_for_writers(session, "take a snapshot");
    return detail::capture(session.state.world);
}

Commands::Commands(SharedWorld& world) : recorder_(shared_state_of(*world.state_).world) {
    recorder_.buffer().sharing = &shared_state_of(*world.state_);
}

void SharedHierarchy::attach_batch(std::span<const Entity> children, Entity parent) {
    shared_state_of(*world_).editor.attach_batch(children, parent);
}

std::size_t SharedHierarchy::detach_batch(std::span<const Entity> children) {
    return shared_state_of(*world_).editor.detach_batch(children);
}

Entity SharedHierarchy::parent(Entity child) const {
    const Session session(shared_state_of(*world_), LatchMode::shared);
    return session.state.whole.hierarchy().parent(child);
}

std::vector<Entity> SharedHierarchy::children(Entity parent) const {
    const Session session(shared_state_of(*world_), LatchMode::shared);
    std::vector<Entity> found;
    for (const Entity child : session.state.whole.hierarchy().children(parent)) {
        found.push_back(child);
    }
    return found;
}

} // namespace varve
