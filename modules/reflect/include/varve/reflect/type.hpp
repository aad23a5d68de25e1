#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <varve/component.hpp>
#include <varve/state.hpp>

namespace varve {

namespace detail {
class TypeNode;
struct TypeAccess;
} // namespace detail

namespace limits {

/// Types within types, as in a vector of structs of arrays.
inline constexpr std::size_t type_depth = 64;

/// Fields of one struct, and constants of one enum.
inline constexpr std::size_t type_members = 4096;

} // namespace limits

/// What a type is made of. Later releases may add values.
enum class TypeKind : std::uint8_t {
    boolean,
    character,
    i8,
    i16,
    i32,
    i64,
    u8,
    u16,
    u32,
    u64,
    f32,
    f64,
    string, ///< A `std::string`.
    entity,
    enumeration,
    bitmask,
    structure,
    array,
    vector,
    optional,
    map,
};

struct Field;

/// A named value of an enum or a bitmask. An unsigned one above 2^63 wraps around.
struct Constant {
    std::string name;
    std::int64_t value = 0;
    std::vector<std::string> former_names{};
};

struct StructOptions {
    /// A file's value of another version goes through the upgrade hook, whatever its fields are.
    std::uint32_t version = 0;
    /// With a size, each field is at its `offset`. Without, they are laid out as C would.
    std::size_t size = 0;
    /// Without a size, the fields may raise it.
    std::size_t alignment = 1;
    /// Names that the type had in older files.
    std::vector<std::string> former_names{};
};

/// The description of a type: a C++ one that was declared, or one that exists only at run time.
///
/// It never changes, is cheap to copy, and can be used on any thread. A bad description throws
/// `Errc::invalid_type`, and so does asking for a part that the kind does not have.
class Type {
public:
    /// For a number, `bool`, `char`, `std::string`, `Entity`, a declared type, or an array,
    /// `std::array`, `std::vector`, `std::optional`, `std::map` or `std::unordered_map` of those.
    template <class T>
    [[nodiscard]] static const Type& of();

    // Equal descriptions give equal types.

    /// For the kinds up to `TypeKind::entity`.
    [[nodiscard]] static const Type& scalar(TypeKind kind);
    [[nodiscard]] static Type structure(std::string_view name, std::vector<Field> fields,
                                        const StructOptions& options = {});
    [[nodiscard]] static Type enumeration(std::string_view name, std::vector<Constant> constants,
                                          TypeKind number = TypeKind::i32);
    [[nodiscard]] static Type bitmask(std::string_view name, std::vector<Constant> constants,
                                      TypeKind number = TypeKind::u32);
    [[nodiscard]] static Type array(const Type& element, std::size_t length);
    [[nodiscard]] static Type vector(const Type& element);
    [[nodiscard]] static Type optional(const Type& element);
    [[nodiscard]] static Type map(const Type& key, const Type& element);

    /// The type behind a component's schema. Empty if that is null.
    [[nodiscard]] static std::optional<Type> from(const Schema* schema);

    /// The program's declared C++ types of this name, or else those that once had it.
    [[nodiscard]] static std::vector<Type> declared_as(std::string_view name);

    /// The names of the program's declared C++ types, sorted and each once.
    [[nodiscard]] static std::vector<std::string> declared_names();

    Type(const Type& other) noexcept;
    Type& operator=(const Type& other) noexcept;
    ~Type();

    [[nodiscard]] TypeKind kind() const noexcept;

    /// Such as "game.Health", "f32" or "vector<entity>".
    [[nodiscard]] const std::string& name() const noexcept;
    [[nodiscard]] std::span<const std::string> former_names() const noexcept;
    [[nodiscard]] std::uint32_t version() const noexcept;

    [[nodiscard]] std::size_t size() const noexcept;
    [[nodiscard]] std::size_t alignment() const noexcept;

    /// Whether values can be copied and dropped as bytes.
    [[nodiscard]] bool is_plain() const noexcept;

    /// Whether a value's bytes are those of its fields, in their order and with no gaps.
    [[nodiscard]] bool is_packed() const noexcept;

    /// Each is empty for other kinds.
    [[nodiscard]] std::span<const Field> fields() const noexcept;
    [[nodiscard]] std::span<const Constant> constants() const noexcept;

    /// Null if there is none.
    [[nodiscard]] const Field* find_field(std::string_view name) const noexcept;
    [[nodiscard]] const Constant* find_constant(std::string_view name) const noexcept;

    /// What a container holds, or the number behind an enum or a bitmask.
    [[nodiscard]] const Type& element() const;
    [[nodiscard]] const Type& key() const;

    /// An array's, and otherwise zero.
    [[nodiscard]] std::size_t length() const noexcept;

    /// The run-time type with the same names, fields and versions: what a file says of this one.
    [[nodiscard]] const Type& portable() const noexcept;

    /// The declared C++ type that it describes, if any.
    [[nodiscard]] std::optional<ValueType> native() const noexcept;

    /// Describes a run-time component of this type, for `World::component`. Its storage and other
    /// options can be changed first. A struct that has no fields and no size is a tag.
    /// The result points into this type, which must last until it is registered.
    [[nodiscard]] ComponentInfo component() const;

    friend bool operator==(const Type& left, const Type& right) noexcept {
        return left.node_ == right.node_;
    }

private:
    friend struct detail::TypeAccess;
    friend struct std::hash<Type>;

    explicit Type(const detail::TypeNode& adopted) noexcept : node_(&adopted) {}

    const detail::TypeNode* node_;
};

struct Field {
    std::string name;
    Type type;
    std::size_t offset = 0;
    std::vector<std::string> former_names{};
};

} // namespace varve

template <>
struct std::hash<varve::Type> {
    std::size_t operator()(const varve::Type& type) const noexcept {
        return reinterpret_cast<std::uintptr_t>(type.node_) / alignof(void*);
    }
};
