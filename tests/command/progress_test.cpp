#include "varve/progress.hpp"

#include <gtest/gtest.h>

namespace varve::command {
namespace {

TEST(Progress, IsSilentForQuickWork) {
    for (const ProgressStyle style : {ProgressStyle::terminal, ProgressStyle::log}) {
        ProgressText text("reading", style);
        EXPECT_EQ(text.update(0.5, 0.2), "");
        EXPECT_EQ(text.update(1, 0.4), "");
        EXPECT_EQ(text.finish(), "");
    }
}

TEST(Progress, RewritesOneLineOfATerminalAndErasesIt) {
    ProgressText text("reading \x1b", ProgressStyle::terminal);
    EXPECT_EQ(text.update(0.25, 1), "\rreading \\u001b: 25%");
    EXPECT_EQ(text.update(0.375, 1.01), "");
    EXPECT_EQ(text.update(0.5, 1.2), "\rreading \\u001b: 50%");
    EXPECT_EQ(text.finish(), "\r\x1b[K");
}

TEST(Progress, WritesFewPlainLinesToALog) {
    ProgressText text("reading", ProgressStyle::log);
    EXPECT_EQ(text.update(0.125, 1), "");
    EXPECT_EQ(text.update(0.25, 2), "reading: 25%\n");
    EXPECT_EQ(text.update(0.5, 3), "");
    EXPECT_EQ(text.update(0.3, 60), "");
    EXPECT_EQ(text.update(0.5, 61), "reading: 50%\n");
    EXPECT_EQ(text.finish(), "");
}

} // namespace
} // namespace varve::command
