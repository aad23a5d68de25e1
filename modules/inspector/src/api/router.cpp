#include "router.hpp"

#include <algorithm>
#include <iterator>
#include <optional>

#include "edits.hpp"
#include "reading.hpp"
#include "reads.hpp"

namespace varve::detail::inspector {

namespace {

// However many requests come, they leave the program the other processors.
constexpr int max_scans = 2;

enum class Cost : std::uint8_t { small, scan };

struct ReadRoute {
    std::string_view path;
    void (*write)(Reading&, Json&);
    Cost cost;
};

constexpr ReadRoute read_routes[] = {
    {"/api/status", write_status, Cost::small},
    {"/api/components", write_components, Cost::small},
    {"/api/entities", write_entities, Cost::scan},
    {"/api/entity", write_entity, Cost::small},
    {"/api/resources", write_resources, Cost::small},
    {"/api/query", write_query, Cost::scan},
    {"/api/map", write_map, Cost::scan},
    {"/api/systems", write_systems, Cost::small},
    {"/api/memory", write_memory, Cost::small},
    {"/api/diff", write_diff, Cost::scan},
    {"/api/series", write_series, Cost::small},
};

} // namespace

// The right to run one scan.
class Router::Turn {
public:
    explicit Turn(Router& router) : router_(router) {
        std::unique_lock lock(router.mutex_);
        if (!router.turn_ended_.wait_for(lock, router.options_.timeout,
                                         [&] { return router.scans_ < max_scans; })) {
            throw Refusal(503, "busy", "other requests are taking long. Try again.");
        }
        ++router.scans_;
    }

    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;

    ~Turn() {
        const std::lock_guard lock(router_.mutex_);
        --router_.scans_;
        router_.turn_ended_.notify_one();
    }

private:
    Router& router_;
};

Response Router::answer(const Request& request) {
    const auto* const read = std::ranges::find(read_routes, request.path, &ReadRoute::path);
    const bool is_read = read != std::end(read_routes);
    if (!is_read && !is_edit(request.path)) {
        refuse_missing("there is no such route.");
    }
    if (is_read == (request.method == "POST")) {
        throw Refusal(405, "wrong_method",
                      request.path + (is_read ? " takes a GET." : " takes a POST."));
    }
    if (!is_read) {
        return mailbox_.submit(parse_edit(request));
    }

    const std::shared_ptr<const Frame> frame = mailbox_.latest();
    std::optional<Turn> turn;
    if (read->cost == Cost::scan) {
        turn.emplace(*this);
    }
    Reading reading(request, *frame, options_, mailbox_);
    Json json;
    json.object([&] { read->write(reading, json); });
    return {.body = json.take()};
}

} // namespace varve::detail::inspector
