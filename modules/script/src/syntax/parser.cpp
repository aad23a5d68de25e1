// What all parts of the grammar use: tokens, nodes and names.
#include "syntax/parser.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace varve::detail::script {

std::vector<Segment> split_path(std::string_view path) {
    std::vector<Segment> segments;
    std::string text;
    for (std::size_t at = 0; at < path.size(); ++at) {
        if (path[at] == '.') {
            segments.emplace_back(std::exchange(text, {}));
        } else {
            at += path[at] == '\\' && at + 1 < path.size() ? 1U : 0U;
            text += path[at];
        }
    }
    segments.emplace_back(std::move(text));
    return segments;
}

Result<std::shared_ptr<const Program>> parse(Source source, std::string_view bytes, Grammar grammar,
                                             const ScriptLimits& limits) {
    const auto program = std::make_shared<Program>();
    program->source = std::move(source);
    try {
        // Expressions and names are counted in 32 bits.
        const std::size_t most =
            std::min<std::size_t>(limits.file_size, std::numeric_limits<std::int32_t>::max());
        if (bytes.size() > most) {
            fail_limit({&program->source, 0}, "the script has too many bytes", "file_size", most);
        }
        decode(program->source, bytes);
        Parser(*program, limits).read_program(grammar);
    } catch (const Fault& fault) {
        return fault.failure();
    }
    return std::shared_ptr<const Program>(program);
}

Parser::Nested::Nested(Parser& parser) : parser_(parser) {
    if (++parser.depth_ > parser.limits_.nesting) {
        fail_limit(parser.token_.place, "this is nested too deeply", "nesting",
                   parser.limits_.nesting);
    }
    Unit& unit = parser.variables_.unit();
    unit.depth = std::max(unit.depth, parser.depth_);
}

Parser::Parser(Program& program, const ScriptLimits& limits)
    : program_(program), limits_(limits), lexer_(program.source, program.source.text.size()) {}

void Parser::read_program(Grammar grammar) {
    Unit& unit = program_.units.emplace_back();
    variables_.enter(unit);
    go_to(0);
    if (grammar == Grammar::expression) {
        skip_newlines();
        unit.result = read_typed_expression();
        skip_newlines();
    } else {
        unit.body = read_statements();
    }
    if (token_.is("}")) {
        fail(token_.place, "this '}' closes nothing.");
    }
    if (token_.kind != Token::Kind::end) {
        fail_expected("the end");
    }
}

Token Parser::take() {
    return std::exchange(token_, peek());
}

bool Parser::accept(std::string_view symbol) {
    const bool is_there = token_.is(symbol);
    if (is_there) {
        take();
    }
    return is_there;
}

void Parser::expect(std::string_view symbol) {
    if (!accept(symbol)) {
        fail_expected(in_quotes(symbol));
    }
}

Token Parser::expect_word(std::string_view what) {
    if (token_.kind != Token::Kind::word) {
        fail_expected(what);
    }
    return take();
}

void Parser::skip_newlines() {
    while (token_.kind == Token::Kind::newline) {
        take();
    }
}

bool Parser::at_name() const noexcept {
    return token_.kind == Token::Kind::word || token_.kind == Token::Kind::variable ||
           token_.kind == Token::Kind::string;
}

bool Parser::at_statement_end() const noexcept {
    return token_.kind == Token::Kind::newline || token_.kind == Token::Kind::end ||
           token_.is(";") || token_.is("}");
}

void Parser::fail_expected(std::string_view what) const {
    const std::string found = token_.kind == Token::Kind::end       ? "the end of the script"
                              : token_.kind == Token::Kind::newline ? "the end of the line"
                                                                    : in_quotes(token_.text);
    fail(token_.place, "expected " + std::string(what) + ", but found " + found + '.');
}

Name& Parser::new_name(Place place) {
    Name& name = program_.names.emplace_back();
    name.place = place;
    name.site = variables_.unit().name_sites++;
    return name;
}

Stmt& Parser::new_statement(Stmt::Kind kind, Place place) {
    Stmt& statement = program_.statements.emplace_back();
    statement.kind = kind;
    statement.place = place;
    return statement;
}

Expr& Parser::new_expression(Expr::Kind kind, Place place) {
    Expr& expression = program_.expressions.emplace_back();
    expression.kind = kind;
    expression.place = place;
    expression.site = variables_.unit().expression_sites++;
    return expression;
}

// A chain such as 1 + 1 + 1 is read by a loop, but is as deep a tree as nested parentheses are.
void Parser::adopt(Expr& parent, const Expr* child) {
    parent.height = std::max(parent.height, child != nullptr ? child->height + 1 : 1);
    if (parent.height > limits_.nesting) {
        fail_limit(parent.place, "this expression is nested too deeply", "nesting",
                   limits_.nesting);
    }
    Unit& unit = variables_.unit();
    unit.depth = std::max(unit.depth, depth_ + parent.height);
}

void Parser::add_part(Expr& parent, const Expr* part) {
    parent.parts.push_back(part);
    adopt(parent, part);
}

Name& Parser::read_path() {
    Name& name = new_name(token_.place);
    while (true) {
        const bool has_dollar = token_.kind == Token::Kind::variable;
        name.path.emplace_back(
            std::string(has_dollar ? take().text.substr(1) : expect_word("a name").text));
        if (!token_.is(".") ||
            (peek().kind != Token::Kind::word && peek().kind != Token::Kind::variable)) {
            break;
        }
        take();
    }
    return name;
}

const Name* Parser::read_name(Naming naming) {
    if (token_.kind == Token::Kind::word && naming == Naming::declaration) {
        return &read_path();
    }
    Name& name = new_name(token_.place);
    if (token_.kind == Token::Kind::string) {
        const Expr* const text = read_string();
        if (text->kind == Expr::Kind::string) {
            name.path = split_path(text->text);
        } else {
            name.computed = text;
        }
        return &name;
    }
    const Expr& path = read_path_expression();
    const std::size_t start = name.place.offset;
    const bool has_dollar =
        path.has_dollar || lexer_.text().substr(start, token_.place.offset - start).find(".$") !=
                               std::string_view::npos;
    if (!has_dollar) {
        name.path = path.name->path;
    }
    if (has_dollar || path.slot != none) {
        name.computed = &path;
    }
    return &name;
}

} // namespace varve::detail::script
