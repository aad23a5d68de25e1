// Compares everything that can be read by id with the model.
#include <algorithm>

#include "model/matching.hpp"
#include "model/operation.hpp"

namespace varve::model {
namespace {

struct Reading {
    bool has = false;
    bool enabled = false;
    const void* value = nullptr;

    bool operator==(const Reading&) const = default;
};

Reading read(Trial& trial, Entity entity, Kind kind) {
    const World& world = trial.world;
    if (!is_typed(kind) || entity.index() % 4 == 0) {
        const ComponentId id = trial.id(kind);
        return {world.has(entity, id), world.enabled(entity, id), world.try_get(entity, id)};
    }
    return with_type(kind, [&]<class T>(Type<T>) {
        return Reading{world.has<T>(entity), world.enabled<T>(entity), world.try_get<T>(entity)};
    });
}

void compare_being(Trial& trial, Being& being) {
    REQUIRE(trial.world.alive(being.id), being.id);
    PerKind<ComponentValue> found{};
    std::size_t count = 0;
    for (const Kind kind : all_kinds) {
        const Reading reading = read(trial, being.id, kind);
        std::optional<Value>& value = being.values[kind];
        if (kind == trial.setup.rules.shared) {
            REQUIRE(trial.world.owns(being.id, trial.id(kind)) == value.has_value(), being.id);
        }
        if (!value) {
            const Being* const base =
                being.targets.empty() ? nullptr : owner(trial.model, being, kind);
            REQUIRE(reading == (base != nullptr ? read(trial, base->id, kind) : Reading{}),
                    being.id, kind);
            continue;
        }
        REQUIRE(reading.has && reading.value != nullptr, being.id, kind);
        REQUIRE(reading.enabled == value->enabled, being.id, kind);
        const int number = read_number(kind, reading.value);
        REQUIRE(number == value->number, being.id, kind, "is", number, "and not", value->number);
        if (trial.setup.storage[kind] == Storage::stable && !is_tag(kind)) {
            REQUIRE(!value->address || value->address == reading.value, being.id, kind, "moved");
            value->address = reading.value;
        }
        found[count++] = {trial.id(kind), reading.value};
    }

    for (const ComponentValue listed : trial.world.components(being.id)) {
        const auto same = std::ranges::find(found, listed.id, &ComponentValue::id);
        REQUIRE(same != found.end() && same->value == listed.value, being.id);
        *same = {};
        --count;
    }
    REQUIRE(count == 0, being.id);
}

void compare_dead(Trial& trial, Entity entity) {
    REQUIRE(!trial.world.alive(entity) && trial.world.components(entity).empty(), entity);
    for (const Kind kind : all_kinds) {
        REQUIRE(read(trial, entity, kind) == Reading{}, entity, kind);
    }
}

void compare_contents(Trial& trial) {
    Model& model = trial.model;
    REQUIRE(trial.world.size() == model.beings.size(), trial.world.size(), model.beings.size());
    for (auto& [slot, being] : model.beings) {
        compare_being(trial, being);
    }

    compare_dead(trial, Entity{});
    const std::size_t step = model.dead.size() / 64 + 1;
    for (std::size_t back = 0; back < model.dead.size(); back += step) {
        compare_dead(trial, model.dead[model.dead.size() - 1 - back]);
    }

    for (const Kind kind : all_kinds) {
        const void* const value = trial.world.try_resource(trial.id(kind));
        REQUIRE((value != nullptr) == model.resources[kind].has_value(), kind);
        REQUIRE(value == nullptr || read_number(kind, value) == model.resources[kind], kind);
    }

    const MemoryReport memory = trial.world.memory();
    REQUIRE(memory.used <= memory.reserved);
}

const Comparison contents_comparison(compare_contents);

} // namespace
} // namespace varve::model
