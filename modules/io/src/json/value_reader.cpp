#include "json/value_reader.hpp"

#include <algorithm>
#include <vector>

#include "json/expect.hpp"
#include "json/message.hpp"
#include "json/scalar_reader.hpp"

namespace varve::detail::io::json {
namespace {

// What a map's entry takes beside its key and value.
constexpr std::uint64_t map_entry_bytes = 128;

[[noreturn]] void refuse_field(Node member, const Type& type) {
    std::vector<std::string_view> names;
    for (const Field& field : type.fields()) {
        names.emplace_back(field.name);
    }
    refuse_at(member, type.name() + " has no field " + quote(member.key()) + "." +
                          suggest_or_list(member.key(), names));
}

} // namespace

void ValueReader::make_room(std::uint64_t bytes) {
    if (bytes > room_) {
        budget_.charge(bytes - room_, 1);
        room_ = bytes;
    }
}

void ValueReader::read(Node node, ValueRef value) {
    switch (value.type().kind()) {
    case TypeKind::structure:
        read_fields(node, value);
        break;
    case TypeKind::array:
    case TypeKind::vector:
        read_elements(node, value);
        break;
    case TypeKind::optional:
        read_optional(node, value);
        break;
    case TypeKind::map:
        read_map(node, value);
        break;
    default:
        read_scalar(node, value, budget_);
    }
}

ValueArray ValueReader::read_one(Node node, const Type& type) {
    make_room(type.size());
    ValueArray value(type);
    read(node, value[0]);
    return value;
}

void ValueReader::read_fields(Node node, ValueRef value) {
    const Type& type = value.type();
    const std::span<const Field> fields = type.fields();
    if (node.kind() != Kind::object) {
        refuse_kind(node, fields.empty() ? "{}" : "an object with the fields of " + type.name());
    }
    // While the fields come in their order, none needs a search or a mark.
    Node::Iterator next = node.begin();
    std::size_t count = 0;
    for (; count != fields.size() && next != node.end() && (*next).key() == fields[count].name;
         ++next) {
        read(*next, value[fields[count++]]);
    }
    if (count == fields.size() && next == node.end()) {
        return;
    }
    std::vector<bool> seen(count, true);
    seen.resize(fields.size());
    for (; next != node.end(); ++next) {
        const Field* const field = type.find_field((*next).key());
        if (field == nullptr) {
            refuse_field(*next, type);
        }
        const auto at = static_cast<std::size_t>(field - fields.data());
        if (seen[at]) {
            refuse_repeated_key(*next);
        }
        seen[at] = true;
        read(*next, value[*field]);
    }
    for (std::size_t at = count; at != fields.size(); ++at) {
        if (!seen[at]) {
            refuse_at(node, "the field " + quote(fields[at].name) + " of " + type.name() +
                                " is missing.");
        }
    }
}

void ValueReader::read_elements(Node node, ValueRef value) {
    const Type& type = value.type();
    const std::size_t size = expect_array(node).size();
    if (type.kind() == TypeKind::vector) {
        budget_.charge(size, type.element().size());
    } else if (size != type.length()) {
        refuse_at(node, "expected " + std::to_string(type.length()) + " elements, found " +
                            std::to_string(size) + ".");
    }
    Node::Iterator next = node.begin();
    value.fill(size, [&](ValueRef element) {
        read(*next, element);
        ++next;
    });
}

void ValueReader::read_optional(Node node, ValueRef value) {
    if (node.kind() == Kind::null) {
        value.reset();
        return;
    }
    const Type& inner = value.type().element();
    if (inner.kind() == TypeKind::optional) {
        if (node.kind() != Kind::array || node.size() != 1) {
            refuse_kind(node, "null, or the inner optional alone in an array");
        }
        node = *node.begin();
    }
    budget_.charge(1, inner.size());
    value.fill(1, [&](ValueRef element) { read(node, element); });
}

void ValueReader::read_map(Node node, ValueRef map) {
    const Type& type = map.type();
    const bool has_text_keys = type.key().kind() == TypeKind::string;
    const bool is_object = has_text_keys && node.kind() == Kind::object;
    if (!is_object && node.kind() != Kind::array) {
        refuse_kind(node, has_text_keys ? "an object" : "an array of [key, value] pairs");
    }
    budget_.charge(node.size(), type.key().size() + type.element().size() + map_entry_bytes);
    map.reset();
    std::size_t count = 0;
    for (const Node member : node) {
        ValueArray key(type.key());
        Node element = member;
        if (is_object) {
            budget_.charge(member.key().size(), 1);
            *static_cast<std::string*>(key.data()) = member.key();
        } else if (member.kind() == Kind::array && member.size() == 2) {
            read(*member.begin(), key[0]);
            element = *++member.begin();
        } else {
            refuse_kind(member, "a pair of the form [key, value]");
        }
        const ValueRef value = map.entry(key[0]);
        if (map.size() != ++count) {
            refuse_at(member, "the key " + shorten(to_json(key[0])) + " is repeated. Keep one.");
        }
        read(element, value);
    }
}

} // namespace varve::detail::io::json
