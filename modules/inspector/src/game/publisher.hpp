#pragma once

#include <deque>
#include <memory>
#include <vector>

#include <varve/inspector.hpp>

#include "controls.hpp"
#include "mailbox.hpp"

namespace varve::detail::inspector {

/// The inspector's work on the program's thread: it applies edits and makes frames, as seldom as
/// keeps its share of the time small.
class Publisher {
public:
    Publisher(World& world, const InspectorOptions& options, Mailbox& mailbox);

    /// As `Inspector::update`.
    bool update();

private:
    bool end_step();
    void serve(Clock::time_point now, bool has_stepped);
    void stop_watching();
    void apply(Job& job);
    [[nodiscard]] std::shared_ptr<const Frame> make_frame(Clock::time_point now);
    [[nodiscard]] std::uint64_t tick() const;
    void add_snapshots(Frame& frame);
    void sample_systems();

    Mailbox& mailbox_;
    History own_history_;
    Controls controls_;

    bool watched_ = false;
    Clock::time_point watched_until_;
    Clock::time_point last_update_;
    Clock::time_point next_frame_;
    Clock::time_point next_edit_;

    std::uint64_t serial_ = 0;
    std::shared_ptr<const Frame> last_frame_;
    std::deque<double> frame_times_;
    std::vector<SystemReport> systems_;
    std::vector<SystemSpan> spans_;

    // These wait here while the mailbox is locked.
    std::shared_ptr<const Frame> unpublished_;
    Jobs finished_;
};

} // namespace varve::detail::inspector
