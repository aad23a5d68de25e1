#include "relation/cascade.hpp"

#include "base/fail.hpp"

namespace varve::detail {

Cascade::Cascade(LinkedStore& store, LinkEditor& editor) noexcept
    : store_(store),
      editor_(editor),
      doomed_(&store.allocator.scratch),
      root_ends_(&store.allocator.scratch),
      marks_(&store.allocator.scratch),
      cascading_(&store.allocator.scratch) {}

void Cascade::begin() {
    for (const Entity entity : doomed_) {
        marks_[link_to(entity) / 64] = 0;
    }
    doomed_.clear();
    root_ends_.clear();
    cascading_.clear();
    grow_to(marks_, store_.index.high_water() / 64 + 1);
    for (const Relation* relation : store_.links.relations()) {
        if (relation->options.on_target_destroyed == OnTargetDestroyed::cascade) {
            cascading_.push_back(relation);
        }
    }
}

VARVE_INLINE void Cascade::push(Link link) {
    if (!contains(link)) {
        doomed_.push_back(editor_.entity_at(link));
        marks_[link / 64] |= bit(link);
    }
}

void Cascade::add(Entity root) {
    const Tree& tree = store_.links.tree;
    std::size_t next = doomed_.size();
    for (push(link_to(root)); next != doomed_.size(); ++next) {
        const Link link = link_to(doomed_[next]);
        for (Link child = tree.node(link).children.first; child != 0;
             child = tree.nodes[child].next) {
            push(child);
        }
        for (const Relation* relation : cascading_) {
            relation->for_each(link, target_side, [this](Link source) { push(source); });
        }
    }
    root_ends_.push_back(narrow(doomed_.size()));
}

void Cascade::finish() {
    bool watched = false;
    for (const Relation* relation : store_.links.relations()) {
        watched = watched || relation->component.observed;
        if (relation->options.on_target_destroyed == OnTargetDestroyed::refuse) {
            for (const Entity target : doomed_) {
                check_refusal(*relation, target);
            }
        }
    }
    if (!watched) {
        return;
    }
    for_each_inward([this](Entity entity) {
        for (Relation* relation : store_.links.relations()) {
            if (relation->component.observed) {
                editor_.unrelate_all(*relation, link_to(entity), source_side);
                editor_.unrelate_all(*relation, link_to(entity), target_side);
            }
        }
    });
}

void Cascade::unlink() noexcept {
    Links& links = store_.links;
    bool in_tree = false;
    for (const Entity entity : doomed_) {
        const Link link = link_to(entity);
        if (const TreeNode& node = links.tree.node(link);
            (node.parent | node.children.first) != 0) {
            if (node.parent != 0 && !contains(node.parent)) {
                links.tree.leave_parent(node);
            }
            links.tree.nodes.edit(link) = {};
            in_tree = true;
        }
        if (links.names.has(link)) {
            links.names.set(link, {});
        }
    }
    links.tree.version += in_tree ? 1 : 0;
    for (Relation* relation : links.relations()) {
        for (std::size_t at = doomed_.size(); at != 0 && relation->size() != 0; --at) {
            relation->forget(link_to(doomed_[at - 1]));
        }
    }
}

void Cascade::release() noexcept {
    release_memory(doomed_);
    release_memory(root_ends_);
    release_memory(marks_);
    release_memory(cascading_);
}

void Cascade::check_refusal(const Relation& relation, Entity target) const {
    relation.for_each(link_to(target), target_side, [&](Link source) {
        if (!contains(source)) {
            fail_still_targeted(editor_.label(target), relation.name,
                                editor_.label(editor_.entity_at(source)));
        }
    });
}

void fail_still_targeted(std::string_view target, std::string_view relation,
                         std::string_view source) {
    fail(Errc::still_targeted, "cannot destroy ", target, ": it is the ", relation, " target of ",
         source, ", and that relation refuses. Remove the pair first, or destroy both at once.");
}

} // namespace varve::detail
