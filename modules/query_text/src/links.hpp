#pragma once

#include "catalog.hpp"

namespace varve::detail::query_text {

// The hierarchy and the relations as one kind of link.
class LinkReader {
public:
    explicit LinkReader(const Subject& subject) noexcept : subject_(subject) {}

    // Calls `visit(Entity)` until that gives false, and returns whether it never did.
    template <class F>
    bool each_target(const Kind& relation, Entity source, F visit) const {
        if (relation.role == Kind::Role::child_of) {
            const Entity parent = subject_.hierarchy.parent(source);
            return !parent || visit(parent);
        }
        if (relation.role == Kind::Role::slot_of) {
            return each_prefab_of_slot(relation.id, source, visit);
        }
        for (const Entity target :
             relation.id ? subject_.relations.targets(source, relation.id) : EntityRange()) {
            if (counts(relation, source, target) && !visit(target)) {
                return false;
            }
        }
        return true;
    }

    // For `slot_of`, it lacks the copies that variants have. For slots, it has others too.
    [[nodiscard]] EntityRange sources(const Kind& relation, Entity target) const {
        if (relation.role == Kind::Role::child_of) {
            return subject_.hierarchy.children(target);
        }
        if (!relation.id) {
            return {};
        }
        return relation.role == Kind::Role::slot_of
                   ? subject_.relations.targets(target, relation.id)
                   : subject_.relations.sources(target, relation.id);
    }

    [[nodiscard]] bool has(const Kind& relation, Entity source, Entity target) const {
        if (relation.role == Kind::Role::child_of) {
            return target && subject_.hierarchy.parent(source) == target;
        }
        if (relation.role == Kind::Role::slot_of) {
            return !each_prefab_of_slot(relation.id, source,
                                        [target](Entity prefab) { return prefab != target; });
        }
        return relation.id && counts(relation, source, target) &&
               subject_.relations.has_direct(source, relation.id, target);
    }

    // Each part of an instance has the prefab's part as its base. Values are inherited along that
    // link, but the language does not count it as a pair.
    [[nodiscard]] bool is_implied(const Kind& relation, Entity source, Entity target) const {
        return relation.role == Kind::Role::is_a &&
               has(relation, subject_.hierarchy.parent(source),
                   subject_.hierarchy.parent(target)) &&
               subject_.names.get(source) == subject_.names.get(target);
    }

private:
    // Whether a pair of the relation's component is one of the relation.
    [[nodiscard]] bool counts(const Kind& relation, Entity source, Entity target) const {
        return relation.role != Kind::Role::slot ||
               (!is_prefab(source) && subject_.relations.has<IsA>(target, *relation.entity));
    }

    [[nodiscard]] bool is_prefab(Entity entity) const {
        return subject_.owns(entity, subject_.find<Prefab>());
    }

    template <class F>
    bool each_prefab_of_slot(ComponentId has_slot, Entity part, F visit) const {
        for (const Entity whole :
             has_slot ? subject_.relations.sources(part, has_slot) : EntityRange()) {
            if (is_prefab(whole) && !visit(declarer_of(whole, part))) {
                return false;
            }
        }
        return true;
    }

    // A variant's copy of a slot stays a slot of the prefab that declared the original, which lies
    // as far above that as `whole` does above `part`.
    [[nodiscard]] Entity declarer_of(Entity whole, Entity part) const {
        while (const Entity original = subject_.relations.targets<IsA>(part).front()) {
            Entity above = original;
            for (Entity own = part; own && above && own != whole;
                 own = subject_.hierarchy.parent(own)) {
                above = subject_.hierarchy.parent(above);
            }
            if (!subject_.relations.has_direct<HasSlot>(above, original)) {
                break;
            }
            whole = above;
            part = original;
        }
        return whole;
    }

    const Subject& subject_;
};

} // namespace varve::detail::query_text
