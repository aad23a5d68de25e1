#pragma once

#include <string_view>
#include <type_traits>
#include <utility>

#include <varve/entity.hpp>
#include <varve/world.hpp>

namespace varve {

/// One entity of one `World` object, for chaining: `world[e].set(Health{1, 1}).add<Frozen>()`.
///
/// Each member is the world's verb of the same name, and takes a `ComponentId` where that does.
class Handle {
public:
    Handle(World& world, Entity entity) noexcept : world_(&world), entity_(entity) {}

    [[nodiscard]] Entity id() const noexcept { return entity_; }
    operator Entity() const noexcept { return entity_; }

    [[nodiscard]] bool alive() const noexcept { return world_->alive(entity_); }
    [[nodiscard]] ComponentList components() const noexcept { return world_->components(entity_); }

    template <class T>
    [[nodiscard]] bool has() const {
        return world_->has<T>(entity_);
    }

    template <class T>
    [[nodiscard]] bool owns() const {
        return world_->owns<T>(entity_);
    }

    template <class T>
    [[nodiscard]] bool enabled() const {
        return world_->enabled<T>(entity_);
    }

    template <class T>
    [[nodiscard]] const T* try_get() const {
        return world_->try_get<T>(entity_);
    }

    template <class T>
    [[nodiscard]] const T& get() const {
        return world_->get<T>(entity_);
    }

    template <class T>
    [[nodiscard]] T* try_get_mut() const {
        return world_->try_get_mut<T>(entity_);
    }

    template <class T>
    [[nodiscard]] T& get_mut() const {
        return world_->get_mut<T>(entity_);
    }

    template <class T>
    [[nodiscard]] Ref<T> ref() const {
        return world_->ref<T>(entity_);
    }

    template <class Value>
    Handle set(Value&& value) {
        world_->set(entity_, std::forward<Value>(value));
        return *this;
    }

    template <class T>
    Handle set(const std::type_identity_t<T>& value) {
        return set(value);
    }

    template <class Value>
    Handle assign(Value&& value) {
        world_->assign(entity_, std::forward<Value>(value));
        return *this;
    }

    template <class T, class... Args>
    Handle emplace(Args&&... args) {
        world_->emplace<T>(entity_, std::forward<Args>(args)...);
        return *this;
    }

    template <class T>
    Handle add() {
        world_->add<T>(entity_);
        return *this;
    }

    template <class T>
    Handle remove() {
        world_->remove<T>(entity_);
        return *this;
    }

    template <class T>
    Handle enable() {
        world_->enable<T>(entity_);
        return *this;
    }

    template <class T>
    Handle disable() {
        world_->disable<T>(entity_);
        return *this;
    }

    Handle attach(Entity parent) {
        world_->hierarchy().attach(entity_, parent);
        return *this;
    }

    Handle set_name(std::string_view name) {
        world_->names().set(entity_, name);
        return *this;
    }

    bool destroy() { return world_->destroy(entity_); }

    [[nodiscard]] bool has(ComponentId id) const { return world_->has(entity_, id); }
    [[nodiscard]] bool owns(ComponentId id) const { return world_->owns(entity_, id); }
    [[nodiscard]] bool enabled(ComponentId id) const { return world_->enabled(entity_, id); }
    [[nodiscard]] const void* try_get(ComponentId id) const { return world_->try_get(entity_, id); }
    [[nodiscard]] const void* get(ComponentId id) const { return world_->get(entity_, id); }
    [[nodiscard]] void* try_get_mut(ComponentId id) const {
        return world_->try_get_mut(entity_, id);
    }
    [[nodiscard]] void* get_mut(ComponentId id) const { return world_->get_mut(entity_, id); }

    Handle set(ComponentId id, const void* value) {
        world_->set(entity_, id, value);
        return *this;
    }

    Handle assign(ComponentId id, const void* value) {
        world_->assign(entity_, id, value);
        return *this;
    }

    Handle add(ComponentId id) {
        world_->add(entity_, id);
        return *this;
    }

    Handle remove(ComponentId id) {
        world_->remove(entity_, id);
        return *this;
    }

    Handle enable(ComponentId id) {
        world_->enable(entity_, id);
        return *this;
    }

    Handle disable(ComponentId id) {
        world_->disable(entity_, id);
        return *this;
    }

private:
    World* world_;
    Entity entity_;
};

inline Handle World::operator[](Entity entity) noexcept {
    return {*this, entity};
}

} // namespace varve
