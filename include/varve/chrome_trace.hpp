#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include <varve/result.hpp>
#include <varve/tracer.hpp>

namespace varve {

namespace detail {
struct TraceData;
}

struct ChromeTraceOptions {
    /// The first this many spans are kept, at 40 bytes each, and later ones are only counted.
    std::size_t max_spans = std::size_t{1} << 20U;
};

/// Records spans for Perfetto and chrome://tracing, with a track for each thread.
///
/// Every member is safe from any thread. Several worlds, and the program itself, may share one.
class ChromeTrace final : public Tracer {
public:
    explicit ChromeTrace(const ChromeTraceOptions& options = {});
    ~ChromeTrace() override;

    void push(Zone zone, std::string_view name) noexcept override;
    void pop() noexcept override;

    /// The spans that it holds, and those lost to `max_spans` or for want of memory.
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] std::size_t dropped() const;

    /// Forgets every span, open ones too, and starts counting again.
    void clear();

    /// JSON in the Trace Event Format. A span that is still open ends now. Each byte of a name that
    /// is not UTF-8 becomes U+FFFD.
    [[nodiscard]] std::string text() const;

    /// Replaces the file with `text()`, or fails with `Errc::io`.
    Result<void> save(const std::string& path) const;

private:
    std::unique_ptr<detail::TraceData> data_;
};

} // namespace varve
