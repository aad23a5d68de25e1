// Making a type from an entity that describes one: a struct from its members, and so on.
#include <algorithm>
#include <bit>

#include "run/evaluator.hpp"

namespace varve::detail::script {

void Evaluator::define_type(NodeId node) {
    const Role role = std::exchange(tree_.meaning(node).describes, Role::ordinary);
    const std::string path = tree_.path(node);
    const Type type = role == Role::structure ? build_struct(node, path)
                      : role == Role::array   ? array_of(type_in(node, role, "type"), node, role)
                      : role == Role::vector  ? Type::vector(type_in(node, role, "type"))
                      : role == Role::map
                          ? Type::map(type_in(node, role, "key_type"), type_in(node, role, "type"))
                          : build_enum(node, path, role);
    budget_.check_size(type.size());
    budget_.charge((type.fields().size() + type.constants().size() + 1) * sizeof(Shape));
    auto definition = std::make_shared<Definition>();
    definition->shape = &draft_.library.shapes.of(type);
    draft_.define(node, std::move(definition));
}

Type Evaluator::build_struct(NodeId node, const std::string& path) {
    std::vector<Field> fields;
    for (const NodeId member : tree_.meaning(node).members) {
        if (draft_.holding(member, {draft_.component_of(Role::member)}) != nullptr) {
            fields.push_back(
                {std::string(tree_[member].name()),
                 array_of(type_in(member, Role::member, "type"), member, Role::member)});
        }
    }
    return Type::structure(path, std::move(fields));
}

// A constant without a value follows the one before it.
Type Evaluator::build_enum(NodeId node, const std::string& path, Role role) {
    const ComponentNumber own = draft_.component_of(role);
    const bool has_type = static_cast<bool>(read_as<Entity>(draft_.read(node, {own})));
    const bool is_mask = role == Role::bitmask;
    const TypeKind number = has_type  ? type_in(node, role, "underlying_type").kind()
                            : is_mask ? TypeKind::u32
                                      : TypeKind::i32;
    if (number < TypeKind::i8 || number > TypeKind::u64) {
        fail("the underlying type of " + in_quotes(path) + " must be an integer.");
    }
    Shapes& shapes = draft_.library.shapes;
    std::vector<Constant> constants;
    std::uint64_t next = is_mask ? 1 : 0;
    for (const NodeId member : tree_.meaning(node).members) {
        const void* const given = draft_.read(member, {draft_.component_of(Role::constant)});
        if (given == nullptr) {
            continue;
        }
        const Scalar wanted{tree_[member].has_number ? read_as<std::uint64_t>(given) : next};
        const Scalar value =
            convert_scalar(wanted, shapes.of(TypeKind::i64), shapes.of(number), place);
        constants.push_back({std::string(tree_[member].name()), value.integer()});
        next = is_mask ? std::max(next, std::bit_floor(value.bits) << 1U) : value.bits + 1;
    }
    return is_mask ? Type::bitmask(path, std::move(constants), number)
                   : Type::enumeration(path, std::move(constants), number);
}

// The type that a field of the node's description names. A member with members is its own type.
Type Evaluator::type_in(NodeId node, Role role, std::string_view field) {
    const ComponentNumber description = draft_.component_of(role);
    const auto* const value = static_cast<const std::byte*>(draft_.read(node, {description}));
    const NodeId named =
        tree_.node_of(read_as<Entity>(value + draft_[description].shape->member(field)->offset));
    const Shape* const shape = draft_[draft_.component_of(named != root ? named : node)].shape;
    if (shape == nullptr || shape->is_opaque ||
        (named == root && tree_.meaning(node).definition == nullptr)) {
        fail(in_quotes(tree_.path(node)) + " needs a type" +
             (named != root ? ", and " + in_quotes(tree_.path(named)) + " is not one." : "."));
    }
    return shape->type;
}

// A member without a count is not an array.
Type Evaluator::array_of(const Type& element, NodeId node, Role role) {
    const ComponentNumber description = draft_.component_of(role);
    const auto* const value = static_cast<const std::byte*>(draft_.read(node, {description}));
    const auto count =
        read_as<std::uint32_t>(value + draft_[description].shape->member("count")->offset);
    budget_.check_size(std::uint64_t{count} * element.size());
    return count == 0 && role == Role::member ? element : Type::array(element, count);
}

} // namespace varve::detail::script
