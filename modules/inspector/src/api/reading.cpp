#include "reading.hpp"

#include <algorithm>
#include <cmath>

namespace varve::detail::inspector {

std::optional<Entity> parse_entity(std::string_view text) {
    const std::size_t mark = text.find('v');
    if (mark == std::string_view::npos) {
        return std::nullopt;
    }
    const auto index = parse_number<std::uint32_t>(text.substr(0, mark));
    const auto generation = parse_number<std::uint32_t>(text.substr(mark + 1));
    if (!index || !generation) {
        return std::nullopt;
    }
    return Entity::from_bits(std::uint64_t{*generation} << 32U | *index);
}

Reading::Reading(const Request& request, const Frame& frame, const InspectorOptions& options,
                 const Mailbox& mailbox)
    : request_(request),
      frame_(frame),
      options_(options),
      mailbox_(mailbox),
      deadline_(Clock::now() + options.timeout) {}

bool Reading::has(std::string_view name) const {
    return request_.parameters.contains(name);
}

const std::string& Reading::text(std::string_view name) const {
    if (!has(name)) {
        refuse_input("the parameter '" + std::string(name) + "' is missing.");
    }
    return request_.parameters.find(name)->second;
}

Entity Reading::entity(std::string_view name) const {
    const std::optional<Entity> parsed = parse_entity(text(name));
    if (!parsed) {
        refuse_input("'" + std::string(name) + "' needs an entity's id, such as 42v3.");
    }
    return *parsed;
}

double Reading::real(std::string_view name, double fallback) const {
    const auto parsed = has(name) ? parse_number<double>(text(name)) : fallback;
    if (!parsed || std::isnan(*parsed)) {
        refuse_input("'" + std::string(name) + "' needs a number.");
    }
    return *parsed;
}

std::uint64_t Reading::count(std::string_view name, std::uint64_t fallback,
                             std::uint64_t most) const {
    const auto parsed = has(name) ? parse_number<std::uint64_t>(text(name)) : fallback;
    if (!parsed || *parsed > most) {
        refuse_input("'" + std::string(name) + "' needs a whole number from 0 to " +
                     std::to_string(most) + '.');
    }
    return *parsed;
}

Pager Reading::pager() const {
    return {count("offset", 0), count("limit", 100, 1000)};
}

const Snapshot& Reading::snapshot(std::string_view name) const {
    if (!frame_.snapshot) {
        throw Refusal(409, "no_snapshot", frame_.problem);
    }
    if (!has(name)) {
        return *frame_.snapshot;
    }
    const std::uint64_t tick = count(name, 0);
    const auto found = std::ranges::find(frame_.timeline, tick, &Moment::tick);
    if (found == frame_.timeline.end()) {
        throw Refusal(404, "missing_tick",
                      "the timeline does not hold tick " + std::to_string(tick) + '.');
    }
    return found->snapshot;
}

bool Reading::has_time() const {
    return Clock::now() < deadline_ && !mailbox_.is_closed();
}

void Reading::check_time() const {
    if (!has_time()) {
        throw Refusal(422, "limit_reached", "the request ran out of time. Ask for less.");
    }
}

void Reading::step() {
    if (++steps_ % 256 == 0) {
        check_time();
    }
}

} // namespace varve::detail::inspector
