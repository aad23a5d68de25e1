// What a running system may do with a world that it has captured.
//
// While systems run side by side, the world is guarded: it hides its type slots, so that every
// inline lookup misses and comes to compiled code, which checks the thread's permit. Lookups in an
// unguarded world therefore test nothing.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/scope.hpp"
#include "storage/store.hpp"

namespace varve::detail {

enum class Realm : std::uint8_t { components, resources, events };

// A type goes by the hash of its name, so that it need not be registered yet.
struct Access {
    const TypeInfo* type = nullptr;
    Realm realm = Realm::components;
    bool writes = false;

    [[nodiscard]] bool covers(const TypeInfo& other, Realm in) const noexcept {
        return type->hash == other.hash && realm == in;
    }
};

struct Permit {
    const Store* world = nullptr;
    std::string_view system;
    std::span<const Access> accesses;
    bool reads_all = false;
    bool parallel = false;
    bool writes_prefabs = false;
};

// That of the system which this thread is running, or null.
const Permit*& thread_permit() noexcept;

// Guards a world during its life. No structural change can begin meanwhile.
class [[nodiscard]] Guard {
public:
    explicit Guard(Store& store) noexcept
        : store_(store), guarded_(store.guarded, true), phase_(store.phase, Phase::building) {
        if (hides_slots()) {
            store.hide_type_slots();
        }
    }

    ~Guard() {
        if (hides_slots()) {
            store_.show_type_slots();
        }
    }

private:
    // A claimed world's are hidden already, and threads that it will refuse may be reading them.
    [[nodiscard]] bool hides_slots() const noexcept { return !store_.ownership.in_force(); }

    Store& store_;
    Scoped<bool> guarded_;
    Scoped<Phase> phase_;
};

bool is_permitted(const Store& store, const Access& wanted) noexcept;
[[noreturn]] VARVE_COLD void fail_unpermitted(const Store& store, const Access& wanted);

// Throws if the world's claim forbids this, or the running system has not declared it.
VARVE_INLINE void check_access(const Store& store, const TypeInfo& type, Realm realm, bool writes) {
    if (writes) {
        store.ownership.check_write("write", type.name);
    } else {
        store.ownership.check_read("read", type.name);
    }
    if (store.guarded && !is_permitted(store, {&type, realm, writes})) [[unlikely]] {
        fail_unpermitted(store, {&type, realm, writes});
    }
}

// The same for a write by id, which could also be to a prefab that another system is copying.
void check_write(const Store& store, const TypeInfo& type, Entity entity);
void check_prefab_write(const Store& store, const TypeInfo& type);

[[noreturn]] VARVE_COLD void fail_guarded(const Store& store, std::string_view verb,
                                          std::string_view object);

// Throws if any system is running that is not exclusive. It does not look at the claim.
VARVE_INLINE void check_unguarded(const Store& store, std::string_view verb,
                                  std::string_view object = {}) {
    if (store.guarded) [[unlikely]] {
        fail_guarded(store, verb, object);
    }
}

// The name that the world knows the type by.
std::string_view name_in(const Store& store, const TypeInfo& type);

} // namespace varve::detail
