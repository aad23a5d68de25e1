#include <algorithm>
#include <utility>

#include "syntax/parser.hpp"

namespace varve::detail::script {
namespace {

struct Infix {
    std::string_view symbol;
    Operator op;
    int precedence;
};

constexpr Infix infixes[] = {
    {"||", Operator::logical_or, 1}, {"&&", Operator::logical_and, 2},
    {"|", Operator::bit_or, 3},      {"&", Operator::bit_and, 4},
    {"==", Operator::equal, 5},      {"!=", Operator::not_equal, 5},
    {"<", Operator::less, 6},        {"<=", Operator::less_equal, 6},
    {">", Operator::greater, 6},     {">=", Operator::greater_equal, 6},
    {"<<", Operator::shift_left, 7}, {">>", Operator::shift_right, 7},
    {"+", Operator::add, 8},         {"-", Operator::subtract, 8},
    {"*", Operator::multiply, 9},    {"/", Operator::divide, 9},
    {"%", Operator::remainder, 9},
};

} // namespace

const Expr* Parser::read_expression(int lowest) {
    const Expr* left = read_unary();
    while (true) {
        if (is_in_parentheses_) {
            skip_newlines();
        }
        const Infix* const infix = std::ranges::find_if(
            infixes, [this](const Infix& one) { return token_.is(one.symbol); });
        if (infix == std::end(infixes) || infix->precedence <= lowest) {
            return left;
        }
        Expr& binary = new_expression(Expr::Kind::binary, take().place);
        binary.op = infix->op;
        skip_newlines();
        const Nested nested(*this);
        add_part(binary, left);
        add_part(binary, read_expression(infix->precedence));
        left = &binary;
    }
}

const Expr* Parser::read_typed_expression() {
    if (!at_typed_value()) {
        return read_expression();
    }
    Expr& typed = new_expression(Expr::Kind::typed, token_.place);
    typed.name = &read_path();
    expect(":");
    add_part(typed, read_expression());
    return &typed;
}

const Expr* Parser::read_unary() {
    const Nested nested(*this);
    if (!token_.is("-") && !token_.is("!")) {
        return read_postfix(read_primary());
    }
    const Token sign = take();
    Expr& unary =
        new_expression(sign.is("-") ? Expr::Kind::negate : Expr::Kind::logical_not, sign.place);
    add_part(unary, read_unary());
    return &unary;
}

const Expr* Parser::read_postfix(const Expr* operand) {
    while (token_.is(".") || token_.is("[")) {
        const Token opening = take();
        Expr& outer = new_expression(Expr::Kind::index, token_.place);
        add_part(outer, operand);
        if (opening.is("[")) {
            add_part(outer, read_expression());
            expect("]");
        } else {
            outer.text = expect_word("the name of a member").text;
            outer.kind = token_.is("(") ? Expr::Kind::method : Expr::Kind::member;
            read_arguments(outer);
        }
        operand = &outer;
    }
    return operand;
}

const Expr* Parser::read_primary() {
    if (token_.kind == Token::Kind::number) {
        return read_number();
    }
    if (token_.kind == Token::Kind::string) {
        return read_string();
    }
    if (token_.kind == Token::Kind::character) {
        return read_character();
    }
    if (token_.is("{") || token_.is("[")) {
        return read_initializer();
    }
    if (accept("(")) {
        const bool was_in_parentheses = std::exchange(is_in_parentheses_, true);
        skip_newlines();
        const Expr* const inner = read_expression();
        is_in_parentheses_ = was_in_parentheses;
        expect(")");
        return inner;
    }
    if (token_.is_word("true") || token_.is_word("false")) {
        Expr& literal = new_expression(Expr::Kind::boolean, token_.place);
        literal.bits = take().text == "true" ? 1 : 0;
        return &literal;
    }
    if (token_.is("#0")) {
        return &new_expression(Expr::Kind::null_entity, take().place);
    }
    if (token_.is_word("match")) {
        return read_match();
    }
    if (token_.is_word("new")) {
        return read_new();
    }
    if (!at_name()) {
        fail_expected("a value");
    }
    Expr& path = read_path_expression();
    path.kind = token_.is("(") ? Expr::Kind::call : Expr::Kind::path;
    read_arguments(path);
    return &path;
}

Expr& Parser::read_path_expression() {
    Expr& path = new_expression(Expr::Kind::path, token_.place);
    path.has_dollar = token_.kind == Token::Kind::variable;
    path.name = &read_path();
    path.slot = variables_.find(path.name->path[0].text);
    return path;
}

const Expr* Parser::read_match() {
    Expr& match = new_expression(Expr::Kind::match, take().place);
    add_part(match, read_expression());
    skip_newlines();
    expect("{");
    const bool was_in_parentheses = std::exchange(is_in_parentheses_, false);
    for (skip_newlines(); !token_.is("}"); skip_newlines()) {
        Element& branch = match.elements.emplace_back();
        branch.place = token_.place;
        if (token_.is_word("_")) {
            take();
        } else {
            branch.key = read_expression();
        }
        expect(":");
        branch.value = read_expression();
        adopt(match, branch.key);
        adopt(match, branch.value);
        match.is_partial = match.is_partial || branch.value->is_partial;
        if (!accept(",")) {
            accept(";");
        }
    }
    is_in_parentheses_ = was_in_parentheses;
    if (match.elements.empty()) {
        fail_expected("a case");
    }
    take();
    return &match;
}

const Expr* Parser::read_new() {
    Expr& create = new_expression(Expr::Kind::create, take().place);
    const std::size_t first = program_.expressions.size();
    create.statement = &read_named_statement(LoneName::entity);
    if (create.statement->kind != Stmt::Kind::entity) {
        fail(create.statement->place, "expected an entity after 'new'.");
    }
    for (std::size_t inner = first; inner < program_.expressions.size(); ++inner) {
        adopt(create, &program_.expressions[inner]);
    }
    return &create;
}

// If there are any.
void Parser::read_arguments(Expr& call) {
    if (!accept("(")) {
        return;
    }
    const bool was_in_parentheses = std::exchange(is_in_parentheses_, true);
    for (skip_newlines(); !token_.is(")"); skip_newlines()) {
        add_part(call, read_expression());
        if (!token_.is(")") && !accept(",")) {
            fail_expected("',' or ')'");
        }
    }
    is_in_parentheses_ = was_in_parentheses;
    take();
}

// In parentheses, as a kind has them, named members do not keep the others.
const Expr* Parser::read_initializer() {
    const Token open = take();
    const std::string_view close = open.is("{") ? "}" : open.is("[") ? "]" : ")";
    Expr& list =
        new_expression(open.is("[") ? Expr::Kind::brackets : Expr::Kind::braces, open.place);
    const bool was_in_parentheses = std::exchange(is_in_parentheses_, false);
    for (skip_newlines(); !token_.is(close); skip_newlines()) {
        const Element& element = list.elements.emplace_back(read_element(list.kind));
        adopt(list, element.key);
        adopt(list, element.value);
        list.is_partial = list.is_partial || element.op != Operator::assign ||
                          (!open.is("(") && (!element.member.empty() || element.value->is_partial));
        const bool ends_line = token_.kind == Token::Kind::newline;
        skip_newlines();
        if (!accept(",") && !ends_line && !token_.is(close)) {
            fail_expected("',' or " + in_quotes(close));
        }
    }
    is_in_parentheses_ = was_in_parentheses;
    take();
    return &list;
}

Element Parser::read_element(Expr::Kind kind) {
    Element element;
    element.place = token_.place;
    const Token start = token_;
    if (kind == Expr::Kind::braces && token_.kind == Token::Kind::word) {
        const Name& member = read_path();
        if (token_.is(":") || token_.is("+=") || token_.is("*=")) {
            element.member = member.path;
            element.op = token_.is(":")    ? Operator::assign
                         : token_.is("+=") ? Operator::add
                                           : Operator::multiply;
            take();
            skip_newlines();
            element.value = token_.is("$") ? &variable_named(member.path.back().text, take().place)
                                           : read_expression();
            return element;
        }
        token_ = start;
    }
    element.value = read_expression();
    if (kind == Expr::Kind::brackets && accept(":")) {
        element.key = std::exchange(element.value, read_expression());
    }
    return element;
}

} // namespace varve::detail::script
