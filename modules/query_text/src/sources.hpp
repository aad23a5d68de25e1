// Where to look for an atom's source: the index that gives the fewest entities to try.
#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "matcher.hpp"

namespace varve::detail::query_text {

class Sources {
public:
    // Returns whether to go on.
    using Visit = std::function<bool(Value)>;

    Sources(Catalog& catalog, Matcher& matcher, Budget& budget)
        : catalog_(catalog),
          subject_(catalog.subject),
          links_(catalog.subject),
          matcher_(matcher),
          budget_(budget) {}

    // Visits every source that matches, each once, and perhaps others. False if it was stopped.
    bool each(const Atom& atom, const Pattern& pattern, const Visit& visit);

private:
    using MemberIndex = EntityMap<std::vector<Value>>;

    [[nodiscard]] static bool needs_all(const Atom& atom, const Pattern& pattern,
                                        const Kind* kind) noexcept;
    template <class F>
    bool each_source(const Kind& relation, Entity target, F visit);
    bool each_of_scan(std::vector<Term> terms, const Visit& visit);
    bool each_with_heirs(const Atom& atom, const Branch& branch, const Pattern& pattern,
                         const Visit& visit);
    bool each_holder(const Atom& atom, const Branch& branch, const Pattern& pattern,
                     const Visit& visit);
    bool each_owner(const Kind& kind, const Visit& visit);
    bool each_by_member(const Atom& atom, Entity target, const Visit& visit);
    bool each_related(const Branch& branch, const Kind& relation, const Want& target,
                      const Visit& visit);
    bool each_below(std::vector<Entity> tops, std::span<const Kind* const> relations,
                    const Visit& visit);

    Catalog& catalog_;
    const Subject& subject_;
    LinkReader links_;
    Matcher& matcher_;
    Budget& budget_;
    std::unordered_map<std::size_t, MemberIndex> members_; // By atom. The world has no such index.
};

} // namespace varve::detail::query_text
