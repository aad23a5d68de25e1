#include "draft/ledger.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <varve/reflect.hpp>

namespace varve::detail::script {

// Saves hold these three types, so their names and fields must stay.

struct StoredPair {
    Entity source;
    Entity target;
};
VARVE_REFLECT(StoredPair, "flecs.script.GivenPair", source, target);

// Where one script has put one component.
struct StoredGifts {
    std::vector<Entity> entities;
    std::vector<StoredPair> pairs;
    bool resource = false;
};
VARVE_REFLECT(StoredGifts, "flecs.script.Gifts", entities, pairs, resource);

// By the name of the script and then of the component, since ids differ from one world to the next.
struct Ledgers {
    std::map<std::string, std::map<std::string, StoredGifts>> scripts;
};
VARVE_REFLECT(Ledgers, "flecs.script.Ledgers", scripts);

namespace {

// A merge makes the id of a dead entity null, which must not pass for a resource or a component.
void list_gifts(const StoredGifts& given, ComponentId component, std::vector<Gift>& gifts) {
    for (const Entity entity : given.entities) {
        if (entity) {
            gifts.push_back({entity, component, {}});
        }
    }
    for (const auto& [source, target] : given.pairs) {
        if (source && target) {
            gifts.push_back({source, component, target});
        }
    }
    if (given.resource) {
        gifts.push_back({{}, component, {}});
    }
}

std::map<std::string, StoredGifts> by_component_name(const World& world,
                                                     const std::vector<Gift>& gifts) {
    std::map<ComponentId, StoredGifts> by_id;
    for (const Gift& gift : gifts) {
        StoredGifts& given = by_id[gift.component];
        if (gift.target) {
            given.pairs.push_back({gift.entity, gift.target});
        } else if (gift.entity) {
            given.entities.push_back(gift.entity);
        } else {
            given.resource = true;
        }
    }
    std::map<std::string, StoredGifts> by_name;
    for (auto& [id, given] : by_id) {
        by_name.emplace(world.info(id).name, std::move(given));
    }
    return by_name;
}

} // namespace

Ledger read_ledger(const World& world, std::string_view script) {
    Ledger ledger{std::string(script), {}};
    const Ledgers* const all = world.try_resource<Ledgers>();
    if (all != nullptr && all->scripts.contains(ledger.script)) {
        for (const auto& [name, given] : all->scripts.at(ledger.script)) {
            if (const ComponentId component = world.find_component(name)) {
                list_gifts(given, component, ledger.gifts);
            }
        }
    }
    std::ranges::sort(ledger.gifts);
    return ledger;
}

void write_ledger(World& world, const Ledger& ledger) {
    if (world.try_resource<Ledgers>() == nullptr) {
        world.set_resource(Ledgers{});
    }
    auto& scripts = world.resource_mut<Ledgers>().scripts;
    if (ledger.gifts.empty()) {
        scripts.erase(ledger.script);
    } else {
        scripts[ledger.script] = by_component_name(world, ledger.gifts);
    }
    if (scripts.empty()) {
        world.remove_resource<Ledgers>();
    }
}

} // namespace varve::detail::script
