#include <algorithm>
#include <iterator>

#include "lexer.hpp"
#include "syntax.hpp"

namespace varve::detail::query_text {
namespace {

bool is_modifier(const Token& token) noexcept {
    return token.form == Token::Form::name && (token.text == "self" || token.text == "up" ||
                                               token.text == "cascade" || token.text == "desc");
}

bool have_one_source(const Condition& left, const Condition& right) {
    const auto key = [](const Word& word) {
        return word.form == Word::Form::absent
                   ? std::tuple(Word::Form::variable, std::string("this"), std::string())
                   : std::tuple(word.form, word.text, word.lookup);
    };
    return key(left.source) == key(right.source);
}

std::string nearest_of(std::string_view typed, std::initializer_list<std::string_view> names) {
    NearestName nearest(typed);
    for (const std::string_view name : names) {
        nearest.consider(name);
    }
    return nearest.best();
}

class Parser {
public:
    Parser(std::string_view text, const TextQueryOptions& options)
        : tokens_(tokenize(text)),
          max_terms_(std::min(options.max_terms, most_terms)),
          max_nesting_(std::min(options.max_nesting, most_nesting)) {}

    std::vector<TermSyntax> query() {
        std::vector<TermSyntax> terms = list();
        if (peek().form != Token::Form::end) {
            reject(peek().place, "this '}' has no '{'.");
        }
        return terms;
    }

private:
    [[nodiscard]] const Token& peek(std::size_t ahead = 0) const noexcept {
        return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
    }

    [[nodiscard]] Place since(std::size_t begin) const noexcept {
        return {begin, tokens_[at_ - 1].place.end};
    }

    bool take(std::string_view symbol) noexcept {
        const bool found = peek().is(symbol);
        at_ += found ? 1 : 0;
        return found;
    }

    [[noreturn]] void expected(const std::string& what, std::string suggestion = {}) const {
        const bool has_ended = peek().form == Token::Form::end;
        reject(peek().place, "expected " + what + (has_ended ? ", but the query ends." : " here."),
               std::move(suggestion));
    }

    void count_term(Place place) {
        if (++terms_ > max_terms_) {
            reject_excess(place, "terms", max_terms_, "max_terms");
        }
    }

    // The comma is optional after the last term, and after a scope.
    std::vector<TermSyntax> list() {
        std::vector<TermSyntax> terms;
        for (;;) {
            chain(terms);
            const bool is_separated = take(",") || !terms.back().scope.empty();
            if (terms.back().op == Operator::require && !terms.back().scope.empty()) {
                // Braces without a '!' only group.
                std::vector<TermSyntax> inner = std::move(terms.back().scope);
                terms.pop_back();
                std::ranges::move(inner, std::back_inserter(terms));
            }
            if (peek().form == Token::Form::end || peek().is("}")) {
                return terms;
            }
            if (!is_separated) {
                expected("',' or '||'");
            }
        }
    }

    void chain(std::vector<TermSyntax>& terms) {
        const std::size_t first = terms.size();
        term(terms);
        while (take("||")) {
            term(terms);
            for (std::size_t index = first; index < terms.size(); ++index) {
                if (terms[index].op != Operator::require || !terms[index].scope.empty() ||
                    terms.size() != first + 2) {
                    reject(terms[index].place, "a chain of '||' takes only plain terms. To negate "
                                               "all of it, write !{ A || B }.");
                }
            }
            TermSyntax& whole = terms[first];
            for (Condition& condition : terms.back().alternatives) {
                if (!have_one_source(whole.alternatives.front(), condition)) {
                    reject(terms.back().place, "all terms of a chain of '||' need one source.");
                }
                whole.alternatives.push_back(std::move(condition));
            }
            whole.place.end = terms.back().place.end;
            terms.pop_back();
        }
        check_cascade(terms[first]);
    }

    void check_cascade(const TermSyntax& term) {
        for (const Condition& condition : term.alternatives) {
            if (!condition.source.cascade) {
                continue;
            }
            if (term.alternatives.size() > 1 || nesting_ != 0) {
                reject(term.place, "'cascade' cannot be in a chain of '||' or a scope. Use 'up'.");
            }
            if (std::exchange(has_cascade_, true)) {
                reject(term.place, "a query has one order, so only one 'cascade'. Use 'up' here.");
            }
        }
    }

    // Adds one term, or several for `R(a, b, c)`.
    void term(std::vector<TermSyntax>& terms) {
        const std::size_t begin = peek().place.begin;
        count_term(peek().place);
        TermSyntax made;
        made.access = access();
        made.op = prefix();
        std::vector<Condition> further;
        if (peek().is("{")) {
            scope(made);
        } else {
            condition(made, further);
        }
        made.place = since(begin);
        if (made.op >= Operator::and_from) {
            check_list_term(made);
        }
        terms.push_back(made);
        for (Condition& link : further) {
            made.alternatives = {std::move(link)};
            terms.push_back(made);
        }
    }

    Access access() {
        if (!take("[")) {
            return Access::unstated;
        }
        const std::string& text = peek().text;
        const Access stated = text == "in"                         ? Access::in
                              : text == "out" || text == "inout"   ? Access::out
                              : text == "none" || text == "filter" ? Access::none
                                                                   : Access::unstated;
        if (peek().form != Token::Form::name || (stated == Access::unstated && text != "default")) {
            expected("in, out, inout, none or filter",
                     nearest_of(text, {"in", "out", "inout", "none", "filter"}));
        }
        ++at_;
        if (!take("]")) {
            expected("']'");
        }
        return stated;
    }

    Operator prefix() {
        if (take("!")) {
            return Operator::exclude;
        }
        if (take("?")) {
            return Operator::optional;
        }
        if (peek().form != Token::Form::name || !peek(1).is("|")) {
            return Operator::require;
        }
        const std::string& text = peek().text;
        if (text == "toggle" || text == "auto_override") {
            reject(peek().place, "Varve has no '" + text + "' flag. Name the component alone.");
        }
        const Operator op = text == "and"   ? Operator::and_from
                            : text == "or"  ? Operator::or_from
                            : text == "not" ? Operator::not_from
                                            : Operator::require;
        at_ += op != Operator::require ? 2 : 0;
        return op;
    }

    static void check_list_term(const TermSyntax& term) {
        if (term.alternatives.size() != 1 || term.alternatives[0].first.form != Word::Form::name ||
            term.alternatives[0].second.form != Word::Form::absent) {
            reject(term.place, "'and|', 'or|' and 'not|' take the name of one entity.");
        }
        if (term.access == Access::in || term.access == Access::out) {
            reject(term.place, "'and|', 'or|' and 'not|' give no values to read or write.");
        }
    }

    void scope(TermSyntax& term) {
        const Place opening = peek().place;
        if (term.op != Operator::require && term.op != Operator::exclude) {
            reject(opening, "a scope takes no operator but '!'.");
        }
        if (++nesting_ > max_nesting_) {
            reject_excess(opening, "nested scopes", max_nesting_, "max_nesting");
        }
        ++at_;
        term.scope = list();
        if (!take("}")) {
            reject(opening, "this '{' has no '}'.");
        }
        --nesting_;
    }

    void condition(TermSyntax& term, std::vector<Condition>& further) {
        Condition made;
        const bool is_pair = take("(");
        made.first = word(is_pair ? "a relation" : "a term");
        if (!is_pair && (peek().is("==") || peek().is("!=") || peek().is("~="))) {
            comparison(term, std::move(made.first));
            return;
        }
        if (made.first.form == Word::Form::nobody) {
            reject(made.first.place, "'#0' is no component or relation.");
        }
        exactness(made.first);
        if (is_pair && !peek().is(",")) {
            expected("',' and the pair's target");
        }
        if (!is_pair && !take("(")) {
            term.alternatives.push_back(std::move(made));
            return;
        }
        if (!is_pair) {
            source(made);
        }
        if (take(",")) {
            made.second = target();
        }
        term.alternatives.push_back(made);
        if (made.second.form != Word::Form::absent) {
            more_targets(term, made, further);
        }
        if (!take(")")) {
            expected("')'");
        }
    }

    // `R(a, b, c)` is `R(a, b), R(b, c)`, and `R(a, b || c)` is `R(a, b) || R(a, c)`.
    void more_targets(TermSyntax& term, Condition last, std::vector<Condition>& further) {
        if (peek().is("||") && term.op != Operator::require) {
            reject(peek().place, "a chain of '||' takes only plain terms.");
        }
        while (take("||")) {
            count_term(peek().place);
            last.second = target();
            term.alternatives.push_back(last);
        }
        while (term.alternatives.size() == 1 && take(",")) {
            count_term(peek().place);
            last.source = std::exchange(last.second, target());
            last.source.self = false;
            last.relation = {};
            further.push_back(last);
        }
    }

    void comparison(TermSyntax& term, Word left) {
        const Token& sign = tokens_[at_++];
        if (term.op != Operator::require) {
            reject(sign.place, "a comparison takes no other operator.");
        }
        if (left.form != Word::Form::variable) {
            reject(left.place, "the left side of '" + sign.text + "' must be a variable.");
        }
        Condition made{sign.is("~=") ? Condition::Form::contains : Condition::Form::equals,
                       std::move(left)};
        if (peek().form == Token::Form::string) {
            made.second = {Word::Form::string, peek().text, {}, peek().place};
            ++at_;
        } else if (sign.is("~=")) {
            expected("a string in quotes");
        } else {
            made.second = word("a name, a variable or a string");
        }
        if (made.second.form == Word::Form::variable && made.second.text == made.source.text &&
            made.second.lookup == made.source.lookup) {
            reject(made.second.place, "both sides of the comparison are the same.");
        }
        const bool is_inverted = sign.is("~=") && made.second.text.starts_with('!');
        made.second.text.erase(0, is_inverted ? 1 : 0);
        term.op = is_inverted || sign.is("!=") ? Operator::exclude : Operator::require;
        term.alternatives.push_back(std::move(made));
    }

    void source(Condition& made) {
        Word& from = made.source;
        if (peek().is(")")) {
            from.form = Word::Form::nobody;
            return;
        }
        if (!is_modifier(peek())) {
            from = word("a source");
            if (!take("|")) {
                return;
            }
        }
        const std::size_t begin = peek().place.begin;
        do {
            if (!is_modifier(peek())) {
                expected("self, up, cascade or desc",
                         nearest_of(peek().text, {"self", "up", "cascade", "desc"}));
            }
            const std::string& text = tokens_[at_++].text;
            from.self = from.self || text == "self";
            from.cascade = from.cascade || text == "cascade";
            from.descending = from.descending || text == "desc";
            from.up = from.up || from.cascade || text == "up";
        } while (take("|"));
        if (from.descending && !from.cascade) {
            reject(since(begin), "'desc' needs 'cascade'.", "cascade|desc");
        }
        if (peek().form == Token::Form::name) {
            made.relation = word("a relation");
            if (!from.up) {
                reject(made.relation.place, "a relation to follow needs 'up' or 'cascade'.");
            }
        }
    }

    Word target() {
        Word made = word("a target");
        exactness(made);
        return made;
    }

    void exactness(Word& made) {
        if (!take("|")) {
            return;
        }
        if (peek().form != Token::Form::name || peek().text != "self") {
            expected(is_modifier(peek()) ? "'self', as only a source can be traversed," : "'self'");
        }
        ++at_;
        made.self = true;
    }

    Word word(const std::string& what) {
        const Token& token = peek();
        Word made{Word::Form::name, token.text, {}, token.place};
        if (token.is("*") || token.is("_")) {
            made.form = token.is("*") ? Word::Form::all : Word::Form::any;
        } else if (token.form == Token::Form::variable) {
            split_variable(made);
        } else if (token.form != Token::Form::name) {
            expected(what);
        } else if (token.text == "#0") {
            made.form = Word::Form::nobody;
        }
        ++at_;
        return made;
    }

    static void split_variable(Word& made) {
        made.form = Word::Form::variable;
        if (made.text.empty()) {
            reject(made.place, "a variable needs a name. A singleton needs no source at all.");
        }
        const std::size_t dot = made.text.find('.');
        if (dot == 0 || made.text.ends_with('.') || made.text.find("..") != std::string::npos) {
            reject(made.place, "a dot in a variable needs a name on each side.");
        }
        if (dot != std::string::npos) {
            made.lookup = made.text.substr(dot + 1);
            made.text.resize(dot);
        }
    }

    std::vector<Token> tokens_;
    std::size_t max_terms_;
    std::size_t max_nesting_;
    std::size_t at_ = 0;
    std::size_t terms_ = 0;
    std::size_t nesting_ = 0;
    bool has_cascade_ = false;
};

} // namespace

std::vector<TermSyntax> parse(std::string_view text, const TextQueryOptions& options) {
    if (text.size() > options.max_bytes) {
        reject_excess({options.max_bytes, text.size()}, "bytes", options.max_bytes, "max_bytes");
    }
    return Parser(text, options).query();
}

} // namespace varve::detail::query_text
