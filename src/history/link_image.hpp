// The links of a snapshot, which the same views read as those of a world.
#pragma once

#include <cstddef>
#include <cstdint>

#include "history/array_image.hpp"
#include "relation/link_source.hpp"
#include "relation/name_table.hpp"

namespace varve::detail {

struct Image;

// A copy of a Relation, without its index.
class RelationImage final : public PairSource {
public:
    // It has no type.
    static const RelationImage& empty() noexcept;

    [[nodiscard]] std::uint32_t size() const noexcept override { return pairs.size(); }

    [[nodiscard]] const PairLists& lists(Link entity) const noexcept override {
        return ends.find<PairLists>(entity);
    }

    [[nodiscard]] const Pair& pair(std::uint32_t number) const noexcept override {
        return pairs.find<Pair>(number - 1);
    }

    [[nodiscard]] const void* value(std::uint32_t number) const noexcept override {
        return type->size != 0 ? values.cell(number - 1) : tag_address(*type);
    }

    [[nodiscard]] std::uint32_t find_stored(Link source, Link target) const noexcept override;

    const TypeInfo* type = nullptr; // In the snapshot's layout.
    ArrayImage ends;
    ArrayImage pairs;
    ArrayImage values;
    std::size_t indexed = 0; // The size of the index.
};

// A copy of a world's Links. It is part of an Image, which knows the entities and the types.
class LinkImage final : public LinkSource {
public:
    LinkImage(const Image& owner, Account& account) noexcept : relations(&account), owner_(owner) {}
    LinkImage(const LinkImage&) = delete;
    LinkImage& operator=(const LinkImage&) = delete;
    ~LinkImage() = default;

    [[nodiscard]] Entity occupant(Link link) const noexcept override;

    [[nodiscard]] const TreeNode& node(Link link) const noexcept override {
        return nodes.find<TreeNode>(link);
    }

    [[nodiscard]] std::string_view name(Link link) const noexcept override;
    [[nodiscard]] Link find_child(Link parent, std::string_view wanted) const noexcept override;
    [[nodiscard]] std::uint64_t tree_version() const noexcept override { return 0; }
    [[nodiscard]] const PairSource* pairs(const TypeInfo& type) const override;
    [[nodiscard]] const PairSource* pairs(ComponentId id) const override;
    [[nodiscard]] std::vector<const PairSource*> all_pairs() const override;

    [[nodiscard]] std::pmr::memory_resource* scratch() const noexcept override {
        return std::pmr::new_delete_resource();
    }

    // For a type of the layout, or `Layout::none`. Null if it is not a relation.
    [[nodiscard]] const RelationImage* relation(std::uint32_t type) const noexcept;
    [[nodiscard]] const RelationImage& relation_or_empty(std::uint32_t type) const noexcept;

    // The bytes that it holds and `other` does not.
    [[nodiscard]] std::size_t bytes_beyond(const LinkImage& other) const noexcept;

    ArrayImage nodes;
    ArrayImage places;
    ArrayImage shelves[NameTable::shelf_count];
    Vector<RelationImage> relations; // In the order of their ids.
    const RelationImage* is_a = nullptr;

private:
    const Image& owner_;
};

} // namespace varve::detail
