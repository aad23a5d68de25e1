// A live view of a world in the browser.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <varve/history.hpp>
#include <varve/result.hpp>

namespace varve {

class Schedule;

namespace detail::inspector {
struct Parts;
}

/// A number that no component stores, for the map and for plots over time.
struct ComputedField {
    std::string name;
    /// Called on the server's threads, several at once, so it should read only the snapshot.
    /// Empty for an entity that has no such number.
    std::function<std::optional<double>(const Snapshot&, Entity)> read;
};

struct InspectorOptions {
    /// Gives the page its systems, pausing and tick numbers. It must outlive the inspector.
    Schedule* schedule = nullptr;
    /// The timeline, if the program records one. It must outlive the inspector, which reads and
    /// rewinds it, but never records. With a schedule, record it as `schedule.ticks()`.
    History* history = nullptr;
    /// The bounds of the timeline that is otherwise recorded while a page is open.
    std::size_t timeline_records = 600;
    std::size_t timeline_bytes = std::size_t{256} << 20U;

    /// A numeric IPv4 or IPv6 address. On any but a loopback one, the API needs the URL's token.
    std::string address = "127.0.0.1";
    /// Zero picks a free one.
    std::uint16_t port = 8347;
    /// Needs the token on loopback too, which keeps out the machine's other users.
    bool require_token = false;
    /// Refuses all that would change the world or the schedule.
    bool read_only = false;
    /// Prints the URL on standard error.
    bool print_url = true;

    /// What the page calls the world.
    std::string title = "World";
    /// The longest that a request may take to arrive, to run, or to wait for `update`; each.
    std::chrono::milliseconds timeout{3000};
    std::vector<ComputedField> computed_fields{};
};

/// Serves a page, and the JSON API behind it, for one `World` object, which must outlive it.
///
/// The server's threads read only snapshots. The world, the schedule and the history are touched
/// only inside `update`.
class Inspector {
public:
    /// Fails with `Errc::io` if it cannot listen, as when the port is in use.
    static Result<Inspector> start(World& world, const InspectorOptions& options = {});

    /// One that was moved from can only be assigned to or destroyed.
    Inspector(Inspector&& other) noexcept;
    Inspector& operator=(Inspector&& other) noexcept;

    /// Refuses the requests that are waiting, and joins the server's threads.
    ~Inspector();

    /// Call it between ticks, and while paused too. It applies the edits that are waiting, and
    /// takes a snapshot if a page has asked lately, so it needs the world alone.
    ///
    /// It never waits for the server, and what goes wrong is reported to the page, not thrown.
    /// True if an edit or a rewind may have changed the world.
    bool update();

    /// The page's address, with the token if there is one.
    [[nodiscard]] const std::string& url() const noexcept;
    [[nodiscard]] std::uint16_t port() const noexcept;

private:
    explicit Inspector(std::unique_ptr<detail::inspector::Parts> parts) noexcept;

    std::unique_ptr<detail::inspector::Parts> parts_;
};

} // namespace varve
