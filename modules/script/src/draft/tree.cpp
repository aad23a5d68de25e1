#include "draft/tree.hpp"

#include <algorithm>
#include <utility>

#include <varve/detail/unicode.hpp>
#include <varve/limits.hpp>

namespace varve::detail::script {
namespace {

using State = Node::State;

std::uint32_t key_for(NodeId parent, std::uint32_t hash) noexcept {
    return hash + parent * 0x9e3779b1U;
}

} // namespace

Tree::Tree(const World& world, const Library& library, Budget& budget, ComponentId owner)
    : world_(world), budget_(budget), owner_(owner), slots_(64) {
    nodes_[nodes_.add()].state = State::existing;
    meaning(root).item = &library.root;
}

std::uint32_t Tree::add_meaning(NodeId node) {
    budget_.charge(sizeof(Meaning));
    return nodes_[node].meaning = meanings_.add();
}

NodeId Tree::node_of(Entity handle) {
    if (handle.generation() == 0) {
        return handle.index() < size() && nodes_[handle.index()].state != State::dropped
                   ? handle.index()
                   : root;
    }
    std::vector<Entity> unknown;
    Entity above = world_.alive(handle) ? handle : Entity{};
    for (; above && known(above) == none; above = world_.hierarchy().parent(above)) {
        unknown.push_back(above);
    }
    NodeId node = above ? known(above) : root;
    for (; !unknown.empty() && nodes_[node].state != State::dropped; unknown.pop_back()) {
        const Entity entity = unknown.back();
        node = add(node, owner_ && world_.owns(entity, owner_) ? State::stale : State::existing);
        nodes_[node].id = entity;
        nodes_[node].is_prefab =
            nodes_[node].state == State::existing && world_.owns<Prefab>(entity);
        nodes_[node].has_bases = static_cast<bool>(world_.prefabs().prefab_of(entity));
        imported_.emplace(entity, node);
        if (const std::string_view name = world_.names().get(entity); !name.empty()) {
            set_name(node, name, Segment::hash_of(name));
        }
    }
    return nodes_[node].state != State::dropped ? node : root;
}

// A stale one too.
NodeId Tree::any_child(NodeId parent, std::string_view name, std::uint32_t hash) {
    const Node& above = nodes_[parent];
    const auto is_wanted = [&](NodeId node) {
        return node != root && nodes_[node].parent == parent &&
               nodes_[node].state != State::dropped && nodes_[node].name() == name;
    };
    const std::uint32_t key = key_for(parent, hash);
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t at = key & mask; above.first_child != none && slots_[at].node != root;
         at = (at + 1) & mask) {
        if (slots_[at].key == key && is_wanted(slots_[at].node)) {
            return slots_[at].node;
        }
    }
    if (const Entity entity =
            above.id || parent == root ? world_.names().find_child(above.id, name) : Entity{}) {
        if (const NodeId node = node_of(entity); is_wanted(node)) {
            return node;
        }
    }
    if (item(parent) != nullptr && item(parent)->child(name) != nullptr) {
        const NodeId node = add(parent, State::phantom);
        set_name(node, name, hash);
        return node;
    }
    return none;
}

NodeId Tree::child(NodeId parent, std::string_view name, std::uint32_t hash) {
    const NodeId node = any_child(parent, name, hash);
    return node == none || nodes_[node].state != State::stale || item(node) != nullptr ? node
                                                                                       : none;
}

NodeId Tree::find(NodeId parent, std::span<const Segment> path) {
    for (const Segment& segment : path) {
        if (parent == none) {
            break;
        }
        parent = child(parent, segment.text, segment.hash);
    }
    return parent;
}

NodeId Tree::declare(NodeId parent, std::string_view name, std::uint32_t hash) {
    NodeId node = any_child(parent, name, hash);
    if (node == none) {
        if (name.empty() || name.size() > limits::name_size || !is_utf8(name)) {
            fail("each part of an entity's path must be 1 to " + std::to_string(limits::name_size) +
                 " bytes of UTF-8.");
        }
        node = make_unnamed(parent);
        set_name(node, name, hash);
    } else if (nodes_[node].state == State::stale) {
        count_entity();
        nodes_[node].state = State::revived;
        nodes_[node].has_bases = false;
    } else {
        // A type or a function of the library still needs no entity, but a mere folder gets one.
        if (nodes_[node].state == State::phantom && !item(node)->is_built_in &&
            item(node)->component.empty() && item(node)->definition == nullptr) {
            materialise(node);
            nodes_[node].was_phantom = false;
        }
        return node;
    }
    ++versions_[hash % versions_.size()];
    return node;
}

NodeId Tree::make_unnamed(NodeId parent) {
    count_entity();
    materialise(parent);
    return add(parent, State::fresh);
}

void Tree::materialise(NodeId node) {
    nodes_[node].is_needed = true;
    for (; nodes_[node].state == State::phantom; node = nodes_[node].parent) {
        nodes_[node].state = State::fresh;
        nodes_[node].is_shared = true;
        nodes_[node].was_phantom = true;
    }
}

void Tree::move(NodeId node, NodeId parent) {
    Node& moved = nodes_[node];
    if (moved.parent == parent) {
        return;
    }
    if (item(node) != nullptr || contains(node, parent)) {
        fail(in_quotes(path(node)) + " cannot become a child of " + in_quotes(path(parent)) + '.');
    }
    const std::uint32_t hash = Segment::hash_of(moved.name());
    if (const NodeId twin = moved.name_size != 0 ? any_child(parent, moved.name(), hash) : none;
        twin != none) {
        if (nodes_[twin].state != State::stale) {
            fail(in_quotes(path(twin)) + " exists already, and siblings cannot share a name.");
        }
        drop(twin);
    }
    materialise(parent);
    unlink(node);
    link(node, parent);
    moved.is_moved = true;
    if (moved.name_size != 0) {
        index_name(node, hash);
    }
    ++upheavals_;
}

void Tree::drop(NodeId node) {
    unlink(node);
    for (std::vector<NodeId> waiting{node}; !waiting.empty();) {
        Node& gone = nodes_[waiting.back()];
        waiting.pop_back();
        gone.state = State::dropped;
        if (gone.id) {
            dropped_.push_back(gone.id);
        }
        for (NodeId at = gone.first_child; at != none; at = nodes_[at].next) {
            waiting.push_back(at);
        }
    }
    ++upheavals_;
}

std::vector<NodeId> Tree::children(NodeId parent) {
    std::vector<NodeId> found;
    for (const Entity entity : world_.hierarchy().children(nodes_[parent].id)) {
        budget_.step();
        const NodeId node = node_of(entity);
        if (node != root && nodes_[node].state == State::existing && !nodes_[node].is_moved) {
            found.push_back(node);
        }
    }
    for (NodeId node = nodes_[parent].first_child; node != none; node = nodes_[node].next) {
        budget_.step();
        if (nodes_[node].is_made() || nodes_[node].is_moved) {
            found.push_back(node);
        }
    }
    return found;
}

std::vector<std::string> Tree::child_names(NodeId parent) {
    std::vector<std::string> names;
    for (const Entity entity : world_.hierarchy().children(nodes_[parent].id)) {
        names.emplace_back(world_.names().get(entity));
    }
    for (NodeId node = nodes_[parent].first_child; node != none; node = nodes_[node].next) {
        names.emplace_back(nodes_[node].name());
    }
    if (item(parent) != nullptr) {
        for (const auto& [name, child] : item(parent)->children) {
            names.push_back(name);
        }
    }
    std::ranges::sort(names);
    names.erase(std::ranges::unique(names).begin(), names.end());
    std::erase(names, "");
    return names;
}

bool Tree::contains(NodeId ancestor, NodeId node) const {
    for (; node != ancestor && node != root; node = nodes_[node].parent) {
        budget_.step();
    }
    return node == ancestor;
}

std::string Tree::path(NodeId node) const {
    std::vector<NodeId> line;
    for (; node != root; node = nodes_[node].parent) {
        line.push_back(node);
    }
    std::string text;
    for (; !line.empty(); line.pop_back()) {
        const Node& part = nodes_[line.back()];
        if (part.name_size == 0) {
            text += part.id ? '#' + to_string(part.id) : "#";
        }
        text += part.name().starts_with('#') ? "\\" : "";
        for (const char letter : part.name()) {
            text.append(letter == '.' || letter == '\\' ? 1 : 0, '\\') += letter;
        }
        text += line.size() > 1 ? "." : "";
        budget_.charge(part.name_size + sizeof(Node));
    }
    return text;
}

NodeId Tree::add(NodeId parent, State state) {
    budget_.charge(sizeof(Node));
    const NodeId node = nodes_.add();
    nodes_[node].state = state;
    link(node, parent);
    return node;
}

void Tree::set_name(NodeId node, std::string_view name, std::uint32_t hash) {
    budget_.charge(name.size());
    char* const letters = static_cast<char*>(letters_.allocate(name.size() + 1, 1));
    std::ranges::copy(name, letters);
    nodes_[node].letters = letters;
    nodes_[node].name_size = static_cast<std::uint16_t>(name.size());
    index_name(node, hash);
    if (const Item* const folder = item(nodes_[node].parent)) {
        if (const Item* const own = folder->child(name)) {
            meaning(node).item = own;
        }
    }
}

void Tree::index_name(NodeId node, std::uint32_t hash) {
    const auto place = [this](Slot slot) {
        const std::size_t mask = slots_.size() - 1;
        std::size_t at = slot.key & mask;
        while (slots_[at].node != root) {
            at = (at + 1) & mask;
            budget_.step();
        }
        slots_[at] = slot;
    };
    if (++named_ * 2 > slots_.size()) {
        budget_.charge(slots_.size() * sizeof(Slot));
        for (const Slot slot : std::exchange(slots_, std::vector<Slot>(slots_.size() * 2))) {
            if (slot.node != root) {
                place(slot);
            }
        }
    }
    place({key_for(nodes_[node].parent, hash), node});
}

void Tree::count_entity() {
    // Nodes have 32-bit numbers.
    const std::size_t most = std::min(budget_.limits.entities, limits::entities);
    if (++made_ > most) {
        fail_limit({}, "the script makes too many entities", "entities", most);
    }
}

void Tree::link(NodeId node, NodeId parent) noexcept {
    Node& linked = nodes_[node];
    NodeId& first = nodes_[parent].first_child;
    linked.parent = parent;
    linked.next = none;
    if (first == none) {
        first = linked.previous = node;
    } else {
        linked.previous = std::exchange(nodes_[first].previous, node);
        nodes_[linked.previous].next = node;
    }
}

void Tree::unlink(NodeId node) noexcept {
    const Node& gone = nodes_[node];
    NodeId& first = nodes_[gone.parent].first_child;
    nodes_[gone.next != none ? gone.next : first].previous = gone.previous;
    (first == node ? first : nodes_[gone.previous].next) = gone.next;
}

} // namespace varve::detail::script
