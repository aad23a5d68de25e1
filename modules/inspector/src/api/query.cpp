#include "query.hpp"

#include "reads.hpp"
#include "values.hpp"

namespace varve::detail::inspector {

namespace {

[[noreturn]] void refuse_query(const Failure& failure, const QueryDiagnostic& diagnostic) {
    const bool is_limit = failure.code == Errc::limit_reached;
    Refusal refusal(is_limit ? 422 : 400, is_limit ? "limit_reached" : "invalid_query",
                    diagnostic.reason.empty() ? failure.message : diagnostic.reason);
    if (diagnostic.line != 0) {
        refusal.place = {diagnostic.offset, diagnostic.size, diagnostic.suggestion};
    }
    throw Refusal(refusal);
}

void write_query_id(Json& json, const Snapshot& snapshot, const QueryId& id) {
    if (id.entity) {
        write_label(json, snapshot, id.entity);
    } else {
        id ? json.text(id.name) : json.null();
    }
}

void write_field(Json& json, const Snapshot& snapshot, const QueryField& field) {
    if (!field) {
        json.null();
        return;
    }
    json.object([&] {
        json.key("component").text(field.first.name);
        write_query_id(json.key("target"), snapshot, field.second);
        write_value_members(json, field.schema, field.value);
    });
}

void write_row(Json& json, const Snapshot& snapshot, const TextQuery& query, const QueryRow& row) {
    json.object([&] {
        write_label(json.key("entity"), snapshot, row.entity());
        json.key("variables").list(query.variables(), [&](const std::string& name) {
            write_query_id(json, snapshot, row.variable(name));
        });
        json.key("fields").array([&] {
            for (std::size_t term = 0; term != query.terms().size(); ++term) {
                write_field(json, snapshot, row.field(term));
            }
        });
    });
}

} // namespace

TextQuery compile_query(const Snapshot& snapshot, std::string_view text) {
    QueryDiagnostic diagnostic;
    const Result<TextQuery> query = TextQuery::compile(snapshot, text, {.diagnostic = &diagnostic});
    if (!query) {
        refuse_query(query.error(), diagnostic);
    }
    return query.value();
}

void run_query(const Reading& reading, const TextQuery& query,
               const std::function<bool(const QueryRow&)>& callback) {
    const Result<void> ran = query.each(reading.snapshot(), callback,
                                        {.keep_going = [&] { return reading.has_time(); }});
    if (!ran && ran.error().code == Errc::limit_reached) {
        throw Refusal(422, "limit_reached",
                      "the query was stopped for taking too long. Add terms that narrow it.");
    }
    if (!ran) {
        refuse_query(ran.error(), {});
    }
}

void write_query(Reading& reading, Json& json) {
    const Snapshot& snapshot = reading.snapshot();
    const TextQuery query = compile_query(snapshot, reading.text("text"));
    const auto write_text = [&json](const std::string& text) { json.text(text); };
    json.key("terms").list(query.terms(), write_text);
    json.key("variables").list(query.variables(), write_text);

    Pager pager = reading.pager();
    json.key("rows").array([&] {
        run_query(reading, query, [&](const QueryRow& row) {
            if (pager.take()) {
                write_row(json, snapshot, query, row);
            }
            return !pager.has_counted_enough();
        });
    });
    json.key("more").flag(pager.has_more());
    json.key("total").count(pager.seen());
    json.key("exact").flag(!pager.has_counted_enough());
}

} // namespace varve::detail::inspector
