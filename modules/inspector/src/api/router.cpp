#include "router.hpp"

#include <algorithm>
#include <array>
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
    std::array<std::string_view, 10> parameters{};
};

constexpr ReadRoute read_routes[] = {
    {"/api/status", write_status, Cost::small},
    {"/api/components", write_components, Cost::small, {"tick"}},
    {"/api/entities", write_entities, Cost::scan, {"parent", "search", "tick", "offset", "limit"}},
    {"/api/entity", write_entity, Cost::small, {"entity", "tick"}},
    {"/api/resources", write_resources, Cost::small, {"tick"}},
    {"/api/query", write_query, Cost::scan, {"text", "tick", "offset", "limit"}},
    {"/api/map",
     write_map,
     Cost::scan,
     {"x", "y", "where", "min_x", "max_x", "min_y", "max_y", "limit", "entity", "tick"}},
    {"/api/systems", write_systems, Cost::small},
    {"/api/memory", write_memory, Cost::small, {"tick", "offset", "limit"}},
    {"/api/diff", write_diff, Cost::scan, {"from", "to", "entity", "offset", "limit"}},
    {"/api/series", write_series, Cost::small, {"entity", "field"}},
};

// A misspelt `tick` would otherwise give the present.
void check_parameters(const ReadRoute& route, const Request& request) {
    for (const auto& [name, value] : request.parameters) {
        if (!name.empty() && std::ranges::count(route.parameters, name) == 0) {
            refuse_input(request.path + " has no parameter '" + name + "'.");
        }
    }
}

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

    check_parameters(*read, request);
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
