#include "failure/links.hpp"

#include <functional>
#include <string>

namespace varve::failure {
namespace {

void build_prefab(Scene& scene) {
    World& world = scene.world;
    scene.prefab = world.spawn(Prefab{}, Common(20), Shared(21));
    const Entity turret = world.spawn(Common(22), Partial(23));
    const Entity barrel = world.spawn(Plain{24}, Aim{scene.prefab});
    world.hierarchy().attach(turret, scene.prefab);
    world.hierarchy().attach(barrel, turret);
    world.names().set(turret, "a turret whose name is not short");
    world.disable<Partial>(turret);
    world.relations().set(barrel, turret, Owes(25));
    world.relations().set(turret, scene.ids[7], Owes(26));
    world.prefabs().add_slot(scene.prefab, barrel);

    scene.variant = world.prefabs().variant(scene.prefab);
    world.set(scene.variant, Partial(27));
    scene.instance = world.prefabs().instantiate(scene.variant);
}

std::uint64_t content_of(const World& world, ComponentId id, const void* value) {
    if (id == world.find_component<Aim>()) {
        return static_cast<const Aim*>(value)->target.bits();
    }
    const ComponentInfo info = world.info(id);
    if (info.lifecycle.destroy != nullptr) {
        return varve_hash(*static_cast<const Fragile*>(value));
    }
    return info.size != 0 ? static_cast<std::uint64_t>(static_cast<const Plain*>(value)->number)
                          : 0;
}

void list_entity(const World& world, Entity entity, std::vector<std::uint64_t>& list) {
    const auto append = [&list](EntityRange range) {
        list.push_back(range.size());
        for (const Entity other : range) {
            list.push_back(other.bits());
        }
    };
    list.push_back(entity.bits());
    // A failed call may leave a type registered, so a sum keeps the order of ids out of this.
    std::uint64_t components = 0;
    for (const auto [id, value] : world.components(entity)) {
        components += content_of(world, id, value) * 4 + (world.enabled(entity, id) ? 2 : 1);
    }
    list.push_back(components);
    list.push_back(std::hash<std::string_view>()(world.names().get(entity)));
    list.push_back(world.names().find(world.names().path(entity)).bits());
    append(world.hierarchy().children(entity));

    const RelationsView relations = world.relations();
    for (const ComponentId relation : relations.of(entity)) {
        for (const Entity target : relations.targets(entity, relation)) {
            list.push_back(target.bits());
            list.push_back(content_of(world, relation, relations.get(entity, relation, target)));
            append(relations.sources(target, relation));
        }
    }
}

} // namespace

void define_links(Scene& scene) {
    World& world = scene.world;
    scene.owes = world.relations().define<Owes>({});
    world.relations().define<Weds>({.exclusive = true, .symmetric = true});
    world.relations().define<Needs>(
        {.transitive = true, .on_target_destroyed = OnTargetDestroyed::cascade});
    world.component<Shared>(
        {.storage = world.info(scene.common).storage, .on_instantiate = OnInstantiate::share});
    world.component<Aim>(
        {.storage = world.info(scene.absent).storage, .entity_fields = {&Aim::target}});
}

void add_links(Scene& scene) {
    define_links(scene);
    World& world = scene.world;
    const std::vector<Entity>& ids = scene.ids;
    world.hierarchy().attach_batch(std::span(ids).subspan(1, 3), ids[0]);
    world.hierarchy().attach_batch(std::span(ids).subspan(4, 2), ids[2]);
    for (std::size_t i = 0; i < 6; ++i) {
        world.names().set(ids[i], "entity " + std::to_string(i));
    }

    Relations relations = world.relations();
    relations.set(ids[6], ids[0], Owes(30));
    relations.set(ids[6], ids[1], Owes(31));
    relations.set(ids[6], ids[7], Owes(32));
    relations.set(ids[7], ids[1], Owes(33));
    relations.set(ids[8], ids[9], Weds(34));
    relations.set(ids[10], ids[11], Weds(35));
    relations.add<Needs>(ids[12], ids[4]);
    relations.add<Needs>(ids[13], ids[12]);
    build_prefab(scene);
}

void watch(Scene& scene) {
    World& world = scene.world;
    const auto tell = [&scene](const char* event, ComponentId id, Entity entity,
                               std::uint64_t detail) {
        scene.told.push_back(event + std::to_string(id.index()) + " of " + to_string(entity) +
                             ": " + std::to_string(detail));
    };
    for (const ComponentId id :
         {scene.common, scene.partial, scene.absent, world.component<Plain>(),
          world.component<Shared>(), world.component<Disabled>(), world.component<Prefab>()}) {
        const auto of_value = [&world, tell, id](const char* event) {
            return [&world, tell, id, event](Entity entity, const void* value) {
                tell(event, id, entity, content_of(world, id, value));
            };
        };
        world.on_add(id, of_value("add ")).release();
        world.on_set(id, of_value("set ")).release();
        world.on_remove(id, of_value("remove ")).release();
    }
    for (const ComponentId id : {scene.owes, world.component<Weds>(), world.component<IsA>()}) {
        const auto of_pair = [tell, id](const char* event) {
            return [tell, id, event](Entity source, Entity target, const void*) {
                tell(event, id, source, target.bits());
            };
        };
        world.relations().on_add(id, of_pair("add pair ")).release();
        world.relations().on_set(id, of_pair("set pair ")).release();
        world.relations().on_remove(id, of_pair("remove pair ")).release();
    }
    for (const Term second : {Term{scene.partial, Use::without}, Term{scene.owes, Use::related}}) {
        const auto of_match = [tell, second](const char* event) {
            return [tell, second, event](Entity entity, std::span<void* const>) {
                tell(event, second.component, entity, 0);
            };
        };
        const std::array terms{Term{scene.common}, second};
        world.on_enter(terms, of_match("enter ")).release();
        world.on_exit(terms, of_match("exit ")).release();
    }
    const auto of_event = [tell, id = scene.absent](Entity entity, const Absent& event) {
        tell("event ", id, entity, varve_hash(event));
    };
    world.on_event<Absent>(of_event).release();
    world.on_restore([&scene] { scene.told.emplace_back("restore"); }).release();
}

std::vector<std::uint64_t> list_links(World& world) {
    std::vector<std::uint64_t> list;
    world
        .query({{world.component<Disabled>(), Use::optional_read},
                {world.component<Prefab>(), Use::optional_read}})
        .each([&](Entity entity, std::span<void* const>) { list_entity(world, entity, list); });
    return list;
}

void sweep_links(const LinkTrial& trial) {
    if (trial.record) {
        SCOPED_TRACE("while recording");
        sweep({trial.prepare, trial.record, apply_commands, trial.scale});
    }
    for (const bool observed : {false, true}) {
        SCOPED_TRACE(observed ? "with observers" : "without observers");
        const auto prepare = [&](Scene& scene) {
            trial.prepare(scene);
            if (observed) {
                watch(scene);
            }
        };
        if (trial.direct) {
            SCOPED_TRACE("called directly");
            sweep({.prepare = prepare, .call = trial.direct, .scale = trial.scale});
        }
        if (trial.record) {
            SCOPED_TRACE("while applying");
            const auto record = [&](Scene& scene) {
                prepare(scene);
                trial.record(scene);
            };
            sweep({.prepare = record, .call = apply_commands, .scale = trial.scale});
        }
    }
}

} // namespace varve::failure
