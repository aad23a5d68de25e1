// A world's life, its types and resources, and its memory.
#include <utility>

#include <varve/world.hpp>

#include "base/fail.hpp"
#include "base/platform.hpp"
#include "base/scope.hpp"
#include "world/rules.hpp"
#include "world/state.hpp"

namespace varve::detail {

WorldState::WorldState(const WorldOptions& options) noexcept
    : QueryHost(options.memory, options.loop == Loop::vector && cpu_runs_vector_loop()) {}

// A destructor may make queries or command buffers of its own, hence the second cut.
WorldState::~WorldState() {
    phase = Phase::building;
    tethers.cut_all();
    destroy_values();
    for (Relation* relation : links.relations()) {
        relation->destroy_values();
    }
    resources.clear();
    if (history != nullptr) {
        history->dispose();
        history = nullptr;
    }
    tethers.cut_all();
}

ComponentId register_type(Lookup& world, const TypeInfo& type, const ComponentOptions* options) {
    return state_to_read(world, "register", type.name).registry.add(type, options).public_id;
}

ComponentId find_type(const Lookup& world, const TypeInfo& type) {
    const Component* const component =
        state_to_read(world, "look up", type.name).registry.find(type);
    return component != nullptr ? component->public_id : ComponentId{};
}

const TypeInfo& type_of(const Lookup& world, ComponentId id) {
    return state_to_read(world, "use a component id").registry.at(id).type;
}

const TypeInfo& origin_of(const Lookup& world, ComponentId id) {
    return *state_to_read(world, "use a component id").registry.at(id).origin;
}

void set_resource(Lookup& world, const TypeInfo& type, const Source& source) {
    check_access(state_of(world), type, Realm::resources, true);
    if (state_of(world).guarded && state_of(world).resources.read(type) == nullptr) {
        fail_guarded(state_of(world), "add the resource", type.name);
    }
    state_of(world).resources.set(type, source);
}

const void* read_resource(const Lookup& world, const TypeInfo& type) {
    check_access(state_of(world), type, Realm::resources, false);
    return state_of(world).resources.read(type);
}

void* write_resource(Lookup& world, const TypeInfo& type) {
    check_access(state_of(world), type, Realm::resources, true);
    return state_of(world).resources.write(type);
}

bool remove_resource(Lookup& world, const TypeInfo& type) {
    check_unguarded(state_of(world), "remove the resource", type.name);
    return state_of(world).resources.remove(type);
}

void fail_missing_resource(const TypeInfo& type) {
    fail(Errc::missing_component, "the world has no resource ", type.name,
         ". Give it one with set_resource, or ask with try_resource.");
}

} // namespace varve::detail

namespace varve {

using detail::state_of;
using detail::state_to_read;
using detail::WorldState;

World::World() : World(WorldOptions{}) {}

World::World(const WorldOptions& options)
    : state_(detail::create_owner<WorldState>(options.memory, options)) {}

World::World(World&& other) noexcept : state_(std::exchange(other.state_, nullptr)) {}

World& World::operator=(World&& other) noexcept {
    if (this != &other) {
        close();
        state_ = std::exchange(other.state_, nullptr);
    }
    return *this;
}

World::~World() {
    close();
}

// `state_` stays set while the state is destroyed, so that destructors can reach the resources.
void World::close() noexcept {
    if (state_ == nullptr) {
        return;
    }
    WorldState& world = state_of(*state_);
    if (world.busy() || world.ticking) {
        detail::abort_with(
            Errc::iterating,
            "a world was destroyed during one of its own iterations, changes or ticks. "
            "End the loop, and destroy its iterators, first.");
    }
    // Any thread may destroy a world, and its observers and destructors may then use it.
    world.drop_claim();
    notify_world_end(world);
    detail::dispose_owner(&world);
    state_ = nullptr;
}

std::size_t World::size() const noexcept {
    return state_of(*state_).index.live();
}

ComponentId World::component(const ComponentInfo& info) {
    return state_to_read(*state_, "register", info.name).registry.add(info).public_id;
}

ComponentId World::find_component(std::string_view name) const {
    const detail::Component* const component =
        state_to_read(*state_, "look up", name).registry.find(name);
    return component != nullptr ? component->public_id : ComponentId{};
}

ComponentInfo World::info(ComponentId id) const {
    return state_to_read(*state_, "use a component id").registry.at(id).describe();
}

std::vector<ComponentId> World::component_ids() const {
    std::vector<ComponentId> ids;
    for (const detail::Component* component :
         state_to_read(*state_, "list the components").registry.all()) {
        ids.push_back(component->public_id);
    }
    return ids;
}

void World::rename_component(ComponentId id, std::string_view name) {
    WorldState& world = state_of(*state_);
    detail::check_not_changing(world, "rename a component");
    detail::Component& component = world.registry.at(id);
    world.registry.rename(component, name);
    if (component.relation != nullptr) {
        component.relation->name = component.name;
    }
}

void World::shrink() {
    WorldState& world = state_of(*state_);
    detail::check_not_changing(world, "shrink the world");
    if (world.walkers.any()) {
        detail::fail(Errc::iterating,
                     "cannot shrink the world: a query is iterating it. Shrink after the loop, "
                     "where its varve::Commands are applied.");
    }
    const detail::Scoped moving(world.phase, detail::Phase::moving);
    world.index.reserve(0);
    if (world.history != nullptr) {
        world.history->shrink();
    }
    world.spawner.release();
    world.selection.release();
    world.playback.release();
    world.editor.release();
    world.cascade.release();
    world.blueprint.release();
    world.agenda.release();
    world.links.shrink();
    world.walkers.release_idle();
    world.shrink();
    world.allocator.trim();
}

const detail::LinkSource& World::links() const noexcept {
    return state_of(*state_).links;
}

void World::set_tracer(Tracer* tracer) {
    WorldState& world = state_of(*state_);
    detail::check_not_changing(world, "set the tracer");
    if (world.ticking) {
        detail::fail(Errc::reentered, "cannot set the tracer during a tick. Do it afterwards.");
    }
    world.tracer = tracer;
}

Loop World::loop() const noexcept {
    return state_of(*state_).vectorise ? Loop::vector : Loop::scalar;
}

} // namespace varve
