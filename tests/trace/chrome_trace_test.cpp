#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <regex>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <varve/chrome_trace.hpp>

namespace varve::test {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

struct Span {
    std::string name; // As it is spelled in the JSON.
    std::string track;
    std::uint64_t begin;
    std::uint64_t end;
};

std::string between(const std::string& line, const std::string& before, std::string_view after) {
    const std::size_t first = line.find(before) + before.size();
    return line.substr(first, line.rfind(after) - first);
}

std::uint64_t nanoseconds(std::string microseconds) {
    std::erase(microseconds, '.');
    return std::stoull(microseconds);
}

std::vector<Span> spans_of(const ChromeTrace& trace) {
    std::vector<Span> spans;
    std::istringstream text(trace.text());
    for (std::string line; std::getline(text, line);) {
        if (line.find(R"("ph":"X")") != std::string::npos) {
            const std::uint64_t begin = nanoseconds(between(line, R"("ts":)", R"(,"dur")"));
            spans.push_back({between(line, R"("name":")", R"(","cat")"),
                             between(line, R"("tid":)", R"(,"ts")"), begin,
                             begin + nanoseconds(between(line, R"("dur":)", "}"))});
        }
    }
    return spans;
}

auto named(const char* name) {
    return Field(&Span::name, name);
}

void record(ChromeTrace& trace, std::string_view name) {
    trace.push(Zone::system, name);
    trace.pop();
}

std::string spelling_of(std::string_view name) {
    ChromeTrace trace;
    record(trace, name);
    return spans_of(trace).at(0).name;
}

TEST(ChromeTrace, WritesTheTraceEventFormat) {
    ChromeTrace trace;
    const std::string header =
        R"({"displayTimeUnit":"ns","otherData":{"dropped":0},"traceEvents":[)"
        "\n"
        R"({"name":"process_name","ph":"M","pid":1,"args":{"name":"Varve"}})";
    EXPECT_EQ(trace.text(), header + "\n]}\n");

    record(trace, "move");
    ASSERT_TRUE(trace.text().starts_with(header));
    // On Windows, GoogleTest's own patterns have no classes or counts.
    const std::regex span(",\n"
                          R"(\{"name":"move","cat":"system","ph":"X","pid":1,"tid":1,)"
                          R"("ts":[0-9]+\.[0-9]{3},"dur":[0-9]+\.[0-9]{3}\})"
                          "\n\\]\\}\n");
    EXPECT_TRUE(std::regex_match(trace.text().substr(header.size()), span)) << trace.text();
}

TEST(ChromeTrace, NestsSpansAndEndsTheOpenOnesLast) {
    ChromeTrace trace;
    trace.pop();
    trace.push(Zone::tick, {});
    record(trace, "first");
    record(trace, "second");

    const std::vector<Span> spans = spans_of(trace);
    ASSERT_THAT(spans, ElementsAre(named("tick"), named("first"), named("second")));
    EXPECT_LE(spans[0].begin, spans[1].begin);
    EXPECT_LE(spans[1].end, spans[2].begin);
    EXPECT_LE(spans[2].end, spans[0].end);
}

TEST(ChromeTrace, EscapesWhatJsonCannotHold) {
    EXPECT_EQ(spelling_of("a\"b\\c"), R"(a\"b\\c)");
    EXPECT_EQ(spelling_of(std::string_view("\0\n\x1f ", 4)), R"(\u0000\u000a\u001f )");
    EXPECT_EQ(spelling_of("\xc3\xa5 \xf0\x9f\x9a\x97"), "\xc3\xa5 \xf0\x9f\x9a\x97");
    EXPECT_EQ(spelling_of("\xff\x80"), R"(\ufffd\ufffd)");
    EXPECT_EQ(spelling_of("\xc3\""), R"(\ufffd\")");
    EXPECT_EQ(spelling_of("cut \xe2\x82"), R"(cut \ufffd\ufffd)");
    EXPECT_EQ(spelling_of("overlong \xc0\xa2"), R"(overlong \ufffd\ufffd)");
    EXPECT_EQ(spelling_of("surrogate \xed\xa0\x80"), R"(surrogate \ufffd\ufffd\ufffd)");
}

TEST(ChromeTrace, CountsWhatItDropsAndStillEndsWhatItKept) {
    ChromeTrace trace({.max_spans = 2});
    trace.push(Zone::tick, "outer");
    trace.push(Zone::phase, "inner");
    trace.push(Zone::system, "lost");
    record(trace, "lost too");
    trace.pop();
    const std::uint64_t while_open = spans_of(trace).at(1).end;
    trace.pop();
    trace.pop();

    const std::vector<Span> spans = spans_of(trace);
    ASSERT_THAT(spans, ElementsAre(named("outer"), named("inner")));
    EXPECT_GE(spans[1].end, while_open);
    EXPECT_EQ(spans_of(trace)[0].end, spans[0].end);
    EXPECT_EQ(trace.size(), 2U);
    EXPECT_EQ(trace.dropped(), 2U);
    EXPECT_THAT(trace.text(), HasSubstr(R"("dropped":2})"));
    EXPECT_THAT(trace.text(), HasSubstr("Varve (spans dropped: 2)"));
}

TEST(ChromeTrace, HasRoomAgainAfterAClearInsideASpan) {
    ChromeTrace trace({.max_spans = 1});
    trace.push(Zone::tick, "kept");
    trace.push(Zone::phase, "lost");
    trace.clear();
    EXPECT_THAT(spans_of(trace), IsEmpty());

    record(trace, "new");
    trace.pop();
    trace.pop();
    EXPECT_THAT(spans_of(trace), ElementsAre(named("new")));
    EXPECT_EQ(trace.dropped(), 0U);
}

TEST(ChromeTrace, KeepsTwoTracesOfOneThreadApart) {
    ChromeTrace one;
    ChromeTrace other;
    one.push(Zone::tick, "outer");
    record(other, "elsewhere");
    record(one, "inner");
    one.pop();
    EXPECT_THAT(spans_of(one), ElementsAre(named("outer"), named("inner")));
    EXPECT_THAT(spans_of(other), ElementsAre(named("elsewhere")));
}

TEST(ChromeTrace, GivesEachThreadATrackAndCanBeReadMeanwhile) {
    ChromeTrace trace({.max_spans = 1000});
    std::vector<std::thread> threads;
    for (const char* name : {"a", "b", "c"}) {
        threads.emplace_back([&trace, name] {
            for (int span = 0; span < 400; ++span) {
                record(trace, name);
            }
        });
    }
    EXPECT_LE(spans_of(trace).size(), 1000U);
    for (std::thread& thread : threads) {
        thread.join();
    }

    std::set<std::string> tracks;
    std::set<std::string> pairings;
    for (const Span& span : spans_of(trace)) {
        tracks.insert(span.track);
        pairings.insert(span.track + span.name);
    }
    EXPECT_EQ(tracks.size(), 3U);
    EXPECT_EQ(pairings.size(), 3U);
    EXPECT_EQ(trace.size(), 1000U);
    EXPECT_EQ(trace.dropped(), 200U);
}

TEST(ChromeTrace, SavesItsTextOrSaysWhyNot) {
    ChromeTrace trace;
    record(trace, "move");
    const std::string path = testing::TempDir() + "varve_trace_" + std::to_string(getpid());
    std::ofstream(path) << std::string(10'000, 'x');

    ASSERT_TRUE(trace.save(path));
    std::ifstream file(path);
    EXPECT_EQ(std::string(std::istreambuf_iterator<char>(file), {}), trace.text());

    for (const std::string& bad : {path + "/inside_a_file", path + '\0', std::string()}) {
        const Result<void> saved = trace.save(bad);
        ASSERT_FALSE(saved);
        EXPECT_EQ(saved.error().code, Errc::io);
        EXPECT_THAT(saved.error().message, HasSubstr("'" + bad + "'"));
    }
    std::remove(path.c_str());
}

} // namespace
} // namespace varve::test
