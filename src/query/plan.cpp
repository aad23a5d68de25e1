#include "query/plan.hpp"

#include <algorithm>
#include <tuple>

#include "query/pair_terms.hpp"

namespace varve::detail {
namespace {

bool needs_row_test(const PlanTerm& term) noexcept {
    const Component* const component = term.component;
    if (component == nullptr || term.linked) {
        return component != nullptr && !term.targeted;
    }
    return component->set != nullptr || term.is_tracked() ||
           (component->toggled && term.use != Use::present);
}

bool is_linked(const PlanTerm& term) noexcept {
    return term.is_pair() || term.use == Use::from_parent ||
           (term.component != nullptr && term.component->on_instantiate == OnInstantiate::share &&
            !term.writes() && !term.is_tracked());
}

bool has_packed_cells(const Component& component) noexcept {
    return component.is_tag() || component.storage == Storage::table;
}

} // namespace

void Plan::resolve(const Store& store, std::span<const TermSpec> specs) {
    terms.clear();
    for (const TermSpec& spec : specs) {
        PlanTerm term{store.registry.find(*spec.type), spec.use, spec.clause,
                      static_cast<std::uint8_t>(terms.size())};
        term.linked = is_linked(term);
        term.targeted = spec.targeted;
        term.target = spec.target;
        terms.push_back(term);
    }
    for (const TypeInfo* hidden : {&type_info<Disabled>, &type_info<Prefab>}) {
        Component* const tag = store.registry.find(*hidden);
        if (tag != nullptr && !names(*tag)) {
            terms.push_back({tag, Use::without, 0, static_cast<std::uint8_t>(terms.size())});
        }
    }
    classify_terms();
    summarise(specs.size());
}

bool Plan::accepts(const LinkedStore& store, Entity entity, Location home) const {
    if (impossible || !admits(*store.row_at(home).page->table)) {
        return false;
    }
    Verdict verdict(1);
    for (const PlanTerm& term : std::span(terms).first(filtered || targeted ? terms.size() : 0)) {
        if (term.is_pair()) {
            verdict.add(term, has_pair(store, term, entity) ? 1 : 0);
        } else if (term.filters && term.component != nullptr) {
            const Component& component = *term.component;
            const Location at = term.linked
                                    ? component.records->find(store.owner_for(component, entity))
                                    : Store::location_for(component, entity, home);
            const Cell cell = store.cell(component, at);
            verdict.add(term, cell.address != nullptr &&
                                  (term.use == Use::present ||
                                   !is_disabled(component, *cell.segment, at.row())));
        }
    }
    return verdict.finish() != 0;
}

bool Plan::names(const Component& component) const noexcept {
    return std::ranges::any_of(terms, [&component](const PlanTerm& term) {
        return term.component == &component && !term.is_pair();
    });
}

bool Plan::borrows(const Table& table) const noexcept {
    return linked && std::ranges::any_of(terms, [&table](const PlanTerm& term) {
               return term.linked && term.is_field() && term.component != nullptr &&
                      table.has(*term.component);
           });
}

const Vector<Table*>& Plan::candidates(const Store& store) const noexcept {
    const Vector<Table*>* shortest = &store.tables.ordered();
    for (const PlanTerm& term : terms) {
        if (term.is_required() && term.component != nullptr && term.set() == nullptr &&
            term.component->tables.size() < shortest->size()) {
            shortest = &term.component->tables;
        }
    }
    return *shortest;
}

void Plan::find_columns(const Table& table, std::uint16_t* columns) const noexcept {
    for (std::uint32_t index = 0; index < active_count; ++index) {
        const Component* const component = terms[index].component;
        columns[index] = static_cast<std::uint16_t>(
            component != nullptr ? table.find_column(*component) : Table::no_column);
    }
}

// A term that is tested row by row gets the benefit of the doubt here.
bool Plan::admits_by_terms(const Table& table) const noexcept {
    Verdict verdict(1);
    for (const PlanTerm& term : terms) {
        const bool there = term.component != nullptr &&
                           (term.linked || term.set() != nullptr || table.has(*term.component));
        if (!term.is_negated() || !(term.filters || term.linked)) {
            verdict.add(term, there ? 1 : 0);
        }
    }
    return verdict.finish() != 0;
}

void Plan::classify_terms() noexcept {
    for (PlanTerm& term : terms) {
        const auto shares_row_test = [&term](const PlanTerm& other) {
            return other.use == Use::any_of && other.clause == term.clause && needs_row_test(other);
        };
        term.filters = term.use == Use::any_of ? std::ranges::any_of(terms, shares_row_test)
                                               : !term.is_optional() && needs_row_test(term);
    }
    const auto rank = [](const PlanTerm& term) {
        const int kind = term.is_field() ? 0 : term.filters ? 1 : 2;
        return std::tuple(kind, term.use == Use::any_of ? term.clause + 1 : 0, term.spec);
    };
    std::ranges::sort(terms, {}, rank);
}

void Plan::summarise(std::size_t spec_count) noexcept {
    field_count = active_count = signature_words = 0;
    written_fields = 0;
    needed = refused = {};
    signatures_decide = plain = true;
    impossible = filtered = tracked = linked = targeted = false;
    bool needs_set = false;
    bool names_table = false;

    for (const PlanTerm& term : terms) {
        written_fields |= term.writes() ? bit(field_count) : 0;
        field_count += term.is_field() ? 1U : 0U;
        active_count += term.is_field() || term.filters ? 1U : 0U;
        filtered = filtered || term.filters;
        tracked = tracked || term.is_tracked();
        signatures_decide = signatures_decide && term.use != Use::any_of;
        if (term.component == nullptr) {
            impossible = impossible || term.is_needed();
            continue;
        }
        if (term.linked) {
            impossible = impossible || (term.use == Use::related && !term.component->relation);
            (term.targeted ? targeted : linked) = true;
            plain = false;
            continue;
        }
        const Component& component = *term.component;
        plain = plain && !needs_row_test(term) && (!term.is_field() || has_packed_cells(component));
        if (component.set != nullptr) {
            needs_set = needs_set || term.is_required();
            continue;
        }
        names_table = names_table || term.spec < spec_count;
        const bool exact = component.id < Signature::exact_ids;
        const bool refuses = term.use == Use::without && !term.filters;
        if (term.is_required() || (refuses && exact)) {
            add_to_signature(refuses ? refused : needed, component.id);
            signature_words =
                std::max(signature_words, std::min(component.id, Signature::exact_ids) / 64 + 1);
        }
        signatures_decide = signatures_decide && (exact || !(term.is_required() || refuses));
    }
    sparse_only = needs_set && !names_table;

    quick_fields = 0;
    const bool quick = signatures_decide && signature_words <= 1 && !impossible && !filtered &&
                       !linked && !targeted;
    for (std::uint32_t field = 0; quick && field < field_count; ++field) {
        const Component* const component = terms[field].component;
        if (component != nullptr && component->set == nullptr && !component->boxed &&
            !component->toggled) {
            quick_fields |= bit(field);
        }
    }
}

} // namespace varve::detail
