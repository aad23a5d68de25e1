// What an atom means: the ids by which one source satisfies it.
#pragma once

#include <vector>

#include "climber.hpp"
#include "program.hpp"

namespace varve::detail::query_text {

// One place of an atom, once the variables that are set have been put in.
struct Want {
    enum class Form : std::uint8_t { one, each, any, nobody };

    Form form = Form::any;
    Value value{}; // If it wants one. Nothing matches nothing.

    bool operator==(const Want&) const = default;
};

struct Pattern {
    Want first;
    Want second;

    bool operator==(const Pattern&) const = default;
};

// The parts for which any would do are left empty.
struct Match {
    const Kind* kind = nullptr;
    Entity target{};
    Value holder{};
    Entity first_link{}; // The target of the holder's own pair, for `Atom::names_first_link`.
};

class Matcher {
public:
    Matcher(const Program& program, Catalog& catalog, Budget& budget)
        : program_(program),
          catalog_(catalog),
          subject_(catalog.subject),
          links_(catalog.subject),
          budget_(budget),
          memos_(program.atom_count) {}

    void collect(const Atom& atom, const Pattern& pattern, Value source, std::vector<Match>& out);

    // Null unless the holder has it, enabled. The value of a type is its resource.
    const void* value_of(const Kind& kind, Value holder);

    // Null if the holder has no such component, or the member is no live entity.
    Entity member_of(const Atom& atom, const void* component) const;

private:
    // What has been learnt about one branch of an atom, for as long as its pattern stays the same.
    struct Memo {
        Pattern pattern;
        Climber bases;
        Climber ancestors;
        Climber chains;
    };

    // The search for one branch of an atom.
    struct Search {
        const Atom& atom;
        const Branch& branch;
        const Pattern& pattern;
        Memo* memo;
        std::vector<Match>& out;
    };

    bool passes(const Atom& atom, const Pattern& pattern, Value source) const;
    Memo* memo_for(const Atom& atom, std::size_t branch, const Pattern& pattern);
    void find_above(const Search& search, Entity source);
    bool find_inherited(const Search& search, Value holder);
    bool find_own(const Search& search, Value holder);
    bool would_find(const Search& search, bool (Matcher::*find)(const Search&, Value), Entity at);
    void find_components(const Search& search, Value holder);
    void find_member(const Search& search, Value holder);
    void find_any_pairs(const Search& search, Value holder);
    void find_pairs(const Search& search, const Kind& relation, Value holder);
    void find_chains(const Search& search, const Kind& relation, Value holder);
    bool is_its_own_target(const Search& search, const Kind& relation, Entity entity) const;

    const Program& program_;
    Catalog& catalog_;
    const Subject& subject_;
    LinkReader links_;
    Budget& budget_;
    std::vector<std::vector<Memo>> memos_; // By atom and branch.
};

} // namespace varve::detail::query_text
