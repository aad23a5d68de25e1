// A parsed script. It knows no world: variables are slots, and all other names are still text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <varve/script.hpp>

#include "syntax/source.hpp"

namespace varve::detail::script {

inline constexpr std::uint32_t none = ~std::uint32_t{0};

struct Expr;
struct Stmt;
using Block = std::vector<const Stmt*>;

// One part of a dotted path.
struct Segment {
    explicit Segment(std::string name) : text(std::move(name)), hash(hash_of(text)) {}

    [[nodiscard]] static std::uint32_t hash_of(std::string_view name) noexcept {
        return static_cast<std::uint32_t>(std::hash<std::string_view>{}(name));
    }

    std::string text;
    std::uint32_t hash;
};

// Reads the escapes of `NamesView::path`.
[[nodiscard]] std::vector<Segment> split_path(std::string_view path);

// Names an entity. With both a path and an expression, the path comes first.
struct Name {
    Place place;
    std::vector<Segment> path;
    const Expr* computed = nullptr; // A variable, or a string with expressions in it.
    std::uint32_t site = 0;         // Its number within its unit.
};

enum class Operator : std::uint8_t {
    assign,
    multiply,
    divide,
    remainder,
    add,
    subtract,
    shift_left,
    shift_right,
    bit_and,
    bit_or,
    less,
    less_equal,
    greater,
    greater_equal,
    equal,
    not_equal,
    logical_and,
    logical_or,
};

// Of an initializer or a match.
struct Element {
    Place place;
    std::vector<Segment> member;
    const Expr* key = nullptr; // Of a map or a case. Null for the case `_`.
    Operator op = Operator::assign;
    const Expr* value = nullptr;
};

// What follows the colon in "{value:*>8.2}".
struct Format {
    std::string fill = " ";
    char align = '>';
    char exponent = '\0';
    bool has_sign = false;
    bool has_zeros = false;
    const Expr* width = nullptr;
    const Expr* precision = nullptr;
};

struct Expr {
    enum class Kind : std::uint8_t {
        integer, // `bits` has the value of these four.
        real,
        boolean,
        character,
        null_entity,
        string,        // `text`
        interpolation, // `parts`, joined.
        formatted,     // `parts[0]` in `format`.
        path,          // `name`, which may start with the variable in `slot`.
        call,          // The same, with `parts` as the arguments.
        member,        // `text` of `parts[0]`.
        method,        // `text` of `parts[0]`, with the other parts.
        index,
        negate,
        logical_not,
        binary,
        braces, // `elements`, for these three.
        brackets,
        match,  // Of `parts[0]`.
        typed,  // `parts[0]` as the type in `name`.
        create, // `statement`
    };

    Kind kind = Kind::integer;
    Operator op = Operator::assign;
    bool has_dollar = false;
    bool is_partial = false; // An initializer that keeps the members it leaves out.
    Place place;
    std::uint32_t site = 0;
    std::uint32_t slot = none;
    std::uint32_t height = 1;
    std::uint64_t bits = 0;
    std::string text;
    const Name* name = nullptr;
    const Stmt* statement = nullptr;
    std::unique_ptr<Format> format;
    std::vector<const Expr*> parts;
    std::vector<Element> elements;
};

// A tag, a component or a pair, with or without a value.
struct Id {
    const Name* first = nullptr;
    const Name* second = nullptr;
    const Expr* value = nullptr;
};

// A file, a template or a function: code with variables of its own.
struct Unit {
    // A variable from around its definition, whose value it keeps.
    struct Capture {
        std::uint32_t outer = 0;
        std::uint32_t inner = 0;
    };

    Block body;
    const Expr* result = nullptr;
    std::vector<const Name*> parameter_types; // The parameters, or `this`, have the first slots.
    std::vector<Capture> captures;
    std::vector<std::string> variables; // By slot.
    std::set<std::string, std::less<>> entity_names;
    std::set<std::string, std::less<>> mentions; // In a definition, the first part of each path.
    bool has_computed_names = false;
    std::uint32_t expression_sites = 0;
    std::uint32_t name_sites = 0;
    std::size_t depth = 1; // Of its deepest expression.
};

struct Branch {
    const Expr* condition = nullptr; // Null for `else`.
    Block body;
};

struct Annotation {
    Place place;
    std::string name;
    std::string text;
};

struct Stmt {
    enum class Kind : std::uint8_t {
        entity,    // `name` if any, of the kind `id`, with `value` for the default component.
        singleton, // `body`
        give,      // `id`
        auto_override,
        with,       // `ids` for `body`.
        pair_scope, // `id` for `body`.
        use,        // `name`, and with `is_wildcard` its children instead.
        module,
        include,  // `text`
        constant, // These four are `text` in `slot`, from `value`.
        exported,
        prop,
        mut,
        branch,
        loop,            // `slot` from `value` to `end`.
        define_template, // `name` as `unit`.
        define_function, // The same, returning the type in `id`.
    };

    Kind kind = Kind::entity;
    bool is_wildcard = false;
    Place place;
    std::uint32_t slot = none;
    const Name* name = nullptr;
    Id id;
    const Expr* value = nullptr;
    const Expr* end = nullptr;
    const Unit* unit = nullptr;
    std::string text;
    std::vector<const Name*> bases;
    std::vector<Id> ids;
    std::vector<Branch> branches;
    std::vector<Annotation> annotations;
    Block body;
};

// Owns its nodes side by side, so that dropping a deep tree takes no recursion.
struct Program : std::enable_shared_from_this<Program> {
    Source source;
    std::deque<Unit> units; // The file's own is the first.
    std::deque<Stmt> statements;
    std::deque<Expr> expressions;
    std::deque<Name> names;
};

enum class Grammar : std::uint8_t { statements, expression };

[[nodiscard]] Result<std::shared_ptr<const Program>>
parse(Source source, std::string_view bytes, Grammar grammar, const ScriptLimits& limits);

} // namespace varve::detail::script
