// Instantiation within a draft, where the prefab may be one that the script has just made.
#include <algorithm>
#include <unordered_map>

#include "draft/draft.hpp"

namespace varve::detail::script {
namespace {

class Inheritance {
public:
    Inheritance(Draft& draft, std::vector<std::pair<NodeId, ComponentNumber>>& instances)
        : draft_(draft), tree_(draft.tree), instances_(instances) {}

    void run(NodeId heir, NodeId base) {
        parts_.emplace_back(base, heir);
        for (std::size_t at = 0; at != parts_.size() && tree_[base].is_prefab; ++at) {
            add_parts(parts_[at].first, parts_[at].second);
        }
        if (parts_.size() > 1) {
            copies_.insert(parts_.begin(), parts_.end());
        }
        for (const auto& [from, to] : parts_) {
            copy_all(from, to, from != base);
        }
        copy_overrides(heir, base);
    }

private:
    void add_parts(NodeId from, NodeId to) {
        for (const NodeId child : tree_.children(from)) {
            const std::string_view name = tree_[child].name();
            const NodeId copy = name.empty() ? tree_.make_unnamed(to)
                                             : tree_.declare(to, name, Segment::hash_of(name));
            draft_.follow_parent(copy);
            parts_.emplace_back(child, copy);
        }
    }

    NodeId copy_of(NodeId node) const {
        const auto found = copies_.find(node);
        return node == parts_[0].first  ? parts_[0].second
               : found != copies_.end() ? found->second
                                        : node;
    }

    // A part owns what its prefab's part owns, even where a root would only share it.
    void copy_all(NodeId from, NodeId to, bool is_part) {
        for (const Key key : draft_.keys(from)) {
            const DraftComponent& component = draft_[key.component];
            const bool is_copied = component.on_instantiate == OnInstantiate::copy ||
                                   (component.on_instantiate == OnInstantiate::share && is_part);
            if (is_copied && component.role != Role::prefab && component.role != Role::is_a &&
                !draft_.is_resource(from, key)) {
                copy(from, to, key);
            }
        }
        draft_.put(to, {draft_.component_of(Role::is_a), from});
        tree_[to].has_bases = true;
    }

    // The program's components follow its rule, by which links into the prefab lead into the copy.
    void copy(NodeId from, NodeId to, Key key) {
        const DraftComponent& component = draft_[key.component];
        const Key own{key.component, component.is_programs ? copy_of(key.target) : key.target};
        if (draft_.owns(to, own) || (own.target != root && component.options.exclusive &&
                                     !draft_.targets(to, key.component).empty())) {
            return;
        }
        const Holding* const source = draft_.holding(from, key);
        const bool is_off = source != nullptr
                                ? source->is_off
                                : key.target == root &&
                                      draft_.world.owns(tree_[from].id, component.id) &&
                                      !draft_.world.enabled(tree_[from].id, component.id);
        draft_.put(to, own, draft_.read(from, key));
        Holding& held = *draft_.holding(to, own);
        held.is_off = is_off;
        if (component.is_programs && held.value != nullptr && component.shape->has_entities) {
            component.shape->map_entities(held.value, [this](Entity entity) {
                const NodeId node = tree_.node_of(entity);
                return node != root ? tree_.handle(copy_of(node)) : entity;
            });
        }
        if (component.runs != nullptr && own.target == root &&
            component.name == component.runs->path) {
            instances_.emplace_back(to, key.component);
        }
    }

    void copy_overrides(NodeId heir, NodeId base) {
        const ComponentNumber marks = draft_.component_of(Role::auto_override);
        if (!draft_[marks].id && !draft_[marks].is_used) {
            return;
        }
        draft_.search_bases(heir, [&](NodeId marker) {
            for (const NodeId type : draft_.targets(marker, marks)) {
                const Key key{draft_.component_of(type)};
                if (draft_[key.component].role == Role::ordinary) {
                    draft_.has(base, key) ? copy(base, heir, key) : draft_.put(heir, key);
                }
            }
            return false;
        });
    }

    Draft& draft_;
    Tree& tree_;
    std::vector<std::pair<NodeId, ComponentNumber>>& instances_;
    std::vector<std::pair<NodeId, NodeId>> parts_; // Each with its copy, parents first.
    std::unordered_map<NodeId, NodeId> copies_;
};

} // namespace

void Draft::inherit(NodeId node, NodeId base,
                    std::vector<std::pair<NodeId, ComponentNumber>>& instances) {
    const Key key{component_of(Role::is_a), base};
    if (owns(node, key)) {
        return;
    }
    const bool is_cycle =
        node == base || search_bases(base, [node](NodeId above) { return above == node; });
    if (is_cycle || (tree[base].is_prefab && tree.contains(base, node))) {
        fail(in_quotes(tree.path(node)) + " cannot inherit from " + in_quotes(tree.path(base)) +
             ": it would be made from itself.");
    }
    if (owns(base, {component_of(Role::final)})) {
        fail(in_quotes(tree.path(base)) + " is Final, so nothing can inherit from it.");
    }
    Inheritance(*this, instances).run(node, base);
}

} // namespace varve::detail::script
