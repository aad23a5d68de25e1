// How the core learns of a type's fields. Programs use <varve/reflect.hpp>, which implements this.
#pragma once

#include <cstdint>
#include <string_view>

#include <varve/entity.hpp>

namespace varve {

/// The fields of one type. Its members are called from any thread.
class Schema {
public:
    using EntityMapper = Entity (*)(void* closure, Entity entity);

    /// The name of the library that made it, by which that one knows its own.
    [[nodiscard]] virtual std::string_view library() const noexcept = 0;

    /// A world and its snapshots each retain the schemas of their components.
    virtual void retain() const noexcept = 0;
    virtual void release() const noexcept = 0;

    /// Whether the fields are a value's bytes, all of them and nothing else.
    [[nodiscard]] virtual bool is_packed() const noexcept = 0;

    /// Of the fields. It is not called for a type that is packed, or has a hash function.
    [[nodiscard]] virtual std::uint64_t hash(const void* value) const = 0;

    [[nodiscard]] virtual bool has_entities() const noexcept = 0;

    /// Replaces each `Entity` in the value with what `map` gives for it.
    virtual void map_entities(void* value, void* closure, EntityMapper map) const = 0;

protected:
    ~Schema() = default;
};

/// A C++ type `T` is declared by a function `constexpr Declaration varve_declaration(Declared<T>)`,
/// which must come before the type's first use in every source file.
template <class T>
struct Declared {};

struct Declaration {
    /// It takes the place of the compiler's spelling of the type.
    std::string_view name;
    const Schema& (*schema)() = nullptr;
};

} // namespace varve
