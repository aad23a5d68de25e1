// Where the parts of a run-time type lie, and how its values are made and unmade.
#include <algorithm>
#include <cstring>

#include "node.hpp"

namespace varve::detail {
namespace {

// Calls `visit(part, offset)` for the first `count` fields or elements.
template <class Visit>
void for_each_part(const TypeNode& type, std::size_t count, Visit visit) {
    for (std::size_t at = 0; at != count; ++at) {
        const TypeNode& part = node_of(type.element ? *type.element : type.fields[at].type);
        visit(part, type.element ? at * part.size : type.fields[at].offset);
    }
}

const TypeNode& type_in(void* context) noexcept {
    return *static_cast<const TypeNode*>(context);
}

std::size_t part_count(const TypeNode& type) noexcept {
    return type.length + type.fields.size();
}

// If `make(part, offset)` throws, the parts before that one are destroyed.
template <class Make>
void make_parts(const TypeNode& type, void* to, Make make) {
    struct Undo {
        ~Undo() {
            for_each_part(type, made, [this](const TypeNode& part, std::size_t offset) {
                part.destroy(past(to, offset));
            });
        }

        const TypeNode& type;
        void* to;
        std::size_t made = 0;
    } undo{type, to};
    for_each_part(type, part_count(type), [&](const TypeNode& part, std::size_t offset) {
        make(part, offset);
        ++undo.made;
    });
    undo.made = 0;
}

// The bytes between the fields go along with them, as a C program may keep its own there.
Lifecycle lifecycle_of_parts(TypeNode& type) {
    bool is_zeros = true;
    bool is_plain = true;
    for_each_part(type, type.element ? 1 : type.fields.size(),
                  [&](const TypeNode& part, std::size_t) {
                      is_zeros = is_zeros && part.lifecycle.construct == nullptr;
                      is_plain = is_plain && part.is_plain();
                  });
    Lifecycle lifecycle{.context = &type};
    if (!is_zeros) {
        lifecycle.construct = [](void* to, void* context) {
            std::memset(to, 0, type_in(context).size);
            make_parts(type_in(context), to, [to](const TypeNode& part, std::size_t offset) {
                part.construct(past(to, offset));
            });
        };
    }
    if (is_plain) {
        return lifecycle;
    }
    lifecycle.copy = [](void* to, const void* from, void* context) {
        std::memcpy(to, from, type_in(context).size);
        make_parts(type_in(context), to, [=](const TypeNode& part, std::size_t offset) {
            part.copy(past(to, offset), past(from, offset));
        });
    };
    lifecycle.relocate = [](void* to, void* from, void* context) {
        std::memcpy(to, from, type_in(context).size);
        make_parts(type_in(context), to, [=](const TypeNode& part, std::size_t offset) {
            part.relocate(past(to, offset), past(from, offset));
        });
    };
    lifecycle.destroy = [](void* value, void* context) {
        for_each_part(type_in(context), part_count(type_in(context)),
                      [value](const TypeNode& part, std::size_t offset) {
                          part.destroy(past(value, offset));
                      });
    };
    return lifecycle;
}

// A size that is past the limit stays so, and does not wrap where std::size_t has 32 bits.
std::size_t capped(std::uint64_t size) noexcept {
    return static_cast<std::size_t>(std::min<std::uint64_t>(size, limits::component_size + 1));
}

void place_fields(TypeNode& type) {
    const auto round_up = [](std::size_t size, std::size_t step) {
        return (size + step - 1) / step * step;
    };
    for (Field& field : type.fields) {
        field.offset = round_up(type.size, field.type.alignment());
        type.size = capped(field.offset + field.type.size());
        type.alignment = std::max(type.alignment, field.type.alignment());
    }
    type.is_tag = type.fields.empty();
    type.size = type.is_tag ? 1 : round_up(type.size, type.alignment);
}

// A vector or an optional. It is empty when it has no elements.
using RunTimeList = std::optional<ValueArray>;

class ListOperations final : public Container {
public:
    [[nodiscard]] std::size_t size(const void* container) const noexcept override {
        const RunTimeList& list = *static_cast<const RunTimeList*>(container);
        return list ? list->size() : 0;
    }

    void reset(const Type& type, void* container, std::size_t size) const override {
        *static_cast<RunTimeList*>(container) =
            size != 0 ? RunTimeList(std::in_place, type.element(), size) : std::nullopt;
    }

    [[nodiscard]] const void* at(const void* container, std::size_t index) const noexcept override {
        return (**static_cast<const RunTimeList*>(container))[index].data();
    }
};

struct ByKey {
    bool operator()(const ValueArray& left, const ValueArray& right) const {
        return compare(left[0], right[0]) < 0;
    }
};

using RunTimeMap = std::map<ValueArray, ValueArray, ByKey>;

class MapOperations final : public Container {
public:
    [[nodiscard]] std::size_t size(const void* container) const noexcept override {
        return static_cast<const RunTimeMap*>(container)->size();
    }

    void reset(const Type& /*type*/, void* container, std::size_t /*size*/) const override {
        static_cast<RunTimeMap*>(container)->clear();
    }

    void visit(const void* container, void* closure, Visit call) const override {
        for (const auto& [key, value] : *static_cast<const RunTimeMap*>(container)) {
            call(closure, key.data(), value.data());
        }
    }

    void* entry(const Type& type, void* container, const void* key) const override {
        ValueArray own(type.key());
        node_of(type.key()).assign(own.data(), key);
        RunTimeMap& map = *static_cast<RunTimeMap*>(container);
        return map.try_emplace(map.end(), std::move(own), type.element())->second.data();
    }
};

template <class T, class Operations>
void store_as(TypeNode& type) {
    static constexpr Operations operations;
    type.size = sizeof(T);
    type.alignment = alignof(T);
    type.lifecycle = recipe_for<T>(type.kind).lifecycle;
    type.container = &operations;
}

} // namespace

void give_layout(TypeNode& node) {
    if (node.kind == TypeKind::map) {
        store_as<RunTimeMap, MapOperations>(node);
    } else if (node.kind > TypeKind::array) {
        store_as<RunTimeList, ListOperations>(node);
    } else if (node.kind == TypeKind::structure) {
        if (node.size == 0) {
            place_fields(node);
        }
        node.lifecycle = lifecycle_of_parts(node);
    } else {
        node.size = capped(node.element->size() * std::max<std::uint64_t>(node.length, 1));
        node.alignment = node.element->alignment();
        node.lifecycle = node.kind == TypeKind::array ? lifecycle_of_parts(node) : Lifecycle{};
    }
}

const void* Container::at(const void* /*container*/, std::size_t /*index*/) const noexcept {
    return nullptr;
}

void Container::fill(const Type& type, void* container, void* closure, Fill call) const {
    const Type& element = type.element();
    for (std::size_t index = 0, count = size(container); index != count; ++index) {
        call(closure, {element, const_cast<void*>(at(container, index))});
    }
}

void Container::visit(const void* /*container*/, void* /*closure*/, Visit /*call*/) const {}

void* Container::entry(const Type& /*type*/, void* /*container*/, const void* /*key*/) const {
    return nullptr;
}

} // namespace varve::detail
