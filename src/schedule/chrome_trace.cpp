#include <varve/chrome_trace.hpp>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <system_error>
#include <thread>

#include "base/fail.hpp"
#include "base/scope.hpp"
#include "base/utf8.hpp"

namespace varve::detail {

using TraceClock = std::chrono::steady_clock;

struct TraceSpan {
    static constexpr std::uint64_t still_open = UINT64_MAX;

    std::uint64_t begin; // In nanoseconds since the trace was made.
    std::uint64_t end;
    const std::string* name;
    TraceSpan* outer;
    Zone zone;
};

// One thread's spans, in the order they began. Only a reader ever competes for the lock.
struct TraceTrack {
    explicit TraceTrack(std::thread::id owner) : thread(owner) {}

    const std::thread::id thread;
    std::mutex mutex;
    std::deque<TraceSpan> spans;
    std::set<std::string, std::less<>> names;
    TraceSpan* innermost = nullptr;
    std::size_t open_dropped = 0; // All of them lie inside `innermost`.
};

struct TraceData {
    const std::size_t max_spans;
    const std::uint64_t serial; // Unlike an address, never that of an earlier trace.
    const TraceClock::time_point start = TraceClock::now();
    std::atomic<std::size_t> claimed = 0; // Spans that are kept, or about to be.
    std::atomic<std::size_t> dropped = 0;

    std::mutex mutex{}; // For the list of tracks. Taken before a track's.
    std::deque<TraceTrack> tracks{};
};

namespace {

std::atomic<std::uint64_t> traces_made = 0;

std::uint64_t now(const TraceData& trace) noexcept {
    const std::chrono::nanoseconds passed = TraceClock::now() - trace.start;
    return static_cast<std::uint64_t>(passed.count());
}

TraceTrack& find_or_add_track(TraceData& trace) {
    const std::thread::id thread = std::this_thread::get_id();
    const std::lock_guard lock(trace.mutex);
    for (TraceTrack& track : trace.tracks) {
        if (track.thread == thread) {
            return track;
        }
    }
    return trace.tracks.emplace_back(thread);
}

template <class Work>
bool succeeds(Work work) noexcept {
    std::exception_ptr error;
    catch_first(error, work);
    return !error;
}

// Null if there is no memory for it.
TraceTrack* own_track(TraceData& trace) noexcept {
    thread_local std::uint64_t last_serial = 0;
    thread_local TraceTrack* last_track = nullptr;
    if (last_serial != trace.serial) {
        if (!succeeds([&] { last_track = &find_or_add_track(trace); })) {
            return nullptr;
        }
        last_serial = trace.serial;
    }
    return last_track;
}

void add_span(const TraceData& trace, TraceTrack& track, Zone zone, std::string_view name) {
    auto kept = track.names.find(name);
    if (kept == track.names.end()) {
        kept = track.names.emplace(name).first;
    }
    track.spans.push_back({now(trace), TraceSpan::still_open, &*kept, track.innermost, zone});
    track.innermost = &track.spans.back();
}

bool try_add_span(TraceData& trace, TraceTrack& track, Zone zone, std::string_view name) noexcept {
    if (trace.claimed++ < trace.max_spans &&
        succeeds([&] { add_span(trace, track, zone, name); })) {
        return true;
    }
    --trace.claimed;
    return false;
}

template <class Visit>
void each_track(TraceData& trace, Visit visit) {
    const std::lock_guard lock(trace.mutex);
    for (TraceTrack& track : trace.tracks) {
        const std::lock_guard track_lock(track.mutex);
        visit(track);
    }
}

void append_escaped(std::string& json, std::string_view text) {
    constexpr std::string_view digits = "0123456789abcdef";
    while (!text.empty()) {
        const auto byte = static_cast<unsigned char>(text[0]);
        const std::size_t length = utf8_length(text);
        if (length == 0) {
            json += "\\ufffd";
        } else if (byte < 0x20) {
            json += {'\\', 'u', '0', '0', digits[byte >> 4U], digits[byte & 0xfU]};
        } else if (byte == '"' || byte == '\\') {
            json += {'\\', text[0]};
        } else {
            json += text.substr(0, length);
        }
        text.remove_prefix(length == 0 ? 1 : length);
    }
}

// From integers, so that no locale can change the decimal point.
void append_microseconds(std::string& json, std::uint64_t nanoseconds) {
    json += std::to_string(nanoseconds / 1000);
    json += '.';
    json += std::to_string(nanoseconds % 1000 + 1000).substr(1);
}

// A span is one complete event, so a trace cannot have a beginning without an end.
void append_span(std::string& json, const TraceSpan& span, std::size_t track, std::uint64_t end) {
    json += ",\n{\"name\":\"";
    append_escaped(json, span.name->empty() ? to_string(span.zone) : *span.name);
    json += R"(","cat":")";
    json += to_string(span.zone);
    json += R"(","ph":"X","pid":1,"tid":)";
    json += std::to_string(track);
    json += R"(,"ts":)";
    append_microseconds(json, span.begin);
    json += R"(,"dur":)";
    append_microseconds(json, (span.end == TraceSpan::still_open ? end : span.end) - span.begin);
    json += '}';
}

// Returns why the file could not be written, or nothing if it was.
std::optional<std::string> write_file(const std::string& path, std::string_view text) {
    if (path.find('\0') != std::string::npos) {
        return "the path has a null character";
    }
    std::FILE* const file = std::fopen(path.c_str(), "wb");
    if (file != nullptr) {
        const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
        if (std::fclose(file) == 0 && written) {
            return std::nullopt;
        }
    }
    return std::generic_category().message(errno);
}

} // namespace

} // namespace varve::detail

namespace varve {

using detail::TraceSpan;
using detail::TraceTrack;

ChromeTrace::ChromeTrace(const ChromeTraceOptions& options)
    : data_(new detail::TraceData{options.max_spans, ++detail::traces_made}) {}

ChromeTrace::~ChromeTrace() = default;

void ChromeTrace::push(Zone zone, std::string_view name) noexcept {
    if (TraceTrack* const track = detail::own_track(*data_)) {
        const std::lock_guard lock(track->mutex);
        if (track->open_dropped == 0 && detail::try_add_span(*data_, *track, zone, name)) {
            return;
        }
        ++track->open_dropped;
    }
    ++data_->dropped;
}

void ChromeTrace::pop() noexcept {
    if (TraceTrack* const track = detail::own_track(*data_)) {
        const std::lock_guard lock(track->mutex);
        if (track->open_dropped > 0) {
            --track->open_dropped;
        } else if (track->innermost != nullptr) {
            track->innermost->end = detail::now(*data_);
            track->innermost = track->innermost->outer;
        }
    }
}

std::size_t ChromeTrace::size() const {
    std::size_t kept = 0;
    detail::each_track(*data_, [&](const TraceTrack& track) { kept += track.spans.size(); });
    return kept;
}

std::size_t ChromeTrace::dropped() const {
    return data_->dropped;
}

void ChromeTrace::clear() {
    detail::each_track(*data_, [&](TraceTrack& track) {
        data_->claimed -= track.spans.size();
        track.spans.clear();
        track.names.clear();
        track.innermost = nullptr;
        track.open_dropped = 0;
    });
    data_->dropped = 0;
}

std::string ChromeTrace::text() const {
    // The viewers show the process's name, so that is where a loss is most likely to be noticed.
    const std::size_t lost = dropped();
    const std::string warning = lost != 0 ? detail::text_of(" (spans dropped: ", lost, ")") : "";
    std::string json = detail::text_of(
        R"({"displayTimeUnit":"ns","otherData":{"dropped":)", lost, "},\"traceEvents\":[\n",
        R"({"name":"process_name","ph":"M","pid":1,"args":{"name":"Varve)",
        std::string_view(warning), "\"}}");
    std::size_t number = 0;
    detail::each_track(*data_, [&](const TraceTrack& track) {
        ++number;
        const std::uint64_t end = detail::now(*data_);
        for (const TraceSpan& span : track.spans) {
            detail::append_span(json, span, number, end);
        }
    });
    json += "\n]}\n";
    return json;
}

Result<void> ChromeTrace::save(const std::string& path) const {
    if (const auto reason = detail::write_file(path, text())) {
        return Failure{Errc::io, "cannot save the trace as '" + path + "': " + *reason + "."};
    }
    return {};
}

} // namespace varve
