// Blocks, and the statements that start with a keyword.
#include <algorithm>
#include <utility>

#include "syntax/parser.hpp"

namespace varve::detail::script {
namespace {

// A misspelt keyword reads as the kind of an entity, so the parser stumbles only further on.
std::string keyword_advice(std::string_view word) {
    const std::string keywords[] = {"const", "export", "for", "prop", "template"};
    const bool is_lower_case = word[0] >= 'a' && word[0] <= 'z';
    const std::string advice = is_lower_case ? suggest(word, keywords) : "";
    return advice.empty() ? advice : ' ' + in_quotes(word) + " is not a keyword." + advice;
}

} // namespace

Block Parser::read_statements() {
    Block block;
    bool follows_comma = false;
    while (true) {
        while (token_.kind == Token::Kind::newline || token_.is(";")) {
            take();
        }
        if (token_.kind == Token::Kind::end || token_.is("}")) {
            return block;
        }
        block.push_back(read_statement(follows_comma ? LoneName::entity : LoneName::tag));
        follows_comma = block.back()->kind == Stmt::Kind::entity && accept(",");

        // After a closing brace, the next statement may be on the same line.
        const std::string_view before = lexer_.text().substr(0, token_.place.offset);
        if (!follows_comma && !at_statement_end() &&
            before[before.find_last_not_of(" \t")] != '}') {
            fail_expected("the end of the statement");
        }
    }
}

Block Parser::read_block() {
    const Nested nested(*this);
    skip_newlines();
    const Place open = token_.place;
    expect("{");
    const bool was_in_parentheses = std::exchange(is_in_parentheses_, false);
    variables_.open_scope();
    Block block = read_statements();
    variables_.close_scope();
    is_in_parentheses_ = was_in_parentheses;
    if (!accept("}")) {
        fail(open, "this '{' is never closed.");
    }
    return block;
}

const Stmt* Parser::read_statement(LoneName lone) {
    if (token_.is("@")) {
        return read_annotated();
    }
    if (token_.is("(")) {
        return read_pair_statement();
    }
    if (const Stmt* const statement = read_keyword_statement()) {
        return statement;
    }
    const Token first = token_;
    const bool may_be_keyword = first.kind == Token::Kind::word && peek().kind == Token::Kind::word;
    try {
        return &read_named_statement(lone);
    } catch (Fault& fault) {
        if (may_be_keyword && fault.code == Errc::invalid_script) {
            fault.message += keyword_advice(first.text);
        }
        throw;
    }
}

const Stmt* Parser::read_annotated() {
    std::vector<Annotation> annotations;
    while (token_.is("@")) {
        const Token name = peek();
        if (name.kind != Token::Kind::word) {
            take();
            fail_expected("the name of an annotation");
        }
        annotations.push_back(
            {name.place, std::string(name.text), std::string(lexer_.rest_of_line(name.end()))});
        go_to(std::min(lexer_.text().find('\n', name.end()), lexer_.text().size()));
        skip_newlines();
    }
    const Stmt* const statement = at_statement_end() ? nullptr : read_statement(LoneName::entity);
    if (statement == nullptr ||
        (statement->kind != Stmt::Kind::entity && statement->unit == nullptr)) {
        fail(annotations.back().place, "an annotation must be followed by an entity.");
    }
    const_cast<Stmt*>(statement)->annotations = std::move(annotations);
    return statement;
}

// Null if there is none. Outside these forms, a keyword is a name like any other.
const Stmt* Parser::read_keyword_statement() {
    const Token word = token_;
    if (word.kind != Token::Kind::word) {
        return nullptr;
    }
    if (word.text == "include") {
        return read_include(word);
    }
    if (word.text == "else") {
        fail(word.place, "this 'else' follows no 'if'.");
    }
    const Token next = peek();
    take();
    if (word.text == "auto_override" && accept("|")) {
        Stmt& statement = new_statement(Stmt::Kind::auto_override, word.place);
        statement.id = read_id();
        statement.id.value = accept(":") ? read_expression() : nullptr;
        return &statement;
    }
    if (word.text == "if") {
        return read_branches(word.place);
    }
    if (word.text == "with") {
        return read_with(word.place);
    }
    if (const Stmt* const statement = read_declaration(word, next)) {
        return statement;
    }
    token_ = word;
    return nullptr;
}

// The forms in which a word follows the keyword, which has been taken. Null if this is none.
const Stmt* Parser::read_declaration(Token keyword, Token next) {
    if (next.kind != Token::Kind::word) {
        return nullptr;
    }
    if (keyword.text == "const" || keyword.text == "prop" || keyword.text == "mut") {
        return read_variable(keyword.text == "const"  ? Stmt::Kind::constant
                             : keyword.text == "prop" ? Stmt::Kind::prop
                                                      : Stmt::Kind::mut,
                             keyword.place);
    }
    if (keyword.text == "export" && next.text == "const") {
        take();
        return read_variable(Stmt::Kind::exported, keyword.place);
    }
    if (keyword.text == "module") {
        Stmt& statement = new_statement(Stmt::Kind::module, keyword.place);
        statement.name = &read_path();
        return &statement;
    }
    using Reader = const Stmt* (Parser::*)(Place);
    static constexpr std::pair<std::string_view, Reader> readers[] = {
        {"for", &Parser::read_loop},
        {"using", &Parser::read_using},
        {"template", &Parser::read_template},
        {"fn", &Parser::read_function}};
    for (const auto& [text, reader] : readers) {
        if (keyword.text == text) {
            return (this->*reader)(keyword.place);
        }
    }
    return nullptr;
}

const Stmt* Parser::read_variable(Stmt::Kind kind, Place place) {
    if ((kind == Stmt::Kind::prop || kind == Stmt::Kind::mut) &&
        !(variables_.is_in_definition() && variables_.is_outermost())) {
        fail(place, "a prop or a mut belongs directly in a template.");
    }
    if (kind == Stmt::Kind::exported && variables_.is_in_definition()) {
        fail(place, "a template cannot export a constant.");
    }
    Stmt& statement = new_statement(kind, place);
    const Token name = expect_word("the name of a variable");
    statement.text = name.text;
    if (!accept(":") && !accept("=")) {
        fail_expected("':' and a value");
    }
    statement.value = read_typed_expression();
    statement.slot = variables_.declare(name.text, name.place);
    return &statement;
}

const Stmt* Parser::read_branches(Place place) {
    Stmt& statement = new_statement(Stmt::Kind::branch, place);
    while (true) {
        const Expr* const condition = read_expression();
        statement.branches.push_back({condition, read_block()});
        const Token after = token_;
        skip_newlines();
        if (!token_.is_word("else")) {
            token_ = after;
            return &statement;
        }
        take();
        skip_newlines();
        if (!token_.is_word("if")) {
            statement.branches.push_back({nullptr, read_block()});
            return &statement;
        }
        take();
    }
}

const Stmt* Parser::read_loop(Place place) {
    Stmt& statement = new_statement(Stmt::Kind::loop, place);
    const Token name = take();
    if (!token_.is_word("in")) {
        fail_expected("'in'");
    }
    take();
    const bool has_brackets = accept("[");
    statement.value = read_expression();
    expect("..");
    statement.end = read_expression();
    if (has_brackets) {
        expect("]");
    }
    variables_.open_scope();
    statement.slot = variables_.declare(name.text, name.place);
    statement.body = read_block();
    variables_.close_scope();
    return &statement;
}

const Stmt* Parser::read_with(Place place) {
    Stmt& statement = new_statement(Stmt::Kind::with, place);
    do {
        skip_newlines();
        Id id = read_id();
        id.value = token_.is("(") ? read_initializer() : nullptr;
        statement.ids.push_back(id);
    } while (accept(","));
    statement.body = read_block();
    return &statement;
}

const Stmt* Parser::read_using(Place place) {
    Stmt& statement = new_statement(Stmt::Kind::use, place);
    statement.name = &read_path();
    if (accept(".")) {
        expect("*");
        statement.is_wildcard = true;
    }
    return &statement;
}

// A path is not made of tokens.
const Stmt* Parser::read_include(Token keyword) {
    const std::string_view line = lexer_.rest_of_line(keyword.end());
    if (line.starts_with('{') || line.starts_with('=')) {
        return nullptr;
    }
    if (variables_.is_in_definition() || !variables_.is_outermost()) {
        fail(keyword.place, "an include belongs at the top level of a script.");
    }
    const bool has_quotes = line.starts_with('"');
    const std::size_t end = std::min(
        line.size(),
        has_quotes ? line.find('"', 1)
                   : std::min({line.find_first_of(" \t;"), line.find("//"), line.find("/*")}));
    Stmt& statement = new_statement(Stmt::Kind::include, keyword.place);
    statement.text = has_quotes ? line.substr(1, end - 1) : line.substr(0, end);
    if (statement.text.empty() || (has_quotes && end == line.size())) {
        fail(keyword.place, "expected the path of a file after 'include'.");
    }
    go_to(static_cast<std::size_t>(line.data() - lexer_.text().data()) + end +
          (has_quotes ? 1 : 0));
    return &statement;
}

Stmt& Parser::begin_definition(Stmt::Kind kind, Place place) {
    if (variables_.is_in_definition()) {
        fail(place, "a template or a function cannot be defined inside a template.");
    }
    Stmt& statement = new_statement(kind, place);
    statement.name = &read_path();
    statement.unit = &program_.units.emplace_back();
    variables_.enter(program_.units.back());
    return statement;
}

const Stmt* Parser::read_template(Place place) {
    const Nested nested(*this);
    Stmt& statement = begin_definition(Stmt::Kind::define_template, place);
    variables_.declare("this", place);
    skip_newlines();
    const Place open = token_.place;
    expect("{");
    variables_.unit().body = read_statements();
    if (!accept("}")) {
        fail(open, "this '{' is never closed.");
    }
    variables_.leave();
    return &statement;
}

const Stmt* Parser::read_function(Place place) {
    const Nested nested(*this);
    Stmt& statement = begin_definition(Stmt::Kind::define_function, place);
    Unit& unit = variables_.unit();
    expect("(");
    for (skip_newlines(); !accept(")"); skip_newlines()) {
        const Token name = expect_word("the name of a parameter");
        variables_.declare(name.text, name.place);
        expect(":");
        unit.parameter_types.push_back(&read_path());
        skip_newlines();
        if (!token_.is(")")) {
            expect(",");
        }
    }
    expect("->");
    statement.id.first = &read_path();
    skip_newlines();
    expect("{");
    for (skip_newlines(); token_.is_word("const"); skip_newlines()) {
        unit.body.push_back(read_variable(Stmt::Kind::constant, take().place));
        accept(";");
    }
    if (token_.is_word("if") || token_.is_word("for")) {
        fail(token_.place, "a function has only constants and a result. To choose, use 'match'.");
    }
    unit.result = read_expression();
    skip_newlines();
    expect("}");
    variables_.leave();
    return &statement;
}

} // namespace varve::detail::script
