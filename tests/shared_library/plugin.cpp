#include "shared_library/plugin.hpp"

namespace plugin {
namespace {

struct Secret {
    int value = 0;
};

} // namespace

varve::ComponentId score_id(varve::World& world) {
    return world.component<Score>();
}

varve::Entity spawn_marked(varve::World& world, int points, const std::string& text) {
    return world.spawn(Score{points}, Label{text}, Marked{});
}

const Score* find_score(const varve::World& world, varve::Entity entity) {
    return world.try_get<Score>(entity);
}

void double_marked_scores(varve::World& world) {
    world.each<Marked>([](Score& score) { score.points *= 2; });
}

void record_bonus(varve::Commands& commands, varve::Entity entity) {
    commands.update<Score>(entity, [](Score& score) { score.points += 10; });
}

varve::Query<const Score> scores(varve::World& world) {
    return world.query<const Score>();
}

void set_high_score(varve::World& world, int points) {
    world.set_resource(Score{points});
}

int require_score(const varve::World& world, varve::Entity entity) {
    return world.get<Score>(entity).points;
}

int add_twice(varve::SharedWorld& shared, varve::Entity entity, int points) {
    const auto score = [&] { return shared.read<Score>(entity).value_or(Score{}).points; };
    shared.set(entity, Score{score() + points});
    shared.transact([&](varve::Transaction& tx) { tx.get_mut<Score>(entity).points += points; })
        .value();
    return score();
}

void give_secret(varve::World& world, varve::Entity entity) {
    world.set(entity, Secret{1});
}

} // namespace plugin
