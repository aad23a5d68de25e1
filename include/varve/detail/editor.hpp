// The verbs that SharedWorld and Transaction have in common, written once over an interface.
#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <varve/archetype.hpp>
#include <varve/component.hpp>
#include <varve/detail/source.hpp>
#include <varve/detail/verbs.hpp>
#include <varve/entity.hpp>
#include <varve/rows.hpp>

namespace varve::detail {

// Each member means what the function of that name in verbs.hpp does.
class Editor {
public:
    virtual Entity spawn(std::span<const Part> parts, const void* shape) = 0;
    virtual void spawn_batch(std::span<Entity> ids, std::span<const Part> parts) = 0;
    virtual bool destroy(Entity entity) = 0;
    virtual std::size_t destroy_batch(std::span<const Entity> ids) = 0;
    virtual void put(Entity entity, const TypeInfo& type, const Source& source, Put mode) = 0;
    virtual void set_batch(std::span<const Entity> ids, const Part& part) = 0;
    virtual bool remove(Entity entity, const TypeInfo& type) = 0;
    virtual std::size_t remove_batch(std::span<const Entity> ids, const TypeInfo& type) = 0;
    virtual std::size_t clear(const TypeInfo& type) = 0;
    virtual void toggle(Entity entity, const TypeInfo& type, Switch state) = 0;

    [[nodiscard]] virtual bool owns(Entity entity, const TypeInfo& type) = 0;
    [[nodiscard]] virtual bool enabled(Entity entity, const TypeInfo& type) = 0;
    [[nodiscard]] virtual const TypeInfo& origin_of(ComponentId id) = 0;

    // These copy the values that they are given.
    void put_copy(Entity entity, ComponentId id, const void* value, Put mode);
    void spawn_copies(std::span<Entity> ids, std::span<const ComponentValue> values);
    void spawn_copies(std::span<Entity> ids, std::span<const ComponentColumn> columns);
    void set_copies(std::span<const Entity> ids, const ComponentColumn& column);

protected:
    ~Editor() = default;
};

inline void set_batch(Editor& editor, std::span<const Entity> ids, const Part& part) {
    editor.set_batch(ids, part);
}

// The type of the values in what a generator for `set_batch` yields.
template <class Item>
auto generated_type(Item item) {
    if constexpr (requires { *item; }) {
        [[maybe_unused]] auto&& [entity, value] = *item;
        return std::type_identity<std::remove_cvref_t<decltype(value)>>();
    } else {
        [[maybe_unused]] auto& [entity, value] = item;
        return std::type_identity<std::remove_cvref_t<decltype(value)>>();
    }
}

// `Self` has `Editor& editor() const`. See World for what each verb means.
template <class Self>
class EditorVerbs {
public:
    template <TypedValue... Values>
    Entity spawn(Values&&... values) {
        return spawn<Archetype<>>(std::forward<Values>(values)...);
    }

    template <IsArchetype Arch, class... Values>
    Entity spawn(Values&&... values) {
        return target().spawn(value_parts<Arch>(std::forward<Values>(values)...),
                              &shape_key<Arch, std::remove_cvref_t<Values>...>);
    }

    bool destroy(Entity entity) { return target().destroy(entity); }

    template <class T>
    [[nodiscard]] bool owns(Entity entity) const {
        return target().owns(entity, component_type<T>());
    }

    template <class Value>
    void set(Entity entity, Value&& value) {
        target().put(entity, component_type<Value>(), source_of(std::forward<Value>(value)),
                     Put::set);
    }

    template <class T>
    void set(Entity entity, const std::type_identity_t<T>& value) {
        set(entity, value);
    }

    template <class Value>
    void assign(Entity entity, Value&& value) {
        target().put(entity, component_type<Value>(), source_of(std::forward<Value>(value)),
                     Put::assign);
    }

    template <class T>
    void assign(Entity entity, const std::type_identity_t<T>& value) {
        assign(entity, value);
    }

    template <class T>
    void add(Entity entity) {
        target().put(entity, component_type<T>(), default_source<T>(), Put::add);
    }

    template <class T, class... Args>
    void emplace(Entity entity, Args&&... args) {
        const auto make = [&](void* to) {
            detail::construct_at<T>(to, std::forward<Args>(args)...);
        };
        target().put(entity, component_type<T>(), source_calling(make), Put::set);
    }

    template <class T>
    bool remove(Entity entity) {
        return target().remove(entity, component_type<T>());
    }

    template <class T>
    std::size_t clear() {
        return target().clear(component_type<T>());
    }

    template <class T>
    void disable(Entity entity) {
        target().toggle(entity, component_type<T>(), Switch::off);
    }

    template <class T>
    void enable(Entity entity) {
        target().toggle(entity, component_type<T>(), Switch::on);
    }

    template <class T>
    [[nodiscard]] bool enabled(Entity entity) const {
        return target().enabled(entity, component_type<T>());
    }

    template <IsArchetype Arch = Archetype<>, TypedValue... Values>
    void spawn_batch(std::span<Entity> ids, const Values&... values) {
        target().spawn_batch(ids, value_parts<Arch>(values...));
    }

    template <IsArchetype Arch = Archetype<>, TypedValue... Columns>
    void spawn_columns(std::span<Entity> ids, Columns&&... columns) {
        target().spawn_batch(ids, column_parts<Arch>(columns...));
    }

    template <IsArchetype Arch>
    Rows<Arch> allocate(std::span<Entity> ids) {
        spawn_batch<Arch>(ids);
        return Rows<Arch>(target(), ids);
    }

    template <TypedValue Values>
    void set_batch(std::span<const Entity> ids, Values&& values) {
        target().set_batch(ids, batch_part(values));
    }

    template <class Generator>
    void set_batch(Generator&& next) {
        std::vector<Entity> ids;
        std::vector<typename decltype(generated_type(next()))::type> values;
        drain(next, [&]<class Value>(Entity entity, Value&& value) {
            ids.push_back(entity);
            values.push_back(std::forward<Value>(value));
        });
        set_batch(ids, values);
    }

    template <class T>
    std::size_t remove_batch(std::span<const Entity> ids) {
        return target().remove_batch(ids, component_type<T>());
    }

    std::size_t destroy_batch(std::span<const Entity> ids) { return target().destroy_batch(ids); }

    // The same verbs by component id.

    Entity spawn(std::span<const ComponentValue> values) {
        Entity entity;
        target().spawn_copies({&entity, 1}, values);
        return entity;
    }

    [[nodiscard]] bool owns(Entity entity, ComponentId id) const {
        return target().owns(entity, target().origin_of(id));
    }

    void set(Entity entity, ComponentId id, const void* value) {
        target().put_copy(entity, id, value, Put::set);
    }

    void assign(Entity entity, ComponentId id, const void* value) {
        target().put_copy(entity, id, value, Put::assign);
    }

    void add(Entity entity, ComponentId id) { target().put_copy(entity, id, nullptr, Put::add); }

    bool remove(Entity entity, ComponentId id) {
        return target().remove(entity, target().origin_of(id));
    }

    std::size_t clear(ComponentId id) { return target().clear(target().origin_of(id)); }

    void disable(Entity entity, ComponentId id) {
        target().toggle(entity, target().origin_of(id), Switch::off);
    }

    void enable(Entity entity, ComponentId id) {
        target().toggle(entity, target().origin_of(id), Switch::on);
    }

    [[nodiscard]] bool enabled(Entity entity, ComponentId id) const {
        return target().enabled(entity, target().origin_of(id));
    }

    void spawn_batch(std::span<Entity> ids, std::span<const ComponentValue> values) {
        target().spawn_copies(ids, values);
    }

    void spawn_columns(std::span<Entity> ids, std::span<const ComponentColumn> columns) {
        target().spawn_copies(ids, columns);
    }

    void set_batch(std::span<const Entity> ids, const ComponentColumn& column) {
        target().set_copies(ids, column);
    }

    std::size_t remove_batch(std::span<const Entity> ids, ComponentId id) {
        return target().remove_batch(ids, target().origin_of(id));
    }

private:
    friend Self;

    EditorVerbs() = default;

    [[nodiscard]] Editor& target() const { return static_cast<const Self*>(this)->editor(); }
};

} // namespace varve::detail
