// Random queries on random worlds, beside a search that tries every entity in the order of the
// text.
#include <array>
#include <random>

#include <gtest/gtest.h>

#include "town.hpp"

namespace varve::query_test {
namespace {

constexpr std::size_t population = 7;
constexpr std::array tag_names = {"Red", "Green", "Blue"};
constexpr std::array relation_names = {"Likes", "In", "Near", "ChildOf"};
constexpr std::array variable_names = {"this", "a", "b"};

using Bindings = std::array<Entity, variable_names.size()>;
using Rng = std::mt19937;

// A place is a variable's index, or beyond those an entity's.
struct Piece {
    enum class Form { component, either, pair, differs, none_of } form = Form::component;
    char op = ' ';
    std::size_t source = 0;
    std::size_t target = 0;
    const char* id = nullptr;
    const char* other = nullptr; // The second of `either`, or the relation that a component climbs.
    std::vector<Piece> scope{};
};

World random_world(Rng& rng) {
    World world;
    world.component({.name = "Blue", .storage = Storage::sparse});
    world.relations().define(tag(world, "In"), {.transitive = true});
    world.relations().define(tag(world, "Near"), {.symmetric = true});
    std::vector<Entity> all;
    for (std::size_t index = 0; index < population; ++index) {
        const Entity entity = world.spawn();
        world.names().set(entity, 'e' + std::to_string(index));
        for (const char* name : tag_names) {
            if (const ComponentId id = tag(world, name); rng() % 2 == 0) {
                world.add(entity, id);
                rng() % 5 == 0 ? world.disable(entity, id) : void();
            }
        }
        rng() % 7 == 0 ? world.add<Disabled>(entity) : void();
        if (index != 0 && rng() % 3 != 0) {
            world.hierarchy().attach(entity, all[rng() % index]);
        }
        all.push_back(entity);
    }
    for (std::size_t pair = 0; pair < 21; ++pair) {
        const Entity source = all[rng() % population];
        world.relations().add(source, tag(world, relation_names[pair % 3]),
                              all[rng() % population]);
    }
    return world;
}

// `known` has a bit for each variable that an earlier term has.
std::vector<Piece> random_pieces(Rng& rng, unsigned known, int depth) {
    const auto place = [&] { return rng() % 6 != 0 ? rng() % 3 : 3 + rng() % population; };
    const auto is_known = [&](std::size_t at) { return at >= 3 || (known >> at & 1U) != 0; };
    std::vector<Piece> pieces(1 + rng() % (depth == 0 ? 4 : 2));
    for (Piece& piece : pieces) {
        piece = {Piece::Form::component, "   !?"[rng() % 5], place(), place(),
                 tag_names[rng() % 3]};
        const auto choice = rng() % 10;
        if (choice == 0) {
            piece.other = relation_names[rng() % 4];
        } else if (choice == 1) {
            piece = {Piece::Form::either, ' ', piece.source, 0, piece.id, tag_names[rng() % 3]};
        } else if (choice == 2 && piece.source < 3 && piece.source != piece.target &&
                   is_known(piece.source) && is_known(piece.target)) {
            piece.form = Piece::Form::differs;
        } else if (choice == 3 && depth < 2 && is_known(0)) {
            piece.form = Piece::Form::none_of;
            piece.scope = random_pieces(rng, known, depth + 1);
            continue;
        } else if (choice >= 5) {
            piece.form = Piece::Form::pair;
            piece.id = relation_names[rng() % 4];
            piece.op = piece.op == '!' && piece.target == 0 && !is_known(0) ? ' ' : piece.op;
            known |= piece.op != '!' ? 1U << piece.target : 0;
        }
        known |= 1U << piece.source;
    }
    return pieces;
}

class Oracle {
public:
    explicit Oracle(const World& world) : world_(world) {
        world.each([this](Entity entity, const Disabled*) { all_.push_back(entity); });
    }

    [[nodiscard]] std::string text(const std::vector<Piece>& pieces) const {
        const auto word = [this](std::size_t at) {
            return at < 3 ? std::string("$") + variable_names[at]
                          : world_.names().path(all_[at - 3]);
        };
        std::string whole;
        for (const Piece& piece : pieces) {
            const std::string from = '(' + word(piece.source);
            switch (piece.form) {
            case Piece::Form::component:
                whole += piece.op + (piece.id + from) +
                         (piece.other != nullptr ? std::string("|up ") + piece.other : "") + ')';
                break;
            case Piece::Form::either:
                whole += piece.id + from + ") || " + piece.other + from + ')';
                break;
            case Piece::Form::pair:
                whole += piece.op + (piece.id + from) + ", " + word(piece.target) + ')';
                break;
            case Piece::Form::differs:
                whole += word(piece.source) + " != " + word(piece.target);
                break;
            case Piece::Form::none_of:
                whole += "!{" + text(piece.scope) + '}';
                break;
            }
            whole += ',';
        }
        return whole;
    }

    // A variable that is in `tried` and has no value was left unset by an optional term.
    void solve(std::span<const Piece> pieces, Bindings values, unsigned tried,
               std::vector<Bindings>& rows) const {
        if (pieces.empty()) {
            rows.push_back(values);
            return;
        }
        const Piece& piece = pieces.front();
        const unsigned mentioned = mentions(piece);
        const bool is_filter = piece.op == '!' || piece.form == Piece::Form::none_of;
        unsigned unset = 0;
        for (unsigned variable = 0; variable < 3; ++variable) {
            unset |= values[variable] ? 0 : 1U << variable;
        }
        const bool is_skipped = (mentioned & tried & unset) != 0;
        const bool has_open_source = piece.form != Piece::Form::none_of && piece.source < 3 &&
                                     (tried >> piece.source & 1U) == 0;
        if (has_open_source && (!is_skipped || piece.op != ' ' || piece.source == 0)) {
            for (const Entity entity : all_) {
                values[piece.source] = entity;
                if (piece.source != 0 || !world_.has<Disabled>(entity)) {
                    solve(pieces, values, tried | 1U << piece.source, rows);
                }
            }
            return;
        }
        std::vector<Bindings> found =
            is_skipped ? std::vector<Bindings>() : matches(piece, values, tried);
        if (is_filter && piece.form != Piece::Form::differs) {
            found.assign(found.empty() ? 1 : 0, values);
        } else {
            tried |= mentioned;
        }
        if (found.empty() &&
            (is_skipped || (piece.op == '?' && piece.form != Piece::Form::differs && !is_filter))) {
            found.push_back(values);
        }
        for (const Bindings& next : found) {
            solve(pieces.subspan(1), next, tried, rows);
        }
    }

private:
    static unsigned mentions(const Piece& piece) {
        unsigned bits = 0;
        for (const Piece& inner : piece.scope) {
            bits |= mentions(inner);
        }
        const bool has_target =
            piece.form == Piece::Form::pair || piece.form == Piece::Form::differs;
        return piece.scope.empty()
                   ? (1U << piece.source | (has_target ? 1U << piece.target : 0)) & 7U
                   : bits;
    }

    [[nodiscard]] std::vector<Bindings> matches(const Piece& piece, Bindings values,
                                                unsigned tried) const {
        std::vector<Bindings> found;
        if (piece.form == Piece::Form::none_of) {
            solve(piece.scope, values, tried, found);
            return found;
        }
        const auto value = [&](std::size_t at) { return at < 3 ? values[at] : all_[at - 3]; };
        const Entity source = value(piece.source);
        if (piece.form == Piece::Form::pair) {
            const Entity wanted = value(piece.target);
            for (const Entity target : all_) {
                if ((!wanted || wanted == target) && is_linked(source, piece.id, target)) {
                    found.push_back(values);
                    piece.target < 3 ? void(found.back()[piece.target] = target) : void();
                }
            }
        } else if (piece.form == Piece::Form::differs ? source != value(piece.target)
                   : piece.form == Piece::Form::either
                       ? has(source, piece.id) || has(source, piece.other)
                   : piece.other != nullptr ? has_above(source, piece)
                                            : has(source, piece.id)) {
            found.push_back(values);
        }
        return found;
    }

    [[nodiscard]] bool has(Entity entity, const char* name) const {
        return world_.enabled(entity, world_.find_component(name));
    }

    [[nodiscard]] bool has_above(Entity entity, const Piece& piece) const {
        const auto has_it = [&](Entity above) { return has(above, piece.id); };
        const ComponentId id = world_.find_component(piece.other);
        return id ? std::ranges::any_of(world_.relations().reachable_targets(entity, id), has_it)
                  : std::ranges::any_of(world_.hierarchy().ancestors(entity), has_it);
    }

    [[nodiscard]] bool is_linked(Entity source, const char* relation, Entity target) const {
        const ComponentId id = world_.find_component(relation);
        return id ? world_.relations().has(source, id, target)
                  : world_.hierarchy().parent(source) == target;
    }

    const World& world_;
    std::vector<Entity> all_;
};

TEST(TextQuery, AgreesWithANaiveSearch) {
    std::size_t nonempty = 0;
    for (unsigned seed = 0; seed < 20; ++seed) {
        Rng rng(seed);
        World world = random_world(rng);
        const Snapshot frozen = snapshot(world);
        const Oracle oracle(world);
        for (int round = 0; round < 40; ++round) {
            const std::vector<Piece> pieces = random_pieces(rng, 0, 0);
            const std::string text = oracle.text(pieces);
            std::vector<Bindings> expected;
            oracle.solve(pieces, {}, 0, expected);

            const TextQuery query = TextQuery::compile(world, text).value();
            std::vector<Bindings> rows;
            const auto add = [&](const QueryRow& row) {
                rows.push_back({row.entity()});
                for (const std::string& name : query.variables()) {
                    rows.back()[name == "a" ? 1 : 2] = row.variable(name).entity;
                }
            };
            (round % 2 == 0 ? query.each(world, add) : query.each(frozen, add)).value();
            std::ranges::sort(rows);
            std::ranges::sort(expected);
            ASSERT_TRUE(rows == expected) << "seed " << seed << ": " << text << " gave "
                                          << rows.size() << " rows, for " << expected.size();
            ASSERT_EQ(query.count(world).value(), expected.size()) << text;
            nonempty += rows.empty() ? 0U : 1U;
        }
    }
    EXPECT_GT(nonempty, 300U);
}

} // namespace
} // namespace varve::query_test
