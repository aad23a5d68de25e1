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
        if (relation.id) {
            for (const Entity target : subject_.relations.targets(source, relation.id)) {
                if (!visit(target)) {
                    return false;
                }
            }
        }
        return true;
    }

    template <class F>
    bool each_source(const Kind& relation, Entity target, F visit) const {
        for (const Entity source : sources(relation, target)) {
            if (!visit(source)) {
                return false;
            }
        }
        return true;
    }

    [[nodiscard]] EntityRange sources(const Kind& relation, Entity target) const {
        if (relation.role == Kind::Role::child_of) {
            return subject_.hierarchy.children(target);
        }
        return relation.id ? subject_.relations.sources(target, relation.id) : EntityRange();
    }

    [[nodiscard]] bool has(const Kind& relation, Entity source, Entity target) const {
        if (relation.role == Kind::Role::child_of) {
            return target && subject_.hierarchy.parent(source) == target;
        }
        return relation.id && subject_.relations.has_direct(source, relation.id, target);
    }

    // Each part of an instance has the prefab's part as its base. Values are inherited along that
    // link, but the language does not count it as a pair.
    [[nodiscard]] bool is_implied(const Kind& relation, Entity source, Entity target) const {
        return relation.role == Kind::Role::is_a &&
               has(relation, subject_.hierarchy.parent(source), subject_.hierarchy.parent(target)) &&
               subject_.names.get(source) == subject_.names.get(target);
    }

private:
    const Subject& subject_;
};

} // namespace varve::detail::query_text
