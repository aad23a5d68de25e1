// A query with its names looked up in one world, ready to plan. It lasts for one run.
#pragma once

#include <bitset>
#include <optional>
#include <vector>

#include "catalog.hpp"
#include "syntax.hpp"

namespace varve::detail::query_text {

using Variables = std::bitset<most_variables>;

inline constexpr std::size_t this_variable = 0;
inline constexpr std::size_t no_index = ~std::size_t{0};

struct Operand {
    enum class Form : std::uint8_t { absent, fixed, variable, all, any, nobody };

    Form form = Form::absent;
    Value value{};             // If it is fixed. Nothing if its name is gone.
    std::string_view name{};   // Of a variable.
    std::string_view lookup{}; // A path below the variable's entity.
    std::size_t variable = no_index;

    // A variable that a match can set.
    [[nodiscard]] bool is_settable() const noexcept {
        return form == Form::variable && lookup.empty();
    }
};

// One kind that a term accepts, and what its traits make of the term.
struct Branch {
    const Kind* kind = nullptr; // Null if the term leaves the kind open.
    bool inherits = false;      // An entity has what its bases have.
    bool is_transitive = false;
    bool is_reflexive = false;
};

// One condition on a source.
struct Atom {
    enum class Test : std::uint8_t { exists, component, pair, member, equals, contains };

    Test test = Test::exists;
    Operand source{};
    Operand first{};
    Operand second{};
    std::vector<Branch> branches{}; // The named kind and those derived from it.
    bool self = true;
    const Kind* up = nullptr; // The relation to climb, if any.
    bool cascade = false;
    bool descending = false;
    std::size_t member_offset = 0;
    std::string_view text{}; // A member's name, or what a name must contain.

    // The order of the text fixes these two, so that the order of the plan cannot change a result.
    bool names_first_link = false; // A transitive match gives the source's own pair.
    bool reflects_sources_only = false;

    std::size_t index = 0; // Among all the atoms of the program.

    [[nodiscard]] bool climbs() const noexcept {
        return up != nullptr || (!branches.empty() && branches.front().inherits);
    }
};

struct Clause {
    Operator op = Operator::require; // One of the first three.
    Access access = Access::unstated;
    std::vector<Atom> atoms{}; // Alternatives. None for a scope.
    std::vector<Clause> scope{};
    std::size_t term = no_index; // The one whose field it fills.
    Place place{};

    std::size_t source = no_index; // The variable that all the atoms are about, if there is one.
    Variables uses{};
    Variables needs{};  // Earlier clauses must have had their turn to set these.
    Variables guards{}; // It is skipped unless all of these are set.
    bool once = false;  // The first match is the only one.
};

struct Program {
    std::vector<Clause> clauses;
    std::vector<std::pair<std::string_view, std::size_t>> variables; // Those outside scopes.
    std::size_t variable_count = 0;
    std::size_t atom_count = 0;
    Variables given; // By the caller.
    bool hides_prefabs = true;
    bool hides_disabled = true;
};

enum class Unknown : std::uint8_t { is_an_error, matches_nothing };

// Looks up the names, and applies the traits of what they name.
Program resolve(const Compiled& query, Catalog& catalog, Unknown unknown);

// Numbers the variables, and works out what each clause needs of the others.
void bind_variables(Program& program, const Compiled& query, std::span<const QueryArgument> given);

} // namespace varve::detail::query_text
