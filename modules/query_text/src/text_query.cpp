// The edge of the module, where a `Problem` becomes a `Result`.
#include <algorithm>

#include <varve/query_text.hpp>

#include "evaluator.hpp"
#include "typed_terms.hpp"

namespace varve {
namespace {

namespace query_text = detail::query_text;

Result<std::size_t> run_on(const query_text::Compiled& query, const query_text::Subject& subject,
                           const query_text::Evaluator::Visitor* visitor,
                           const QueryRunOptions& options) {
    try {
        return query_text::Evaluator(query, subject, options).run(visitor);
    } catch (const query_text::Problem& problem) {
        return describe(problem, query.name, query.text, options.diagnostic);
    }
}

Result<void> without_count(const Result<std::size_t>& rows) {
    return rows ? Result<void>() : rows.error();
}

} // namespace

Result<TextQuery> TextQuery::compile(const World& world, std::string_view text,
                                     const TextQueryOptions& options) {
    return compile_for(Subject(world), text, options);
}

Result<TextQuery> TextQuery::compile(const Snapshot& snapshot, std::string_view text,
                                     const TextQueryOptions& options) {
    return compile_for(Subject(snapshot), text, options);
}

Result<TextQuery> TextQuery::compile_for(const Subject& subject, std::string_view text,
                                         const TextQueryOptions& options) {
    try {
        const auto query = std::make_shared<Compiled>();
        query->syntax = query_text::parse(text, options);
        query->name = options.name;
        query->text = text;
        query->max_variables = std::min(options.max_variables, query_text::most_variables);
        for (const query_text::TermSyntax& term : query->syntax) {
            query->terms.emplace_back(
                text.substr(term.place.begin, term.place.end - term.place.begin));
        }
        query_text::Catalog catalog(subject);
        query_text::Program program = resolve(*query, catalog, query_text::Unknown::is_an_error);
        bind_variables(program, *query, {});
        for (const auto& [name, variable] : program.variables) {
            if (variable != query_text::this_variable && !name.starts_with('_')) {
                query->variables.emplace_back(name);
            }
        }
        return TextQuery(query);
    } catch (const query_text::Problem& problem) {
        return describe(problem, options.name, text, options.diagnostic);
    }
}

// Each run holds the query and its snapshot, which the callback may destroy or reassign.
Result<void> TextQuery::visit(const World& world, const Visitor& visitor,
                              const QueryRunOptions& options) const {
    return without_count(run_on(*std::shared_ptr(compiled_), Subject(world), &visitor, options));
}

Result<void> TextQuery::visit(const Snapshot& snapshot, const Visitor& visitor,
                              const QueryRunOptions& options) const {
    return without_count(
        run_on(*std::shared_ptr(compiled_), Subject(Snapshot(snapshot)), &visitor, options));
}

Result<std::size_t> TextQuery::count(const World& world, const QueryRunOptions& options) const {
    return run_on(*compiled_, Subject(world), nullptr, options);
}

Result<std::size_t> TextQuery::count(const Snapshot& snapshot,
                                     const QueryRunOptions& options) const {
    return run_on(*compiled_, Subject(snapshot), nullptr, options);
}

Result<DynamicQuery> TextQuery::to_dynamic(World& world) const {
    // The query must know these two before any entity has them.
    world.component<Prefab>();
    world.component<Disabled>();
    try {
        const Subject subject(world);
        query_text::Catalog catalog(subject);
        query_text::Program program =
            resolve(*compiled_, catalog, query_text::Unknown::is_an_error);
        bind_variables(program, *compiled_, {});
        return to_dynamic_query(program, catalog, world);
    } catch (const query_text::Problem& problem) {
        return describe(problem, compiled_->name, compiled_->text, nullptr);
    }
}

std::span<const std::string> TextQuery::terms() const noexcept {
    return compiled_->terms;
}

std::span<const std::string> TextQuery::variables() const noexcept {
    return compiled_->variables;
}

} // namespace varve
