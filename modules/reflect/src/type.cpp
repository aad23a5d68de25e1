// The members of Type that only read it.
#include "node.hpp"

namespace varve {

using detail::TypeNode;

const Schema& detail::schema_behind(const Type& type) noexcept {
    return node_of(type);
}

std::optional<Type> Type::from(const Schema* schema) {
    if (schema == nullptr) {
        return std::nullopt;
    }
    if (schema->library() != TypeNode::library_name) {
        detail::fail_type("the schema is one of " + std::string(schema->library()) +
                          ", and not of varve::reflect.");
    }
    return detail::TypeAccess::share(static_cast<const TypeNode&>(*schema));
}

Type::Type(const Type& other) noexcept : node_(other.node_) {
    node_->retain();
}

Type& Type::operator=(const Type& other) noexcept {
    if (this != &other) {
        other.node_->retain();
        std::exchange(node_, other.node_)->release();
    }
    return *this;
}

Type::~Type() {
    node_->release();
}

TypeKind Type::kind() const noexcept {
    return node_->kind;
}

const std::string& Type::name() const noexcept {
    return node_->name;
}

std::span<const std::string> Type::former_names() const noexcept {
    return node_->former_names;
}

std::uint32_t Type::version() const noexcept {
    return node_->version;
}

std::size_t Type::size() const noexcept {
    return node_->size;
}

std::size_t Type::alignment() const noexcept {
    return node_->alignment;
}

bool Type::is_plain() const noexcept {
    return node_->is_plain();
}

bool Type::is_packed() const noexcept {
    return node_->packed;
}

std::span<const Field> Type::fields() const noexcept {
    return node_->fields;
}

std::span<const Constant> Type::constants() const noexcept {
    return node_->constants;
}

const Field* Type::find_field(std::string_view name) const noexcept {
    const std::size_t at = node_->find_member(name);
    return at < node_->fields.size() ? &node_->fields[at] : nullptr;
}

const Constant* Type::find_constant(std::string_view name) const noexcept {
    const std::size_t at = node_->find_member(name);
    return at < node_->constants.size() ? &node_->constants[at] : nullptr;
}

const Type& Type::element() const {
    if (!node_->element) {
        detail::fail_type(name() + " has no elements.");
    }
    return *node_->element;
}

const Type& Type::key() const {
    if (!node_->key) {
        detail::fail_type(name() + " is not a map.");
    }
    return *node_->key;
}

std::size_t Type::length() const noexcept {
    return node_->length;
}

const Type& Type::portable() const noexcept {
    return node_->portable ? *node_->portable : *this;
}

std::optional<ValueType> Type::native() const noexcept {
    return node_->native;
}

ComponentInfo Type::component() const {
    return {.name = name(),
            .size = node_->is_tag ? 0 : size(),
            .alignment = alignment(),
            .lifecycle = node_->lifecycle,
            .schema = node_};
}

} // namespace varve
