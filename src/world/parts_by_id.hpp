#pragma once

#include <cstddef>
#include <memory_resource>
#include <span>

#include "storage/store.hpp"
#include "type/description.hpp"

namespace varve::detail {

// The parts of a spawn whose components are given by id. Short lists stay on the stack.
class PartsById {
public:
    template <class Item>
    PartsById(const Store& store, Account& account, std::span<const Item> items)
        : memory_(local_, sizeof local_, &account), parts_(&memory_) {
        parts_.reserve(items.size());
        for (const Item& item : items) {
            parts_.push_back(part_for(store, item));
        }
    }

    operator std::span<const Part>() const noexcept { return parts_; }

    static Part part_for(const Store& store, const ComponentColumn& column) {
        return column_part(store.registry.at(column.id).type, column);
    }

private:
    static Part part_for(const Store& store, const ComponentValue& value) {
        const TypeInfo& type = store.registry.at(value.id).type;
        return {&type, source_for(type, value.value)};
    }

    static Part part_for(const Store& store, ComponentId id) {
        return part_for(store, ComponentValue{id});
    }

    alignas(Part) std::byte local_[16 * sizeof(Part)];
    std::pmr::monotonic_buffer_resource memory_;
    Vector<Part> parts_;
};

} // namespace varve::detail
