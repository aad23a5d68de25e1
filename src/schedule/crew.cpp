#include "schedule/crew.hpp"

#include "schedule/system_data.hpp"

namespace varve::detail {

namespace {

// Gives this thread another's rounding mode and treatment of tiny numbers for a while.
class FloatingPointScope {
public:
    explicit FloatingPointScope(const std::fenv_t* wanted) noexcept : changed_(wanted != nullptr) {
        if (changed_) {
            std::fegetenv(&own_);
            std::fesetenv(wanted);
        }
    }
    FloatingPointScope(const FloatingPointScope&) = delete;
    FloatingPointScope& operator=(const FloatingPointScope&) = delete;

    ~FloatingPointScope() {
        if (changed_) {
            std::fesetenv(&own_);
        }
    }

private:
    std::fenv_t own_{};
    bool changed_;
};

} // namespace

void Crew::run(Executor& executor, std::span<SystemData* const> systems, const Pass& pass) {
    jobs_.resize(std::max(jobs_.size(), systems.size()));
    for (std::size_t index = 0; index < systems.size(); ++index) {
        jobs_[index].blockers = systems[index]->blockers.size();
        jobs_[index].progress = Progress::waiting;
        std::vector<Shift>& shifts = systems[index]->shifts;
        shifts.resize(std::max<std::size_t>(shifts.size(), executor.threads()));
    }
    systems_ = systems;
    pass_ = &pass;
    first_undone_ = 0;
    first_failed_ = none;
    threads_ = 0;
    caller_ = std::this_thread::get_id();
    std::fegetenv(&floating_point_);
    executor.run(
        executor.threads(), [](void* crew) noexcept { static_cast<Crew*>(crew)->work(); }, this);
    if (error_) {
        std::rethrow_exception(std::exchange(error_, nullptr));
    }
}

std::size_t Crew::share(const SystemData& system, std::size_t first, std::size_t end) {
    std::unique_lock lock(mutex_, std::defer_lock);
    Signal::relock(lock);
    Job& job = jobs_[index_of(system)];
    job.task_done.assign(end, false);
    job.next_task = job.first_undone = first;
    job.end_task = end;
    changed_.notify();
    std::size_t taken = 0;
    for (; job.next_task != end; ++taken) {
        run_task(lock, index_of(system));
    }
    changed_.wait(lock, [&] { return job.first_undone == end; });
    return taken;
}

void Crew::wait_for_turn(const SystemData& system, std::size_t task) {
    std::unique_lock lock(mutex_, std::defer_lock);
    Signal::relock(lock);
    const std::size_t own = index_of(system);
    changed_.wait(lock, [&] {
        for (std::size_t index = first_undone_; index < own; ++index) {
            if (systems_[index]->records && jobs_[index].progress != Progress::done) {
                return false;
            }
        }
        return jobs_[own].first_undone == jobs_[own].end_task || jobs_[own].first_undone == task;
    });
}

// A job system may begin another call on this thread while a system waits for jobs of its own. That
// call could only wait for the system below it.
void Crew::work() noexcept {
    thread_local const Crew* current = nullptr;
    if (current == this) {
        return;
    }
    const Scoped<const Crew*> inside(current, this);
    const Deputy deputy(systems_.front()->world.ownership);
    const FloatingPointScope settings(std::this_thread::get_id() != caller_ ? &floating_point_
                                                                            : nullptr);
    std::unique_lock lock(mutex_, std::defer_lock);
    Signal::relock(lock);
    const unsigned thread = threads_++;
    while (true) {
        std::size_t system = none;
        std::size_t tasks = none;
        changed_.wait(lock, [&] {
            system = find_system();
            tasks = system == none ? find_tasks() : none;
            return system != none || tasks != none || first_undone_ == systems_.size();
        });
        if (system != none) {
            run_system(lock, system, thread);
        } else if (tasks != none) {
            help(lock, tasks, thread);
        } else {
            return;
        }
    }
}

std::size_t Crew::find_system() const noexcept {
    bool recorder_waits = false;
    for (std::size_t index = first_undone_; index < systems_.size(); ++index) {
        if (jobs_[index].progress == Progress::waiting) {
            if (jobs_[index].blockers == 0 && !(recorder_waits && systems_[index]->records)) {
                return index;
            }
            recorder_waits = recorder_waits || systems_[index]->records;
        }
    }
    return none;
}

std::size_t Crew::find_tasks() const noexcept {
    for (std::size_t index = first_undone_; index < systems_.size(); ++index) {
        if (jobs_[index].next_task != jobs_[index].end_task) {
            return index;
        }
    }
    return none;
}

std::size_t Crew::index_of(const SystemData& system) const noexcept {
    return system.position - systems_.front()->position;
}

// After a failure, only the systems before it still run, as they would have on one thread.
void Crew::run_system(std::unique_lock<std::mutex>& lock, std::size_t index, unsigned thread) {
    SystemData& system = *systems_[index];
    jobs_[index].progress = Progress::begun;
    if (system.records) {
        changed_.notify();
    }
    if (index < first_failed_) {
        lock.unlock();
        system.timing.thread = thread;
        std::exception_ptr error;
        catch_first(error, [&] { system.run.run_if_due(*pass_, this); });
        Signal::relock(lock);
        if (error && index < first_failed_) {
            first_failed_ = index;
            error_ = std::move(error);
        }
    }
    jobs_[index].progress = Progress::done;
    for (const SystemData* follower : system.followers) {
        --jobs_[index_of(*follower)].blockers;
    }
    while (first_undone_ != systems_.size() && jobs_[first_undone_].progress == Progress::done) {
        ++first_undone_;
    }
    changed_.notify();
}

void Crew::run_task(std::unique_lock<std::mutex>& lock, std::size_t index) {
    Job& job = jobs_[index];
    const std::size_t task = job.next_task++;
    lock.unlock();
    systems_[index]->run.run_task(task);
    Signal::relock(lock);
    job.task_done[task] = true;
    if (task == job.first_undone) {
        while (job.first_undone != job.end_task && job.task_done[job.first_undone]) {
            ++job.first_undone;
        }
        changed_.notify();
    }
}

// The system cannot end while this thread has one of its tasks, or the lock.
void Crew::help(std::unique_lock<std::mutex>& lock, std::size_t index, unsigned thread) {
    const Instant begin = std::chrono::steady_clock::now();
    do {
        run_task(lock, index);
    } while (find_system() == none && find_tasks() == index);
    systems_[index]->note_shift(*pass_, thread, begin, std::chrono::steady_clock::now());
}

} // namespace varve::detail
