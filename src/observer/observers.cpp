#include "observer/observers.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace varve::detail {
namespace {

std::uint64_t event_key(const TypeInfo* event, Entity aim) noexcept {
    return event != nullptr ? event->hash + mix(aim.bits()) : 0;
}

bool hears_of_losses(Trigger trigger) noexcept {
    return trigger == Trigger::remove || trigger == Trigger::pair_remove ||
           trigger == Trigger::exit;
}

void summarise(Component& component) noexcept {
    const Listeners& on_set = component.audience->of(Trigger::set);
    component.sole_on_set =
        on_set.size() == 1 ? Callee{on_set[0]->call, on_set[0]->closure} : Callee{};
    component.observed = !std::ranges::all_of(component.audience->lists, &Listeners::empty);
    component.update_plain();
}

// Each of these would let an entity start or stop matching without a change to the entity itself.
void check_terms(const Store& store, std::span<const TermSpec> terms) {
    bool needs_any = false;
    for (const TermSpec& spec : terms) {
        const PlanTerm term{.use = spec.use};
        const Component* const component = store.registry.find(*spec.type);
        const bool shared = component != nullptr &&
                            component->on_instantiate == OnInstantiate::share &&
                            !term.is_optional();
        const char* const problem =
            term.is_tracked()              ? "is Changed or Added. Use on_set or on_add."
            : spec.use == Use::from_parent ? "is FromParent. Read the parent in the callback."
            : spec.targeted ? "has a target. Use Related<R>, or the observers of relations()."
            : shared        ? "is shared by prefabs. Make the term optional."
                            : nullptr;
        if (problem != nullptr) {
            fail(Errc::invalid_query, "an observer cannot watch these terms: the one for ",
                 spec.type->name, " ", problem);
        }
        needs_any = needs_any || term.is_needed() || spec.use == Use::any_of;
    }
    if (!needs_any) {
        fail(Errc::invalid_query,
             "an observer cannot watch these terms: none of them needs a component. Add one.");
    }
}

} // namespace

Listener::Listener(Observers& observers, Trigger when, const Hook& hook)
    : Tethered(observers.host.tethers),
      call(hook.call),
      trigger(when),
      plan(observers.host.allocator.queries),
      observers_(observers),
      closure_type_(*hook.closure_type) {
    Account& account = observers.host.allocator.queries;
    closure = account.allocate(closure_type_.size, closure_type_.alignment);
    OnExit undo([&] { account.deallocate(closure, closure_type_.size, closure_type_.alignment); });
    construct(closure_type_, closure, hook.closure);
    undo.dismiss();
}

Listener::~Listener() {
    destroy(closure_type_, closure);
    observers_.host.allocator.queries.deallocate(closure, closure_type_.size,
                                                 closure_type_.alignment);
}

void Listener::dispose() noexcept {
    observers_.drop(*this);
}

Observers::~Observers() {
    for (const Component* component : host.registry.all()) {
        if (component->audience != nullptr) {
            host.allocator.queries.dispose(component->audience);
        }
    }
}

// The handle comes first in both, so that a failure unregisters what was registered.
Observer Observers::add(Trigger trigger, const TypeInfo* type, const Hook& hook, Entity aim) {
    Listener& listener = create(trigger, hook);
    Observer handle(listener);
    if (trigger == Trigger::event || trigger == Trigger::restore) {
        listener.event = type;
        listener.aim = aim;
        by_event_[event_key(type, aim)].push_back(&listener);
    } else {
        listener.component = &host.registry.get(*type);
        enlist(listener, *listener.component);
    }
    return handle;
}

Observer Observers::add(Trigger trigger, std::span<const TermSpec> terms, const Hook& hook) {
    check_terms(host, terms);
    Listener& listener = create(trigger, hook);
    Observer handle(listener);
    for (const TermSpec& term : terms) {
        host.registry.get(*term.type);
    }
    host.registry.get(type_info<Disabled>);
    host.registry.get(type_info<Prefab>);
    listener.plan.terms.reserve(terms.size() + 2);
    listener.plan.resolve(host, terms);
    for (const PlanTerm& term : listener.plan.terms) {
        if (!term.is_optional()) {
            enlist(listener, *term.component);
        }
    }
    return handle;
}

void Observers::drop(Listener& listener) noexcept {
    const Hold hold(*this);
    listener.dropped = true;
    listener.next_dropped = std::exchange(dropped_, &listener);
}

void Observers::find(const TypeInfo* event, Entity aim, Listeners& found) const {
    const auto list = by_event_.find(event_key(event, aim));
    if (list == by_event_.end()) {
        return;
    }
    for (Listener* listener : list->second) {
        const TypeInfo* const wanted = listener->event;
        if (listener->aim == aim &&
            (wanted == event || (wanted && event && same_type(*wanted, *event)))) {
            found.push_back(listener);
        }
    }
}

void Observers::enlist(Listener& listener, Component& component) {
    if (component.audience == nullptr) {
        component.audience = host.allocator.queries.create<Audience>(host.allocator.queries);
    }
    Listeners& list = component.audience->of(listener.trigger);
    if (list.empty() || list.back() != &listener) {
        list.push_back(&listener);
    }
    summarise(component);
}

void Observers::delist(Listener& listener, Component& component) noexcept {
    if (component.audience != nullptr) {
        std::erase(component.audience->of(listener.trigger), &listener);
        summarise(component);
    }
}

Listener& Observers::create(Trigger trigger, const Hook& hook) {
    Listener& listener = *host.allocator.queries.create<Listener>(*this, trigger, hook);
    listener.serial = ++registered_;
    loss_listeners_ += hears_of_losses(trigger) ? 1U : 0U;
    return listener;
}

// A closure may hold the handles of others, which then join the list.
void Observers::purge() noexcept {
    const Scoped held(holds_, holds_ + 1);
    while (Listener* const listener = dropped_) {
        dropped_ = listener->next_dropped;
        if (listener->component != nullptr) {
            delist(*listener, *listener->component);
        }
        for (const PlanTerm& term : listener->plan.terms) {
            delist(*listener, *term.component);
        }
        const auto list = by_event_.find(event_key(listener->event, listener->aim));
        if (list != by_event_.end() && std::erase(list->second, listener) == 1 &&
            list->second.empty()) {
            by_event_.erase(list);
        }
        loss_listeners_ -= hears_of_losses(listener->trigger) ? 1U : 0U;
        host.allocator.queries.dispose(listener);
    }
}

} // namespace varve::detail

void varve::Observer::release() noexcept {
    if (auto* const listener = static_cast<detail::Listener*>(state_.get())) {
        listener->self = std::move(state_);
    }
}
