// Building prefabs, and making entities from them.
#include <algorithm>

#include "model/link_calls.hpp"
#include "model/links.hpp"
#include "model/matching.hpp"
#include "model/operation.hpp"
#include "model/spawning.hpp"
#include "model/verbs.hpp"

namespace varve::model {
namespace {

// The most entities that one verb may make. The model searches its lists.
std::size_t room_for_copies(const Trial& trial) {
    const std::size_t taken = trial.model.newest.size() - trial.model.free_slots.size();
    return taken > 2 * trial.setup.scale + 12 ? 4
                                              : std::min<std::size_t>(trial.setup.scale, 400) + 4;
}

// Usually a prefab, and never one with more parts than there is room for.
Entity pick_prefab(Trial& trial, Dice& dice) {
    std::vector<Entity> candidates;
    for (const auto& [slot, being] : trial.model.beings) {
        if (being.values[prefab]) {
            candidates.insert(candidates.end(), being.children.empty() ? 1 : 4, being.id);
        }
    }
    const Entity entity =
        candidates.empty() || dice.one_in(12) ? trial.pick_id(dice) : dice.among(candidates);
    return subtree(trial.model, entity).size() <= room_for_copies(trial) ? entity : Entity{};
}

std::size_t pick_count(Trial& trial, Dice& dice, Entity base) {
    const std::vector<Entity> parts = subtree(trial.model, base);
    const bool heavy =
        std::ranges::any_of(parts, [&](Entity part) { return trial.model.find(part, large); });
    const std::size_t room = affordable(heavy ? large : plain, room_for_copies(trial));
    return dice.one_in(2) ? 1 : dice.below(room / std::max<std::size_t>(parts.size(), 1) + 1);
}

// `Prefabs` and `Commands` spell their verbs alike.
template <class Target>
void instantiate_on(Target&& target, Entity base, std::size_t count, const Copies& copies) {
    std::vector<Entity> roots(count);
    if (count == 1) {
        roots[0] = target.instantiate(base);
    } else {
        target.instantiate(base, roots);
    }
    for (std::size_t copy = 0; copy < count; ++copy) {
        REQUIRE(roots[copy] == copies.pieces.at(copy).id, roots);
    }
}

// Inheriting from a base again does nothing.
Copies plan_inheritance(Model& model, Entity heir, Entity base) {
    return find_pair(model, heir, is_a, base) == nullptr ? plan_copies(model, heir, {&base, 1}, 1)
                                                         : Copies{};
}

void set_value(Trial& trial, Dice& dice, Entity entity, Kind kind, int number) {
    trial.note("  set", entity, kind, number);
    direct(trial).set(dice, entity, pick_route(dice, kind), number);
    trial.model.set(entity, kind, number);
}

// Chance alone would seldom give a prefab values and pairs that point inside it.
void build_prefab(Trial& trial, Dice& dice) {
    Model& model = trial.model;
    std::vector<Entity> parts;
    for (std::size_t left = room_for_copies(trial) > 4 ? 1 + dice.below(4) : 0; left > 0; --left) {
        const Newcomer part = spawn_one(trial, dice, trial.world);
        model.spawn(part.id, part.parts);
        if (parts.empty()) {
            set_value(trial, dice, part.id, prefab, 0);
        } else {
            const Entity parent = dice.among(parts);
            trial.world.hierarchy().attach(part.id, parent);
            attach(model, part.id, parent);
            const std::string name = dice.one_in(2) ? "a" : "b";
            trial.foresee([&](Model& next) { set_name(next, part.id, name); },
                          [&] { trial.world.names().set(part.id, name); });
        }
        parts.push_back(part.id);
    }
    for (const Entity part : parts) {
        if (dice.one_in(2)) {
            set_value(trial, dice, part, *trial.setup.rules.shared, dice.number());
        }
        if (dice.one_in(2)) {
            set_value(trial, dice, part, pointer, Pointer::number_for(dice.among(parts)));
        }
        if (dice.one_in(2)) {
            const Kind relation = dice.among(own_relations);
            const Entity target = dice.one_in(4) ? trial.pick_live(dice) : dice.among(parts);
            const int number = Pointer::number_for(dice.among(parts));
            trial.note("  set", part, relation, target);
            trial.world.relations().set(part, trial.id(relation), target,
                                        make_values(relation, number).get());
            set_pair(model, part, relation, target, number);
        }
    }
}

void instantiate(Trial& trial, Dice& dice) {
    const Entity base = pick_prefab(trial, dice);
    const std::size_t count = pick_count(trial, dice, base);
    trial.note(" ", count, "of", base);
    Copies copies;
    const auto change = [&](Model& model) {
        copies = plan_copies(model, {}, {&base, 1}, count);
        make_copies(model, copies);
    };
    trial.foresee(change, [&] { instantiate_on(trial.world.prefabs(), base, count, copies); });
}

void make_variant(Trial& trial, Dice& dice) {
    std::vector<Entity> bases(1 + dice.below(2));
    std::ranges::generate(bases, [&] { return pick_prefab(trial, dice); });
    trial.note("  of", bases);
    Entity variant;
    const auto change = [&](Model& model) {
        const Copies copies = plan_copies(model, {}, bases, 1);
        make_copies(model, copies);
        variant = copies.pieces.front().id;
        model.add(variant, prefab);
    };
    trial.foresee(change, [&] { REQUIRE(trial.world.prefabs().variant(bases) == variant); });
}

void inherit(Trial& trial, Dice& dice) {
    const Entity heir = dice.one_in(3) ? pick_prefab(trial, dice) : trial.pick_linked(dice);
    const Entity base = pick_prefab(trial, dice);
    trial.note(" ", heir, "from", base);
    trial.foresee(
        [&](Model& model) { make_copies(model, plan_inheritance(model, model.at(heir).id, base)); },
        [&] { trial.world.prefabs().inherit(heir, base); });
}

void add_slot(Trial& trial, Dice& dice) {
    const Entity root = pick_prefab(trial, dice);
    const std::vector<Entity> parts = subtree(trial.model, root);
    const Entity part = parts.empty() || dice.one_in(8) ? trial.pick_id(dice) : dice.among(parts);
    trial.note(" ", part, "of", root);
    const auto change = [&](Model& model) {
        add_pair(model, root, has_slot, part);
        if (!model.find(root, prefab) || std::ranges::count(ancestors(model, part), root) == 0) {
            throw Refusal{Errc::invalid_link};
        }
    };
    trial.foresee(change, [&] { trial.world.prefabs().add_slot(root, part); });
}

void override_shared(Trial& trial, Dice& dice) {
    const Kind kind = *trial.setup.rules.shared;
    const auto heirs = ends(trial.model, pick_prefab(trial, dice), is_a, Way::sources);
    const Entity entity = heirs.empty() ? trial.pick_id(dice) : dice.among(heirs);
    const int number = dice.number();
    trial.note(" ", entity);
    int first = 0;
    const auto change = [&](Model& model) {
        const Being* const holder = owner(model, model.at(entity), kind);
        if (holder == nullptr) {
            throw Refusal{Errc::missing_component};
        }
        if (model.find(entity, kind) == nullptr) {
            model.add(entity, kind);
            model.find(entity, kind)->enabled = holder->values[kind]->enabled;
        }
        first = model.find(entity, kind)->number;
        model.write(entity, kind, number);
    };
    trial.foresee(change, [&] {
        void* const value = trial.world.prefabs().override(entity, trial.id(kind));
        REQUIRE(read_number(kind, value) == first, first);
        write_number(kind, value, number);
    });
}

const LinkOperations prefab_operations{
    {"build a prefab", 8, InLoop::succeeds, build_prefab},
    {"instantiate", 12, InLoop::succeeds, instantiate},
    {"make a variant", 4, InLoop::succeeds, make_variant},
    {"inherit", 6, InLoop::may_refuse, inherit},
    {"add a slot", 4, InLoop::succeeds, add_slot},
    {"override", 3, InLoop::may_refuse, override_shared},
};

} // namespace

Copies record_copies(Trial& trial, Dice& dice, Commands& commands, Entity heir) {
    const Entity base = pick_prefab(trial, dice);
    const std::size_t count = pick_count(trial, dice, base);
    Copies copies;
    if (heir) {
        trial.note("  inherit", heir, "from", base);
        trial.foresee([&](Model& model) { copies = plan_copies(model, heir, {&base, 1}, 1); },
                      [&] { commands.inherit(heir, base); });
    } else {
        trial.note("  instantiate", count, "of", base);
        trial.foresee([&](Model& model) { copies = plan_copies(model, {}, {&base, 1}, count); },
                      [&] { instantiate_on(commands, base, count, copies); });
    }
    return copies;
}

} // namespace varve::model
