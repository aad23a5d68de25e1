// Walks up a relation without recursion, in time linear in the links, cycles or not.
#pragma once

#include <functional>
#include <vector>

#include "links.hpp"
#include "problem.hpp"

namespace varve::detail::query_text {

// Finds the first entity that passes a test, depth first, and remembers it for all on the way.
class Climber {
public:
    using Test = std::function<bool(Entity)>;

    // `start` itself comes first. Null if there is none. The test must stay the same until
    // `forget`.
    Entity find(Entity start, const Kind& relation, const Test& test, const LinkReader& links,
                Budget& budget);

    void forget() noexcept;

private:
    struct Mark {
        Entity found;
        std::size_t open_at = 0; // One more than its position in `open_`, or zero once it is known.
    };

    struct Frame {
        std::size_t open_at = 0;
        std::size_t lowest = 0;  // The earliest open entity that it leads to.
        std::size_t pending = 0; // Its own targets lie above this size of `pending_`.
    };

    void close(std::size_t from, Entity found) noexcept;

    EntityMap<Mark> marks_;
    // Those whose answer is not known yet. Each leads to an entity on `path_`.
    std::vector<Mark*> open_;
    std::vector<Frame> path_;
    std::vector<Entity> pending_;
};

// Puts each entity after all that it leads to, or before them, and keeps the order of equals.
void sort_by_depth(std::vector<Value>& values, const Kind& relation, bool descending,
                   const LinkReader& links, Budget& budget);

} // namespace varve::detail::query_text
