#include "model/spawning.hpp"

#include <algorithm>
#include <memory>

namespace varve::model {
namespace {

enum class Form : std::uint8_t { single, shared, columns };

struct Request {
    Form form = Form::single;
    int number = 0;
    std::vector<Entity> ids;
};

// Spawns with values for `Given`, and returns the parts of the first entity.
template <class Arch, class... Given, class Target>
std::vector<Part> spawn_typed(Target& target, Request& request, std::vector<Part> implied = {}) {
    [[maybe_unused]] const std::size_t size = request.ids.size();
    [[maybe_unused]] const int number = request.number;
    if (request.form == Form::single) {
        if constexpr (std::is_same_v<Arch, Archetype<>>) {
            request.ids[0] = target.spawn(make<Given>(number)...);
        } else {
            request.ids[0] = target.template spawn<Arch>(make<Given>(number)...);
        }
    } else if (request.form == Form::columns || !(copyable<Given> && ...)) {
        request.form = Form::columns;
        target.template spawn_columns<Arch>(
            request.ids,
            std::span(static_cast<Given*>(make_values(kind_of<Given>(), number, size).get()),
                      size)...);
    } else if constexpr ((copyable<Given> && ...)) {
        target.template spawn_batch<Arch>(request.ids, make<Given>(number)...);
    }
    (implied.push_back({kind_of<Given>(), number}), ...);
    return implied;
}

template <class Target>
std::vector<Part> spawn_by_id(Trial& trial, Dice& dice, Target& target, Request& request) {
    const std::vector<Kind> kinds = pick_kinds(dice);
    for (const Kind kind : kinds) {
        request.ids.resize(affordable(kind, request.ids.size()));
    }
    const std::size_t size = request.form == Form::columns ? request.ids.size() : 1;

    std::vector<Part> parts;
    std::vector<std::shared_ptr<void>> owners;
    std::vector<ComponentValue> values;
    std::vector<ComponentColumn> columns;
    for (const Kind kind : kinds) {
        const bool by_default = kind == unique || (request.form != Form::columns && dice.one_in(4));
        if (by_default && request.form == Form::columns) {
            continue;
        }
        owners.push_back(by_default ? nullptr : make_values(kind, request.number, size));
        parts.push_back({kind, by_default ? 0 : request.number});
        values.push_back({trial.id(kind), owners.back().get()});
        columns.push_back({trial.id(kind), owners.back().get(), size});
    }

    if (request.form == Form::single) {
        request.ids[0] = target.spawn(values);
    } else if (request.form == Form::shared) {
        target.spawn_batch(request.ids, values);
    } else {
        target.spawn_columns(request.ids, columns);
    }
    return parts;
}

template <class Target>
std::vector<Part> spawn_any(Trial& trial, Dice& dice, Target& target, Request& request) {
    using None = Archetype<>;
    switch (dice.below(14)) {
    case 0:
        return spawn_typed<None>(target, request);
    case 1:
    case 2:
        return spawn_typed<None, Plain>(target, request);
    case 3:
        return spawn_typed<None, Aligned, Flag, Plain>(target, request);
    case 4:
        return spawn_typed<None, Plain, Text>(target, request);
    case 5:
        return spawn_typed<None, Unique, Text, Mark>(target, request);
    case 6:
        return spawn_typed<Unit, Plain>(target, request, {{flag}, {text, 0, false}});
    case 7:
        return spawn_typed<Archer, Text, Mark>(target, request,
                                               {{flag}, {plain, 0, false}, {aligned, 0, false}});
    default:
        return spawn_by_id(trial, dice, target, request);
    }
}

template <class Target>
std::vector<Newcomer> spawn(Trial& trial, Dice& dice, Target& target, Form form, std::size_t size) {
    Request request{form, dice.number(), std::vector<Entity>(size)};
    std::vector<Part> parts = spawn_any(trial, dice, target, request);

    std::string names;
    for (const Part& part : parts) {
        names += words(part.kind);
    }
    trial.note("  spawned", request.ids.size(), "with", names);
    trial.issue(request.ids);

    std::vector<Newcomer> newcomers;
    for (const Entity id : request.ids) {
        newcomers.push_back({id, parts});
        for (Part& part : parts) {
            part.number += request.form == Form::columns && part.number != 0 ? 1 : 0;
        }
    }
    return newcomers;
}

} // namespace

std::vector<Kind> pick_kinds(Dice& dice) {
    std::vector<Kind> kinds;
    for (std::size_t left = dice.below(7); left > 0; --left) {
        const Kind kind = pick_kind(dice);
        if (std::ranges::count(kinds, kind) == 0) {
            kinds.push_back(kind);
        }
    }
    return kinds;
}

template <class Target>
Newcomer spawn_one(Trial& trial, Dice& dice, Target& target) {
    return spawn(trial, dice, target, Form::single, 1).front();
}

template <class Target>
std::vector<Newcomer> spawn_many(Trial& trial, Dice& dice, Target& target) {
    const std::size_t taken = trial.model.newest.size() - trial.model.free_slots.size();
    const std::size_t size = taken > 2 * trial.setup.scale ? dice.below(8) : trial.pick_size(dice);
    return spawn(trial, dice, target, dice.one_in(2) ? Form::shared : Form::columns, size);
}

template Newcomer spawn_one(Trial&, Dice&, World&);
template Newcomer spawn_one(Trial&, Dice&, Commands&);
template std::vector<Newcomer> spawn_many(Trial&, Dice&, World&);
template std::vector<Newcomer> spawn_many(Trial&, Dice&, Commands&);

} // namespace varve::model
