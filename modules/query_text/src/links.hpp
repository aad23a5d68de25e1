#pragma once

#include "catalog.hpp"

namespace varve::detail::query_text {

// The hierarchy and the relations as one kind of link.
class LinkReader {
public:
    explicit LinkReader(const Subject& subject) noexcept : subject_(subject) {}

    // Each calls `visit(Entity)` until that gives false, and returns whether it never did.
    template <class F>
    bool each_target(const Kind& relation, Entity source, F visit) const {
        if (relation.role == Kind::Role::child_of) {
            const Entity parent = subject_.hierarchy.parent(source);
            return !parent || visit(parent);
        }
        for (const Entity target : ends(relation, source, relation.role != Kind::Role::slot_of)) {
            if (counts(relation, source, target) && !visit(target)) {
                return false;
            }
        }
        return true;
    }

    template <class F>
    bool each_source(const Kind& relation, Entity target, F visit) const {
        for (const Entity source : sources(relation, target)) {
            if (counts(relation, source, target) && !visit(source)) {
                return false;
            }
        }
        return true;
    }

    // For slots, it has others too.
    [[nodiscard]] EntityRange sources(const Kind& relation, Entity target) const {
        if (relation.role == Kind::Role::child_of) {
            return subject_.hierarchy.children(target);
        }
        return ends(relation, target, relation.role == Kind::Role::slot_of);
    }

    [[nodiscard]] bool has(const Kind& relation, Entity source, Entity target) const {
        if (relation.role == Kind::Role::child_of) {
            return target && subject_.hierarchy.parent(source) == target;
        }
        const bool is_backwards = relation.role == Kind::Role::slot_of;
        return relation.id && counts(relation, source, target) &&
               subject_.relations.has_direct(is_backwards ? target : source, relation.id,
                                             is_backwards ? source : target);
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
    [[nodiscard]] EntityRange ends(const Kind& relation, Entity from, bool forwards) const {
        if (!relation.id) {
            return {};
        }
        return forwards ? subject_.relations.targets(from, relation.id)
                        : subject_.relations.sources(from, relation.id);
    }

    // Whether a pair of the relation's component is one of the relation.
    [[nodiscard]] bool counts(const Kind& relation, Entity source, Entity target) const {
        if (!relation.is_about_slots()) {
            return true;
        }
        const ComponentId prefab = subject_.find<Prefab>();
        if (relation.role == Kind::Role::slot_of) {
            return subject_.owns(target, prefab);
        }
        return !subject_.owns(source, prefab) &&
               subject_.relations.has<IsA>(target, *relation.entity);
    }

    const Subject& subject_;
};

} // namespace varve::detail::query_text
