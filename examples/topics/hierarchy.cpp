// A train whose parts follow their parents, and are hidden and destroyed with them.
#include <cstdio>

#include <varve/varve.hpp>

namespace {

struct Label {
    const char* text;
};

// Along the track: from the parent, and from the station.
struct Offset {
    int metres;
};
struct Place {
    int metres;
};

} // namespace

int main() {
    varve::World world;
    varve::Hierarchy hierarchy = world.hierarchy();

    const varve::Entity engine = world.spawn(Label{"engine"}, Offset{100}, Place{});
    const varve::Entity wagon = world.spawn(Label{"wagon"}, Offset{-20}, Place{});
    const varve::Entity crate = world.spawn(Label{"crate"}, Offset{3}, Place{});
    const varve::Entity lamp = world.spawn(Label{"lamp"}, Offset{8}, Place{});
    hierarchy.attach(wagon, engine);
    hierarchy.attach(crate, wagon);
    hierarchy.attach_before(lamp, wagon);

    // Keep the query: it remembers its order until rows or links change.
    const auto placing =
        world.query<const Offset, Place, varve::FromParent<const Place>>().parents_first();

    const auto show = [&](const char* title) {
        placing.each([](const Offset& offset, Place& place, const Place* parent) {
            place.metres = offset.metres + (parent != nullptr ? parent->metres : 0);
        });
        std::puts(title);
        for (const varve::Entity part : hierarchy.descendants(engine)) {
            const int indent = 2 * static_cast<int>(hierarchy.depth(part));
            std::printf("%*s%s at %d m\n", indent, "", world.get<Label>(part).text,
                        world.get<Place>(part).metres);
        }
    };
    show("At the start:");

    hierarchy.attach(lamp, wagon);
    world.set(engine, Offset{200});
    show("With the lamp on the wagon, 100 m on:");

    hierarchy.disable_subtree(wagon);
    std::printf("Seen with the wagon hidden: %zu of %zu\n", placing.count(), world.size());
    hierarchy.enable_subtree(wagon);

    hierarchy.detach(crate);
    world.destroy(engine);
    world.each([](const Label& label) { std::printf("Left after the crash: %s\n", label.text); });
}
