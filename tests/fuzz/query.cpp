// A libFuzzer target for text queries. Its last argument is a corpus, which it seeds.
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include <varve/history.hpp>

#include "query_text/town.hpp"

namespace varve::query_test {
namespace {

constexpr std::uint64_t step_limit = 5000;

void require(bool holds, const char* promise) {
    if (!holds) {
        std::fprintf(stderr, "broken promise: %s\n", promise);
        std::abort();
    }
}

void write_seeds(const std::filesystem::path& folder) {
    std::filesystem::create_directories(folder);
    int count = 0;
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
        std::ofstream(folder / ("seed-" + std::to_string(count++))) << text;
    }
}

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

void try_text(std::string_view text) {
    static World world = town();
    static const Snapshot frozen = snapshot(world);
    QueryDiagnostic where;
    const Result<TextQuery> query = TextQuery::compile(world, text, {.diagnostic = &where});
    if (!query) {
        require(where.line != 0 && where.offset + where.size <= text.size(),
                "an error has a place in the text");
        return;
    }
    const std::optional<std::size_t> rows = read_all(query.value(), world);
    const std::optional<std::size_t> frozen_rows = read_all(query.value(), frozen);
    require(!rows || !frozen_rows || rows == frozen_rows, "a snapshot gives what its world does");
    if (const Result<DynamicQuery> typed = query.value().to_dynamic(world); typed && rows) {
        // A term that writes does not see a shared value.
        const bool may_write = text.find("out") != std::string_view::npos;
        require(may_write || typed.value().count() == rows, "both engines give the same rows");
    }
}

} // namespace
} // namespace varve::query_test

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chooses these names.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
    const char* const last = (*arguments)[*count - 1];
    if (*count > 1 && last[0] != '-' && !std::filesystem::is_regular_file(last)) {
        varve::query_test::write_seeds(last);
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    varve::query_test::try_text({reinterpret_cast<const char*>(data), size});
    return 0;
}
// NOLINTEND(readability-identifier-naming)
