#include "observer/agenda.hpp"

#include <algorithm>
#include <tuple>

#include "base/trace.hpp"
#include "query/pair_terms.hpp"

namespace varve::detail {
namespace {

bool counts(const PlanTerm& term, Presence presence) noexcept {
    return presence == Presence::enabled ||
           (presence == Presence::disabled && term.use == Use::present);
}

// Bit 0 says whether the entity matched before the change, and bit 1 whether it does after.
Word matches(const QueryHost& host, const Plan& plan, Entity entity, std::span<const Delta> deltas,
             Life life) {
    Verdict verdict(life == Life::begins ? 2 : life == Life::ends ? 1 : 3);
    for (const PlanTerm& term : plan.terms) {
        if (term.is_optional()) {
            continue;
        }
        const auto delta = std::ranges::find_if(deltas, [&term](const Delta& one) {
            return one.component == term.component && one.of_pairs == term.is_pair();
        });
        if (delta != deltas.end()) {
            verdict.add(term,
                        Word{counts(term, delta->before)} | Word{counts(term, delta->after)} << 1U);
        } else {
            const bool there =
                life != Life::begins &&
                (term.is_pair() ? has_pair(host, term, entity)
                                : counts(term, presence_of(host, *term.component, entity)));
            verdict.add(term, there ? 3 : 0);
        }
    }
    return verdict.finish();
}

std::string_view subject_of(const Listener& listener) noexcept {
    if (!listener.plan.terms.empty()) {
        return listener.plan.terms.front().component->type.name;
    }
    return listener.component != nullptr ? listener.component->type.name
           : listener.event != nullptr   ? listener.event->name
                                         : "restore";
}

void* field_of(QueryHost& host, const PlanTerm& term, Entity entity) noexcept {
    const Component& component = *term.component;
    const Entity owner = term.linked ? host.owner_for(component, entity) : entity;
    if (term.is_optional() && presence_of(host, component, owner) != Presence::enabled) {
        return nullptr;
    }
    return term.writes() ? host.write(component, owner)
                         : const_cast<void*>(host.read(component, owner));
}

} // namespace

Presence presence_of(const Store& store, const Component& component, Entity entity) noexcept {
    const Location at = component.records->find(entity);
    if (!store.holds(component, at)) {
        return Presence::absent;
    }
    return component.toggled && is_disabled(component, *store.cell(component, at).segment, at.row())
               ? Presence::disabled
               : Presence::enabled;
}

Agenda::Agenda(Observers& observers) noexcept
    : before(&observers.host.allocator.scratch),
      after(before.get_allocator()),
      observers_(observers),
      host_(observers.host),
      listeners_(before.get_allocator()),
      losses_(before.get_allocator()),
      merged_(before.get_allocator()),
      pair_deltas_(before.get_allocator()),
      pair_outcomes_(before.get_allocator()),
      outcome_of_pair_(host_.allocator.scratch) {}

void Agenda::expect(Entity entity, std::span<const Delta> deltas, Life life) {
    const std::size_t first_before = before.size();
    const std::size_t first_after = after.size();
    for (const Delta& delta : deltas) {
        if (delta.of_pairs) {
            continue;
        }
        Audience& audience = *delta.component->audience;
        const bool had = delta.before != Presence::absent;
        const bool has = delta.after != Presence::absent;
        if (had != has) {
            add_all(audience.of(has ? Trigger::add : Trigger::remove), entity);
        }
        if (has && delta.written) {
            add_all(audience.of(Trigger::set), entity);
        }
    }
    if (!pair_deltas_.empty()) [[unlikely]] {
        merged_.assign(deltas.begin(), deltas.end());
        take_pair_deltas(entity);
        deltas = merged_;
    }
    expect_matches(entity, deltas, life);
    put_in_order(first_before, first_after);
}

void Agenda::expect_destruction(Entity entity) {
    losses_.clear();
    const auto lose = [&](const Component& component) {
        if (const Presence now =
                component.observed ? presence_of(host_, component, entity) : Presence::absent;
            now != Presence::absent) {
            losses_.push_back({&component, now});
        }
    };
    if (const Location home = host_.entities.find(entity)) {
        for (const Column& column : host_.row_at(home).page->table->columns) {
            lose(*column.component);
        }
        for (const Component* component : host_.registry.sparse()) {
            lose(*component);
        }
    }
    // Only at the end of the world are any observed pairs still there.
    for (const Relation* relation : host_.links.relations()) {
        if (relation->component.observed && relation->first(link_to(entity), source_side) != 0) {
            relation->for_each(link_to(entity), source_side, [&](Link target) {
                expect_pair(Trigger::pair_remove, *relation, entity, host_.links.occupant(target));
            });
            losses_.push_back({&relation->component, Presence::enabled, {}, false, true});
        }
    }
    expect(entity, losses_, Life::ends);
}

void Agenda::expect_pair(Trigger trigger, const Relation& relation, Entity source, Entity target) {
    add_all(relation.component.audience->of(trigger), source, target);
}

// A tag has no bytes, so any address will do for its payload.
void Agenda::expect_event(const TypeInfo* type, Entity entity, const void* payload) {
    const std::size_t first = after.size();
    listeners_.clear();
    observers_.find(type, {}, listeners_);
    if (entity) {
        observers_.find(type, entity, listeners_);
    }
    for (Listener* listener : listeners_) {
        after.push_back({listener, entity, {}, payload != nullptr ? payload : listener});
    }
    put_in_order(before.size(), first);
}

void Agenda::expect_pairs(const LinkEditor& editor) {
    using Edit = LinkEditor::PairEdit;
    pair_outcomes_.clear();
    outcome_of_pair_.clear();
    for (const Edit& edit : editor.pair_edits()) {
        if (!edit.relation->component.observed) {
            continue;
        }
        const std::uint64_t key = std::uint64_t{edit.ends[0]} << 32U | edit.ends[1];
        const std::size_t* const known = outcome_of_pair_.find(key, [&](std::size_t at) {
            return pair_outcomes_[at].first->relation == edit.relation;
        });
        if (known == nullptr) {
            outcome_of_pair_.insert(key, pair_outcomes_.size());
            pair_outcomes_.push_back({&edit, edit.sets});
            continue;
        }
        // A value that is removed and added again starts afresh, which counts as a write.
        PairOutcome& outcome = pair_outcomes_[*known];
        outcome.written = edit.sets || (outcome.first->kind != Edit::Kind::added &&
                                        !edit.relation->component.is_tag());
    }
    for (const PairOutcome& outcome : pair_outcomes_) {
        note_pair(editor, outcome);
    }
    std::ranges::sort(pair_deltas_, {}, [](const PairDelta& delta) {
        return std::tuple(delta.entity, delta.component->id);
    });
}

void Agenda::finish_pairs() {
    for (const PairDelta& delta : pair_deltas_) {
        if (!delta.taken) {
            expect(delta.entity, {}, Life::goes_on);
        }
    }
    forget_pairs();
}

void Agenda::repeat(std::size_t first, std::size_t count) {
    const std::size_t each = after.size() - first;
    after.resize(first + each * count);
    for (std::size_t at = first + each; at < after.size(); ++at) {
        after[at] = after[at - each];
    }
}

void Agenda::address(std::size_t first, std::span<const Entity> ids) noexcept {
    const std::size_t count = after.size() - first;
    for (std::size_t at = 0; at < count; ++at) {
        after[first + at].entity = ids[at / (count / ids.size())];
    }
}

void Agenda::deliver(Notice notice, Commands& commands) const {
    Listener& listener = *notice.listener;
    const auto call = [&](const void* data) {
        listener.call(listener.closure, notice.entity, notice.target, data, commands);
    };
    if (listener.dropped) {
        return;
    }
    const Traced traced(host_.tracer, Zone::observer,
                        host_.tracer != nullptr ? subject_of(listener) : "");
    if (listener.trigger <= Trigger::remove) {
        call(host_.read(*listener.component, notice.entity));
    } else if (listener.trigger <= Trigger::pair_remove) {
        const Relation& relation = *listener.component->relation;
        call(relation.value(relation.find(link_to(notice.entity), link_to(notice.target))));
    } else if (listener.trigger <= Trigger::exit) {
        void* fields[limits::query_terms];
        for (std::uint32_t field = 0; field < listener.plan.field_count; ++field) {
            fields[field] = field_of(host_, listener.plan.terms[field], notice.entity);
        }
        const Values values(fields, listener.plan.field_count);
        call(&values);
    } else {
        call(notice.payload);
    }
}

void Agenda::release() noexcept {
    release_memory(before);
    release_memory(after);
    release_memory(listeners_);
    release_memory(losses_);
    release_memory(merged_);
    release_memory(pair_deltas_);
    release_memory(pair_outcomes_);
    outcome_of_pair_.release();
}

// Many observers may share one component, so most are ruled out by the others that they need.
void Agenda::expect_matches(Entity entity, std::span<const Delta> deltas, Life life) {
    const Location home = host_.entities.find(entity);
    Signature ever = home ? host_.row_at(home).page->table->signature : Signature{};
    for (const Delta& delta : deltas) {
        add_to_signature(ever, delta.component->id);
    }
    listeners_.clear();
    for (const Delta& delta : deltas) {
        if (delta.before == delta.after) {
            continue;
        }
        for (Listener* listener : delta.component->audience->of(Trigger::enter)) {
            if (listener->plan.could_match(ever) &&
                life != (listener->trigger == Trigger::enter ? Life::ends : Life::begins)) {
                listeners_.push_back(listener);
            }
        }
    }
    if (deltas.size() > 1) {
        std::ranges::sort(listeners_, {}, &Listener::serial);
        listeners_.erase(std::ranges::unique(listeners_).begin(), listeners_.end());
    }
    for (Listener* listener : listeners_) {
        const bool enters = listener->trigger == Trigger::enter;
        if (matches(host_, listener->plan, entity, deltas, life) == (enters ? 2U : 1U)) {
            (enters ? after : before).push_back({listener, entity, {}});
        }
    }
}

// The pairs are already as the change leaves them.
void Agenda::take_pair_deltas(Entity entity) {
    const auto own = std::ranges::equal_range(pair_deltas_, entity, {}, &PairDelta::entity);
    const auto presence = [](std::int64_t pairs) {
        return pairs != 0 ? Presence::enabled : Presence::absent;
    };
    for (auto delta = own.begin(); delta != own.end();) {
        const Component& component = *delta->component;
        std::int64_t gained = 0;
        for (; delta != own.end() && delta->component == &component; ++delta) {
            gained += delta->gained;
            delta->taken = true;
        }
        const std::int64_t now = component.relation->degree(link_to(entity), source_side);
        merged_.push_back({&component, presence(now - gained), presence(now), false, true});
    }
}

void Agenda::note_pair(const LinkEditor& editor, const PairOutcome& outcome) {
    const Relation& relation = *outcome.first->relation;
    const auto [first, second] = outcome.first->ends;
    const bool had = outcome.first->kind != LinkEditor::PairEdit::Kind::added;
    const bool has = relation.find_stored(first, second) != 0;
    const auto note = [&](Entity source, Entity target) {
        const std::size_t first_after = after.size();
        if (had != has) {
            expect_pair(has ? Trigger::pair_add : Trigger::pair_remove, relation, source, target);
        }
        if (has && outcome.written) {
            expect_pair(Trigger::pair_set, relation, source, target);
        }
        if (had != has && is_matched(relation.component)) {
            pair_deltas_.push_back({source, &relation.component, has ? 1 : -1});
        }
        put_in_order(before.size(), first_after);
    };
    note(editor.entity_at(first), editor.entity_at(second));
    if (relation.options.symmetric && first != second) {
        note(editor.entity_at(second), editor.entity_at(first));
    }
}

void Agenda::add_all(Listeners& listeners, Entity entity, Entity target) {
    for (Listener* listener : listeners) {
        const bool loss =
            listener->trigger == Trigger::remove || listener->trigger == Trigger::pair_remove;
        (loss ? before : after).push_back({listener, entity, target});
    }
}

void Agenda::put_in_order(std::size_t first_before, std::size_t first_after) noexcept {
    const auto sort = [](std::span<Notice> notices) {
        if (notices.size() > 1) {
            std::ranges::sort(notices, {},
                              [](const Notice& notice) { return notice.listener->serial; });
        }
    };
    sort(std::span(before).subspan(first_before));
    sort(std::span(after).subspan(first_after));
}

} // namespace varve::detail
