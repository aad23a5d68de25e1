#include "io/game.hpp"

#include <algorithm>

namespace varve::test {
namespace {

std::vector<Entity> living(const World& world) {
    const StateReader state(world);
    std::vector<Entity> all;
    for (std::uint32_t slot = 0; slot != state.slots(); ++slot) {
        if (state.alive(state.occupant(slot))) {
            all.push_back(state.occupant(slot));
        }
    }
    return all;
}

void give_value(World& world, Entity entity, Entity other, std::size_t kind, int number) {
    const auto real = static_cast<float>(number) / 8;
    switch (kind) {
    case 0:
        world.set(entity, Spot{real, -real});
        break;
    case 1:
        world.set(entity, Vitals{number % 2 == 0, -number, Mood::angry, Senses{5}});
        break;
    case 2:
        world.set(entity, Bag{std::string(static_cast<std::size_t>(number % 40), 'x'),
                              std::vector<Spot>(static_cast<std::size_t>(number % 3), {real, 1}),
                              {true, number % 2 == 0},
                              number % 2 == 0 ? std::optional(other) : std::nullopt,
                              {{"gold", static_cast<std::int16_t>(number)}, {"", 2}},
                              {0.1, double{real}}});
        break;
    case 3:
        world.set(entity, Fever{number});
        break;
    case 4:
        world.set(entity, Anchor{other});
        break;
    case 5:
        world.set(entity, Armour{static_cast<std::uint8_t>(number)});
        break;
    case 6:
        world.add<Asleep>(entity);
        break;
    default:
        world.add<Disabled>(entity);
    }
}

void change_components(World& world, model::Dice& dice, Entity entity, Entity other) {
    const ComponentId ids[] = {world.component<Spot>(),   world.component<Vitals>(),
                               world.component<Bag>(),    world.component<Fever>(),
                               world.component<Anchor>(), world.component<Armour>(),
                               world.component<Asleep>(), world.component<Disabled>()};
    const std::size_t kind = dice.below(std::size(ids));
    const int number = dice.number();
    if (dice.one_in(4)) {
        world.remove(entity, ids[kind]);
    } else if (dice.one_in(3) && world.owns(entity, ids[kind])) {
        number % 3 != 0 ? world.disable(entity, ids[kind]) : world.enable(entity, ids[kind]);
    } else {
        give_value(world, entity, other, kind, number);
    }
}

void change_links(World& world, model::Dice& dice, Entity entity, Entity other) {
    Relations relations = world.relations();
    switch (dice.below(12)) {
    case 0:
    case 1:
        world.hierarchy().attach(entity, other);
        break;
    case 2:
        world.hierarchy().attach_before(entity, other);
        break;
    case 3:
        world.hierarchy().detach(entity);
        break;
    case 4:
        world.names().set(entity, std::string(1, static_cast<char>('a' + dice.below(4))));
        break;
    case 5:
        world.names().remove(entity);
        break;
    case 6:
    case 7:
        relations.add<Knows>(entity, other);
        break;
    case 8:
        relations.add<Married>(entity, other);
        break;
    case 9:
        relations.set(entity, other, Owes{dice.number()});
        break;
    case 10:
        relations.remove<Owes>(entity, relations.target<Owes>(entity));
        break;
    default:
        if (const Entity first = relations.target<Knows>(entity)) {
            relations.remove<Knows>(entity, first);
            relations.add<Knows>(entity, first);
        }
    }
}

void change_rarely(World& world, model::Dice& dice, Entity entity) {
    std::vector<Entity> batch(dice.below(150));
    switch (dice.below(7)) {
    case 0:
        world.add<Prefab>(entity);
        break;
    case 1:
        world.prefabs().instantiate(entity);
        break;
    case 2:
        world.set_resource(Weather{"grey", static_cast<float>(dice.number())});
        break;
    case 3:
        world.remove_resource<Weather>();
        break;
    case 4:
        world.shrink();
        break;
    case 5:
        world.remove<Prefab>(entity);
        break;
    default:
        world.spawn_batch(batch, Spot{1, 2}, Fever{3});
    }
}

} // namespace

World new_game() {
    World world;
    world.component<Spot>({.storage = Storage::interleaved});
    world.component<Vitals>({.storage = Storage::interleaved});
    world.component<Fever>({.storage = Storage::sparse});
    world.component<Anchor>({.storage = Storage::stable});
    world.component<Armour>({.on_instantiate = OnInstantiate::share});
    world.relations().define<Married>({.exclusive = true, .symmetric = true});
    world.relations().define<Owes>({.on_target_destroyed = OnTargetDestroyed::cascade});
    world.relations().define<Knows>({.transitive = true});
    return world;
}

// Most changes are among a few entities, so that they meet.
void play(World& world, model::Dice& dice, int changes) {
    std::vector<Entity> all = living(world);
    for (; changes != 0; --changes) {
        const std::size_t roll = dice.below(20);
        if (roll < 2 || all.empty()) {
            all.push_back(world.spawn());
            continue;
        }
        const std::size_t among =
            dice.one_in(4) ? all.size() : std::min<std::size_t>(all.size(), 10);
        const Entity entity = all[dice.below(among)];
        const Entity other = all[dice.below(among)];
        try {
            if (roll < 3) {
                world.destroy(entity);
                all = living(world);
            } else if (roll < 11) {
                change_components(world, dice, entity, other);
            } else if (roll < 19) {
                change_links(world, dice, entity, other);
            } else {
                change_rarely(world, dice, entity);
                all = living(world);
            }
        } catch (const Error& error) {
            const Errc code = error.code();
            if (code != Errc::cycle && code != Errc::duplicate_name && code != Errc::invalid_link) {
                throw;
            }
        }
    }
}

World played_game(std::uint64_t seed, int changes) {
    World world = new_game();
    model::Dice dice(seed);
    play(world, dice, changes);
    return world;
}

} // namespace varve::test
