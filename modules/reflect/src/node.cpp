// Checking a description, and what follows from it.
#include "node.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <numeric>

#include <varve/detail/unicode.hpp>
#include <varve/limits.hpp>

#include "scalars.hpp"

namespace varve::detail {
namespace {

void check_name(std::string_view name, const std::string& owner) {
    if (name.empty() || name.size() > limits::name_size || !is_utf8(name)) {
        fail_type("the name of " + owner + " must be 1 to " + std::to_string(limits::name_size) +
                  " bytes of UTF-8.");
    }
}

// In text, a bitmask is names and numbers with bars between them.
void check_constant(const TypeNode& type, const Constant& constant) {
    check_name(constant.name, "a constant of " + type.name);
    if (constant.name.find('|') != std::string::npos ||
        constant.name.find_first_of("-0123456789") == 0) {
        fail_type("the constant " + constant.name + " of " + type.name +
                  " starts like a number, or has a bar. Rename it.");
    }
    if (!holds_bits(node_of(*type.element), static_cast<std::uint64_t>(constant.value))) {
        fail_type("the constant " + constant.name + " of " + type.name + " does not fit in " +
                  type.element->name() + ".");
    }
}

void check_offsets(const TypeNode& type) {
    std::vector<const Field*> fields;
    fields.reserve(type.fields.size());
    for (const Field& field : type.fields) {
        fields.push_back(&field);
    }
    std::ranges::sort(fields, {}, &Field::offset);
    std::size_t end = 0;
    for (const Field* field : fields) {
        const std::size_t alignment = field->type.is_plain() ? 1 : field->type.alignment();
        if (field->offset < end || field->offset > type.size ||
            field->type.size() > type.size - field->offset || field->offset % alignment != 0 ||
            alignment > type.alignment) {
            fail_type("the field " + field->name + " of " + type.name +
                      " overlaps another, lies outside the struct or is not aligned.");
        }
        end = field->offset + field->type.size();
    }
}

std::string container_name(const TypeRecipe& type) {
    const std::string& element = type.element->name();
    switch (type.kind) {
    case TypeKind::array:
        return "array<" + element + ", " + std::to_string(type.length) + ">";
    case TypeKind::vector:
        return "vector<" + element + ">";
    case TypeKind::optional:
        return "optional<" + element + ">";
    default:
        return "map<" + type.key->name() + ", " + element + ">";
    }
}

} // namespace

void fail_type(const std::string& message, Errc code) {
    Result<void>(Failure{code, message}).value();
    std::abort();
}

TypeNode::TypeNode(TypeRecipe recipe) : TypeRecipe(std::move(recipe)) {
    if (kind >= TypeKind::array) {
        name = container_name(*this);
    }
    is_tag = native && native->size() == 0;
    check();
    list_members();
    if (lifecycle.construct == nullptr && kind >= TypeKind::enumeration) {
        give_layout(*this);
    }
    if (size > limits::component_size || alignment > limits::component_alignment) {
        fail_type(name + " is past the limits of " + std::to_string(limits::component_size) +
                      " bytes of size and " + std::to_string(limits::component_alignment) +
                      " of alignment.",
                  Errc::limit_reached);
    }
    if (kind == TypeKind::structure) {
        check_offsets(*this);
    }
    summarise();
}

void TypeNode::check() const {
    if (kind < TypeKind::array) {
        check_name(name, "a type");
    }
    if (!std::has_single_bit(alignment) || size % alignment != 0) {
        fail_type("the alignment of " + name + " must be a power of two that divides its size.");
    }
    if (fields.size() + constants.size() > limits::type_members) {
        fail_type(name + " has more than " + std::to_string(limits::type_members) + " members.",
                  Errc::limit_reached);
    }
    if ((kind == TypeKind::enumeration || kind == TypeKind::bitmask) &&
        !is_integer(element->kind())) {
        fail_type("the number behind " + name + " must be an integer.");
    }
    if (kind == TypeKind::array && (length == 0 || length > limits::component_size)) {
        fail_type("an array has 1 to " + std::to_string(limits::component_size) + " elements.");
    }
    if (key && node_of(*key).has_maps) {
        fail_type("the key of a map cannot contain a map, as " + key->name() + " does.");
    }
    for (const Field& field : fields) {
        check_name(field.name, "a field of " + name);
    }
    for (const Constant& constant : constants) {
        check_constant(*this, constant);
    }
}

void TypeNode::list_members() {
    const auto name_at = [this](std::size_t at) -> const std::string& {
        return fields.empty() ? constants[at].name : fields[at].name;
    };
    by_name.resize(fields.size() + constants.size());
    std::iota(by_name.begin(), by_name.end(), std::uint16_t{0});
    std::ranges::sort(by_name, {}, name_at);
    if (const auto twice = std::ranges::adjacent_find(by_name, {}, name_at);
        twice != by_name.end()) {
        fail_type(name + " has two members named " + name_at(*twice) + ".");
    }
    for (const std::string& field : upgrade.fields) {
        if (find_member(field) == absent) {
            fail_type("the upgrade hook of " + name + " names " + field + ", which is no field.");
        }
    }
}

std::size_t TypeNode::find_member(std::string_view wanted) const noexcept {
    const auto name_at = [this](std::size_t at) -> std::string_view {
        return fields.empty() ? constants[at].name : fields[at].name;
    };
    const auto found = std::ranges::lower_bound(by_name, wanted, {}, name_at);
    return found != by_name.end() && name_at(*found) == wanted ? *found : absent;
}

void TypeNode::summarise() {
    const auto take = [this](const Type& type) {
        const TypeNode& part = node_of(type);
        depth = std::max(depth, part.depth + 1);
        entities = entities || part.entities;
        has_maps = has_maps || part.has_maps;
    };
    entities = kind == TypeKind::entity;
    has_maps = kind == TypeKind::map;
    packed = kind < TypeKind::structure && kind != TypeKind::string;
    if (key) {
        take(*key);
    }
    if (element) {
        take(*element);
    }
    if (kind == TypeKind::array) {
        packed = element->is_packed();
    }
    if (!fields.empty()) {
        std::size_t end = 0;
        packed = is_plain();
        for (const Field& field : fields) {
            take(field.type);
            packed = packed && field.type.is_packed() && field.offset == end;
            end += field.type.size();
        }
        packed = packed && end == size;
    }
    if (depth > limits::type_depth) {
        fail_type("a type is nested more than " + std::to_string(limits::type_depth) + " deep.",
                  Errc::limit_reached);
    }
}

void TypeNode::retain() const noexcept {
    if (!identity.empty()) {
        count.fetch_add(1, std::memory_order_relaxed);
    }
}

void TypeNode::release() const noexcept {
    if (identity.empty()) {
        return;
    }
    for (std::size_t seen = count.load(); seen > 1;) {
        if (count.compare_exchange_weak(seen, seen - 1)) {
            return;
        }
    }
    release_last(*this);
}

void TypeNode::construct(void* to) const {
    if (lifecycle.construct != nullptr) {
        lifecycle.construct(to, lifecycle.context);
    } else {
        std::memset(to, 0, size);
    }
}

void TypeNode::copy(void* to, const void* from) const {
    if (lifecycle.copy != nullptr) {
        lifecycle.copy(to, from, lifecycle.context);
    } else {
        std::memcpy(to, from, size);
    }
}

void TypeNode::relocate(void* to, void* from) const noexcept {
    if (lifecycle.relocate != nullptr) {
        lifecycle.relocate(to, from, lifecycle.context);
    } else {
        std::memcpy(to, from, size);
    }
}

void TypeNode::destroy(void* value) const noexcept {
    if (lifecycle.destroy != nullptr) {
        lifecycle.destroy(value, lifecycle.context);
    }
}

// The copy is made first, as it may throw, and `from` may be a part of `to`.
void TypeNode::assign(void* to, const void* from) const {
    if (is_plain()) {
        std::memmove(to, from, size);
        return;
    }
    const std::align_val_t aligned{alignment};
    const auto free = [aligned](void* memory) { ::operator delete(memory, aligned); };
    const std::unique_ptr<void, decltype(free)> made(::operator new(size, aligned), free);
    copy(made.get(), from);
    destroy(to);
    relocate(to, made.get());
}

} // namespace varve::detail
