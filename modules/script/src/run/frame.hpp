// One activation of a file, a template or a function, and how names are found from within it.
#pragma once

#include <cstdint>
#include <deque>
#include <string_view>
#include <vector>

#include "run/code.hpp"

namespace varve::detail::script {

// What a run has learnt about a unit. All its activations share it, so each expression is checked
// once and a name is looked up again only if its meaning may have changed.
struct Binding {
    struct Found {
        std::uint64_t version = 0;
        std::uint64_t usings = 0;
        std::size_t length = 0;
        NodeId scope = none; // Where the search ended. `none` if it was in a `using`.
        NodeId node = none;
    };

    explicit Binding(const Unit& unit)
        : code(unit.expression_sites), names(unit.name_sites), types(unit.variables.size()) {}

    std::vector<const Code*> code;
    std::vector<Found> names;
    std::vector<const Shape*> types; // Of the variables.
    std::deque<Code> nodes;

    // For a definition: where it was made.
    std::vector<NodeId> usings;
    std::uint64_t usings_version = 0;
    NodeId home = root;
    ComponentNumber part_tag = none;
};

// What a `with` or a pair scope gives to each entity in it.
struct Given {
    Key key;
    Value value;
    bool is_pair_scope = false;
};

// Where the statements that are running stand. It is restored at the end of a scope.
struct Context {
    // As wide as the other members, so that a context is copied as whole words.
    enum class Holder : std::uint32_t { entity, singleton }; // NOLINT(performance-enum-size)

    NodeId parent = root;
    NodeId subject = none;      // The entity that gets components.
    NodeId default_type = none; // For `name = values`, and the kind of entities without one.
    Holder holder = Holder::entity;
};

struct Frame {
    Frame(const Program& from, const Unit& code, Binding& learnt)
        : program(from),
          unit(code),
          binding(learnt),
          variables(code.variables.size()),
          usings(learnt.usings),
          usings_version(learnt.usings_version) {}

    const Program& program;
    const Unit& unit;
    Binding& binding;
    std::vector<Value> variables;
    std::vector<NodeId> usings;
    std::uint64_t usings_version; // Each list of usings in a run has its own.
    std::vector<Given> given;
    Context context;

    // In a template. From its instance, a search goes on where the template was defined.
    NodeId instance = none;
    ComponentNumber part_tag = none;
};

// Searches the usings, then each scope outwards, then the built-ins. `none` if there is none.
NodeId look_up(Tree& tree, const Frame& frame, std::span<const Segment> path);

// The same for the first `length` parts of a name, remembering the answer.
NodeId look_up(Tree& tree, const Frame& frame, const Name& name, std::size_t length);

// With the nearest name that does exist. `others` are more candidates for its first part.
[[noreturn]] void fail_unknown(Tree& tree, const Frame& frame, Place place,
                               std::span<const Segment> path, std::vector<std::string> others = {});

} // namespace varve::detail::script
