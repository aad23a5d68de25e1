#include "schedule/system_run.hpp"

#include <bit>
#include <chrono>

#include "base/fail.hpp"
#include "base/trace.hpp"
#include "query/query_state.hpp"
#include "schedule/crew.hpp"
#include "schedule/system_data.hpp"

namespace varve::detail {
namespace {

using Kind = Request::Kind;

// Below this many seconds of work, handing out tasks costs more than it saves.
constexpr double worth_sharing = 20e-6;

CommandBuffer& buffer_of(const std::optional<Commands>& commands) {
    return WorldAccess::checked_buffer(*commands);
}

} // namespace

SystemRun::Lane::Lane(SystemRun& run, std::size_t index) : run_(run), index_(index) {
    const SystemData& system = run.system_;
    arguments.resize(system.call.arguments.size());
    for (const Request& request : system.call.body.requests) {
        lists.emplace_back(request.type != nullptr ? *request.type : type_info<Entity>);
    }
    if (system.records) {
        commands = WorldAccess::commands(system.world);
        buffer_of(commands).id_source = this;
        buffer_of(commands).label = system.name;
    }
}

Entity SystemRun::Lane::take() {
    ++spawned;
    if (!ids.empty()) {
        return std::exchange(ids, ids.subspan(1)).front();
    }
    if (!std::exchange(has_turn, true)) {
        run_.wait_for_turn(index_);
    }
    return run_.ids_->take();
}

SystemRun::SystemRun(SystemData& system) : system_(system) {}

void SystemRun::run_if_due(const Pass& pass, Crew* crew) {
    SystemData& system = system_;
    if (!pass.forced &&
        !(system.is_due(pass) && (system.conditions.empty() || conditions_hold()))) {
        // A system that has never run must not hold threads for ever on a guess.
        system.cost =
            pass.timed && system.is_due(pass) && system.timing.runs == 0 ? 0 : system.cost;
        return;
    }
    crew_ = crew;
    ++system.timing.runs;
    if (system.parts != 1) {
        ++system.state->runs;
    }
    if (!pass.forced && system.has_timer_or_flag()) {
        system.state->since_run = 0;
        system.state->has_run = system.once;
        if (system.once) {
            run_for_once(pass);
            return;
        }
    }
    run_traced(pass);
}

// It counts as run from the start, so that a snapshot which it takes says so.
void SystemRun::run_for_once(const Pass& pass) {
    OnExit undo([this] { system_.state->has_run = false; });
    run_traced(pass);
    undo.dismiss();
    system_.retire();
    once_unapplied_ = used_lanes_ != 0;
}

VARVE_INLINE void SystemRun::run_traced(const Pass& pass) {
    SystemData& system = system_;
    const Traced traced(system.world.tracer, Zone::system, system.name);
    if (!pass.timed) [[likely]] {
        run(pass);
        return;
    }
    share_of_work_ = 1;
    const auto start = std::chrono::steady_clock::now();
    run(pass);
    const auto end = std::chrono::steady_clock::now();
    const std::chrono::duration<double> taken = end - start;
    system.note_time(taken.count(), taken.count() / share_of_work_);
    if (crew_ == nullptr) {
        system.timing.thread = 0;
    }
    system.note_shift(pass, system.timing.thread, start, end);
}

void SystemRun::run_task(std::size_t task) noexcept {
    Lane& lane = lanes_[task];
    const Body& body = system_.call.body;
    const Traced traced(system_.world.tracer, Zone::task, system_.name);
    const Scoped<const Permit*> permit(thread_permit(), &system_.permit);
    catch_first(lane.error, [&] {
        spread_.visit(task, [&](const Runs& runs) {
            body.call(body.callback.get(), lane.arguments.data(), &runs, system_.field_count);
        });
    });
}

// The other lanes still hold the memory of the values that they handed to the first.
void SystemRun::apply_commands() {
    if (used_lanes_ == 0) {
        return;
    }
    Commands& commands = *lanes_.front().commands;
#if VARVE_EXCEPTIONS
    try {
        commands.apply();
    } catch (const Error& error) {
        // An empty buffer was applied, so the error is an observer's.
        if (commands.empty()) {
            throw;
        }
        fail(error.code(), "a command of the system \"", system_.name,
             "\" was refused: ", error.what());
    }
#else
    commands.apply();
#endif
    for (std::size_t index = 1; index < used_lanes_; ++index) {
        buffer_of(lanes_[index].commands).finish();
    }
    used_lanes_ = 0;
    once_unapplied_ = false;
}

void SystemRun::abandon() noexcept {
    if (std::exchange(once_unapplied_, false) && WorldAccess::size(*lanes_.front().commands) != 0) {
        system_.state->has_run = false;
        system_.world.readers_bound_at.reset();
    }
    for (Lane& lane : lanes_) {
        if (CommandBuffer* buffer = lane.commands ? WorldAccess::buffer(*lane.commands) : nullptr) {
            buffer->discard();
        }
        for (ValueList& list : lane.lists) {
            list.clear();
        }
        lane.error = nullptr;
    }
    used_lanes_ = 0;
}

bool SystemRun::conditions_hold() {
    const Scoped<const Permit*> permit(thread_permit(), &system_.condition_permit);
    return std::ranges::all_of(system_.conditions, [this](Call& condition) {
        condition.begin(system_.world, system_.name);
        const Body& body = condition.body;
        const bool holds = body.call(body.callback.get(), condition.arguments.data(), nullptr, 0);
        condition.end();
        return holds;
    });
}

void SystemRun::run(const Pass& pass) {
    SystemData& system = system_;
    const bool idle = system.rows && system.rows->core.state().surely_matches_nothing();
    if (idle && !system.reduces && !system.call.keeps_books()) {
        if (system.call.uses_resources()) {
            system.call.begin(system.world, system.name);
        }
        if (system.records) {
            system.state->spawned = 0;
        }
        return;
    }
    ids_ = pass.ids;
    system.call.begin(system.world, system.name);
    if (system.rows) {
        system.rows->load_cursors();
    }
    // Where the tasks could show in the result, it is split on one thread too.
    const bool splits =
        system.parallel &&
        (system.reduces || system.records || system.call.body.delivery == Delivery::longest_runs ||
         (crew_ != nullptr && (pass.eager || system.cost > worth_sharing)));
    if (splits) {
        run_split(pass);
    } else if (system.exclusive) {
        Vector<const EventQueue*>& queues = system.world.events_being_read;
        const OnExit done([&queues, size = queues.size()] { queues.resize(size); });
        system.call.list_queues(queues);
        run_whole();
    } else {
        run_whole();
    }
    if (system.records) {
        join_commands();
    }
    if (system.reduces || system.sends) {
        join_lists();
    }
    if (system.rows) {
        system.rows->store_cursors();
    }
    if (system.call.keeps_books()) {
        system.call.end();
    }
}

void SystemRun::open_lanes(std::size_t count) {
    const Call& call = system_.call;
    while (lanes_.size() < count) {
        lanes_.emplace_back(*this, lanes_.size());
    }
    open_lanes_ = count;
    used_lanes_ = system_.records ? std::max(used_lanes_, count) : 0;
    for (std::size_t at = 0; at < count; ++at) {
        Lane& lane = lanes_[at];
        lane.spawned = 0;
        lane.has_turn = false;
        for (std::size_t index = 0; index < call.arguments.size(); ++index) {
            void*& argument = lane.arguments[index];
            const Kind kind = call.body.requests[index].kind;
            if (kind == Kind::commands) {
                argument = &*lane.commands;
            } else if (kind == Kind::write_events) {
                argument = &lane.lists[index];
            } else if (kind == Kind::reduce) {
                lane.lists[index].emplace_from({});
                argument = lane.lists[index].at(0);
            } else {
                argument = call.arguments[index];
            }
        }
    }
}

void SystemRun::run_whole() {
    const Body& body = system_.call.body;
    void* const* arguments = system_.call.arguments.data();
    if (system_.records || system_.reduces || system_.sends) {
        open_lanes(1);
        arguments = lanes_.front().arguments.data();
    }
    if (!system_.rows) {
        const Scoped<const Permit*> permit(thread_permit(), &system_.permit);
        body.call(body.callback.get(), arguments, nullptr, 0);
        return;
    }
    Runs& runs = system_.open_rows();
    Walk walk(runs);
    const Scoped<const Permit*> permit(thread_permit(), &system_.permit);
    while (walk.next()) {
        body.call(body.callback.get(), arguments, &runs, system_.field_count);
    }
}

void SystemRun::run_split(const Pass& pass) {
    auto& walker = static_cast<Walker&>(system_.open_rows());
    Walk walk(walker);
    OnExit forget_changes([&walker] { walker.leave_unfinished(); });
    spread_.fill(walker);
    open_lanes(std::max<std::size_t>(spread_.task_count(), 1));
    const OnExit unused_ids([this] { return_ids(); });
    deal_ids();

    const double task_cost = system_.cost / static_cast<double>(open_lanes_);
    std::size_t own = 0;
    std::size_t first = 0;
    for (const std::size_t end : spread_.wave_ends()) {
        if (crew_ != nullptr && end - first > 1 &&
            (pass.eager || task_cost * static_cast<double>(end - first) > worth_sharing)) {
            own += crew_->share(system_, first, end);
        } else {
            for (std::size_t task = first; task != end; ++task, ++own) {
                run_task(task);
                if (lanes_[task].error) {
                    break;
                }
            }
        }
        for (; first != end; ++first) {
            if (lanes_[first].error) {
                std::rethrow_exception(lanes_[first].error);
            }
        }
    }
    share_of_work_ =
        static_cast<double>(std::max<std::size_t>(own, 1)) / static_cast<double>(open_lanes_);
    forget_changes.dismiss();
    walk.end();
}

// Each task gets twice its share of what the system last spawned, and some to spare.
void SystemRun::deal_ids() {
    if (!system_.records || system_.state->spawned == 0) {
        return;
    }
    const auto each = static_cast<std::size_t>(2 * system_.state->spawned / open_lanes_ + 8);
    dealt_.reserve(std::bit_ceil(each * open_lanes_));
    wait_for_turn(0);
    ids_->reserve(each * open_lanes_);
    for (std::size_t index = 0; index < open_lanes_; ++index) {
        for (std::size_t count = 1; count <= each; ++count) {
            dealt_.push_back(ids_->take());
            lanes_[index].ids = std::span(dealt_).last(count);
        }
    }
}

void SystemRun::return_ids() noexcept {
    for (std::size_t index = open_lanes_; !dealt_.empty() && index-- != 0;) {
        ids_->give_back(std::exchange(lanes_[index].ids, {}));
    }
    dealt_.clear();
}

void SystemRun::join_commands() {
    CommandBuffer& all = buffer_of(lanes_.front().commands);
    std::size_t spawned = lanes_.front().spawned;
    for (std::size_t index = 1; index < open_lanes_; ++index) {
        all.take_commands(buffer_of(lanes_[index].commands));
        spawned += lanes_[index].spawned;
    }
    system_.state->spawned = system_.parallel ? spawned : 0;
}

void SystemRun::join_lists() {
    const std::span<const Request> requests = system_.call.body.requests;
    for (std::size_t index = 0; index < requests.size(); ++index) {
        const Request& request = requests[index];
        ValueList& total = lanes_.front().lists[index];
        for (std::size_t at = 0; at < open_lanes_; ++at) {
            ValueList& part = lanes_[at].lists[index];
            if (request.kind == Kind::write_events) {
                check_not_being_read(system_.world, system_.call.queue(index));
                system_.call.queue(index).events.take(part);
            } else if (request.kind == Kind::reduce && at != 0) {
                request.merge(total.at(0), part.at(0));
                part.clear();
            }
        }
        if (request.kind == Kind::reduce) {
            // An exclusive system may have removed the resource.
            system_.call.prepare_results(system_.world);
            total.pop_into(system_.world.resources.write(*request.type));
        }
    }
}

void SystemRun::wait_for_turn(std::size_t task) const {
    if (crew_ != nullptr) {
        crew_->wait_for_turn(system_, task);
    }
}

} // namespace varve::detail
