#include "concurrent/conflicts.hpp"

#include <cstring>

#include "base/fail.hpp"

namespace varve::detail {

Conflicts::Conflicts(const Draft& draft, const Image* present) noexcept
    : view_(draft.view),
      version_(*draft.view.version),
      world_(draft.state.world),
      journal_(draft.state.journal),
      start_(draft.start),
      present_(present) {}

std::optional<Failure> Conflicts::find() {
    for (auto patch = view_.patches.begin(); patch != view_.patches.end() && !failure_; ++patch) {
        if ((patch->is_destroyed || !patch->edits.empty()) && !is_own(patch->entity)) {
            check_patch(*patch);
        }
    }
    if (!failure_ && (world_.links.in_use() || !view_.relinks.empty())) {
        check_links();
    }
    return std::move(failure_);
}

// Whether the transaction spawned an entity that it has written.
bool Conflicts::is_own(Entity entity) const noexcept {
    const DraftPatch* const patch = view_.patch_at(entity.index());
    return (patch != nullptr && patch->is_new) || view_.staged(entity.index());
}

void Conflicts::report(Entity entity, std::string_view what, std::string_view how) {
    if (!failure_) {
        failure_ =
            Failure{Errc::conflict,
                    text_of("cannot commit: ", what, what.empty() ? "" : " of ", entity, " was ",
                            how, " after the transaction began. Begin again, or use transact.")};
    }
}

void Conflicts::check_patch(const DraftPatch& patch) {
    const Entity entity = patch.entity;
    if (!world_.entities.find(entity)) {
        report(entity, {}, "destroyed");
    } else if (!patch.is_destroyed) {
        for (const Edit& edit : patch.edits) {
            check_value(entity, *edit.type);
        }
    } else if (journal_.wrote_since(start_, entity)) {
        report(entity, {}, "changed");
    } else if (journal_.unseen_since(start_)) {
        for (const Component* component : world_.registry.all()) {
            if (!component->transient) {
                check_value(entity, *component->origin);
            }
        }
    }
}

void Conflicts::check_value(Entity entity, const TypeInfo& type) {
    const Component* const component = world_.registry.find(type);
    if (component != nullptr &&
        (journal_.wrote_since(start_, entity, type) ||
         (journal_.unseen_since(start_, type) && !is_unchanged(entity, *component)))) {
        report(entity, component->type.name, "changed");
    }
}

// Other values cannot be compared, but two snapshots share a block only if nothing wrote to it.
bool Conflicts::is_unchanged(Entity entity, const Component& component) {
    const TypeInfo& type = *component.origin;
    const Found before = version_.find(entity, type, version_.index_of(type));
    if (presence_of(before) != presence_of(world_, component, entity)) {
        return false;
    }
    if (!before || type.size == 0) {
        return true;
    }
    if (is_mere_bytes(type)) {
        return std::memcmp(before.value, world_.read(component, entity), type.size) == 0;
    }
    needs_present = present_ == nullptr;
    return needs_present || present_->find(entity, component.id).value == before.value;
}

// The transaction's links are made again over the present ones, to see what they come to.
void Conflicts::check_links() {
    TreeDraft tree(world_.links, *view_.scratch());
    for (const auto [child, parent] : view_.relinks) {
        for (const Entity end : {child, parent}) {
            if (end && !is_own(end) && !world_.entities.find(end)) {
                report(end, {}, "destroyed");
            }
        }
        check_parent(child);
        if (is_in_subtree(tree, link_to(child), link_to(parent))) {
            report(parent, "an ancestor", "changed");
        }
        if (failure_) {
            return;
        }
        tree.prepare(link_to(child), link_to(parent));
        tree.place(link_to(child), link_to(parent));
    }
    for (const DraftPatch& patch : view_.patches) {
        if (patch.is_destroyed) {
            check_parent(patch.entity);
            check_dependants(tree, patch.entity);
            check_cascades(patch.entity);
        }
    }
}

void Conflicts::check_parent(Entity child) {
    const auto parent_in = [child](const LinkSource& links) {
        return links.occupant(links.node(link_to(child)).parent);
    };
    if (!is_own(child) && (journal_.wrote_since(start_, child, Journal::parent_link) ||
                           parent_in(world_.links) != parent_in(version_.image().links))) {
        report(child, "the parent", "changed");
    }
}

// Nothing may go with it, or forbid that it goes, that the transaction has not destroyed too.
void Conflicts::check_dependants(const TreeDraft& tree, Entity doomed) {
    const auto check = [&](Link link) {
        const DraftPatch* const patch = view_.patch_at(link - 1);
        if (patch == nullptr || !patch->is_destroyed) {
            report(doomed, "a child or a source", "added");
        }
    };
    for_each_child(tree, link_to(doomed), check);
    for (const Relation* relation : world_.links.relations()) {
        const OnTargetDestroyed policy = relation->options.on_target_destroyed;
        if (policy == OnTargetDestroyed::cascade || policy == OnTargetDestroyed::refuse) {
            relation->for_each(link_to(doomed), target_side, check);
        }
    }
}

// A source that the transaction took with its target must still have that target.
void Conflicts::check_cascades(Entity doomed) {
    const Link target = link_to(doomed);
    for (const RelationImage& before : view_.base_links().relations) {
        if (before.options.on_target_destroyed != OnTargetDestroyed::cascade) {
            continue;
        }
        const PairSource* const now = world_.links.pairs(before.id);
        before.for_each(target, target_side, [&](Link source) {
            if (now == nullptr || now->find(source, target) == 0) {
                report(doomed, "a source", "removed");
            }
        });
    }
}

} // namespace varve::detail
