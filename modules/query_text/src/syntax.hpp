// A query as it was written. Nothing here depends on a world.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "problem.hpp"

namespace varve::detail::query_text {

inline constexpr std::size_t most_terms = 1024;
inline constexpr std::size_t most_variables = 256;
inline constexpr std::size_t most_nesting = 64;

// One of the three places of `first(source, second)`.
struct Word {
    enum class Form : std::uint8_t {
        absent,
        name,
        string,
        variable,
        all,    // *
        any,    // _
        nobody, // #0, or the source of `T()`
    };

    Form form = Form::absent;
    std::string text{};
    std::string lookup{}; // The path after the dot of `$variable.path`.
    Place place{};
    bool self = false;
    bool up = false; // `cascade` sets it too.
    bool cascade = false;
    bool descending = false;
};

struct Condition {
    enum class Form : std::uint8_t { id, equals, contains };

    Form form = Form::id;
    Word source{}; // Or the left side of a comparison.
    Word first{};
    Word second{};   // Or its right side.
    Word relation{}; // After `up`.
};

enum class Operator : std::uint8_t { require, exclude, optional, and_from, or_from, not_from };

enum class Access : std::uint8_t { unstated, in, out, none };

struct TermSyntax {
    Operator op = Operator::require;
    Access access = Access::unstated;
    std::vector<Condition> alternatives{}; // Several for a chain of `||`, and none for a scope.
    std::vector<TermSyntax> scope{};
    Place place{};
};

std::vector<TermSyntax> parse(std::string_view text, const TextQueryOptions& options);

// What a `TextQuery` holds.
struct Compiled {
    std::string name;
    std::string text;
    std::vector<TermSyntax> syntax;
    std::vector<std::string> terms;
    std::vector<std::string> variables;
    std::size_t max_variables = 0;
};

} // namespace varve::detail::query_text
