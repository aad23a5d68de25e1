#include "problem.hpp"

#include <algorithm>

#include <varve/detail/spelling.hpp>
#include <varve/detail/unicode.hpp>

namespace varve::detail::query_text {
namespace {

constexpr std::size_t excerpt_reach = 60; // Bytes shown on each side of the caret.
constexpr std::size_t longest_compared = 96;
constexpr std::uint64_t steps_between_checks = 4096;

// Two lines: the part of `line` around `at`, and a mark under `size` bytes from there.
std::string excerpt(std::string_view line, std::size_t at, std::size_t size) {
    std::size_t begin = at - std::min(at, excerpt_reach);
    std::size_t end = std::min(line.size(), at + excerpt_reach);
    while (begin < at && is_continuation(line[begin])) {
        ++begin;
    }
    while (end > at && end < line.size() && is_continuation(line[end])) {
        --end;
    }
    const std::string_view lead = begin != 0 ? "  ..." : "  ";
    std::string text(lead);
    for (const char byte : line.substr(begin, end - begin)) {
        text += static_cast<unsigned char>(byte) < ' ' ? ' ' : byte;
    }
    text += end != line.size() ? "...\n" : "\n";
    text.append(lead.size() + count_characters(line.substr(begin, at - begin)), ' ');
    text += '^';
    const std::size_t marked = count_characters(line.substr(at, std::min(size, end - at)));
    return text.append(std::max<std::size_t>(marked, 1) - 1, '~');
}

} // namespace

void reject(Place place, std::string reason, std::string suggestion) {
    throw Problem{place, std::move(reason), std::move(suggestion)};
}

void reject_excess(Place place, std::string_view what, std::uint64_t limit,
                   std::string_view option) {
    throw Problem{place,
                  "the query has more than " + std::to_string(limit) + " " + std::string(what) +
                      ". Simplify it, or raise " + std::string(option) + ".",
                  {},
                  Errc::limit_reached};
}

Failure describe(const Problem& problem, std::string_view name, std::string_view text,
                 QueryDiagnostic* diagnostic) {
    const std::size_t offset = std::min(problem.place.begin, text.size());
    const std::string_view before = text.substr(0, offset);
    std::size_t start = before.rfind('\n') + 1;
    if (start == 0 && before.starts_with(byte_order_mark)) {
        start = byte_order_mark.size();
    }
    const std::size_t end = std::min(text.find_first_of("\r\n", offset), text.size());
    const QueryDiagnostic parts{static_cast<std::size_t>(std::ranges::count(before, '\n')) + 1,
                                count_characters(before.substr(start)) + 1,
                                offset,
                                std::clamp(problem.place.end, offset, text.size()) - offset,
                                problem.reason,
                                problem.suggestion};

    std::string message = std::string(name) + ':' + std::to_string(parts.line) + ':' +
                          std::to_string(parts.column) + ": " + parts.reason;
    if (!parts.suggestion.empty()) {
        message += " Did you mean '" + parts.suggestion + "'?";
    }
    message += '\n' + excerpt(text.substr(start, end - start), offset - start, parts.size);
    if (diagnostic != nullptr) {
        *diagnostic = parts;
    }
    return {problem.code, std::move(message)};
}

void NearestName::consider(std::string_view name) {
    const std::size_t allowed = std::min<std::size_t>((typed_.size() + 1) / 3, 3);
    // The scopes in front of a name may have been left out.
    for (const std::string_view part : {name, name.substr(name.find_last_of(".:") + 1)}) {
        const std::size_t longer = std::max(part.size(), typed_.size());
        if (longer > longest_compared || longer - std::min(part.size(), typed_.size()) > allowed) {
            continue;
        }
        const std::size_t distance = edit_distance(typed_, part);
        if (distance <= allowed && distance < distance_ && name != typed_) {
            distance_ = distance;
            best_ = name;
        }
    }
}

void Budget::check() {
    if (spent_ > options_.max_steps) {
        throw Problem{place,
                      "the query took more than " + std::to_string(options_.max_steps) +
                          " steps. Tie its terms together with variables, or raise max_steps.",
                      {},
                      Errc::limit_reached};
    }
    if (options_.keep_going && !options_.keep_going()) {
        throw Problem{place, "the query was stopped before its end.", {}, Errc::limit_reached};
    }
    next_check_ = spent_ + std::min(steps_between_checks, options_.max_steps - spent_) + 1;
}

} // namespace varve::detail::query_text
