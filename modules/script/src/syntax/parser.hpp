#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "syntax/lexer.hpp"
#include "syntax/tree.hpp"
#include "syntax/variables.hpp"

namespace varve::detail::script {

// What a statement that is only a name does: give a tag, or make an entity.
enum class LoneName : std::uint8_t { tag, entity };

// Recursive descent. Each `read_` function starts at the current token and leaves the next one.
class Parser {
public:
    Parser(Program& program, const ScriptLimits& limits);

    void read_program(Grammar grammar);

private:
    // Counts one level of nesting while it lives.
    class Nested {
    public:
        explicit Nested(Parser& parser);
        Nested(const Nested&) = delete;
        Nested& operator=(const Nested&) = delete;
        ~Nested() { --parser_.depth_; }

    private:
        Parser& parser_;
    };

    // What a name is for. The name of an entity to make is never a variable, unless it has a `$`.
    enum class Naming : std::uint8_t { reference, declaration };

    // parser.cpp
    Token take();
    [[nodiscard]] Token peek() const { return lexer_.token_at(token_.end()); }
    void go_to(std::size_t offset) { token_ = lexer_.token_at(offset); }
    bool accept(std::string_view symbol);
    void expect(std::string_view symbol);
    Token expect_word(std::string_view what);
    void skip_newlines();
    [[nodiscard]] bool at_name() const noexcept;
    [[nodiscard]] bool at_statement_end() const noexcept;
    [[noreturn]] void fail_expected(std::string_view what) const;
    Name& new_name(Place place);
    Stmt& new_statement(Stmt::Kind kind, Place place);
    Expr& new_expression(Expr::Kind kind, Place place);
    void adopt(Expr& parent, const Expr* child);
    void add_part(Expr& parent, const Expr* part);
    Name& read_path();
    const Name* read_name(Naming naming);

    // statements.cpp
    Block read_statements();
    Block read_block();
    const Stmt* read_statement(LoneName lone);
    const Stmt* read_annotated();
    const Stmt* read_keyword_statement();
    const Stmt* read_declaration(Token keyword, Token next);
    const Stmt* read_variable(Stmt::Kind kind, Place place);
    const Stmt* read_branches(Place place);
    const Stmt* read_loop(Place place);
    const Stmt* read_with(Place place);
    const Stmt* read_using(Place place);
    const Stmt* read_include(Token keyword);
    const Stmt* read_template(Place place);
    const Stmt* read_function(Place place);
    Stmt& begin_definition(Stmt::Kind kind, Place place);

    // entities.cpp
    Id read_id();
    const Stmt* read_pair_statement();
    Stmt& read_named_statement(LoneName lone);
    void read_entity(Stmt& entity);
    void read_assignment(Stmt& entity);
    const Name* read_entity_name();
    [[nodiscard]] bool at_scope() const;
    [[nodiscard]] bool at_bases();
    [[nodiscard]] bool at_typed_value();

    // expressions.cpp
    const Expr* read_expression(int lowest = 0);
    const Expr* read_typed_expression();
    const Expr* read_unary();
    const Expr* read_postfix(const Expr* operand);
    const Expr* read_primary();
    Expr& read_path_expression();
    const Expr* read_match();
    const Expr* read_new();
    void read_arguments(Expr& call);
    const Expr* read_initializer();
    Element read_element(Expr::Kind kind);

    // literals.cpp
    const Expr* read_number();
    const Expr* read_character();
    const Expr* read_string();
    const Expr* read_embedded(std::size_t& offset);
    const Expr* read_format(const Expr* value, std::size_t& offset);
    const Expr* read_format_number(std::size_t& offset);
    Expr& variable_named(std::string_view name, Place place);

    Program& program_;
    const ScriptLimits& limits_;
    Lexer lexer_;
    Token token_;
    Variables variables_;
    std::size_t depth_ = 0;
    bool is_in_parentheses_ = false; // There, an expression goes on past the end of a line.
};

} // namespace varve::detail::script
