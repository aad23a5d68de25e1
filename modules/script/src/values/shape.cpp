#include "values/shape.hpp"

#include <algorithm>
#include <new>
#include <string>

namespace varve::detail::script {
namespace {

std::size_t held_bytes(ValueView value) {
    const Type& type = value.type();
    std::size_t bytes = 0;
    if (type.is_plain()) {
        return 0;
    }
    if (type.kind() == TypeKind::string) {
        bytes = static_cast<const std::string*>(value.data())->size();
    } else if (type.kind() == TypeKind::structure) {
        for (const Field& field : type.fields()) {
            bytes += held_bytes(value[field]);
        }
    } else if (type.kind() == TypeKind::map) {
        value.each_entry([&bytes](ValueView key, ValueView entry) {
            bytes += key.type().size() + entry.type().size() + held_bytes(key) + held_bytes(entry);
        });
    } else if (type.kind() > TypeKind::structure) {
        bytes = value.size() * type.element().size();
        for (std::size_t at = 0; !type.element().is_plain() && at != value.size(); ++at) {
            bytes += held_bytes(value.at(at));
        }
    }
    return bytes;
}

} // namespace

Shape::Shape(const Type& described, const ComponentInfo& info)
    : type(described),
      kind(described.kind()),
      stored(has_constants() ? described.element().kind() : kind),
      size(std::max<std::size_t>(info.size, 1)),
      alignment(info.alignment),
      lifecycle(info.lifecycle),
      schema(info.schema),
      entity_fields(info.entity_fields),
      is_plain(lifecycle.copy == nullptr && lifecycle.relocate == nullptr &&
               lifecycle.destroy == nullptr),
      is_small(is_plain && size <= small_size && alignment <= alignof(std::max_align_t)),
      has_entities(!entity_fields.empty() || (schema != nullptr && schema->has_entities())) {}

const Shape::Member* Shape::member(std::string_view name) const noexcept {
    const Field* const field = type.find_field(name);
    return field != nullptr ? &members[static_cast<std::size_t>(field - type.fields().data())]
                            : nullptr;
}

void Shape::assign_slowly(void* to, const void* from, Budget& budget) const {
    budget.charge(weigh(from));
    if (is_plain) {
        std::memmove(to, from, size);
        return;
    }
    // The copy comes first, as it may throw, and `from` may lie within `to`.
    const std::align_val_t aligned{alignment};
    const auto free = [aligned](void* memory) { ::operator delete(memory, aligned); };
    const std::unique_ptr<void, decltype(free)> spare(::operator new(size, aligned), free);
    copy(spare.get(), from);
    destroy(to);
    if (lifecycle.relocate != nullptr) {
        lifecycle.relocate(to, spare.get(), lifecycle.context);
    } else {
        std::memcpy(to, spare.get(), size);
    }
}

std::size_t Shape::weigh(const void* value) const {
    return size + (is_plain ? 0 : held_bytes({type, value}));
}

void Shape::map_with(void* value, void* closure, Schema::EntityMapper map) const {
    if (schema != nullptr && has_entities) {
        schema->map_entities(value, closure, map);
    }
    for (const EntityField& field : entity_fields) {
        std::byte* const address = static_cast<std::byte*>(value) + field.offset();
        Entity entity;
        std::memcpy(&entity, address, sizeof(entity));
        entity = map(closure, entity);
        std::memcpy(address, &entity, sizeof(entity));
    }
}

Shapes::Shapes() {
    for (std::size_t kind = 0; kind <= static_cast<std::size_t>(TypeKind::entity); ++kind) {
        scalars_.push_back(&of(Type::scalar(static_cast<TypeKind>(kind))));
    }
}

const Shape& Shapes::of(const Type& type) {
    if (const auto found = described_.find(type); found != described_.end()) {
        return *found->second;
    }
    auto shape = std::make_unique<Shape>(type, type.component());
    for (const Field& field : shape->type.fields()) {
        shape->members.push_back({field.name, field.offset, &of(field.type)});
    }
    if (!shape->members.empty()) {
        const Shape* const first = shape->members[0].shape;
        const auto alike = std::ranges::count(shape->members, first, &Shape::Member::shape);
        shape->lane = first->is_number() && alike == std::ssize(shape->members) ? first : nullptr;
    }
    if (type.kind() > TypeKind::structure) {
        shape->element = &of(type.element());
        shape->key = type.kind() == TypeKind::map ? &of(type.key()) : nullptr;
    }
    return *(described_[type] = std::move(shape));
}

const Shape* Shapes::of(const World& world, ComponentId id) {
    const ComponentInfo info = world.info(id);
    if (const std::optional<Type> type = Type::from(info.schema)) {
        return &of(*type);
    }
    if (info.size == 0) {
        return nullptr;
    }
    std::unique_ptr<Shape>& shape = opaque_[id];
    if (shape == nullptr) {
        shape = std::make_unique<Shape>(Type::structure("opaque", {}), info);
        shape->is_opaque = true;
    }
    return shape.get();
}

Value& Value::operator=(const Value& other) {
    if (other.shape_ == nullptr) {
        clear();
    } else if (this != &other) {
        reset(*other.shape_, other.data_);
    }
    return *this;
}

void* Value::allocate(const Shape& shape, const void* from) {
    const std::align_val_t aligned{shape.alignment};
    void* const memory = ::operator new(shape.size, aligned);
    try {
        from != nullptr ? shape.copy(memory, from) : shape.construct(memory);
    } catch (...) {
        ::operator delete(memory, aligned);
        throw;
    }
    shape_ = &shape;
    return data_ = memory;
}

void Value::release() noexcept {
    shape_->destroy(data_);
    ::operator delete(data_, std::align_val_t{shape_->alignment});
}

} // namespace varve::detail::script
