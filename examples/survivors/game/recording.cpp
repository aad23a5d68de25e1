#include "recording.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <sstream>

#include "components.hpp"
#include "number.hpp"

namespace survivors {

namespace {

constexpr std::size_t most_ticks = std::size_t{24} * 60 * 60 * ticks_per_second;

using Words = std::vector<std::string>;

Words words_of(const std::string& line) {
    std::istringstream stream(line.substr(0, line.find('#')));
    Words words;
    for (std::string word; stream >> word;) {
        words.push_back(word);
    }
    return words;
}

// The file may be anything at all, so this keeps it short and printable.
std::string quote(const std::string& word) {
    std::string shown = word.substr(0, 24);
    std::ranges::replace_if(shown, [](char c) { return c < ' ' || c > '~'; }, '?');
    return "'" + shown + (shown.size() < word.size() ? "...'" : "'");
}

// Each of these gives what is wrong with the line, or nothing.

std::string read_seed(const Words& words, Recording& recording) {
    const bool fits = words.size() == 3 && words[0] == "survivors" && words[1] == "seed";
    const std::optional<std::uint64_t> seed = fits ? whole_number(words[2]) : std::nullopt;
    recording.seed = seed.value_or(0);
    return seed ? "" : "a recording begins with 'survivors seed' and a whole number";
}

std::string read_ticks(const Words& words, Recording& recording) {
    const std::uint64_t count = whole_number(words[0]).value_or(0);
    if (count == 0) {
        return "a line begins with a number of ticks from 1, not " + quote(words[0]);
    }
    if (count > most_ticks - recording.ticks.size()) {
        return "a recording lasts a day at most";
    }
    Keys keys;
    for (std::size_t i = 1; i < words.size(); ++i) {
        const auto found = std::ranges::find(key_names, words[i]);
        if (found == key_names.end()) {
            std::string problem = "there is no key " + quote(words[i]) + ". The keys are";
            for (const std::string_view name : key_names) {
                problem.append(" ").append(name);
            }
            return problem;
        }
        keys.add(static_cast<Key>(found - key_names.begin()));
    }
    recording.ticks.insert(recording.ticks.end(), static_cast<std::size_t>(count), keys);
    return "";
}

} // namespace

varve::Result<Recording> parse_recording(std::string_view text, const std::string& name) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    text.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);

    Recording recording;
    bool has_seed = false;
    std::istringstream lines{std::string(text)};
    std::string line;
    for (std::size_t number = 1; std::getline(lines, line); ++number) {
        const Words words = words_of(line);
        if (words.empty()) {
            continue;
        }
        const std::string problem =
            has_seed ? read_ticks(words, recording) : read_seed(words, recording);
        if (!problem.empty()) {
            return varve::Failure{varve::Errc::corrupt,
                                  name + ":" + std::to_string(number) + ": " + problem};
        }
        has_seed = true;
    }
    if (!has_seed) {
        return varve::Failure{varve::Errc::truncated, name + ":1: the recording is empty"};
    }
    return recording;
}

std::string to_text(const Recording& recording) {
    std::string text = "survivors seed " + std::to_string(recording.seed) + "\n";
    const std::vector<Keys>& ticks = recording.ticks;
    for (auto first = ticks.begin(); first != ticks.end();) {
        const auto next = std::find_if(first, ticks.end(), [&](Keys k) { return k != *first; });
        text += std::to_string(next - first);
        for (std::size_t key = 0; key < key_names.size(); ++key) {
            if (first->has(static_cast<Key>(key))) {
                text.append(" ").append(key_names[key]);
            }
        }
        text += '\n';
        first = next;
    }
    return text;
}

} // namespace survivors
