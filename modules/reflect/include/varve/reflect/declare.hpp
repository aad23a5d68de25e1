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
#define VARVE_REFLECT(T, name, ...)                         \
    VARVE_DECLARE(T, name) {                                \
        VARVE_DETAIL_EACH(VARVE_DETAIL_MEMBER, __VA_ARGS__) \
    }                                                       \
    static_assert(true)

/// The same for an enum whose constants are flags to combine.
#define VARVE_REFLECT_BITMASK(T, name, ...)                 \
    VARVE_DECLARE(T, name) {                                \
        type.bitmask();                                     \
        VARVE_DETAIL_EACH(VARVE_DETAIL_MEMBER, __VA_ARGS__) \
    }                                                       \
    static_assert(true)

/// The long form. A function body follows, in which `type` is a `varve::TypeBuilder<T>&`.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define VARVE_DECLARE(T, name)                                                                \
    inline void varve_describe(::varve::TypeBuilder<T>&);                                     \
    [[maybe_unused]] constexpr ::varve::Declaration varve_declaration(::varve::Declared<T>) { \
        return {name, &::varve::detail::declared_schema<T>};                                  \
    }                                                                                         \
    static_assert(::varve::detail::IsDeclared<T>,                                             \
                  "declare a type before its first use, in its own namespace or in varve");   \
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

namespace detail {
template <class T>
struct Describing;
} // namespace detail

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
        // A member of a packed struct may be misaligned, so no reference of its type is formed.
        const std::byte* const address =
            &reinterpret_cast<const std::byte&>(reinterpret_cast<const T*>(probe)->*own);
        if (!names_only_) {
            recipe_.fields.push_back({std::string(name), Type::of<Member>(),
                                      static_cast<std::size_t>(address - probe),
                                      std::move(former_names)});
        }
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

    /// Calls `hook(ValueView old, T& value)` for each value that was saved with another
    /// description, once the fields that match have been converted. Those named here may fail to,
    /// and then keep their defaults. The hook may throw, which fails the load.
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
    friend struct detail::Describing<T>;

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
    bool names_only_ = false;
};

namespace detail {

template <class T>
struct Describing {
    static const Type& make() {
        thread_local bool is_being_made = false;
        const Making making(is_being_made, varve_declaration(Declared<T>{}).name);
        TypeBuilder<T> builder;
        varve_describe(builder);
        return make_native_type(std::move(builder.recipe_));
    }

    // It makes no type, so that a search by name cannot fail on one that is not wanted.
    static std::vector<std::string> former_names() {
        TypeBuilder<T> builder;
        builder.names_only_ = true;
        varve_describe(builder);
        return std::move(builder.recipe_.former_names);
    }
};

template <class T>
inline const Enlistment enlistment(varve_declaration(Declared<T>{}).name, type_info<T>,
                                   &Type::of<T>, &Describing<T>::former_names);

template <class T>
const Schema& declared_schema() {
    static_cast<void>(&enlistment<T>);
    return schema_behind(Type::of<T>());
}

} // namespace detail

// No lock is held while a type is made, as one that contains itself comes back here. Of threads
// that race, all take the first one's.
template <class T>
const Type& Type::of() {
    static std::atomic<const Type*> kept = nullptr;
    const Type* type = kept.load(std::memory_order_acquire);
    if (type != nullptr) {
        return *type;
    }
    const Type* made = nullptr;
    if constexpr (detail::IsDeclared<T>) {
        made = &detail::Describing<T>::make();
    } else {
        static_assert(
            requires { detail::make_type(Declared<T>{}); },
            "this type cannot be a field: declare it with VARVE_REFLECT first");
        made = &detail::make_type(Declared<T>{});
    }
    return kept.compare_exchange_strong(type, made) ? *made : *type;
}

} // namespace varve
