#include "command.hpp"

namespace varve::command_test {
namespace {

class QueryCommand : public Command {
protected:
    QueryCommand() {
        const Entity ship = named("ship");
        const Entity mast = named("mast", ship);
        world.set(ship, Position{1, 2});
        world.add<Enemy>(mast);
        world.relations().set(mast, named("bank"), Owes{3});
        save_as("a.varve");
    }
};

TEST_F(QueryCommand, PrintsATable) {
    EXPECT_EQ(output_of("query a.varve '(Owes, $x), game.Position(up), !game.Position'"),
              "$this      $x    (Owes, $x)                game.Position(up)\n"
              "ship.mast  bank  (Owes,bank) {\"coins\": 3}  {\"x\": 1, \"y\": 2} on ship\n"
              "1 row\n");
    EXPECT_EQ(output_of("query a.varve 'Enemy(ship)'"), "0 rows\n");
}

TEST_F(QueryCommand, PrintsJson) {
    EXPECT_EQ(output_of("query a.varve 'Enemy, !game.Position, Owes($y, bank)' --json"),
              "{\"rows\":[\n"
              R"({"this":"ship.mast","vars":{"y":"ship.mast"},"fields":[{"id":"Enemy"},null,)"
              R"json({"id":"(Owes,bank)","src":"ship.mast","value":{"coins": 3}}]})json"
              "\n]}\n");
}

TEST_F(QueryCommand, ExplainsABadQueryOrARunawayAndPrintsNoRows) {
    EXPECT_THAT(error_of("query a.varve 'Enemy, Enmey'", 1),
                AllOf(HasSubstr("query:1:8: "), HasSubstr("Did you mean 'Enemy'?\n"),
                      HasSubstr("\n         ^~~~~\n")));
    EXPECT_THAT(error_of("query a.varve '?Enemy($a), ?Enemy($b)' --max-steps 5", 1),
                HasSubstr("--max-steps"));
    EXPECT_THAT(error_of("query a.varve Enemy --max-steps lots", 2), HasSubstr("whole number"));
}

} // namespace
} // namespace varve::command_test
