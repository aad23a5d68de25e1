#pragma once

#include <string_view>
#include <type_traits>
#include <utility>

#include <varve/entity.hpp>
#include <varve/world.hpp>

namespace varve {

/// One entity of one `World` or `Transaction` object, for chaining:
/// `world[e].set(Health{1, 1}).add<Frozen>()`.
///
/// Each member is the world's verb of the same name, and takes a `ComponentId` where that does.
template <class Host>
class BasicHandle {
public:
    BasicHandle(Host& world, Entity entity) noexcept : world_(&world), entity_(entity) {}

    [[nodiscard]] Entity id() const noexcept { return entity_; }
    operator Entity() const noexcept { return entity_; }

    [[nodiscard]] bool alive() const { return world_->alive(entity_); }
    [[nodiscard]] auto components() const { return world_->components(entity_); }

    template <class T>
    [[nodiscard]] bool has() const {
        return world_->template has<T>(entity_);
    }

    template <class T>
    [[nodiscard]] bool owns() const {
        return world_->template owns<T>(entity_);
    }

    template <class T>
    [[nodiscard]] bool enabled() const {
        return world_->template enabled<T>(entity_);
    }

    template <class T>
    [[nodiscard]] const T* try_get() const {
        return world_->template try_get<T>(entity_);
    }

    template <class T>
    [[nodiscard]] const T& get() const {
        return world_->template get<T>(entity_);
    }

    template <class T>
    [[nodiscard]] T* try_get_mut() const {
        return world_->template try_get_mut<T>(entity_);
    }

    template <class T>
    [[nodiscard]] T& get_mut() const {
        return world_->template get_mut<T>(entity_);
    }

    template <class T>
    [[nodiscard]] Ref<T> ref() const {
        return world_->template ref<T>(entity_);
    }

    template <class Value>
    BasicHandle set(Value&& value) {
        world_->set(entity_, std::forward<Value>(value));
        return *this;
    }

    template <class T>
    BasicHandle set(const std::type_identity_t<T>& value) {
        return set(value);
    }

    template <class Value>
    BasicHandle assign(Value&& value) {
        world_->assign(entity_, std::forward<Value>(value));
        return *this;
    }

    template <class T, class... Args>
    BasicHandle emplace(Args&&... args) {
        world_->template emplace<T>(entity_, std::forward<Args>(args)...);
        return *this;
    }

    template <class T>
    BasicHandle add() {
        world_->template add<T>(entity_);
        return *this;
    }

    template <class T>
    BasicHandle remove() {
        world_->template remove<T>(entity_);
        return *this;
    }

    template <class T>
    BasicHandle enable() {
        world_->template enable<T>(entity_);
        return *this;
    }

    template <class T>
    BasicHandle disable() {
        world_->template disable<T>(entity_);
        return *this;
    }

    BasicHandle attach(Entity parent) {
        world_->hierarchy().attach(entity_, parent);
        return *this;
    }

    BasicHandle set_name(std::string_view name) {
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

    BasicHandle set(ComponentId id, const void* value) {
        world_->set(entity_, id, value);
        return *this;
    }

    BasicHandle assign(ComponentId id, const void* value) {
        world_->assign(entity_, id, value);
        return *this;
    }

    BasicHandle add(ComponentId id) {
        world_->add(entity_, id);
        return *this;
    }

    BasicHandle remove(ComponentId id) {
        world_->remove(entity_, id);
        return *this;
    }

    BasicHandle enable(ComponentId id) {
        world_->enable(entity_, id);
        return *this;
    }

    BasicHandle disable(ComponentId id) {
        world_->disable(entity_, id);
        return *this;
    }

private:
    Host* world_;
    Entity entity_;
};

inline Handle World::operator[](Entity entity) noexcept {
    return {*this, entity};
}

} // namespace varve
