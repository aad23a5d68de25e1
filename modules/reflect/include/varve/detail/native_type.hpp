// Reduces C++ types to descriptions that compiled code can work with.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>

#include <varve/reflect/value.hpp>

namespace varve::detail {

// A vector, an optional or a map. `type` is its own.
class Container {
public:
    using Visit = void (*)(void* closure, const void* key, const void* value);
    using Fill = void (*)(void* closure, ValueRef element);

    [[nodiscard]] virtual std::size_t size(const void* container) const noexcept = 0;
    virtual void reset(const Type& type, void* container, std::size_t size) const = 0;

    // Not for a map.
    [[nodiscard]] virtual const void* at(const void* container, std::size_t index) const noexcept;
    virtual void fill(const Type& type, void* container, void* closure, Fill call) const;
    [[nodiscard]] virtual bool has_addresses() const noexcept { return true; }

    // Only for a map. It visits in any order.
    virtual void visit(const void* container, void* closure, Visit call) const;
    virtual void* entry(const Type& type, void* container, const void* key) const;

protected:
    ~Container() = default;
};

// Calls `callback(ValueView, T&)`, which it owns.
struct UpgradeHook {
    std::shared_ptr<void> callback;
    void (*call)(void* callback, ValueView from, void* to) = nullptr;
    std::vector<std::string> fields; // Those that need not convert by themselves.
};

// All that there is to say of a type. What a kind does not have stays empty.
struct TypeRecipe {
    TypeKind kind = TypeKind::structure;
    std::string name{};
    std::vector<std::string> former_names{};
    std::uint32_t version = 0;
    std::vector<Field> fields{};
    std::vector<Constant> constants{};
    std::optional<Type> element{};
    std::optional<Type> key{};
    std::size_t length = 0;
    UpgradeHook upgrade{};

    std::size_t size = 0;
    std::size_t alignment = 1;
    Lifecycle lifecycle{}; // Without `copy` and `relocate` for plain data.
    const Container* container = nullptr;
    std::optional<ValueType> native{};
};

// The type lasts until the program ends.
const Type& make_native_type(TypeRecipe recipe);
const Type& keep_forever(const Type& type);
const Schema& schema_behind(const Type& type) noexcept;

template <class T>
TypeRecipe recipe_for(TypeKind kind) {
    static_assert(std::is_default_constructible_v<T> && copyable<T>,
                  "a declared type needs a default constructor and a copy constructor");
    TypeRecipe recipe{.kind = kind, .size = sizeof(T), .alignment = alignof(T)};
    recipe.lifecycle.construct = [](void* to, void*) { ::new (to) T(); };
    if constexpr (!std::is_trivially_copyable_v<T>) {
        recipe.lifecycle.copy = [](void* to, const void* from, void*) {
            ::new (to) T(*static_cast<const T*>(from));
        };
        recipe.lifecycle.relocate = [](void* to, void* from, void*) {
            using Old = std::conditional_t<std::is_move_constructible_v<T>, T&&, const T&>;
            ::new (to) T(static_cast<Old>(*static_cast<T*>(from)));
            static_cast<T*>(from)->~T();
        };
        recipe.lifecycle.destroy = [](void* value, void*) { static_cast<T*>(value)->~T(); };
    }
    return recipe;
}

template <class T>
constexpr TypeKind scalar_kind() noexcept {
    if constexpr (std::is_same_v<T, bool>) {
        return TypeKind::boolean;
    } else if constexpr (std::is_same_v<T, char>) {
        return TypeKind::character;
    } else if constexpr (std::is_floating_point_v<T>) {
        static_assert(sizeof(T) <= 8, "long double cannot be a field: use double");
        return sizeof(T) == 4 ? TypeKind::f32 : TypeKind::f64;
    } else {
        static_assert(sizeof(T) <= 8, "an integer field has at most 64 bits");
        constexpr int first = static_cast<int>(std::is_signed_v<T> ? TypeKind::i8 : TypeKind::u8);
        return static_cast<TypeKind>(first + (sizeof(T) > 1) + (sizeof(T) > 2) + (sizeof(T) > 4));
    }
}

template <class List>
class NativeVector final : public Container {
public:
    static constexpr bool is_bits = std::is_same_v<typename List::value_type, bool>;

    [[nodiscard]] std::size_t size(const void* container) const noexcept override {
        return static_cast<const List*>(container)->size();
    }

    void reset(const Type& /*type*/, void* container, std::size_t size) const override {
        *static_cast<List*>(container) = List(size);
    }

    [[nodiscard]] const void* at(const void* container, std::size_t index) const noexcept override {
        const List& list = *static_cast<const List*>(container);
        if constexpr (is_bits) {
            static constexpr bool truths[] = {false, true};
            return &truths[list[index] ? 1 : 0];
        } else {
            return list.data() + index;
        }
    }

    void fill(const Type& type, void* container, void* closure, Fill call) const override {
        if constexpr (is_bits) {
            for (auto&& bit : *static_cast<List*>(container)) {
                bool value = false;
                call(closure, {type.element(), &value});
                bit = value;
            }
        } else {
            Container::fill(type, container, closure, call);
        }
    }

    [[nodiscard]] bool has_addresses() const noexcept override { return !is_bits; }
};

template <class Maybe>
class NativeOptional final : public Container {
public:
    [[nodiscard]] std::size_t size(const void* container) const noexcept override {
        return static_cast<const Maybe*>(container)->has_value() ? 1 : 0;
    }

    void reset(const Type& /*type*/, void* container, std::size_t size) const override {
        static_cast<Maybe*>(container)->reset();
        if (size != 0) {
            static_cast<Maybe*>(container)->emplace();
        }
    }

    [[nodiscard]] const void* at(const void* container,
                                 std::size_t /*index*/) const noexcept override {
        return &**static_cast<const Maybe*>(container);
    }
};

template <class Map>
class NativeMap final : public Container {
public:
    [[nodiscard]] std::size_t size(const void* container) const noexcept override {
        return static_cast<const Map*>(container)->size();
    }

    void reset(const Type& /*type*/, void* container, std::size_t /*size*/) const override {
        static_cast<Map*>(container)->clear();
    }

    void visit(const void* container, void* closure, Visit call) const override {
        for (const auto& [key, value] : *static_cast<const Map*>(container)) {
            call(closure, &key, &value);
        }
    }

    void* entry(const Type& /*type*/, void* container, const void* key) const override {
        return &(*static_cast<Map*>(container))[*static_cast<const typename Map::key_type*>(key)];
    }
};

template <class T, class Operations>
const Type& make_container(TypeKind kind, const Type& element, const Type* key = nullptr) {
    static constexpr Operations operations;
    TypeRecipe recipe = recipe_for<T>(kind);
    recipe.element = element;
    recipe.key = key != nullptr ? std::optional(*key) : std::nullopt;
    recipe.container = &operations;
    return make_native_type(std::move(recipe));
}

// The types of the standard library that can be fields.

inline const Type& make_type(Declared<std::string> /*tag*/) {
    return Type::scalar(TypeKind::string);
}

inline const Type& make_type(Declared<Entity> /*tag*/) {
    return Type::scalar(TypeKind::entity);
}

template <class T>
    requires std::is_arithmetic_v<T>
const Type& make_type(Declared<T> /*tag*/) {
    return Type::scalar(scalar_kind<T>());
}

template <class T, std::size_t Length>
const Type& make_type(Declared<T[Length]> /*tag*/) {
    return keep_forever(Type::array(Type::of<T>(), Length));
}

template <class T, std::size_t Length>
const Type& make_type(Declared<std::array<T, Length>> /*tag*/) {
    return Type::of<T[Length]>();
}

template <class T, class... Rest>
const Type& make_type(Declared<std::vector<T, Rest...>> /*tag*/) {
    using List = std::vector<T, Rest...>;
    return make_container<List, NativeVector<List>>(TypeKind::vector, Type::of<T>());
}

template <class T>
const Type& make_type(Declared<std::optional<T>> /*tag*/) {
    using Maybe = std::optional<T>;
    return make_container<Maybe, NativeOptional<Maybe>>(TypeKind::optional, Type::of<T>());
}

template <class Key, class T, class... Rest>
const Type& make_type(Declared<std::map<Key, T, Rest...>> /*tag*/) {
    using Map = std::map<Key, T, Rest...>;
    return make_container<Map, NativeMap<Map>>(TypeKind::map, Type::of<T>(), &Type::of<Key>());
}

template <class Key, class T, class... Rest>
const Type& make_type(Declared<std::unordered_map<Key, T, Rest...>> /*tag*/) {
    using Map = std::unordered_map<Key, T, Rest...>;
    return make_container<Map, NativeMap<Map>>(TypeKind::map, Type::of<T>(), &Type::of<Key>());
}

// Marks a type as being made by this thread. Throws if it is already, as it then contains itself.
class Making {
public:
    Making(bool& flag, std::string_view name);
    Making(const Making&) = delete;
    Making& operator=(const Making&) = delete;
    ~Making() { flag_ = false; }

private:
    bool& flag_;
};

// Lists a declared type for `Type::declared_as`, for as long as its binary is loaded. It ends the
// program if `linked`, the one that the linker kept, is from a file that lacks the declaration.
struct Enlistment {
    Enlistment(std::string_view declared_name, const TypeInfo& linked, const Type& (*getter)(),
               std::vector<std::string> (*former)()) noexcept;
    Enlistment(const Enlistment&) = delete;
    Enlistment& operator=(const Enlistment&) = delete;
    ~Enlistment();

    std::string_view name;
    const Type& (*type)();
    std::vector<std::string> (*former_names)();
    Enlistment* next = nullptr;
};

} // namespace varve::detail
