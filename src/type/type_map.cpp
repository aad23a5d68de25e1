#include "type/type_map.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "type/description.hpp"

namespace varve::detail {
namespace {

constexpr std::size_t slots_per_type = 16;

} // namespace

const ComponentAccess* TypeMap::find(const TypeInfo& type) const {
    const std::size_t end = probe(type);
    if (slots_[end].type != nullptr) {
        return slots_[end].component;
    }
    const ComponentAccess* found = nullptr;
    for (std::size_t at = type.hash & mask_; at != end; at = (at + 1) & mask_) {
        const TypeSlot& slot = slots_[at];
        if (same_type(*slot.type, type)) {
            if (found != nullptr && found != slot.component) {
                fail(Errc::invalid_component, "another binary has several types named ", type.name,
                     ". Rename all but one.");
            }
            found = slot.component;
        }
    }
    // A namesake from this type's own binary that already claims the match is a different type.
    for (std::size_t at = type.hash & mask_; found != nullptr && at != end; at = (at + 1) & mask_) {
        if (slots_[at].component == found && slots_[at].type->module == type.module) {
            return nullptr;
        }
    }
    return found;
}

bool TypeMap::lists(const TypeInfo& type) const noexcept {
    return slots_[probe(type)].type != nullptr;
}

void TypeMap::reserve() {
    if ((size_ + 1) * slots_per_type <= storage_.size()) {
        return;
    }
    Vector<TypeSlot> old(std::max<std::size_t>(2 * storage_.size(), 256), storage_.get_allocator());
    old.swap(storage_);
    slots_ = storage_.data();
    mask_ = storage_.size() - 1;
    for (const TypeSlot& slot : old) {
        if (slot.type != nullptr) {
            storage_[probe(*slot.type)] = slot;
        }
    }
}

void TypeMap::insert(const TypeInfo& type, const ComponentAccess& component) noexcept {
    storage_[probe(type)] = {&type, &component};
    ++size_;
}

std::size_t TypeMap::probe(const TypeInfo& type) const noexcept {
    std::size_t at = type.hash & mask_;
    while (slots_[at].type != nullptr && slots_[at].type != &type) {
        at = (at + 1) & mask_;
    }
    return at;
}

} // namespace varve::detail
