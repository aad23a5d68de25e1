// The entities of a draft: the world's hierarchy and names, with a script's changes over them.
#pragma once

#include <array>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <varve/world.hpp>

#include "draft/library.hpp"
#include "draft/pool.hpp"

namespace varve::detail::script {

using NodeId = std::uint32_t;

// The parent of the roots. As an entity, it is null.
inline constexpr NodeId root = 0;

struct Node {
    enum class State : std::uint8_t {
        fresh,    // It is to be spawned.
        existing, // It is in the world, which has whatever the draft does not.
        stale,    // An earlier load of this script made it. No name finds it, and it is to go.
        revived,  // It was stale, and the script has made it again. It starts out empty.
        phantom,  // An item of the library, which needs no entity so far.
        dropped,
    };

    [[nodiscard]] std::string_view name() const noexcept { return {letters, name_size}; }
    [[nodiscard]] bool is_made() const noexcept {
        return state == State::fresh || state == State::revived;
    }

    Entity id; // A fresh one has none until the commit.
    const char* letters = nullptr;
    NodeId parent = root;
    NodeId first_child = none; // The list has only those that the draft has met.
    NodeId next = none;
    NodeId previous = none; // The first child's is the last one.
    std::uint32_t first_holding = none;
    std::uint32_t last_holding = none;
    std::uint32_t holding_count = 0;
    std::uint32_t meaning = none;
    std::uint16_t name_size = 0;
    State state = State::fresh;
    bool is_prefab : 1 = false;
    bool is_moved : 1 = false;
    bool is_shared : 1 = false;   // No script owns it: a module, or the entity of a library's item.
    bool was_phantom : 1 = false; // It exists only because something points at it or lies on it.
    bool has_bases : 1 = false;
    bool is_needed : 1 = false;  // Something points at it or hangs from it.
    bool has_number : 1 = false; // A constant whose value the script has chosen.
};

// What few nodes have.
struct Meaning {
    const Item* item = nullptr;
    std::shared_ptr<Definition> definition; // From this run.
    std::uint32_t component = none;
    Role describes = Role::ordinary; // The kind of type that it is about to become.
    std::vector<NodeId> members;
};

class Tree {
public:
    // Entities with the tag `owner`, which may be null, are stale.
    Tree(const World& world, const Library& library, Budget& budget, ComponentId owner);

    [[nodiscard]] Node& operator[](NodeId node) const noexcept { return nodes_[node]; }
    [[nodiscard]] NodeId size() const noexcept { return nodes_.size(); }
    [[nodiscard]] Budget& budget() const noexcept { return budget_; }
    Meaning& meaning(NodeId node) {
        return meanings_[nodes_[node].meaning != none ? nodes_[node].meaning : add_meaning(node)];
    }

    // How many entities it has made or revived.
    [[nodiscard]] std::size_t made() const noexcept { return made_; }

    [[nodiscard]] const Item* item(NodeId node) const noexcept {
        return nodes_[node].meaning != none ? meanings_[nodes_[node].meaning].item : nullptr;
    }

    [[nodiscard]] Role role(NodeId node) const noexcept {
        return item(node) != nullptr ? item(node)->role : Role::ordinary;
    }

    // What a value holds for the node: its id, or a stand-in of generation zero.
    [[nodiscard]] Entity handle(NodeId node) const noexcept {
        return nodes_[node].id ? nodes_[node].id : Entity::from_bits(node);
    }

    // `root` for a null or dead one.
    NodeId node_of(Entity handle);

    // Each gives `none` if there is no such node.
    NodeId child(NodeId parent, std::string_view name, std::uint32_t hash);
    NodeId find(NodeId parent, std::span<const Segment> path);
    NodeId find(std::string_view path) {
        return path.empty() ? root : find(root, split_path(path));
    }

    // The child of this name, made if need be.
    NodeId declare(NodeId parent, std::string_view name, std::uint32_t hash);
    NodeId make_unnamed(NodeId parent);

    // Notes that its id is needed, which gives a phantom, and those above it, an entity.
    void materialise(NodeId node);

    void move(NodeId node, NodeId parent);

    // With its descendants.
    void drop(NodeId node);
    [[nodiscard]] const std::vector<Entity>& dropped() const noexcept { return dropped_; }

    // In order. Those of the library come only with `child_names`.
    std::vector<NodeId> children(NodeId parent);
    std::vector<std::string> child_names(NodeId parent);

    [[nodiscard]] bool contains(NodeId ancestor, NodeId node) const;

    // As `NamesView::path`, with a bare "#" for an unnamed entity that has no id yet.
    [[nodiscard]] std::string path(NodeId node) const;

    // It grows whenever a name with this hash may have come to mean something else.
    [[nodiscard]] std::uint64_t version(std::uint32_t hash) const noexcept {
        return versions_[hash % versions_.size()] + upheavals_;
    }

    // For the nodes that the world has and the draft has met.
    [[nodiscard]] NodeId known(Entity entity) const {
        const auto found = imported_.find(entity);
        return found != imported_.end() ? found->second : none;
    }

private:
    struct Slot {
        std::uint32_t key = 0;
        NodeId node = root; // Empty. An entry that no longer matches its node is just skipped.
    };

    std::uint32_t add_meaning(NodeId node);
    NodeId any_child(NodeId parent, std::string_view name, std::uint32_t hash);
    NodeId add(NodeId parent, Node::State state);
    void set_name(NodeId node, std::string_view name, std::uint32_t hash);
    void index_name(NodeId node, std::uint32_t hash);
    void count_entity();
    void link(NodeId node, NodeId parent) noexcept;
    void unlink(NodeId node) noexcept;

    const World& world_;
    Budget& budget_;
    ComponentId owner_;
    Pool<Node> nodes_;
    Pool<Meaning> meanings_;
    std::pmr::monotonic_buffer_resource letters_{std::pmr::new_delete_resource()};
    std::vector<Slot> slots_; // Open addressing, by parent and name.
    std::vector<Entity> dropped_;
    std::size_t named_ = 0;
    std::size_t made_ = 0;
    std::unordered_map<Entity, NodeId> imported_;
    std::array<std::uint32_t, 512> versions_{};
    std::uint64_t upheavals_ = 1;
};

} // namespace varve::detail::script
