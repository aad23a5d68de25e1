#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>

#include <varve/detail/hook.hpp>

#include "query/host.hpp"
#include "query/plan.hpp"

namespace varve::detail {

class Observers;

// One registered callback.
class Listener final : public Tethered {
public:
    Listener(Observers& observers, Trigger when, const Hook& hook);
    ~Listener();

    // Notices that are under way may still point to it, so it may only be marked for now.
    void dispose() noexcept override;

    decltype(Hook::call) call;
    void* closure = nullptr;
    bool dropped = false;
    Trigger trigger;
    std::uint64_t serial = 0; // Its place in the order of registration.

    // What it listens to: a component or relation, an event with the entity it must be aimed at,
    // or the matches of a plan.
    Component* component = nullptr;
    const TypeInfo* event = nullptr;
    Entity aim;
    Plan plan;

    Tether self; // Holds it once its handle was released.
    Listener* next_dropped = nullptr;

private:
    Observers& observers_;
    const TypeInfo& closure_type_;
};

using Listeners = Vector<Listener*>;

// Those that listen to one component, so that a change never looks at any others.
struct Audience {
    explicit Audience(Account& account) noexcept
        : lists{Listeners(&account), Listeners(&account), Listeners(&account), Listeners(&account),
                Listeners(&account), Listeners(&account), Listeners(&account)} {}

    // Those of `enter` and `exit` share a list.
    [[nodiscard]] Listeners& of(Trigger trigger) noexcept {
        return lists[static_cast<std::size_t>(std::min(trigger, Trigger::enter))];
    }

    Listeners lists[static_cast<std::size_t>(Trigger::enter) + 1];
};

// Whether some observer must hear when the component is enabled or disabled.
inline bool is_matched(const Component& component) noexcept {
    return component.observed && !component.audience->of(Trigger::enter).empty();
}

// A world's observers, by what they listen to. Each list is in the order of registration.
class Observers {
public:
    // Keeps every listener in place during its life.
    class [[nodiscard]] Hold {
    public:
        explicit Hold(Observers& observers) noexcept : observers_(observers) { ++observers.holds_; }
        Hold(const Hold&) = delete;
        Hold& operator=(const Hold&) = delete;

        ~Hold() {
            if (--observers_.holds_ == 0 && observers_.dropped_ != nullptr) [[unlikely]] {
                observers_.purge();
            }
        }

    private:
        Observers& observers_;
    };

    explicit Observers(QueryHost& world) noexcept
        : host(world), by_event_(&world.allocator.queries) {}
    Observers(const Observers&) = delete;
    Observers& operator=(const Observers&) = delete;
    ~Observers();

    // See `observe`.
    Observer add(Trigger trigger, const TypeInfo* type, const Hook& hook, Entity aim);
    Observer add(Trigger trigger, std::span<const TermSpec> terms, const Hook& hook);

    void drop(Listener& listener) noexcept;

    // A Hold in two halves, for when there is no other. If the second returns true, call `purge`.
    [[nodiscard]] bool at_rest() const noexcept { return holds_ == 0; }
    void begin_sole_call() noexcept { holds_ = 1; }

    [[nodiscard]] bool end_sole_call() noexcept {
        holds_ = 0;
        return dropped_ != nullptr;
    }

    // Destroys the listeners that were dropped.
    void purge() noexcept;

    // Whether any must hear of a destruction.
    [[nodiscard]] VARVE_INLINE bool watch_losses() const noexcept { return loss_listeners_ != 0; }

    // Adds those of an event that is aimed at this entity, in no order. A null type is a restore.
    void find(const TypeInfo* event, Entity aim, Listeners& found) const;

    QueryHost& host;

private:
    void enlist(Listener& listener, Component& component);
    void delist(Listener& listener, Component& component) noexcept;
    Listener& create(Trigger trigger, const Hook& hook);

    std::pmr::unordered_map<std::uint64_t, Listeners> by_event_;
    std::uint64_t registered_ = 0;
    std::size_t loss_listeners_ = 0;
    std::size_t holds_ = 0;
    Listener* dropped_ = nullptr;
};

} // namespace varve::detail
