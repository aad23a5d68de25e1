#include "history/scene.hpp"

#include <cstddef>

namespace varve::test {
namespace {

template <class T, class Source, class Show>
void describe(std::string& text, const Source& source, Entity entity, Show show) {
    const T* const value = source.template try_get<T>(entity);
    text +=
        value == nullptr ? "." : (source.template enabled<T>(entity) ? "+" : "-") + show(*value);
}

template <class Source>
std::string contents_of(const Source& source) {
    Ids ids;
    source.each([&ids](Entity entity) { append(ids, entity); });
    source.each([&ids](Entity entity, const Health&) { append(ids, entity); });

    std::string text = std::to_string(source.size());
    for (const Entity entity : ids) {
        text += ' ';
        text += to_string(entity);
        describe<Position>(text, source, entity, [](Position p) { return std::to_string(p.x); });
        describe<Velocity>(text, source, entity, [](Velocity v) { return std::to_string(v.x); });
        describe<Health>(text, source, entity, [](Health h) { return std::to_string(h.hp); });
        describe<Label>(text, source, entity, [](const Label& label) { return label.text; });
        text += source.template has<Frozen>(entity) ? 'F' : '.';
        text += source.template enabled<Frozen>(entity) ? '+' : '-';
        text += source.template has<Enemy>(entity) ? 'E' : '.';
    }
    if (const auto* mass = source.template try_resource<Mass>()) {
        text += std::to_string(mass->kg);
    }
    if (const auto* label = source.template try_resource<Label>()) {
        text += label->text;
    }
    return text;
}

} // namespace

Ids populate(World& world) {
    Ids ids = spawn_movers(world, many);
    for (const Entity entity : every_nth(ids, 5)) {
        world.set(entity, Health{static_cast<int>(entity.index())});
    }
    for (const Entity entity : every_nth(ids, 7)) {
        world.add<Frozen>(entity);
    }
    for (const Entity entity : every_nth(ids, 11)) {
        world.disable<Position>(entity);
    }
    for (const Entity entity : every_nth(ids, 53)) {
        world.set(entity, Label{long_text(static_cast<int>(entity.index()))});
    }
    world.destroy_batch(every_nth(ids, 97));
    std::erase_if(ids, [&world](Entity entity) { return !world.alive(entity); });
    world.set_resource(Mass{1});
    return ids;
}

void churn(World& world, int round) {
    Ids ids;
    world.each([&ids](Entity entity, const Velocity&) { append(ids, entity); });
    int step = round;
    for (const Entity entity : every_nth(ids, 37 + static_cast<std::size_t>(round) * 101)) {
        switch (step++ % 9) {
        case 0:
            world.destroy(entity);
            break;
        case 1:
            world.get_mut<Position>(entity).x += 1;
            break;
        case 2:
            world.set(entity, Health{step});
            break;
        case 3:
            world.remove<Health>(entity);
            break;
        case 4:
            world.disable<Position>(entity);
            break;
        case 5:
            world.enable<Position>(entity);
            break;
        case 6:
            world.set(entity, Label{long_text(step)});
            break;
        case 7:
            world.add<Enemy>(entity);
            break;
        default:
            world.add<Frozen>(entity);
            world.disable<Frozen>(entity);
        }
    }
    spawn_movers(world, round % 3 == 1 ? 4000 : 10);
    if (round % 2 == 0) {
        world.remove_resource<Mass>();
        world.set_resource(Label{long_text(round)});
    } else {
        world.set_resource(Mass{round});
    }
}

std::string contents(const World& world) {
    return contents_of(world);
}

std::string contents(const Snapshot& snapshot) {
    return contents_of(snapshot);
}

Ids spawn_some(World& world) {
    return spawn_movers(world, 200);
}

} // namespace varve::test
