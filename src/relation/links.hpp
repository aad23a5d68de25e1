#pragma once

#include <cstdint>

#include "relation/link_source.hpp"
#include "relation/name_table.hpp"
#include "relation/relation.hpp"
#include "relation/tree.hpp"
#include "storage/store.hpp"

namespace varve::detail {

// A world's hierarchy, names and pairs. They are kept by entity slot, apart from the tables.
class Links final : public LinkSource {
public:
    explicit Links(Store& store) noexcept;
    Links(const Links&) = delete;
    Links& operator=(const Links&) = delete;
    ~Links();

    [[nodiscard]] Entity occupant(Link link) const noexcept override {
        const std::uint32_t slot = link - 1;
        if (slot / page_rows >= store_.entities.page_count) {
            return {};
        }
        const Record record = store_.entities[slot];
        return record.location ? entity_at(slot, record.generation) : Entity{};
    }

    [[nodiscard]] const TreeNode& node(Link link) const noexcept override {
        return tree.node(link);
    }

    [[nodiscard]] std::string_view name(Link link) const noexcept override {
        return names.get(link);
    }

    [[nodiscard]] Link find_child(Link parent, std::string_view name) const noexcept override {
        return names.find(parent, name);
    }

    [[nodiscard]] std::uint64_t tree_version() const noexcept override { return tree.version; }
    [[nodiscard]] const PairSource* pairs(const TypeInfo& type) const override;
    [[nodiscard]] const PairSource* pairs(ComponentId id) const override;
    [[nodiscard]] std::vector<const PairSource*> all_pairs() const override;
    [[nodiscard]] std::pmr::memory_resource* scratch() const noexcept override;

    // False if no entity can have a link.
    [[nodiscard]] VARVE_INLINE bool in_use() const noexcept {
        return (tree.nodes.size() | names.places.size()) != 0 || !relations_.empty();
    }

    // Whether the entity has a parent, a child, a name or a pair.
    [[nodiscard]] bool involve(Link link) const noexcept;

    // Adds the entity and then its descendants, depth first.
    void add_subtree(Link top, Vector<Entity>& entities) const;

    // In the order of their components' ids.
    [[nodiscard]] const Vector<Relation*>& relations() const noexcept { return relations_; }

    // Null until a prefab is used.
    [[nodiscard]] const Relation* is_a() const noexcept { return is_a_; }

    // The component's relation, made with default options if it is new.
    VARVE_INLINE Relation& relation(Component& component) {
        return component.relation != nullptr ? *component.relation : create(component, {});
    }

    // Throws if the relation exists with other options.
    Relation& define(Component& component, const RelationOptions& options);

    // The nearest of the entity's bases that owns the component, or null.
    [[nodiscard]] Entity sharer(const ComponentAccess& component, Link link) const noexcept;

    void shrink() noexcept;

    Tree tree;
    NameTable names;

private:
    Relation& create(Component& component, RelationOptions options);

    Store& store_;
    Vector<Relation*> relations_;
    Relation* is_a_ = nullptr;
};

struct LinkedStore : Store {
    using Store::Store;

    // The entity whose value of the component this one sees: itself, a base, or null.
    [[nodiscard]] Entity owner_for(const Component& component, Entity entity) const noexcept;

    Links links{*this};
};

inline bool is_inheritance(const TypeInfo& type) noexcept {
    return is_built_in<IsA>(type);
}

} // namespace varve::detail
