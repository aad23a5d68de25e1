#include "handles.hpp"

namespace varve::c_api {
namespace {

constexpr Use uses[] = {Use::read,        Use::write, Use::optional_read, Use::optional_write,
                        Use::from_parent, Use::with,  Use::without,       Use::any_of,
                        Use::changed,     Use::added};

Term to_term(const VarveTerm& term) {
    return {to_id(term.component), meaning(uses, term.use, "terms.use"), term.clause};
}

} // namespace

DynamicQuery make_query(World& world, const VarveQueryDesc& desc) {
    const Converted<Term> terms(array(desc.terms, desc.term_count, "terms"), to_term);
    const DynamicQuery query = world.query(terms.items());
    return desc.parents_first ? query.parents_first() : query;
}

} // namespace varve::c_api

using namespace varve::c_api;

VarveStatus varve_query_create(VarveWorld* world, const VarveQueryDesc* desc, VarveQuery** query) {
    return guarded(__func__, [&] {
        VarveQuery*& made = result(query, "query");
        varve::DynamicQuery rows = make_query(world_of(world), described(desc, "desc"));
        made = make_handle<VarveQuery>(world->memory, world, std::move(rows));
    });
}

VarveStatus varve_query_destroy(VarveQuery* query) {
    return guarded(__func__, [&] { destroy_handle(query, "query"); });
}

VarveStatus varve_query_each_span(const VarveQuery* query, VarveSpanFn visit, void* user) {
    return guarded(__func__, [&] {
        const InUse in_use(required(query, "query").owner, query);
        required(visit, "visit");
        const CallbackCheck check("the callback");
        query->query.each_span([visit, user, &check](std::span<const varve::Entity> rows,
                                                     std::span<void* const> columns) {
            const VarveSpan span = span_of(rows, columns);
            check(visit(&span, user));
        });
    });
}

VarveStatus varve_query_count(const VarveQuery* query, size_t* count) {
    return guarded(__func__, [&] {
        size_t& answer = result(count, "count");
        answer = required(query, "query").query.count();
    });
}
