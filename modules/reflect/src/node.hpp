#pragma once

#include <atomic>
#include <cstddef>
#include <string>
#include <vector>

#include <varve/detail/native_type.hpp>

namespace varve::detail {

// What a Type points to. The nodes of scalars and of C++ types are never destroyed. The others are
// counted, and there is only one for each description.
class TypeNode final : public Schema, public TypeRecipe {
public:
    // It checks the recipe, and gives a run-time type its layout and lifecycle.
    explicit TypeNode(TypeRecipe recipe);

    static constexpr std::string_view library_name = "varve::reflect";

    [[nodiscard]] std::string_view library() const noexcept override { return library_name; }
    void retain() const noexcept override;
    void release() const noexcept override;
    [[nodiscard]] bool is_packed() const noexcept override { return packed; }
    [[nodiscard]] std::uint64_t hash(const void* value) const override;
    [[nodiscard]] bool has_entities() const noexcept override { return entities; }
    void map_entities(void* value, void* closure, EntityMapper map) const override;

    // These work on raw memory, as those of a Lifecycle do.
    void construct(void* to) const;
    void copy(void* to, const void* from) const;
    void relocate(void* to, void* from) const noexcept;
    void destroy(void* value) const noexcept;

    // Copies onto a value that exists.
    void assign(void* to, const void* from) const;

    [[nodiscard]] bool is_plain() const noexcept { return lifecycle.copy == nullptr; }

    // The position of the field or the constant with this name, or else `absent`.
    [[nodiscard]] std::size_t find_member(std::string_view wanted) const noexcept;
    static constexpr std::size_t absent = ~std::size_t{0};

    std::optional<Type> portable;       // Empty if that is this very type.
    std::vector<std::uint16_t> by_name; // The positions of its members.
    std::size_t depth = 0;
    bool packed = false;
    bool entities = false;
    bool has_maps = false;
    bool is_tag = false;

    std::string identity; // Empty if it is not counted.
    mutable std::atomic<std::size_t> count{1};

private:
    void check() const;
    void list_members();
    void summarise();
};

struct TypeAccess {
    static const TypeNode& node(const Type& type) noexcept { return *type.node_; }
    static Type adopt(const TypeNode& node) noexcept { return Type(node); }

    static Type share(const TypeNode& node) noexcept {
        node.retain();
        return Type(node);
    }
};

inline const TypeNode& node_of(const Type& type) noexcept {
    return TypeAccess::node(type);
}

// Takes a counted node out of the list of descriptions if this was its last reference.
void release_last(const TypeNode& node) noexcept;

// For a struct, an array or a container that no C++ type stands behind.
void give_layout(TypeNode& node);

[[noreturn]] void fail_type(const std::string& message, Errc code = Errc::invalid_type);

inline bool is_integer(TypeKind kind) noexcept {
    return kind >= TypeKind::i8 && kind <= TypeKind::u64;
}

inline bool is_sequence(TypeKind kind) noexcept {
    return kind >= TypeKind::array && kind <= TypeKind::optional;
}

inline std::byte* past(const void* value, std::size_t offset) noexcept {
    return static_cast<std::byte*>(const_cast<void*>(value)) + offset;
}

} // namespace varve::detail
