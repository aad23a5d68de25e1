#include "model/trial.hpp"

#include <algorithm>

#include <varve/history.hpp>

namespace varve::model {

std::string to_string(Route route) {
    return to_string(route.kind) + (route.by_id ? " (by id)" : "");
}

bool Setup::has_default_options(Kind kind) const {
    return storage[kind] == Storage::table && !is_transient(kind) &&
           rules.passing(kind) == OnInstantiate::copy && rules.options(kind) == RelationOptions{};
}

ComponentId Setup::introduce(World& world, Kind kind) const {
    if (kind >= is_a) {
        return register_kind(world, kind);
    }
    const ComponentId id = register_kind(world, kind,
                                         {.storage = storage[kind],
                                          .transient = is_transient(kind),
                                          .on_instantiate = rules.passing(kind)});
    if (rules.options(kind) != RelationOptions{}) {
        world.relations().define(id, rules.options(kind));
    }
    return id;
}

Trial::Trial(const Setup& shared, const WorldOptions& options) : setup(shared), world(options) {
    model.rules = setup.rules;
}

ComponentId Trial::id(Kind kind) {
    if (!ids_[kind]) {
        ids_[kind] = setup.introduce(world, kind);
    }
    return ids_[kind];
}

void Trial::issue(std::span<const Entity> ids) {
    for (const Entity entity : ids) {
        model.issue(entity);
        transcript.push_back(entity);
    }
}

bool Trial::foresee(const std::function<void(Model&)>& change, const std::function<void()>& call) {
    Model next = model;
    try {
        change(next);
    } catch (const Refusal& refusal) {
        note("  to be refused with error", static_cast<int>(refusal.code));
        const std::uint64_t hash = state_hash(world);
        attempt(refusal.code, call);
        REQUIRE(state_hash(world) == hash);
        return false;
    }
    call();
    model = std::move(next);
    return true;
}

Entity Trial::pick_live(Dice& dice) {
    if (model.find(focus) != nullptr && dice.one_in(3)) {
        return focus;
    }
    if (model.beings.empty()) {
        return {};
    }
    const std::size_t slot = dice.below(model.beings.rbegin()->first + 1);
    return model.beings.lower_bound(static_cast<std::uint32_t>(slot))->second.id;
}

Entity Trial::pick_id(Dice& dice) {
    constexpr std::uint64_t far_generation = std::uint64_t{1} << 62U;
    constexpr std::uint64_t far_slot = std::uint64_t{1} << 30U;
    switch (dice.below(32)) {
    case 0:
        return {};
    case 1:
        return Entity::from_bits(pick_live(dice).bits() + far_generation);
    case 2:
        return Entity::from_bits(pick_live(dice).bits() + far_slot);
    case 3:
    case 4:
        return model.dead.empty() ? Entity{} : dice.among(model.dead);
    case 5:
        return model.newest.empty() ? Entity{} : model.newest.rbegin()->second;
    default:
        return pick_live(dice);
    }
}

Entity Trial::pick_linked(Dice& dice) {
    if (model.beings.empty() || dice.one_in(3)) {
        return pick_id(dice);
    }
    const std::size_t favourites = std::min<std::size_t>(model.beings.size(), 6);
    const Being* being =
        &std::next(model.beings.begin(), static_cast<int>(dice.below(favourites)))->second;
    while (!being->children.empty() && dice.one_in(2)) {
        being = model.find(dice.among(being->children));
    }
    const std::vector<Pair>& pairs = dice.one_in(2) ? being->targets : being->sources;
    return !pairs.empty() && dice.one_in(2) ? dice.among(pairs).other : being->id;
}

std::vector<Entity> Trial::pick_linked_batch(Dice& dice) {
    std::vector<Entity> ids;
    if (dice.one_in(2)) {
        ids.resize(dice.below(5));
        std::ranges::generate(ids, [&] { return pick_linked(dice); });
        return ids;
    }
    ids = dice.one_in(6) ? pick_batch(dice) : pick_live_batch(dice);
    // The model searches its lists.
    ids.resize(std::min<std::size_t>(ids.size(), 300));
    return ids;
}

std::vector<Entity> Trial::pick_live_batch(Dice& dice) {
    std::vector<Entity> ids;
    if (model.beings.empty()) {
        return ids;
    }
    const std::size_t size = pick_size(dice);
    if (dice.one_in(3)) {
        ids.resize(size);
        std::ranges::generate(ids, [&] { return pick_live(dice); });
        return ids;
    }
    auto at = dice.one_in(3) ? model.beings.begin() : model.beings.find(pick_live(dice).index());
    const bool gaps = dice.one_in(3);
    for (; at != model.beings.end() && ids.size() < size; ++at) {
        if (!gaps || !dice.one_in(8)) {
            ids.push_back(at->second.id);
        }
    }
    if (dice.one_in(4)) {
        std::ranges::reverse(ids);
    } else if (dice.one_in(3)) {
        dice.shuffle(ids);
    }
    return ids;
}

std::vector<Entity> Trial::pick_batch(Dice& dice) {
    std::vector<Entity> ids = pick_live_batch(dice);
    for (std::size_t extra = dice.below(2) * 6; extra > 0; --extra) {
        const auto position = static_cast<std::ptrdiff_t>(dice.below(ids.size() + 1));
        ids.insert(ids.begin() + position, pick_id(dice));
    }
    return ids;
}

std::size_t Trial::pick_size(Dice& dice) const {
    switch (dice.below(4)) {
    case 0:
        return dice.below(5);
    case 1:
        return setup.scale - dice.below(setup.scale / 8 + 1);
    default:
        return dice.below(setup.scale + 1);
    }
}

Kind Trial::pick_kind_or_shared(Dice& dice) const {
    return setup.rules.shared && dice.one_in(5) ? *setup.rules.shared : pick_kind(dice);
}

Route Trial::pick_route(Dice& dice, Entity owner) {
    Kind kind = pick_kind(dice);
    for (int tries = 0; tries < 8 && model.find(owner, kind) == nullptr; ++tries) {
        kind = pick_kind(dice);
    }
    return model::pick_route(dice, kind);
}

Kind pick_kind(Dice& dice) {
    // A bias makes entities share tables and match queries.
    static constexpr std::array common{plain, plain, text, flag};
    return dice.one_in(3) ? dice.among(common) : dice.among(all_kinds);
}

Kind pick_relation(Dice& dice) {
    return dice.among(own_relations.first(dice.one_in(2) ? 2 : own_relations.size()));
}

Route pick_route(Dice& dice, Kind kind) {
    return {kind, !is_typed(kind) || dice.one_in(3)};
}

std::size_t affordable(Kind kind, std::size_t count) {
    return kind == large ? std::min<std::size_t>(count, 70) : count;
}

} // namespace varve::model
