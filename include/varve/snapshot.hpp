#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include <varve/component.hpp>
#include <varve/detail/callback.hpp>
#include <varve/detail/loop.hpp>
#include <varve/detail/term_list.hpp>
#include <varve/detail/type_info.hpp>
#include <varve/detail/verbs.hpp>
#include <varve/entity.hpp>
#include <varve/hierarchy.hpp>
#include <varve/names.hpp>
#include <varve/prefabs.hpp>
#include <varve/relations.hpp>

namespace varve {

namespace detail {
struct Image;
struct SnapshotAccess;
} // namespace detail

/// A world's state at one moment, without its transient components.
///
/// It never changes, is cheap to copy, can be read, copied and destroyed on any thread, and may
/// outlive its world. Its members mean what they do on `World`. Its references and views last as
/// long as it does.
class Snapshot {
public:
    /// The state of a new world.
    Snapshot() noexcept = default;
    Snapshot(const Snapshot& other) noexcept;
    Snapshot(Snapshot&& other) noexcept;
    Snapshot& operator=(Snapshot other) noexcept;
    ~Snapshot();

    [[nodiscard]] bool alive(Entity entity) const noexcept;
    [[nodiscard]] std::size_t size() const noexcept;

    template <class T>
    [[nodiscard]] bool has(Entity entity) const {
        return try_get<T>(entity) != nullptr;
    }

    template <class T>
    [[nodiscard]] bool owns(Entity entity) const {
        const ComponentId id = find_component<T>();
        return id && owns(entity, id);
    }

    template <class T>
    [[nodiscard]] bool enabled(Entity entity) const {
        const ComponentId id = find_component<T>();
        return id && enabled(entity, id);
    }

    template <class T>
    [[nodiscard]] const T* try_get(Entity entity) const {
        const ComponentId id = find_component<T>();
        return id ? static_cast<const T*>(try_get(entity, id)) : nullptr;
    }

    template <class T>
    [[nodiscard]] const T& get(Entity entity) const {
        return *static_cast<const T*>(get(entity, detail::component_type<T>()));
    }

    [[nodiscard]] std::vector<ComponentValue> components(Entity entity) const;

    [[nodiscard]] HierarchyView hierarchy() const noexcept;
    [[nodiscard]] NamesView names() const noexcept;
    [[nodiscard]] RelationsView relations() const noexcept;
    [[nodiscard]] PrefabsView prefabs() const noexcept;

    /// Visits entities in the order that the world would have. All terms must be const.
    template <class... Filters, class F>
    void each(F&& callback) const {
        each_of<Filters...>(detail::terms_of_callback<F>(), callback);
    }

    template <class... Terms>
    [[nodiscard]] std::size_t count() const {
        return scan(detail::uncached_terms<Terms...>(), nullptr, nullptr);
    }

    template <class T>
    [[nodiscard]] const T* try_resource() const {
        return static_cast<const T*>(find_resource(detail::type_info<std::remove_const_t<T>>));
    }

    template <class T>
    [[nodiscard]] const T& resource() const {
        return detail::required_resource(try_resource<T>());
    }

    /// Ids are those of the world that the snapshot was taken of.
    template <class T>
    [[nodiscard]] ComponentId find_component() const {
        return find_type(detail::component_type<T>());
    }

    [[nodiscard]] ComponentId find_component(std::string_view name) const;
    [[nodiscard]] ComponentInfo info(ComponentId id) const;
    [[nodiscard]] std::vector<ComponentId> component_ids() const;

    /// An id that was registered after the snapshot was taken is absent from every entity.
    [[nodiscard]] bool has(Entity entity, ComponentId id) const;
    [[nodiscard]] bool owns(Entity entity, ComponentId id) const;
    [[nodiscard]] bool enabled(Entity entity, ComponentId id) const;
    [[nodiscard]] const void* try_get(Entity entity, ComponentId id) const;
    [[nodiscard]] const void* get(Entity entity, ComponentId id) const;
    [[nodiscard]] const void* try_resource(ComponentId id) const;

    /// The bytes that it holds. What values allocate for themselves is left out.
    [[nodiscard]] std::size_t bytes() const noexcept { return bytes(Snapshot()); }

    /// Those of them that `other` does not share.
    [[nodiscard]] std::size_t bytes(const Snapshot& other) const noexcept;

private:
    friend struct detail::SnapshotAccess;

    using Visit = void (*)(void* callback, const detail::Runs& runs);

    template <class... Filters, class... Terms, class F>
    void each_of(detail::List<Terms...> terms, F& callback) const {
        F* target = &callback;
        scan(detail::terms_of_each<const Snapshot, Filters...>(terms), static_cast<void*>(&target),
             [](void* erased, const detail::Runs& runs) {
                 detail::visit_runs<detail::RowLoop<F, detail::FieldsOf<Terms...>>>(
                     **static_cast<F**>(erased), runs);
             });
    }

    // Returns the number of matches. `visit` may be null.
    std::size_t scan(std::span<const detail::TermSpec> terms, void* callback, Visit visit) const;

    [[nodiscard]] ComponentId find_type(const detail::TypeInfo& type) const;
    [[nodiscard]] const void* get(Entity entity, const detail::TypeInfo& type) const;
    [[nodiscard]] const void* find_resource(const detail::TypeInfo& type) const;

    const detail::Image* image_ = nullptr;
};

} // namespace varve
