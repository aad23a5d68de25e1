// A libFuzzer target for text queries.
#include <filesystem>

#include <varve/history.hpp>

#include "fuzz.hpp"
#include "query_text/town.hpp"

namespace varve::fuzz {
namespace {

using query_test::town;

constexpr std::uint64_t step_limit = 5000;

// Empty if it ran out of steps.
template <class State>
std::optional<std::size_t> read_all(const TextQuery& query, const State& state) {
    std::size_t rows = 0;
    const auto read = [&](const QueryRow& row) {
        ++rows;
        for (const std::string& name : query.variables()) {
            const Entity entity = row.variable(name).entity;
            require(!entity || state.alive(entity), "a variable holds a live entity");
        }
        for (std::size_t term = 0; term < query.terms().size(); ++term) {
            const QueryField field = row.field(term);
            require(field || field.value == nullptr, "only a term that matched has a value");
        }
    };
    const Result<void> done = query.each(state, read, {.max_steps = step_limit});
    require(done || done.error().code == Errc::limit_reached, "what compiles runs");
    return done ? std::optional(rows) : std::nullopt;
}

} // namespace

void write_seeds(const std::filesystem::path& corpus) {
    for (const char* text : {
             "[in] Spot, ?Pace, !Wet, Folk || Part, gear.Armour(self), ?Prefab",
             "(Likes, $x), !{ Fears($x, $y), !Wet($y) }, $this != $x",
             "$r($this, *), (_, dog), ?Likes(_, $this), $c(bo)",
             "Part, ?Spot(cascade|desc), Leash(self|up ChildOf), !Part($this.nail)",
             "(In, $x|self) || (Near, $y), In($x, land), IsA(kay, $z), Beast|self(bear)",
             "and|Knight, not|Zoë, or|ada($x), Weather // a comment",
             R"($x == "ada" || $x == dog, $this ~= "!o", (Leash.holder, $x), (ChildOf, #0))",
             "Likes($a, $b, $c), Likes($this, bo || dog), Folk(), Spot(#1v1|up In)",
         }) {
        add_seed(corpus, text);
    }
}

void try_input(std::string_view input) {
    static World world = town();
    static const Snapshot frozen = snapshot(world);
    QueryDiagnostic where;
    const Result<TextQuery> query = TextQuery::compile(world, input, {.diagnostic = &where});
    if (!query) {
        require(where.line != 0 && where.offset + where.size <= input.size(),
                "an error has a place in the text");
        return;
    }
    const std::optional<std::size_t> rows = read_all(query.value(), world);
    const std::optional<std::size_t> frozen_rows = read_all(query.value(), frozen);
    require(!rows || !frozen_rows || rows == frozen_rows, "a snapshot gives what its world does");
    if (const Result<DynamicQuery> typed = query.value().to_dynamic(world); typed && rows) {
        // A term that writes does not see a shared value.
        const bool may_write = input.find("out") != std::string_view::npos;
        require(may_write || typed.value().count() == rows, "both engines give the same rows");
    }
}

} // namespace varve::fuzz
