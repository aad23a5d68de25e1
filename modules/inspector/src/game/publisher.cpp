#include "publisher.hpp"

#include <algorithm>
#include <exception>
#include <string_view>
#include <unordered_map>
#include <utility>

namespace varve::detail::inspector {

namespace {

constexpr auto frame_period = std::chrono::milliseconds(100);

// After working for a time, it rests for this many times as long, which makes its share 4%.
constexpr int rest_factor = 24;
constexpr Clock::duration longest_rest = std::chrono::seconds(10);
constexpr Clock::duration longest_rest_before_edit = std::chrono::seconds(1);

constexpr std::size_t kept_frame_times = 300;
constexpr std::size_t kept_samples = 120;

double total_seconds(const SystemTiming& timing) {
    return timing.mean * static_cast<double>(timing.timed_runs);
}

const std::string& name_of(const SystemReport& report) {
    return report.timing.name;
}

} // namespace

Publisher::Publisher(World& world, const InspectorOptions& options, Mailbox& mailbox)
    : mailbox_(mailbox),
      own_history_(world, {.ticks = options.timeline_records, .max_bytes = options.timeline_bytes}),
      controls_{world, options.history != nullptr ? *options.history : own_history_,
                options.schedule} {}

bool Publisher::update() {
    ++controls_.updates;
    const bool has_stepped = end_step();
    const bool is_asked = mailbox_.take_request();
    if (!is_asked && !watched_) {
        return false;
    }

    const Clock::time_point now = Clock::now();
    if (watched_) {
        frame_times_.push_back(std::chrono::duration<double>(now - last_update_).count());
        if (frame_times_.size() > kept_frame_times) {
            frame_times_.pop_front();
        }
    }
    last_update_ = now;
    if (is_asked) {
        watched_until_ = now + Mailbox::attention;
    }

    serve(now, has_stepped);
    if (now >= watched_until_) {
        stop_watching();
    }
    if (unpublished_) {
        mailbox_.try_publish(unpublished_, finished_);
    }
    watched_ = now < watched_until_ || unpublished_;
    return std::exchange(controls_.world_changed, false);
}

// A step lets the program take its own next tick, since only the program knows how long that is.
bool Publisher::end_step() {
    if (!controls_.stepping_from || *controls_.stepping_from == controls_.schedule->ticks()) {
        return false;
    }
    if (controls_.further_steps != 0) {
        --controls_.further_steps;
        controls_.stepping_from = controls_.schedule->ticks();
        return false;
    }
    controls_.stepping_from.reset();
    controls_.schedule->pause();
    return true;
}

void Publisher::serve(Clock::time_point now, bool has_stepped) {
    const Jobs jobs = now >= next_edit_ ? mailbox_.try_take_jobs() : Jobs();
    if (jobs.empty() && !has_stepped && now < next_frame_) {
        return;
    }
    for (const auto& job : jobs) {
        apply(*job);
        finished_.push_back(job);
    }
    unpublished_ = last_frame_ = make_frame(now);

    const Clock::time_point end = Clock::now();
    const Clock::duration rest = (end - now) * rest_factor;
    next_frame_ = end + std::clamp<Clock::duration>(rest, frame_period, longest_rest);
    next_edit_ = end + std::min(rest, longest_rest_before_edit);
}

// The last frame stays, for a page that comes while the program is held up. It must not keep the
// ticks that a lent history goes on to drop.
void Publisher::stop_watching() {
    if (last_frame_ && &controls_.history != &own_history_) {
        auto bare = std::make_shared<Frame>(*last_frame_);
        bare->timeline.clear();
        unpublished_ = std::move(bare);
    }
    last_frame_.reset();
}

void Publisher::apply(Job& job) {
    try {
        job.response = {.body = job.edit(controls_)};
    } catch (const Refusal& refusal) {
        job.response = to_response(refusal);
    } catch (const std::exception& error) {
        job.response = to_response(Refusal(409, "edit_failed", error.what()));
    } catch (...) {
        job.response = to_response(Refusal(409, "edit_failed", unknown_exception));
    }
}

std::uint64_t Publisher::tick() const {
    if (controls_.schedule != nullptr) {
        return controls_.schedule->ticks();
    }
    const History& history = controls_.history;
    return &history != &own_history_ && !history.empty() ? history.newest() : controls_.updates;
}

std::shared_ptr<const Frame> Publisher::make_frame(Clock::time_point now) {
    auto frame = std::make_shared<Frame>();
    frame->taken = now;
    frame->serial = ++serial_;
    frame->frame_times.assign(frame_times_.begin(), frame_times_.end());
    try {
        frame->tick = tick();
        frame->entities = controls_.world.size();
        frame->memory = controls_.world.memory();
        if (const Schedule* const schedule = controls_.schedule) {
            sample_systems();
            frame->systems = systems_;
            frame->spans = spans_;
            frame->paused = schedule->paused() || controls_.stepping_from;
            frame->threads = schedule->threads();
        }
        add_snapshots(*frame);
    } catch (const std::exception& error) {
        frame->problem = error.what();
    }
    return frame;
}

void Publisher::add_snapshots(Frame& frame) {
    History& history = controls_.history;
    // A tick is recorded once, so that a rewind undoes the edits made while paused at it.
    if (&history == &own_history_ && (history.empty() || history.newest() != frame.tick)) {
        history.record(frame.tick);
        frame.snapshot = history.at(frame.tick);
    } else {
        frame.snapshot = snapshot(controls_.world);
    }
    for (const std::uint64_t held : history.ticks()) {
        frame.timeline.push_back({held, history.at(held)});
    }
    frame.timeline_bytes = history.bytes();
}

// A system that has not been timed since the last frame gets no sample.
void Publisher::sample_systems() {
    std::unordered_map<std::string_view, SystemReport*> earlier;
    for (SystemReport& report : systems_) {
        earlier.emplace(report.timing.name, &report);
    }
    std::vector<SystemReport> reports;
    for (const SystemTiming& timing : controls_.schedule->timings()) {
        SystemReport report{timing, controls_.schedule->system(timing.name).enabled()};
        if (const auto found = earlier.find(timing.name); found != earlier.end()) {
            SystemReport* const known = found->second;
            report.samples = std::move(known->samples);
            if (timing.timed_runs > known->timing.timed_runs) {
                const auto runs = static_cast<double>(timing.timed_runs - known->timing.timed_runs);
                const double seconds = total_seconds(timing) - total_seconds(known->timing);
                report.samples.push_back(std::max(0.0, seconds / runs));
            }
            if (report.samples.size() > kept_samples) {
                report.samples.erase(report.samples.begin());
            }
        }
        reports.push_back(std::move(report));
    }

    // A paused schedule still ticks, but the last tick that did something says more.
    std::vector<SystemSpan> spans = controls_.schedule->spans();
    if (!spans.empty() || !std::ranges::equal(reports, systems_, {}, name_of, name_of)) {
        spans_ = std::move(spans);
    }
    systems_ = std::move(reports);
}

} // namespace varve::detail::inspector
