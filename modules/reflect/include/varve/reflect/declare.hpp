// Declaring C++ types.
//
// A declaration goes after the type, in its namespace, and before the type's first use in every
// source file: so beside it in its header. That of another library's type goes in namespace varve.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <varve/detail/native_type.hpp>

/// Declares a struct with its fields, or an enum with its constants:
/// `VARVE_REFLECT(Position, "game.Position", x, y);`
#define VARVE_REFLECT(T, name, ...)                    \
    VARVE_DECLARE(T, name) {                           \
        VARVE_DETAIL_EACH(VARVE_DETAIL_MEMBER, __VA_ARGS__) \
    }                                                  \
    static_assert(true)

/// The same for an enum whose constants are flags to combine.
#define VARVE_REFLECT_BITMASK(T, name, ...)            \
    VARVE_DECLARE(T, name) {                           \
        type.bitmask();                                \
        VARVE_DETAIL_EACH(VARVE_DETAIL_MEMBER, __VA_ARGS__) \
    }                                                  \
    static_assert(true)

/// The long form. A function body follows, in which `type` is a `varve::TypeBuilder<T>&`.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define VARVE_DECLARE(T, name)                                                                    \
    inline void varve_describe(::varve::TypeBuilder<T>&);                                         \
    [[maybe_unused]] constexpr ::varve::Declaration varve_declaration(::varve::Declared<T>) {     \
        return {name, &::varve::detail::declared_schema<T>};                                      \
    }                                                                                             \
    inline void varve_describe([[maybe_unused]] ::varve::TypeBuilder<T>& type)

// Only the branch that suits the type is compiled.
#define VARVE_DETAIL_MEMBER(member)                       \
    []<class Self>(::varve::TypeBuilder<Self>& builder) { \
        if constexpr (std::is_enum_v<Self>) {             \
            builder.constant(#member, Self::member);      \
        } else {                                          \
            builder.field(#member, &Self::member);        \
        }                                                 \
    }(type);
// NOLINTEND(bugprone-macro-parentheses)

// Each scan of the text does one more member, and there are enough scans for 256.
#define VARVE_DETAIL_EACH(macro, ...) \
    __VA_OPT__(VARVE_DETAIL_SCAN_256(VARVE_DETAIL_STEP(macro, __VA_ARGS__)))
#define VARVE_DETAIL_STEP(macro, first, ...) \
    macro(first) __VA_OPT__(VARVE_DETAIL_LATER VARVE_DETAIL_CALL(macro, __VA_ARGS__))
#define VARVE_DETAIL_LATER() VARVE_DETAIL_STEP
#define VARVE_DETAIL_CALL ()
#define VARVE_DETAIL_SCAN_256(...) \
    VARVE_DETAIL_SCAN_64(VARVE_DETAIL_SCAN_64(VARVE_DETAIL_SCAN_64(__VA_ARGS__)))
#define VARVE_DETAIL_SCAN_64(...) \
    VARVE_DETAIL_SCAN_16(         \
        VARVE_DETAIL_SCAN_16(VARVE_DETAIL_SCAN_16(VARVE_DETAIL_SCAN_16(__VA_ARGS__))))
#define VARVE_DETAIL_SCAN_16(...) \
    VARVE_DETAIL_SCAN_4(VARVE_DETAIL_SCAN_4(VARVE_DETAIL_SCAN_4(VARVE_DETAIL_SCAN_4(__VA_ARGS__))))
#define VARVE_DETAIL_SCAN_4(...) \
    VARVE_DETAIL_SCAN(VARVE_DETAIL_SCAN(VARVE_DETAIL_SCAN(VARVE_DETAIL_SCAN(__VA_ARGS__))))
#define VARVE_DETAIL_SCAN(...) __VA_ARGS__

namespace varve {

/// Collects the declaration of `T`. Members that are not listed are not saved, hashed or compared.
template <class T>
class TypeBuilder {
public:
    /// A file that has the field under one of its former names loads too.
    template <class Member, class Owner>
    TypeBuilder& field(std::string_view name, Member Owner::* member,
                       std::vector<std::string> former_names = {}) {
        static_assert(!std::is_function_v<Member> && !std::is_const_v<Member>,
                      "a field is a data member that is not const");
        Member T::* const own = member;
        alignas(T) static std::byte probe[sizeof(T)];
        const auto* const address = reinterpret_cast<const std::byte*>(
            std::addressof(reinterpret_cast<const T*>(probe)->*own));
        recipe_.fields.push_back({std::string(name), Type::of<Member>(),
                                  static_cast<std::size_t>(address - probe),
                                  std::move(former_names)});
        return *this;
    }

    TypeBuilder& constant(std::string_view name, T value,
                          std::vector<std::string> former_names = {})
        requires std::is_enum_v<T>
    {
        recipe_.constants.push_back(
            {std::string(name), static_cast<std::int64_t>(value), std::move(former_names)});
        return *this;
    }

    TypeBuilder& bitmask()
        requires std::is_enum_v<T>
    {
        recipe_.kind = TypeKind::bitmask;
        return *this;
    }

    /// A name that the type had in older files.
    TypeBuilder& former_name(std::string_view name) {
        recipe_.former_names.emplace_back(name);
        return *this;
    }

    /// As `StructOptions::version`.
    TypeBuilder& version(std::uint32_t number)
        requires std::is_class_v<T>
    {
        recipe_.version = number;
        return *this;
    }

    /// Calls `hook(ValueView old, T& value)` for each value that was saved with another description,
    /// once the fields that match have been converted. Those named here may fail to, and then keep
    /// their defaults. The hook may throw, which fails the load.
    template <class F>
    TypeBuilder& upgrade(F hook, std::vector<std::string> fields = {}) {
        recipe_.upgrade = {std::make_shared<F>(std::move(hook)),
                           [](void* callback, ValueView from, void* to) {
                               (*static_cast<F*>(callback))(from, *static_cast<T*>(to));
                           },
                           std::move(fields)};
        return *this;
    }

private:
    friend class Type;

    TypeBuilder()
        : recipe_(detail::recipe_for<T>(std::is_enum_v<T> ? TypeKind::enumeration
                                                          : TypeKind::structure)) {
        recipe_.name = varve_declaration(Declared<T>{}).name;
        recipe_.native = ValueType::of<T>();
        if constexpr (std::is_enum_v<T>) {
            using Number = std::underlying_type_t<T>;
            recipe_.element = Type::of<std::conditional_t<
                sizeof(Number) != 1, Number,
                std::conditional_t<std::is_signed_v<Number>, std::int8_t, std::uint8_t>>>();
        }
    }

    detail::TypeRecipe recipe_;
};

template <class T>
const Type& Type::of() {
    if constexpr (requires { varve_declaration(Declared<T>{}); }) {
        static std::atomic<const Type*> made = nullptr;
        if (made.load(std::memory_order_acquire) == nullptr) {
            thread_local bool is_being_made = false;
            const detail::Making making(is_being_made, varve_declaration(Declared<T>{}).name);
            TypeBuilder<T> builder;
            varve_describe(builder);
            static const Type& type = detail::make_native_type(std::move(builder.recipe_));
            made.store(&type, std::memory_order_release);
        }
        return *made.load(std::memory_order_acquire);
    } else {
        static_assert(requires { detail::make_type(Declared<T>{}); },
                      "this type cannot be a field: declare it with VARVE_REFLECT first");
        static const Type& type = detail::make_type(Declared<T>{});
        return type;
    }
}

namespace detail {

template <class T>
inline const Enlistment enlistment(varve_declaration(Declared<T>{}).name, &Type::of<T>);

template <class T>
const Schema& declared_schema() {
    static_cast<void>(&enlistment<T>);
    return schema_behind(Type::of<T>());
}

} // namespace detail
} // namespace varve
