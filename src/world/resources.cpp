#include "world/resources.hpp"

#include <algorithm>

#include "base/scope.hpp"
#include "type/description.hpp"
#include "type/values.hpp"

namespace varve::detail {
namespace {

std::uint64_t key_for(const TypeInfo& type) noexcept {
    return type.hash | 1U;
}

std::size_t bytes_for(const TypeInfo& type) noexcept {
    return std::max(type.size, type.alignment);
}

} // namespace

const void* Resources::read(const TypeInfo& type) const {
    const std::size_t index = index_of(type);
    return index != none ? entries_[index].value : nullptr;
}

void* Resources::write(const TypeInfo& type) {
    const std::size_t index = index_of(type);
    if (index == none) {
        return nullptr;
    }
    ++entries_[index].version;
    return entries_[index].value;
}

// The value is made first and the entry looked up after, as a constructor may set other resources.
void Resources::set(const TypeInfo& type, const Source& source) {
    if (copies_bytes(type, source)) {
        if (void* const existing = write(type)) {
            construct(type, existing, source);
            return;
        }
    }
    void* const value = make(type, source);
    OnExit undo([&] { dispose(type, value); });
    const std::size_t index = entry_for(type);
    undo.dismiss();
    install(index, value);
}

bool Resources::remove(const TypeInfo& type) {
    const bool present = read(type) != nullptr;
    if (present) {
        install(index_of(type), nullptr);
    }
    return present;
}

std::size_t Resources::entry_for(const TypeInfo& type) {
    std::size_t index = index_of(type);
    if (index == none) {
        index = entries_.size();
        by_hash_.reserve(1);
        entries_.push_back({&type});
        by_hash_.insert(key_for(type), index);
    }
    return index;
}

void* Resources::make(const TypeInfo& type, const Source& source) {
    void* const value = values_.allocate(bytes_for(type), type.alignment);
    OnExit undo([&] { values_.deallocate(value, bytes_for(type), type.alignment); });
    if (type.size != 0) {
        construct(type, value, source);
    }
    undo.dismiss();
    return value;
}

void Resources::install(std::size_t index, void* value) noexcept {
    Entry& entry = entries_[index];
    const TypeInfo& type = *entry.type;
    ++entry.version;
    if (entry.value != nullptr && value != nullptr && type.movable) {
        replace(type, entry.value, value);
        values_.deallocate(value, bytes_for(type), type.alignment);
        return;
    }
    entry.birth = entry.value != nullptr ? entry.birth : ++births_;
    dispose(type, std::exchange(entry.value, value));
}

// A destructor may set resources. While none does, neighbours that were born in turn need no
// search.
void Resources::clear() noexcept {
    while (true) {
        const auto youngest = std::ranges::max_element(entries_, {}, [](const Entry& entry) {
            return entry.value != nullptr ? entry.birth : 0;
        });
        if (youngest == entries_.end() || youngest->value == nullptr) {
            return;
        }
        const std::size_t births = births_;
        std::size_t birth = youngest->birth;
        auto at = static_cast<std::size_t>(youngest - entries_.begin());
        do {
            dispose(*entries_[at].type, std::exchange(entries_[at].value, nullptr));
        } while (births == births_ && at-- != 0 && entries_[at].birth == --birth);
    }
}

std::size_t Resources::index_of(const TypeInfo& type) const {
    const std::size_t* found =
        by_hash_.find(key_for(type), [&](std::size_t at) { return entries_[at].type == &type; });
    if (found == nullptr) {
        found = by_hash_.find(key_for(type),
                              [&](std::size_t at) { return same_type(*entries_[at].type, type); });
    }
    return found != nullptr ? *found : none;
}

void Resources::dispose(const TypeInfo& type, void* value) noexcept {
    if (value != nullptr) {
        destroy(type, value);
        values_.deallocate(value, bytes_for(type), type.alignment);
    }
}

} // namespace varve::detail
