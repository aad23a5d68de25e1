// Types in the form that running a script needs, and values of them.
#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <varve/reflect.hpp>

#include "values/budget.hpp"

namespace varve::detail::script {

// Equal types have one shape, so shapes are compared by address.
struct Shape {
    struct Member {
        std::string_view name;
        std::size_t offset;
        const Shape* shape;
    };

    explicit Shape(const Type& described, const ComponentInfo& info);

    [[nodiscard]] bool is(TypeKind wanted) const noexcept { return kind == wanted; }
    [[nodiscard]] bool is_real() const noexcept { return is(TypeKind::f32) || is(TypeKind::f64); }
    [[nodiscard]] bool has_constants() const noexcept {
        return is(TypeKind::enumeration) || is(TypeKind::bitmask);
    }

    // Also a bool, a char, an enum or a bitmask.
    [[nodiscard]] bool is_number() const noexcept { return stored <= TypeKind::f64; }

    // Whether it fits in a `Scalar`.
    [[nodiscard]] bool is_scalar() const noexcept { return is_number() || is(TypeKind::entity); }

    [[nodiscard]] const Member* member(std::string_view name) const noexcept;

    // The first two need raw memory.
    void construct(void* to) const {
        if (lifecycle.construct != nullptr) {
            lifecycle.construct(to, lifecycle.context);
        } else {
            std::memset(to, 0, size);
        }
    }

    void copy(void* to, const void* from) const {
        if (lifecycle.copy != nullptr) {
            lifecycle.copy(to, from, lifecycle.context);
        } else {
            std::memcpy(to, from, size);
        }
    }

    void destroy(void* value) const noexcept {
        if (lifecycle.destroy != nullptr) {
            lifecycle.destroy(value, lifecycle.context);
        }
    }

    // Overwrites a value, and charges for what the copy holds.
    void assign(void* to, const void* from, Budget& budget) const {
        if (is_small) [[likely]] {
            std::memmove(to, from, size);
        } else {
            assign_slowly(to, from, budget);
        }
    }

    void assign_slowly(void* to, const void* from, Budget& budget) const;

    // Its bytes, with those of its strings and containers.
    [[nodiscard]] std::size_t weigh(const void* value) const;

    // Calls `map(Entity)` for each entity in the value, and keeps the result.
    template <class F>
    void map_entities(void* value, F map) const {
        map_with(value, &map,
                 [](void* closure, Entity entity) { return (*static_cast<F*>(closure))(entity); });
    }

    void map_with(void* value, void* closure, Schema::EntityMapper map) const;

    static constexpr std::size_t small_size = 48;

    Type type;
    TypeKind kind;
    TypeKind stored; // For an enum or a bitmask, the kind of its number.
    std::size_t size;
    std::size_t alignment;
    Lifecycle lifecycle;
    const Schema* schema;
    std::vector<EntityField> entity_fields;
    bool is_plain;
    bool is_small; // Plain, and it fits in a `Value` itself.
    bool has_entities;
    bool is_opaque = false; // A component whose fields are not known. It can only be copied.
    std::vector<Member> members;
    const Shape* element = nullptr;
    const Shape* key = nullptr;
    const Shape* lane = nullptr; // Of a struct whose members are all one type of number.
};

class Shapes {
public:
    Shapes();

    [[nodiscard]] const Shape& of(const Type& type);
    [[nodiscard]] const Shape& of(TypeKind scalar) const noexcept {
        return *scalars_[static_cast<std::size_t>(scalar)];
    }

    // Null for a tag.
    [[nodiscard]] const Shape* of(const World& world, ComponentId id);

private:
    std::unordered_map<Type, std::unique_ptr<Shape>> described_;
    std::unordered_map<ComponentId, std::unique_ptr<Shape>> opaque_;
    std::vector<const Shape*> scalars_;
};

// Owns one value, or none.
class Value {
public:
    Value() noexcept = default;
    explicit Value(const Shape& shape, const void* from = nullptr) { reset(shape, from); }
    Value(const Value& other) { *this = other; }
    Value& operator=(const Value& other);
    ~Value() { clear(); }

    // To a copy of `from`, or to the default. Returns the address, which lasts until the next one.
    void* reset(const Shape& shape, const void* from = nullptr) {
        clear();
        if (!shape.is_small) [[unlikely]] {
            return allocate(shape, from);
        }
        from != nullptr ? shape.copy(inside_, from) : shape.construct(inside_);
        shape_ = &shape;
        return data_ = inside_;
    }

    [[nodiscard]] const Shape* shape() const noexcept { return shape_; }
    [[nodiscard]] void* data() const noexcept { return data_; }

private:
    void clear() noexcept {
        if (data_ != nullptr && data_ != inside_) [[unlikely]] {
            release();
        }
        shape_ = nullptr;
        data_ = nullptr;
    }

    void* allocate(const Shape& shape, const void* from);
    void release() noexcept;

    const Shape* shape_ = nullptr;
    void* data_ = nullptr;
    alignas(std::max_align_t) std::byte inside_[Shape::small_size];
};

} // namespace varve::detail::script
