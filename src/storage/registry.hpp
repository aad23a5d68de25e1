#pragma once

#include <cstdint>
#include <string_view>

#include <varve/component.hpp>

#include "base/allocator.hpp"
#include "base/flat_map.hpp"
#include "storage/component.hpp"
#include "type/description.hpp"
#include "type/type_map.hpp"

namespace varve::detail {

struct Store;

// Whether it has these options, the name aside.
bool has_options(const Component& component, const ComponentOptions& options);

// A world's component types, by C++ type, id and name. A component lives as long as its world.
class Registry {
public:
    Registry(Store& store, Account& account) noexcept;
    Registry(const Registry&) = delete;
    Registry& operator=(const Registry&) = delete;
    ~Registry();

    // In order of registration, which is the order of their ids.
    [[nodiscard]] const Vector<Component*>& all() const noexcept { return all_; }
    [[nodiscard]] const Vector<Component*>& sparse() const noexcept { return sparse_; }

    [[nodiscard]] const TypeMap& types() const noexcept { return types_; }

    // These register nothing, and give null for an unknown type.
    [[nodiscard]] VARVE_INLINE Component* find(const TypeInfo& type) const {
        const TypeSlot& slot = types_.slots()[type.hash & types_.mask()];
        return slot.type == &type ? writable(slot.component) : search(type);
    }

    [[nodiscard]] Component* find(std::string_view name) const;

    // Whether a new type could not have this name. Only default names may repeat.
    [[nodiscard]] bool is_taken(std::string_view name, bool named) const;

    // Throws for an id that is null or from another world.
    [[nodiscard]] VARVE_INLINE Component& at(ComponentId id) const {
        if (id.index() >= all_.size() || all_[id.index()]->public_id != id) [[unlikely]] {
            fail_foreign_id(id);
        }
        return *all_[id.index()];
    }

    // Registers the type with default options if it is new.
    VARVE_INLINE Component& get(const TypeInfo& type) {
        const TypeSlot& slot = types_.slots()[type.hash & types_.mask()];
        return slot.type == &type ? *writable(slot.component) : add(type, nullptr);
    }

    // With options, throws if the type is already registered with other ones.
    Component& add(const TypeInfo& type, const ComponentOptions* options);
    Component& add(const ComponentInfo& info);

    // Only for a type that was described at run time.
    void rename(Component& component, std::string_view name);

private:
    static Component* writable(const ComponentAccess* component) noexcept {
        return static_cast<Component*>(const_cast<ComponentAccess*>(component));
    }

    [[nodiscard]] Component* search(const TypeInfo& type) const;
    Component& create(const TypeInfo& type, const ComponentOptions& options);
    void give_storage(Component& component);
    void dispose(Component* component) noexcept;
    void reserve_type_slot();

    Store& store_;
    Account& account_;
    TypeMap types_;
    FlatMap<Component*> by_name_;
    Vector<Component*> all_;
    Vector<Component*> sparse_;
};

} // namespace varve::detail
