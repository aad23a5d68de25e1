// The verbs for pairs. `Text` stands for the typed ones, and every relation goes by id.
#include <algorithm>

#include "model/link_calls.hpp"
#include "model/links.hpp"
#include "model/operation.hpp"

namespace varve::model {
namespace {

struct Aim {
    Entity source;
    Kind relation{};
    Entity target;
    ComponentId id;
    bool typed = false;
};

Aim pick_aim(Trial& trial, Dice& dice, const PickEntity& pick) {
    Aim aim;
    aim.source = pick();
    aim.relation = pick_relation(dice);
    aim.target = pick();
    const Being* const being = trial.model.find(aim.source);
    if (being != nullptr && !being->targets.empty() && dice.one_in(3)) {
        if (const Pair& pair = dice.among(being->targets); pair.relation < is_a) {
            aim.relation = pair.relation;
            aim.target = pair.other;
        }
    }
    aim.id = trial.id(aim.relation);
    aim.typed = aim.relation == text && !dice.one_in(3);
    return aim;
}

void note(Trial& trial, const char* verb, const Aim& aim) {
    trial.note(" ", verb, aim.source, Route{aim.relation, !aim.typed}, aim.target);
}

LinkCall adding(Trial& trial, const Aim& aim) {
    note(trial, "add", aim);
    const auto change = [=](Model& model) {
        add_pair(model, aim.source, aim.relation, aim.target);
    };
    const auto direct = [=, &trial] {
        Relations relations = trial.world.relations();
        aim.typed ? relations.add<Text>(aim.source, aim.target)
                  : relations.add(aim.source, aim.id, aim.target);
    };
    return {{{{aim.source, aim.target}, uncounted(change)}},
            uncounted(direct),
            [=](Commands& commands) {
                aim.typed ? commands.add_pair<Text>(aim.source, aim.target)
                          : commands.add_pair(aim.source, aim.id, aim.target);
            }};
}

LinkCall setting(Trial& trial, const Aim& aim, int number) {
    note(trial, "set", aim);
    const auto change = [=](Model& model) {
        set_pair(model, aim.source, aim.relation, aim.target, number);
    };
    const auto value = make_values(aim.relation, number);
    const auto direct = [=, &trial] {
        Relations relations = trial.world.relations();
        aim.typed ? relations.set(aim.source, aim.target, Text(number))
                  : relations.set(aim.source, aim.id, aim.target, value.get());
    };
    return {{{{aim.source, aim.target}, uncounted(change)}},
            uncounted(direct),
            [=](Commands& commands) {
                aim.typed ? commands.set_pair(aim.source, aim.target, Text(number))
                          : commands.set_pair(aim.source, aim.id, aim.target, value.get());
            }};
}

LinkCall removing(Trial& trial, const Aim& aim) {
    note(trial, "remove", aim);
    const auto change = [=](Model& model) {
        return remove_pair(model, aim.source, aim.relation, aim.target);
    };
    return {{{{aim.source, aim.target}, change}},
            [=, &trial] { return trial.world.relations().remove(aim.source, aim.id, aim.target); },
            [=](Commands& commands) { commands.remove_pair(aim.source, aim.id, aim.target); }};
}

LinkCall removing_all(Trial& trial, const Aim& aim, Way way) {
    const bool targets = way == Way::targets;
    const Entity end = targets ? aim.source : aim.target;
    note(trial, targets ? "remove_targets" : "remove_sources", aim);
    return {{{{end}, [=](Model& model) { return remove_pairs(model, end, aim.relation, way); }}},
            [=, &trial] {
                Relations relations = trial.world.relations();
                return targets ? relations.remove_targets(end, aim.id)
                               : relations.remove_sources(end, aim.id);
            },
            [=](Commands& commands) {
                targets ? commands.remove_targets(end, aim.id)
                        : commands.remove_sources(end, aim.id);
            }};
}

LinkCall clearing(Trial& trial, const Aim& aim) {
    trial.note("  clear the pairs of", aim.relation);
    return {{{{}, [=](Model& model) { return clear_pairs(model, aim.relation); }}},
            [=, &trial] { return trial.world.relations().clear(aim.id); },
            [=](Commands& commands) { commands.clear_pairs(aim.id); }};
}

void change_many_pairs(Trial& trial, Dice& dice) {
    const Kind relation = pick_relation(dice);
    const ComponentId id = trial.id(relation);
    const std::size_t verb = dice.below(3);
    const std::vector<Entity> sources = trial.pick_linked_batch(dice);
    std::vector<Entity> targets;
    for (const Entity source : sources) {
        const std::vector<Entity> present = ends(trial.model, source, relation, Way::targets);
        targets.push_back(!present.empty() && dice.below(4) <= verb ? dice.among(present)
                          : !targets.empty() && dice.one_in(2)      ? targets.back()
                                                                    : trial.pick_live(dice));
    }
    const int first = dice.number();
    trial.note(" ", std::array{"add", "set", "remove"}[verb], sources, relation, targets);

    std::size_t expected = 0;
    const auto change = [&](Model& model) {
        for (std::size_t i = 0; i < sources.size(); ++i) {
            if (verb == 0) {
                add_pair(model, sources[i], relation, targets[i]);
            } else if (verb == 1) {
                set_pair(model, sources[i], relation, targets[i], first + static_cast<int>(i));
            } else {
                expected += remove_pair(model, sources[i], relation, targets[i]) ? 1U : 0U;
            }
        }
    };
    trial.foresee(change, [&] {
        Relations relations = trial.world.relations();
        if (verb == 0) {
            relations.add_batch(sources, id, targets);
        } else if (verb == 1) {
            const auto values = make_values(relation, first, sources.size());
            relations.set_batch(sources, targets,
                                ComponentColumn{id, values.get(), sources.size()});
        } else {
            REQUIRE(relations.remove_batch(sources, id, targets) == expected, expected);
        }
    });
}

// First through a reference, and then as the argument of a call that adds a pair.
void use_the_value_of_a_pair(Trial& trial, Dice& dice) {
    const Aim aim = pick_aim(trial, dice, [&] { return trial.pick_linked(dice); });
    note(trial, "write", aim);
    Relations relations = trial.world.relations();
    void* const value = relations.try_get_mut(aim.source, aim.id, aim.target);
    Pair* const pair = find_pair(trial.model, aim.source, aim.relation, aim.target);
    REQUIRE((value != nullptr) == (pair != nullptr));
    if (pair == nullptr || is_tag(aim.relation)) {
        return;
    }
    pair->number = dice.number();
    pair->unannounced = true;
    write_number(aim.relation, value, pair->number);
    if (dice.one_in(2)) {
        const Entity target = trial.pick_live(dice);
        trial.note("  and copy it to", target);
        relations.set(aim.source, aim.id, target, value);
        set_pair(trial.model, aim.source, aim.relation, target, pair->number);
    }
}

const LinkOperations relation_operations{
    {"change pairs", 22, InLoop::succeeds, call_directly<pick_pair_call>},
    {"change many pairs", 8, InLoop::succeeds, change_many_pairs},
    {"use the value of a pair", 4, InLoop::succeeds, use_the_value_of_a_pair},
};

} // namespace

LinkCall pick_pair_call(Trial& trial, Dice& dice, const PickEntity& pick) {
    const Aim aim = pick_aim(trial, dice, pick);
    const std::size_t roll = dice.below(24);
    if (roll < 7) {
        return adding(trial, aim);
    }
    if (roll < 17) {
        const bool points = aim.relation == pointer && dice.one_in(2);
        return setting(trial, aim,
                       points ? Pointer::number_for(trial.pick_live(dice)) : dice.number());
    }
    if (roll < 21) {
        return removing(trial, aim);
    }
    return roll < 23 ? removing_all(trial, aim, roll == 21 ? Way::targets : Way::sources)
                     : clearing(trial, aim);
}

} // namespace varve::model
