// The verbs of the hierarchy and of names.
#include <algorithm>

#include "model/link_calls.hpp"
#include "model/links.hpp"
#include "model/operation.hpp"

namespace varve::model {
namespace {

// `Hierarchy` and `Commands` spell their verbs alike.
template <class Verb>
LinkCall call_of(Trial& trial, std::vector<Effect> effects, const Verb& verb,
                 std::vector<Entity> checked = {}) {
    const auto direct = [&trial, verb]() -> std::size_t {
        Hierarchy hierarchy = trial.world.hierarchy();
        if constexpr (std::is_void_v<decltype(verb(hierarchy))>) {
            verb(hierarchy);
            return 0;
        } else {
            return verb(hierarchy);
        }
    };
    return {std::move(effects), direct, verb, std::move(checked)};
}

Effect attaching(Entity child, Entity parent) {
    return {{child, parent}, uncounted([=](Model& model) { attach(model, child, parent); })};
}

Effect detaching(Entity child) {
    return {{child}, [=](Model& model) { return detach(model, child); }};
}

LinkCall pick_attach(Trial& trial, Entity child, Entity parent) {
    trial.note("  attach", child, "to", parent);
    return call_of(trial, {attaching(child, parent)},
                   [=](auto& target) { target.attach(child, parent); });
}

LinkCall pick_attach_before(Trial& trial, Entity child, Entity sibling) {
    trial.note("  attach", child, "before", sibling);
    const auto change = [=](Model& model) { attach_before(model, child, sibling); };
    return call_of(trial, {{{child, sibling}, uncounted(change)}},
                   [=](auto& target) { target.attach_before(child, sibling); });
}

LinkCall pick_attach_batch(Trial& trial, Dice& dice, Entity parent) {
    std::vector<Entity> children = trial.pick_linked_batch(dice);
    if (!dice.one_in(4)) {
        std::erase(children, parent);
        for (const Entity ancestor : ancestors(trial.model, parent)) {
            std::erase(children, ancestor);
        }
    }
    trial.note("  attach", children, "to", parent);
    std::vector<Effect> effects(children.size());
    std::ranges::transform(children, effects.begin(),
                           [=](Entity child) { return attaching(child, parent); });
    std::vector<Entity> all = children;
    all.push_back(parent);
    return call_of(
        trial, effects, [=](auto& target) { target.attach_batch(children, parent); }, all);
}

LinkCall pick_detach_batch(Trial& trial, Dice& dice) {
    const std::vector<Entity> children = trial.pick_linked_batch(dice);
    trial.note("  detach", children);
    std::vector<Effect> effects(children.size());
    std::ranges::transform(children, effects.begin(), detaching);
    return call_of(trial, effects, [=](auto& target) { return target.detach_batch(children); });
}

LinkCall pick_reorder(Trial& trial, Dice& dice, Entity member) {
    const Being* const being = trial.model.find(member);
    const Entity parent = being != nullptr && being->parent ? being->parent : member;
    std::vector<Entity> order = being ? trial.model.at(parent).children : std::vector<Entity>();
    dice.shuffle(order);
    if (!order.empty() && dice.one_in(6)) {
        order.back() = dice.one_in(2) ? order.front() : trial.pick_live(dice);
    }
    trial.note("  reorder", parent, "as", order);
    const auto change = [=](Model& model) { reorder(model, parent, order); };
    return call_of(
        trial, {{{parent}, uncounted(change)}},
        [=](auto& target) { target.reorder(parent, order); }, order);
}

LinkCall pick_subtree_toggle(Trial& trial, Entity root, bool on) {
    trial.note(on ? "  enable_subtree" : "  disable_subtree", root);
    const auto change = [=](Model& model) {
        for (const Entity entity : subtree(model, model.at(root).id)) {
            on ? void(model.remove(entity, disabled)) : model.set(entity, disabled, 0);
        }
    };
    return call_of(trial, {{{root}, uncounted(change)}}, [=](auto& target) {
        on ? target.enable_subtree(root) : target.disable_subtree(root);
    });
}

// Few enough to clash, with all that a path has to escape.
std::string pick_name(Dice& dice) {
    static constexpr std::array names{"a", "b", "a.b", "#1v1", "\\.", "\xc3\xa9t\xc3\xa9"};
    const std::string name = dice.among(names);
    return dice.one_in(4) ? name + std::string(dice.below(200), 'x') : name;
}

const LinkOperations hierarchy_operations{
    {"change the hierarchy", 30, InLoop::may_refuse, call_directly<pick_hierarchy_call>},
    {"change names", 10, InLoop::succeeds, call_directly<pick_name_call>},
};

} // namespace

LinkCall pick_hierarchy_call(Trial& trial, Dice& dice, const PickEntity& pick) {
    const Entity entity = pick();
    switch (dice.below(16)) {
    case 0:
    case 1:
        return pick_attach_before(trial, entity, pick());
    case 2:
    case 3:
        return pick_attach_batch(trial, dice, entity);
    case 4:
        trial.note("  detach", entity);
        return call_of(trial, {detaching(entity)},
                       [=](auto& target) { return target.detach(entity); });
    case 5:
        return pick_detach_batch(trial, dice);
    case 6:
        return pick_reorder(trial, dice, entity);
    case 7:
        return pick_subtree_toggle(trial, entity, dice.one_in(2));
    default:
        return pick_attach(trial, dice.one_in(2) ? trial.pick_live(dice) : pick(), entity);
    }
}

LinkCall pick_name_call(Trial& trial, Dice& dice, const PickEntity& pick) {
    const Entity entity = pick();
    if (dice.one_in(5)) {
        trial.note("  remove the name of", entity);
        const auto change = [=](Model& model) {
            Being* const being = model.find(entity);
            return being != nullptr && !std::exchange(being->name, {}).empty();
        };
        return {{{{entity}, change}},
                [=, &trial] { return trial.world.names().remove(entity); },
                [=](Commands& commands) { commands.remove_name(entity); }};
    }
    const std::string name = pick_name(dice);
    trial.note("  name", entity, name);
    return {{{{entity}, uncounted([=](Model& model) { set_name(model, entity, name); })}},
            uncounted([=, &trial] { trial.world.names().set(entity, name); }),
            [=](Commands& commands) { commands.set_name(entity, name); }};
}

} // namespace varve::model
