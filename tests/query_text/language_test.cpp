#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "town.hpp"

namespace varve::query_test {
namespace {

using Cases = std::initializer_list<std::pair<const char*, const char*>>;

void expect_rows(Cases cases) {
    World world = town();
    const Snapshot frozen = snapshot(world);
    for (const auto& [text, rows] : cases) {
        EXPECT_EQ(rows_of(world, text), rows) << text;
        EXPECT_EQ(rows_of(frozen, text), rows) << text << " in a snapshot";
    }
}

TEST(Language, CombinesTermsWithOperators) {
    expect_rows({
        {"Spot, Pace", "ada dog"},
        {"Folk, !Pace", "Zoë bo"},
        {"Pace || Wet", "ada bo dog"},
        {"Folk, Pace || Wet", "ada bo"},
        {"Wet, ?Pace", "bo dog"},
        {"!Pace, Folk", "Zoë bo"},
        {"[in] Spot, [out] Pace, [none] Folk,", "ada"},
        {"Folk, Unused", ""},
        {"Wet, !Unused, Pace()", "bo dog"},
        {"and|Knight", "kay tor"},
        {"Folk, not|Knight", "Zoë"},
        {"Wet, or|Zoë", "bo"},
        {"and|Zoë", "Zoë ada"},
    });
}

TEST(Language, HidesPrefabsAndDisabledEntitiesOnlyFromThis) {
    expect_rows({
        {"gear.Armour", "kay tor"},
        {"gear.Armour, ?Prefab", "Knight kay tor"},
        {"Spot, Disabled", "ghost"},
        {"gear.Armour($x)", "-/Knight -/kay -/tor"},
        {"Spot(ghost)", "-"},
        {"$this == ghost, Spot", "ghost"},
        {"Spot, $this == ghost", ""},
    });
}

TEST(Language, MatchesPairsAndWildcards) {
    expect_rows({
        {"(Likes, dog)", "ada dog"},
        {"(Likes, *)", "ada ada bo dog"},
        {"(Likes, _)", "ada bo dog"},
        {"(*, dog)", "Zoë ada ada dog"},
        {"Folk, (*, _)", "Zoë ada bo"},
        {"Folk, (_, *)", "Zoë ada bo"},
        {"(_, dog)", "Zoë ada dog"},
        {"Folk, !(Likes, *)", "Zoë"},
        {"Folk, ?(Likes, *)", "Zoë ada ada bo"},
        {"(Near, $x)", "ada/cart cart/ada"},
        {"Likes(_, $x)", "-/ada -/bo -/dog"},
        {"Likes(*, dog)", "- -"},
        {"Spot, !Likes(_, $this), !(ChildOf, _)", "cart kay tor"},
        {"Likes($this, bo || dog)", "ada dog"},
        {"Likes($this, $x, dog)", "ada/dog bo/ada dog/dog"},
        {"$c(bo)", "-/Folk -/Spot -/Wet"},
        {"$r(ada, dog), $r(Zoë, dog)", "-/Fears"},
        {"(Leash.holder, ada)", "dog"},
        {"Folk($x), (Leash.holder, $x)", "dog/ada"},
        {"(Leash.holder, #0)", "cart"},
    });
}

TEST(Language, JoinsOnVariables) {
    expect_rows({
        {"(Likes, $x), (Fears, $x)", "ada/dog"},
        {"Likes($a, $b), Likes($b, $a), $a != $b", "-/ada/bo -/bo/ada"},
        {"Likes($this, $this)", "dog"},
        {"!Likes(ada, $this), Folk", "Zoë ada"},
        {"$x == *, Folk, !(Fears, $x), (Likes, $x)", "bo/ada"},
        {"(Likes, $_x), Wet($_x)", "ada ada dog"},
        {"Folk, ?(Fears, $x), Folk($x)", "bo/-"},
        {"Folk, ?(Owes, $x), Likes($x, $y)", "Zoë/-/- ada/-/- bo/ada/bo bo/ada/dog"},
        {"(Owes, $x) || (Fears, $y), Pace($x), Wet($y)", "Zoë/-/dog ada/-/dog bo/ada/-"},
        {"Folk, (Likes, $x) || (Fears, $x)", "Zoë/dog ada/bo bo/ada"},
        {"(Likes, $x) || (Fears, $x), Folk", "Zoë/dog ada/bo ada/dog bo/ada"},
        {"Folk, ?(Owes, $x), !{ Wet($x) }", "bo/ada"},
        {"Folk, !{ (Likes, $x), Wet($x) }", "Zoë bo"},
        {"Folk, !{ (Likes, $x), !Wet($x) }", "Zoë ada"},
        {"Folk, !{ Likes($x, $this), !{ Pace($x) } }", "Zoë bo"},
        {"Folk, { (Likes, $x) } Spot", "ada/bo ada/dog bo/ada"},
        {"Folk, !{ { (Likes, $x) }, Wet($x) }", "Zoë bo"},
        {"Part($this.axle.pin)", "cart"},
        {"Leash, !Spot($this.seat)", "dog"},
    });
}

TEST(Language, ComparesEntitiesAndNames) {
    expect_rows({
        {"$x == ada || $x == dog, (Likes, $x)", "ada/dog bo/ada dog/dog"},
        {"Folk, $this != \"bo\", $this != \"nobody\"", "Zoë ada"},
        {"$this == \"cart.seat\"", "cart.seat"},
        {"$this ~= \"ZO\"", "Zoë"},
        {"Folk, $this ~= \"!o\"", "ada"},
        {"Wet, $x == $this", "bo/bo dog/dog"},
        {"$x == *, (Owes, $x)", "bo/ada"},
    });
}

TEST(Language, ClimbsTheHierarchyAndOtherRelations) {
    expect_rows({
        {"Part, Leash(up)", "cart.axle cart.axle.pin cart.seat cart.seat.nail"},
        {"Part(up)", "cart.axle.pin cart.seat.nail"},
        {"Spot, Part(self|up)", "cart.seat"},
        {"Leash(cart.axle.pin|up)", "-"},
        {"Part, Near(up, $x), !Part(up)", "cart.axle/ada cart.seat/ada"},
        {"Folk(up Likes)", "ada bo"},
        {"Leash, (ChildOf, #0)", "cart dog"},
        {"(ChildOf, cart)", "cart.axle cart.seat"},
    });
}

TEST(Language, FollowsTransitiveRelationsAndBases) {
    expect_rows({
        {"(In, city)", "ada inn"},
        {"(In, city|self)", "inn"},
        {"In(ada, $x)", "-/city -/inn -/land"},
        {"Folk, !(In, land)", "Zoë bo"},
        {"(After, april)", "june may"},
        {"Transitive", "After"},
        {"gear.Armour(self)", "tor"},
        {"gear.Armour(self|up)", "kay.sword tor tor.sword"},
        {"gear.Armour(up IsA)", "kay tor"},
        {"(IsA, Knight)", "kay tor"},
        {"(IsA, $x)", "Hound/Beast Hound/Hound kay/Knight kay/kay tor/Knight tor/tor"},
        {"(IsA, Beast|self)", "Hound"},
        {"IsA(kay, $x)", "-/Knight -/kay"},
        {"SlotOf($x, $y)", "-/Knight.sword/Knight"},
        {"(Knight.sword, $x)", "kay/kay.sword tor/tor.sword"},
        {"(Knight.sword, tor.sword), !SlotOf(tor.sword, tor)", "tor"},
        {"Beast", "bear dog"},
        {"Beast|self", "bear"},
        {"Wet, !Beast", "bo"},
    });
}

TEST(Language, AnInheritedSlotBelongsToThePrefabThatDeclaredIt) {
    World world = town();
    for (const auto& [name, base] : {std::pair("Lord", "Knight"), std::pair("King", "Lord")}) {
        const Entity variant = world.prefabs().variant(at(world, base));
        world.names().set(variant, name);
    }
    world.prefabs().add_slot(at(world, "Lord"), at(world, "Lord.seal"));
    const Snapshot frozen = snapshot(world);
    for (const auto& [text, rows] : Cases{
             {"SlotOf($x, Knight)", "-/King.sword -/Knight.sword -/Lord.sword"},
             {"SlotOf($x, Lord)", "-/Lord.seal"},
             {"SlotOf(King.sword, $x)", "-/Knight"},
             {"SlotOf(King.sword, King)", ""},
             {"SlotOf($x, $y)",
              "-/King.sword/Knight -/Knight.sword/Knight -/Lord.seal/Lord -/Lord.sword/Knight"},
         }) {
        EXPECT_EQ(rows_of(world, text), rows) << text;
        EXPECT_EQ(rows_of(frozen, text), rows) << text << " in a snapshot";
    }
}

TEST(Language, ARelationIsReflexiveOnlyIfItIsTransitive) {
    World world = town();
    for (const char* relation : {"After", "Fears"}) {
        const ComponentId reflexive = tag(world, "flecs.core.Reflexive");
        world.add(at(world, relation), reflexive);
    }
    EXPECT_EQ(rows_of(world, "(After, may)"), "june may");
    EXPECT_EQ(rows_of(world, "(Fears, dog)"), "Zoë ada");
}

TEST(Language, AnEntityHasTheBasesOfItsBasesUnlessItsSourceIsSelf) {
    World world = town();
    Commands commands(world);
    commands.add_base(at(world, "Pup"), at(world, "Hound"));
    commands.apply();
    EXPECT_EQ(rows_of(world, "(IsA, Beast|self)"), "Hound Pup");
    EXPECT_EQ(rows_of(world, "IsA(self, Beast|self)"), "Hound");
}

TEST(Language, AListMatchesThePairsThatAnInstanceInherits) {
    World world = town();
    const ComponentId inherit = tag(world, "flecs.core.OnInstantiate.Inherit");
    world.add(at(world, "Serves"), inherit);
    relate(world, "Knight", "Serves", "ada");
    EXPECT_EQ(rows_of(world, "and|Knight"), "kay tor");
}

TEST(Language, ReadsAnyLayoutAndAnyName) {
    expect_rows({
        {"\xEF\xBB\xBF\tFolk, // who\r\n /* and */ Fears(Zoë, dog),\r\n!Spot\r\n", "Zoë"},
        {"varve::query_test::Undeclared", "dog"},
        {"varve.query_test.Undeclared", "dog"},
        {"Wet, Weather", "bo dog"},
        {"Wet, !Weather", ""},
    });
    World world;
    const Entity odd = world.spawn(Spot{});
    world.names().set(odd, "mk.2 (old)");
    const Entity unnamed = world.spawn(Spot{});
    world.hierarchy().attach(unnamed, odd);
    EXPECT_EQ(rows_of(world, "Spot, (Identifier, Name)"), R"(mk\.2 (old))");
    EXPECT_EQ(rows_of(world, "!(Identifier, Name), ChildOf($this, $x), Spot($x)"),
              world.names().path(unnamed) + R"(/mk\.2 (old))");
    EXPECT_EQ(rows_of(world, R"(Spot(mk\.2\ \(old\)))"), "-");
    EXPECT_EQ(rows_of(world, "ChildOf(#" + to_string(unnamed) + ", $x)"), R"(-/mk\.2 (old))");
}

TEST(Language, CascadeOrdersRowsByDepth) {
    const World world = town();
    const auto depths = [&](const char* text) {
        std::string digits;
        const auto add = [&](const QueryRow& row) {
            digits += std::to_string(world.hierarchy().depth(row.entity()));
        };
        TextQuery::compile(world, text).value().each(world, add).value();
        return digits;
    };
    EXPECT_EQ(depths("Part || Leash, ?Spot(cascade)"), "001122");
    EXPECT_EQ(depths("Spot(cascade|desc), Part"), "2211");
    EXPECT_THAT(
        rows_in_order(world, TextQuery::compile(world, "(In, _), ?Spot(cascade In)").value()),
        testing::ElementsAre("city", "inn", "ada"));
}

TEST(Rows, GiveTheIdTheSourceAndTheValueOfEachTerm) {
    const World world = town();
    for (const auto& [text, expected] : Cases{
             {"Folk, Wet || Pace, ?Leash, !Part, (Owes, _)", "Folk Wet - - (Owes,*)"},
             {"Spot, Wet, Folk, ?Pace, !Leash", "Spot=2 Wet Folk - -"},
             {"Wet, !Folk, ?Pace", "Wet - Pace=2"},
             {"(Owes, *), Weather, Spot(cart)", "(Owes,ada)=4 Weather@Weather=7 Spot@cart=4"},
             {"gear.Armour, $this == kay", "gear.Armour@Knight=5 -"},
             {"Spot(up), $this == cart.seat.nail", "Spot@cart.seat=9 -"},
             {"(In, land), Folk", "(In,inn) Folk"},
             {"Folk, (In, land)", "Folk (In,land)"},
             {"Beast, Wet, Likes(_, $this)", "Hound Wet (Likes,dog)@*"},
         }) {
        const TextQuery query = TextQuery::compile(world, text).value();
        std::string found;
        const auto describe = [&](const QueryRow& row) {
            for (std::size_t term = 0; term < query.terms().size(); ++term) {
                const QueryField field = row.field(term);
                const std::string first = name_of(world.names(), field.first);
                found += term != 0 ? " " : "";
                found += !field ? "-"
                         : field.is_pair
                             ? '(' + first + ',' + name_of(world.names(), field.second) + ')'
                             : first;
                found +=
                    field && !field.is_on_this ? '@' + name_of(world.names(), field.source) : "";
                if (const std::optional<Type> type = Type::from(field.schema)) {
                    const ValueView value(*type, field.value);
                    found += '=' + std::to_string(value[type->fields()[0]].as<int>());
                }
            }
        };
        query.each(world, describe).value();
        EXPECT_EQ(found, expected) << text;
    }
}

} // namespace
} // namespace varve::query_test
