// How one entity differs from an earlier state of the world.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "history/image.hpp"
#include "observer/agenda.hpp"
#include "type/description.hpp"
#include "type/values.hpp"

namespace varve::detail {

// One value, which a transaction makes and the versions that follow it share.
class Value : public Node<Value> {
public:
    // Null for a tag.
    static Shared<Value> make(Archive& archive, const TypeInfo& type, const Source& source,
                              std::size_t index = 0) {
        if (type.size == 0) {
            return {};
        }
        Shared<Value> value = create(archive, type.size + type.alignment - 1, type);
        construct(type, value->data(), source, index);
        value->is_made_ = true;
        return value;
    }

    explicit Value(const TypeInfo& type) noexcept : type_(type) {}

    ~Value() {
        if (is_made_) {
            destroy(type_, data());
        }
    }

    [[nodiscard]] void* data() const noexcept {
        return reinterpret_cast<void*>(
            round_up(reinterpret_cast<std::uintptr_t>(spare_bytes()), type_.alignment));
    }

    // Takes the other's value, and keeps its own address.
    void take_from(Value& other) noexcept {
        replace(type_, data(), other.data());
        other.is_made_ = false;
    }

private:
    const TypeInfo& type_;
    bool is_made_ = false;
};

// The state of one component.
struct Edit {
    const TypeInfo* type = nullptr;
    Shared<Value> value; // Null for a tag, and if the value is still the earlier state's.
    Presence presence = Presence::absent;

    // These three are for a commit.
    Presence before = Presence::absent;
    bool gives = false; // The component gets this value, or this tag.
    bool sets = false;  // Observers are to hear that it was set.
};

template <class Edits>
auto* find_edit(Edits& edits, const TypeInfo& type) {
    const auto found = std::ranges::find_if(
        edits, [&type](const Edit& edit) { return same_type(*edit.type, type); });
    return found != edits.end() ? &*found : nullptr;
}

// `Edits` is a range of Edit, with one at most for each type.
template <class Edits>
struct Patch {
    [[nodiscard]] bool is_of_living(Entity other) const noexcept {
        return entity == other && !is_destroyed;
    }

    // The entity's own value, where `earlier()` gives that of the earlier state.
    template <class Earlier>
    [[nodiscard]] VARVE_INLINE Found find(Entity other, const TypeInfo& type,
                                          Earlier earlier) const {
        if (!is_of_living(other)) {
            return {};
        }
        const Edit* const edit = find_edit(edits, type);
        if (edit == nullptr) {
            return is_new ? Found{} : earlier();
        }
        if (edit->presence == Presence::absent) {
            return {};
        }
        return {type.size == 0 ? tag_address(type)
                : edit->value  ? edit->value->data()
                               : earlier().value,
                edit->presence == Presence::disabled};
    }

    Entity entity;
    Edits edits;
    bool is_new = false; // The earlier state does not have the entity.
    bool is_destroyed = false;
};

using DraftPatch = Patch<Vector<Edit>>;

inline Presence presence_of(Found found) noexcept {
    return !found ? Presence::absent : found.disabled ? Presence::disabled : Presence::enabled;
}

} // namespace varve::detail
