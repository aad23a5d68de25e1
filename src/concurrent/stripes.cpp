#include "concurrent/stripes.hpp"

namespace varve::detail {
namespace {

// Readers keep their cache lines wherever nothing has changed.
template <class T>
void update(std::atomic<T>& copy, std::type_identity_t<T> value) noexcept {
    if (copy.load(std::memory_order_relaxed) != value) {
        copy.store(value, std::memory_order_release);
    }
}

void copy_records(KnownType& known, const RecordView& records) noexcept {
    update(known.pages, records.pages);
    update(known.page_count, records.page_count);
}

} // namespace

// Of two types that want one place, the first keeps it. The other is read by compiled code.
void Stripes::copy_layout() noexcept {
    has_new_layout_ = false;
    update(lookup_.page_entries, world_.page_entries);
    copy_records(lookup_.entities, world_.entities);
    for (const Component* component : world_.registry.all()) {
        KnownType& known =
            lookup_.known_types[component->type.hash % SharedLookup::known_type_count];
        const TypeInfo* const holder = known.type.load(std::memory_order_relaxed);
        if (component->boxed || component->has_bit >= Signature::exact_ids ||
            (holder != nullptr && holder != component->origin)) {
            continue;
        }
        copy_records(known, *component->records);
        update(known.directory, component->directory);
        update(known.directory_mask, component->directory_mask);
        if (holder == nullptr) {
            known.signature_word = component->id / 64;
            known.signature_bit = bit(component->id);
            known.type.store(component->origin, std::memory_order_release);
        }
    }
}

} // namespace varve::detail
