// The statements that make an entity or give it something. Most start with a name, and only what
// follows tells them apart.
#include "syntax/parser.hpp"

namespace varve::detail::script {

Id Parser::read_id() {
    if (!accept("(")) {
        return {read_name(Naming::reference)};
    }
    Id id{read_name(Naming::reference)};
    expect(",");
    id.second = read_name(Naming::reference);
    expect(")");
    return id;
}

const Stmt* Parser::read_pair_statement() {
    Stmt& statement = new_statement(Stmt::Kind::give, token_.place);
    statement.id = read_id();
    if (accept(":")) {
        statement.id.value = read_expression();
    } else if (token_.is("{")) {
        statement.kind = Stmt::Kind::pair_scope;
        statement.body = read_block();
    }
    return &statement;
}

Stmt& Parser::read_named_statement(LoneName lone) {
    Stmt& statement = new_statement(Stmt::Kind::entity, token_.place);
    if (accept("$")) {
        if (at_scope()) {
            skip_newlines();
        }
        read_entity(statement);
        statement.kind = Stmt::Kind::singleton;
        return statement;
    }
    if (token_.is("{")) {
        statement.body = read_block();
        return statement;
    }
    if (!at_name()) {
        fail_expected("a statement");
    }

    const Token start = token_;
    const Name* const first = read_name(Naming::reference);
    if (at_name() || token_.is("(")) {
        statement.id.first = first;
        statement.name = at_name() ? read_entity_name() : nullptr;
    } else if (token_.is(":") ? !at_bases()
                              : lone == LoneName::tag && at_statement_end() && !at_scope()) {
        statement.kind = Stmt::Kind::give;
        statement.id = {first, nullptr, accept(":") ? read_expression() : nullptr};
        return statement;
    } else {
        token_ = start;
        statement.name = read_entity_name();
        if (at_scope()) {
            skip_newlines();
        }
    }
    read_entity(statement);
    return statement;
}

// Null for `_` and for "".
const Name* Parser::read_entity_name() {
    const Name* const name = read_name(Naming::declaration);
    if (name->path.size() == 1 && (name->path[0].text == "_" || name->path[0].text.empty())) {
        return nullptr;
    }
    Unit& unit = variables_.unit();
    unit.has_computed_names = unit.has_computed_names || name->path.empty();
    for (const Segment& segment : name->path) {
        unit.entity_names.insert(segment.text);
    }
    return name;
}

// All that follows the name.
void Parser::read_entity(Stmt& entity) {
    if (accept(":")) {
        do {
            entity.bases.push_back(read_name(Naming::reference));
        } while (accept(","));
    }
    if (entity.id.first != nullptr && token_.is("(")) {
        entity.id.value = read_initializer();
    }
    if (accept("=")) {
        read_assignment(entity);
    } else if (token_.is("{") ||
               (entity.id.first == nullptr && !entity.bases.empty() && at_scope())) {
        entity.body = read_block();
    }
}

// `e = Position: {1, 2}`, or `e = 1, 2` for the default component.
void Parser::read_assignment(Stmt& entity) {
    if (at_typed_value()) {
        Stmt& give = new_statement(Stmt::Kind::give, token_.place);
        give.id = read_id();
        expect(":");
        give.id.value = read_expression();
        entity.body.push_back(&give);
        return;
    }
    Expr& values = new_expression(Expr::Kind::braces, token_.place);
    do {
        values.elements.push_back(read_element(Expr::Kind::braces));
        adopt(values, values.elements.back().value);
    } while (accept(",") && !at_statement_end());
    entity.value = &values;
}

// The brace may be on a later line.
bool Parser::at_scope() const {
    Token next = token_;
    while (next.kind == Token::Kind::newline) {
        next = lexer_.token_at(next.end());
    }
    return next.is("{");
}

// At a colon: is it `ship : Base {}`, or `Mass: weight`? Names that end the statement are bases
// only if the colon has a space before it.
bool Parser::at_bases() {
    const Token colon = take();
    bool is_base = at_name() && !token_.is_word("match") && !token_.is_word("new");
    if (is_base) {
        const Token first = take();
        const bool is_word = first.kind == Token::Kind::word && variables_.find(first.text) == none;
        while (token_.is(".") && peek().kind == Token::Kind::word) {
            take();
            take();
        }
        is_base = token_.is("{") || token_.is(",") ||
                  (is_word && colon.follows_space && at_statement_end());
    }
    token_ = colon;
    return is_base;
}

// Whether a path or a pair of names comes next, and then a colon.
bool Parser::at_typed_value() {
    const Token start = token_;
    const bool is_pair = accept("(");
    const bool has_name = at_name() && !token_.is_word("match") && !token_.is_word("new");
    while (at_name() || token_.is(".") || (is_pair && token_.is(","))) {
        take();
    }
    const bool is_typed = has_name && (!is_pair || accept(")")) && token_.is(":");
    token_ = start;
    return is_typed;
}

} // namespace varve::detail::script
