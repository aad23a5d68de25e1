#include "json/type_reader.hpp"

#include <vector>

#include <varve/io.hpp>

#include "json/expect.hpp"
#include "json/message.hpp"
#include "json/scalar_reader.hpp"
#include "json/words.hpp"

namespace varve::detail::io::json {
namespace {

// About what a type and each of its members take, beside a few copies of their names.
constexpr std::uint64_t type_bytes = 1024;
constexpr std::uint64_t member_bytes = 256;
constexpr std::uint64_t name_copies = 3;

TypeKind kind_after(TypeKind first, std::size_t steps) noexcept {
    return static_cast<TypeKind>(static_cast<std::size_t>(first) + steps);
}

std::vector<std::string_view> scalar_names(TypeKind first, TypeKind last) {
    std::vector<std::string_view> names;
    for (TypeKind kind = first; kind <= last; kind = kind_after(kind, 1)) {
        names.emplace_back(Type::scalar(kind).name());
    }
    return names;
}

const Type* find_scalar(std::string_view name) {
    for (TypeKind kind = TypeKind::boolean; kind <= TypeKind::entity; kind = kind_after(kind, 1)) {
        if (Type::scalar(kind).name() == name) {
            return &Type::scalar(kind);
        }
    }
    return nullptr;
}

[[noreturn]] void refuse_type_count(Node node) {
    refuse_at(node, "a file has at most " + std::to_string(limits::file_types) + " types.",
              Errc::limit_reached);
}

std::string read_name(Node name, Budget& budget) {
    budget.charge(expect_string(name).size(), name_copies);
    return std::string(name.text());
}

} // namespace

TypeReader::TypeReader(Node section, Budget& budget) : budget_(budget) {
    if (expect_object(section).size() > limits::file_types) {
        refuse_type_count(section);
    }
    budget_.charge(section.size(), type_bytes);
    for (const Node member : section) {
        if (find_scalar(member.key()) != nullptr) {
            refuse_at(member, quote(member.key()) + " is built in. Choose another label.");
        }
        if (!described_.emplace(member.key(), Description{member}).second) {
            refuse_repeated_key(member);
        }
        budget_.charge(member.key().size(), name_copies);
    }
    for (const Node member : section) {
        find(member.key());
    }
}

Type TypeReader::read(Node reference) {
    if (reference.kind() != Kind::string && reference.kind() != Kind::object) {
        refuse_kind(reference, "the name of a type, or an object for a container");
    }
    // A component's own type is one more level.
    if (++depth_ > limits::type_depth + 1) {
        refuse_at(reference,
                  "a type is nested more than " + std::to_string(limits::type_depth) + " deep.",
                  Errc::limit_reached);
    }
    const Type type =
        reference.kind() == Kind::string ? read_label(reference) : read_container(reference);
    --depth_;
    return type;
}

std::optional<Type> TypeReader::find(std::string_view label) {
    const auto found = described_.find(label);
    if (found == described_.end()) {
        const Type* const scalar = find_scalar(label);
        return scalar != nullptr ? std::optional(*scalar) : std::nullopt;
    }
    auto& [node, type, is_begun] = found->second;
    if (!type) {
        if (std::exchange(is_begun, true)) {
            refuse_at(node, "the type " + quote(label) + " contains itself.");
        }
        const TypeKind kind = kind_after(
            TypeKind::enumeration, expect_word(expect_member(node, "kind"), named_kind_words));
        type = count(node, kind == TypeKind::structure ? read_struct(node) : read_enum(node, kind));
    }
    return type;
}

Type TypeReader::read_label(Node label) {
    if (const std::optional<Type> type = find(label.text())) {
        return *type;
    }
    if (const std::vector<Type> declared = Type::declared_as(label.text()); declared.size() == 1) {
        return declared[0].portable();
    }
    std::vector<std::string_view> labels = scalar_names(TypeKind::boolean, TypeKind::entity);
    for (const auto& described : described_) {
        labels.push_back(described.first);
    }
    refuse_at(label, "the type " + quote(label.text()) +
                         R"( is not in "types", and is not one that the program declares.)" +
                         suggest(label.text(), labels));
}

Type TypeReader::read_container(Node node) {
    const TypeKind kind =
        kind_after(TypeKind::array, expect_word(expect_member(node, "kind"), container_words));
    std::optional<Type> key;
    std::size_t length = 0;
    if (kind == TypeKind::map) {
        key = read(expect_keys(node, {"kind", "element", "key"}, 3)[2]);
    } else if (kind == TypeKind::array) {
        length =
            read_integer(expect_keys(node, {"kind", "element", "length"}, 3)[2], TypeKind::u32);
    } else {
        expect_keys(node, {"kind", "element"}, 2);
    }
    const Type element = read(node.find("element"));
    budget_.charge(1, type_bytes + element.name().size() + (key ? key->name().size() : 0));
    return count(node, blame(node, [&] {
                     return kind == TypeKind::map      ? Type::map(*key, element)
                            : kind == TypeKind::array  ? Type::array(element, length)
                            : kind == TypeKind::vector ? Type::vector(element)
                                                       : Type::optional(element);
                 }));
}

Type TypeReader::read_struct(Node node) {
    const auto [kind, name, version, members] =
        expect_keys(node, {"kind", "name", "version", "fields"});
    const std::string own_name = name ? read_name(name, budget_) : std::string(node.key());
    const StructOptions options{
        .version = version ? static_cast<std::uint32_t>(read_integer(version, TypeKind::u32)) : 0};
    budget_.charge(expect_array(members).size(), member_bytes);
    std::vector<Field> fields;
    for (const Node member : members) {
        const auto [field, type] = expect_keys(member, {"name", "type"}, 2);
        fields.push_back({read_name(field, budget_), read(type)});
    }
    return blame(node, [&] { return Type::structure(own_name, std::move(fields), options); });
}

Type TypeReader::read_enum(Node node, TypeKind kind) {
    const auto [word, number, name, members] =
        expect_keys(node, {"kind", "number", "name", "constants"}, 2);
    const std::string own_name = name ? read_name(name, budget_) : std::string(node.key());
    const TypeKind integer =
        kind_after(TypeKind::i8, expect_word(number, scalar_names(TypeKind::i8, TypeKind::u64)));
    budget_.charge(expect_array(members).size(), member_bytes);
    std::vector<Constant> constants;
    for (const Node member : members) {
        const auto [constant, value] = expect_keys(member, {"name", "value"}, 2);
        constants.push_back({read_name(constant, budget_),
                             static_cast<std::int64_t>(read_integer(value, integer))});
    }
    return blame(node, [&] {
        return kind == TypeKind::bitmask
                   ? Type::bitmask(own_name, std::move(constants), integer)
                   : Type::enumeration(own_name, std::move(constants), integer);
    });
}

Type TypeReader::count(Node node, const Type& type) {
    if (made_.insert(type).second && made_.size() > limits::file_types) {
        refuse_type_count(node);
    }
    return type;
}

} // namespace varve::detail::io::json
