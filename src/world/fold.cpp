#include "world/fold.hpp"

namespace varve::detail {

Fold::Fold(Store& store) noexcept
    : store_(store),
      outcomes_(&store.allocator.scratch),
      changes_(&store.allocator.scratch),
      outcome_of_slot_(&store.allocator.scratch) {}

std::size_t Fold::run(std::span<Command> commands) {
    skipped_ = 0;
    outcomes_.clear();
    changes_.clear();
    make_room(outcomes_, commands.size());
    make_room(changes_, commands.size());
    link(commands);
    for (Outcome& outcome : outcomes_) {
        fold(outcome, commands);
    }
    return skipped_;
}

bool Fold::survives(Entity entity) const noexcept {
    const std::size_t known =
        entity.index() < outcome_of_slot_.size() ? outcome_of_slot_[entity.index()] : ~0U;
    return known < outcomes_.size() && outcomes_[known].entity == entity &&
           !outcomes_[known].doomed;
}

void Fold::release() noexcept {
    release_memory(outcomes_);
    release_memory(changes_);
    release_memory(outcome_of_slot_);
}

// Chains each entity's commands together, and drops those aimed at the dead.
void Fold::link(std::span<Command> commands) {
    constexpr std::size_t lookahead = 16;
    const std::size_t slots = store_.index.high_water();
    grow_to(outcome_of_slot_, slots);
    for (std::uint32_t index = 0; index < commands.size(); ++index) {
        if (index + lookahead < commands.size()) {
            const Entity ahead = commands[index + lookahead].entity;
            store_.entities.prefetch(ahead);
            prefetch(ahead);
        }
        Command& command = commands[index];
        const Entity entity = command.entity;
        command.next = 0;
        if (has_link_arguments(command.op) || command.voided) [[unlikely]] {
            continue;
        }
        if (command.op == Op::call) {
            static_cast<Callback*>(command.value)->due = false;
        }
        const std::size_t known =
            entity.index() < slots ? outcome_of_slot_[entity.index()] : outcomes_.size();
        if (known < outcomes_.size() && outcomes_[known].entity == entity) {
            commands[std::exchange(outcomes_[known].last, index)].next = index;
        } else if (command.op == Op::spawn || store_.entities.find(entity)) {
            outcome_of_slot_[entity.index()] = narrow(outcomes_.size());
            outcomes_.push_back({entity, nullptr, index, index, command.op == Op::spawn});
        } else if (!is_supply(command.op) && command.op != Op::clear && !command.implied) {
            ++skipped_;
        }
    }
}

void Fold::fold(Outcome& outcome, std::span<Command> commands) {
    const Location home = store_.entities.find(outcome.entity);
    std::uint32_t index = std::exchange(outcome.first, narrow(changes_.size()));
    do {
        const Command& command = commands[index];
        auto* const callback =
            command.op == Op::call ? static_cast<Callback*>(command.value) : nullptr;
        const bool gives = gives_component(command.op);
        Component* component = nullptr;
        if (command.type != nullptr && command.op != Op::emit) {
            component =
                gives ? &store_.registry.get(*command.type) : store_.registry.find(*command.type);
        }
        Change* const change =
            component != nullptr ? &change_for(*component, outcome, home) : nullptr;

        if (gives) {
            if (command.op == Op::set || !change->has) {
                change->source = index;
                change->written =
                    command.op != Op::add ? !command.quiet : change->had && !component->is_tag();
            }
            if (!is_supply(command.op) || !change->has) {
                change->toggle =
                    command.op == Op::supply_disabled ? Change::Toggle::off : Change::Toggle::on;
            }
            change->gained = change->gained || !change->has;
            change->has = true;
        } else if (callback != nullptr) {
            const bool staged = change != nullptr && change->source != Change::no_source;
            callback->target = staged ? commands[change->source].value : nullptr;
            callback->due = true;
            if (change != nullptr) {
                change->written = true;
            }
        } else if (command.op == Op::enable || command.op == Op::disable) {
            if (change != nullptr && change->has) {
                change->toggle =
                    command.op == Op::enable ? Change::Toggle::on : Change::Toggle::off;
            } else {
                ++skipped_;
            }
        } else if (command.op == Op::remove && change != nullptr) {
            *change = {.component = component, .had = change->had};
        } else if (command.op == Op::destroy) {
            outcome.doomed = true;
        }
        index = command.next;
    } while (index != 0);
    outcome.last = narrow(changes_.size());
}

VARVE_INLINE Change& Fold::change_for(Component& component, const Outcome& outcome, Location home) {
    const std::uint32_t known = component.change_index;
    if (known >= outcome.first && known < changes_.size() &&
        changes_[known].component == &component) {
        return changes_[known];
    }
    component.change_index = narrow(changes_.size());
    const bool had = store_.holds(component, Store::location_for(component, outcome.entity, home));
    return changes_.emplace_back(Change{.component = &component, .had = had, .has = had});
}

} // namespace varve::detail
