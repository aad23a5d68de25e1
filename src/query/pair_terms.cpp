#include "query/pair_terms.hpp"

#include <algorithm>

namespace varve::detail {
namespace {

const Relation* relation_of(const PlanTerm& term) noexcept {
    return term.component != nullptr ? term.component->relation : nullptr;
}

const PlanTerm* targeted_driver(const Plan& plan) noexcept {
    const auto found = std::ranges::find_if(
        plan.terms, [](const PlanTerm& term) { return term.use == Use::related && term.targeted; });
    return found != plan.terms.end() ? &*found : nullptr;
}

// A sparse term may decide the order, which only a scan knows.
const Relation* rare_relation(const Plan& plan, const TableSource& tables) noexcept {
    const Relation* rarest = nullptr;
    for (const PlanTerm& term : plan.terms) {
        const Relation* const relation = term.use == Use::related ? relation_of(term) : nullptr;
        if (term.is_required() && term.set() != nullptr) {
            return nullptr;
        }
        if (relation != nullptr && (rarest == nullptr || relation->size() < rarest->size())) {
            rarest = relation;
        }
    }
    if (rarest == nullptr) {
        return nullptr;
    }
    const std::size_t break_even = std::size_t{64} * rarest->size();
    std::size_t rows = 0;
    tables.for_each(plan, [&](const Table& table) {
        rows += table.size();
        return rows <= break_even;
    });
    return rows > break_even ? rarest : nullptr;
}

} // namespace

bool has_pair(const LinkedStore& store, const PlanTerm& term, Entity entity) {
    const Relation* const relation = relation_of(term);
    if (relation == nullptr || !term.targeted) {
        return relation != nullptr && relation->first(link_to(entity), source_side) != 0;
    }
    return leads_to(*relation, link_to(entity), store.links.link_if_alive(term.target),
                    store.links.scratch());
}

bool starts_from_pairs(const Plan& plan, const TableSource& tables) noexcept {
    return plan.impossible ? false
                           : (plan.targeted && targeted_driver(plan) != nullptr) ||
                                 (plan.linked && rare_relation(plan, tables) != nullptr);
}

void find_sources(LinkedStore& store, const Plan& plan, const TableSource& tables,
                  Vector<Entity>& sources) {
    const auto add = [&](Link link) { sources.push_back(store.links.occupant(link)); };
    sources.clear();
    if (const PlanTerm* const term = targeted_driver(plan)) {
        const Relation& relation = *relation_of(*term);
        const Link target = store.links.link_if_alive(term->target);
        if (!relation.options.transitive) {
            relation.for_each(target, target_side, add);
            return;
        }
        Vector<Link> found(&store.allocator.scratch);
        find_reachable(relation, target, target_side, 0, found);
        std::ranges::for_each(found, add);
        return;
    }
    const Relation& relation = *rare_relation(plan, tables);
    for (std::uint32_t number = 1; number <= relation.size(); ++number) {
        add(relation.pair(number).ends[source_side]);
        if (relation.options.symmetric) {
            add(relation.pair(number).ends[target_side]);
        }
    }
    std::ranges::sort(sources, {}, [&store](Entity entity) {
        const Row row = store.row_at(store.entities[entity.index()].location);
        return std::uint64_t{row.page->table->order} << 32U | row.in_table();
    });
    sources.erase(std::ranges::unique(sources).begin(), sources.end());
}

void filter_by_targets(const LinkedStore& store, const Plan& plan, Vector<Entity>& entities) {
    const PlanTerm* const driver = targeted_driver(plan);
    for (const PlanTerm& term : plan.terms) {
        if (term.targeted && &term != driver) {
            std::erase_if(entities, [&](Entity entity) {
                return has_pair(store, term, entity) != (term.use == Use::related);
            });
        }
    }
}

} // namespace varve::detail
