// Who owes whom, who is allied with whom, and who is where.
#include <cstdio>

#include <varve/varve.hpp>

namespace {

struct Label {
    const char* text;
};

struct Owes {
    int coins;
};
struct AlliedWith {};
struct Inside {};

} // namespace

int main() {
    varve::World world;
    varve::Relations relations = world.relations();
    relations.define<AlliedWith>({.symmetric = true});
    relations.define<Inside>({
        .exclusive = true,
        .transitive = true,
        .on_target_destroyed = varve::OnTargetDestroyed::cascade,
    });

    const auto label = [&](varve::Entity entity) { return world.get<Label>(entity).text; };
    const varve::Entity ada = world.spawn(Label{"Ada"});
    const varve::Entity bo = world.spawn(Label{"Bo"});
    const varve::Entity cy = world.spawn(Label{"Cy"});
    const varve::Entity castle = world.spawn(Label{"the castle"});
    const varve::Entity tower = world.spawn(Label{"the tower"});

    // A relation with default options needs no definition. Each pair has a value of its own.
    relations.set(ada, bo, Owes{5});
    relations.set(ada, cy, Owes{12});
    relations.get_mut<Owes>(ada, cy).coins -= 2;
    for (const varve::Entity lender : relations.targets<Owes>(ada)) {
        std::printf("Ada owes %s %d\n", label(lender), relations.get<Owes>(ada, lender).coins);
    }

    relations.add<AlliedWith>(ada, cy);
    std::printf("Cy's ally is %s\n", label(relations.target<AlliedWith>(cy)));

    relations.add<Inside>(tower, castle);
    relations.add<Inside>(bo, castle);
    relations.add<Inside>(bo, tower); // Exclusive, so this replaces the pair before.
    const auto housed = world.query<const Label, varve::Related<Inside>>();
    housed.related_to<Inside>(castle).each(
        [](const Label& found) { std::printf("In the castle: %s\n", found.text); });

    // The tower and Bo go too, and with Bo goes the debt to him.
    world.destroy(castle);
    std::printf("After the siege: %zu people, %zu debt\n", world.size(), relations.count<Owes>());
}
