#include "body.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "reading.hpp"

namespace varve::detail::inspector {

namespace {

using Element = simdjson::dom::element;

// A short list could otherwise ask for many large elements.
constexpr std::size_t max_new_bytes = std::size_t{16} << 20U;

template <class T>
std::optional<T> as(Element element) {
    T value{};
    return element.get(value) == simdjson::SUCCESS ? std::optional(value) : std::nullopt;
}

std::optional<Entity> as_entity(Element element) {
    return element.is_null() ? Entity{} : parse_entity(as<std::string_view>(element).value_or(""));
}

std::vector<Element> elements_of(simdjson::dom::array list) {
    std::vector<Element> elements;
    for (const Element element : list) {
        elements.push_back(element);
    }
    return elements;
}

[[noreturn]] void refuse_value(ValueRef to, const std::string& wanted) {
    refuse_input("a value of " + to.type().name() + " needs " + wanted + '.');
}

template <class T>
T expect(Element from, ValueRef to, const char* wanted) {
    const std::optional<T> value = as<T>(from);
    if (!value) {
        refuse_value(to, wanted);
    }
    return *value;
}

template <class T>
void store(const T& value, ValueRef to) {
    if (const Result<void> stored = convert(ValueView::of(value), to); !stored) {
        refuse_input(stored.error().message);
    }
}

void read_integer(Element from, ValueRef to) {
    const std::string_view digits = as<std::string_view>(from).value_or("");
    if (const auto low =
            from.is_string() ? parse_number<std::int64_t>(digits) : as<std::int64_t>(from)) {
        store(*low, to);
    } else if (const auto high = from.is_string() ? parse_number<std::uint64_t>(digits)
                                                  : as<std::uint64_t>(from)) {
        store(*high, to);
    } else {
        refuse_value(to, "a whole number");
    }
}

void read_real(Element from, ValueRef to) {
    const auto digits = as<std::string_view>(from);
    const std::optional<double> number = digits ? parse_number<double>(*digits) : as<double>(from);
    if (!number) {
        refuse_value(to, "a number");
    }
    if (to.type().kind() == TypeKind::f64) {
        store(*number, to);
    } else if (std::isfinite(*number) && std::isinf(static_cast<float>(*number))) {
        refuse_value(to, "a smaller number");
    } else {
        store(static_cast<float>(*number), to);
    }
}

std::int64_t constant_value(std::string_view name, ValueRef to) {
    if (const Constant* const constant = to.type().find_constant(name)) {
        return constant->value;
    }
    if (const auto number = parse_number<std::uint64_t>(name)) {
        return static_cast<std::int64_t>(*number);
    }
    if (const auto number = parse_number<std::int64_t>(name)) {
        return *number;
    }
    refuse_input(to.type().name() + " has no constant '" + std::string(name) + "'.");
}

void read_constants(Element from, ValueRef to) {
    const ValueRef number(to.type().element(), to.data());
    if (!from.is_string()) {
        read_integer(from, number);
        return;
    }
    std::string_view rest = *as<std::string_view>(from);
    std::int64_t bits = 0;
    while (to.type().kind() == TypeKind::bitmask && rest.find('|') != std::string_view::npos) {
        bits |= constant_value(rest.substr(0, rest.find('|')), to);
        rest.remove_prefix(rest.find('|') + 1);
    }
    bits |= constant_value(rest, to);
    number.type().kind() == TypeKind::u64 ? store(static_cast<std::uint64_t>(bits), number)
                                          : store(bits, number);
}

void read_character(Element from, ValueRef to) {
    const auto text = expect<std::string_view>(from, to, "a string");
    if (text.size() > 1) {
        refuse_value(to, "one ASCII character, or none");
    }
    store(text.empty() ? '\0' : text[0], to);
}

ValueRef field_of(ValueRef whole, std::string_view name) {
    if (!whole.has(name)) {
        refuse_input(whole.type().name() + " has no field '" + std::string(name) + "'.");
    }
    return whole[name];
}

class ValueReader {
public:
    void read(Element from, ValueRef to) {
        switch (to.type().kind()) {
        case TypeKind::boolean:
            return store(expect<bool>(from, to, "true or false"), to);
        case TypeKind::character:
            return read_character(from, to);
        case TypeKind::f32:
        case TypeKind::f64:
            return read_real(from, to);
        case TypeKind::string:
            return store(std::string(expect<std::string_view>(from, to, "a string")), to);
        case TypeKind::entity:
            return as_entity(from) ? store(*as_entity(from), to)
                                   : refuse_value(to, "an id such as 42v3, or null");
        case TypeKind::enumeration:
        case TypeKind::bitmask:
            return read_constants(from, to);
        case TypeKind::structure:
            for (const auto member : expect<simdjson::dom::object>(from, to, "an object")) {
                read(member.value, field_of(to, member.key));
            }
            return;
        case TypeKind::optional:
            return from.is_null() ? to.reset() : read_elements(from, to);
        case TypeKind::array:
        case TypeKind::vector:
            return read_elements(from, to);
        case TypeKind::map:
            return read_entries(from, to);
        default:
            return read_integer(from, to);
        }
    }

    // Follows the path down from `to`, and reads the value into the part at its end.
    void read_at(std::span<const Element> path, Element from, ValueRef to) {
        if (path.empty()) {
            return read(from, to);
        }
        if (const auto name = as<std::string_view>(path[0])) {
            return read_at(path.subspan(1), from, field_of(to, *name));
        }
        const TypeKind kind = to.type().kind();
        const auto index = as<std::uint64_t>(path[0]);
        if (!index || kind < TypeKind::array || kind == TypeKind::map || *index >= to.size()) {
            refuse_input(to.type().name() + " has no element " + simdjson::minify(path[0]) + '.');
        }
        if (kind != TypeKind::vector || to.type().element().kind() != TypeKind::boolean) {
            return read_at(path.subspan(1), from, to.at(*index));
        }
        // The bits of a std::vector<bool> have no addresses.
        const auto old = to.as<std::vector<bool>>();
        std::size_t at = 0;
        to.fill(old.size(), [&](ValueRef bit) {
            at == *index ? read_at(path.subspan(1), from, bit) : store(bool{old[at]}, bit);
            ++at;
        });
    }

private:
    std::vector<Element> list_for(Element from, ValueRef to) {
        std::vector<Element> list = elements_of(expect<simdjson::dom::array>(from, to, "a list"));
        new_bytes_ += list.size() * to.type().element().size();
        if (new_bytes_ > max_new_bytes) {
            refuse_input("the value would take over 16 MiB.");
        }
        return list;
    }

    void read_elements(Element from, ValueRef to) {
        const std::vector<Element> list = list_for(from, to);
        if (const TypeKind kind = to.type().kind(); kind != TypeKind::vector) {
            const std::size_t length = kind == TypeKind::array ? to.type().length() : 1;
            if (list.size() != length) {
                refuse_value(to, "a list of " + std::to_string(length));
            }
        }
        auto next = list.begin();
        to.fill(list.size(), [&](ValueRef element) { read(*next++, element); });
    }

    void read_entries(Element from, ValueRef to) {
        const std::vector<Element> list = list_for(from, to);
        to.reset();
        for (const Element entry : list) {
            constexpr const char* wanted = "a list of [key, value]";
            const auto pair = elements_of(expect<simdjson::dom::array>(entry, to, wanted));
            if (pair.size() != 2) {
                refuse_value(to, wanted);
            }
            ValueArray key(to.type().key());
            read(pair[0], key[0]);
            read(pair[1], to.entry(key[0]));
        }
    }

    std::size_t new_bytes_ = 0;
};

template <class T>
T require(const std::optional<T>& value, std::string_view name, const char* wanted) {
    if (!value) {
        refuse_input("'" + std::string(name) + "' needs " + wanted + '.');
    }
    return *value;
}

} // namespace

Body::Body(const std::string& text, std::span<const std::string_view> known) {
    if (const auto error = parser_.parse(text).get(members_)) {
        refuse_input(std::string("the body is not a JSON object: ") +
                     simdjson::error_message(error));
    }
    for (const auto given : members_) {
        if (given.key.empty() || std::ranges::find(known, given.key) == known.end()) {
            refuse_input("this edit takes no member '" + std::string(given.key) + "'.");
        }
    }
}

bool Body::has(std::string_view name) const {
    return members_[name].error() == simdjson::SUCCESS;
}

Element Body::member(std::string_view name) const {
    Element found;
    if (members_[name].get(found) != simdjson::SUCCESS) {
        refuse_input("the member '" + std::string(name) + "' is missing.");
    }
    return found;
}

std::string_view Body::text(std::string_view name) const {
    return require(as<std::string_view>(member(name)), name, "a string");
}

std::uint64_t Body::count(std::string_view name) const {
    return require(as<std::uint64_t>(member(name)), name, "a whole number");
}

Entity Body::entity(std::string_view name) const {
    return require(as_entity(member(name)), name, "an entity's id, such as 42v3");
}

void Body::write_value(ValueRef whole) const {
    std::vector<Element> path;
    if (has("path")) {
        path = elements_of(require(as<simdjson::dom::array>(member("path")), "path",
                                   "a list of field names and indexes"));
    }
    ValueReader().read_at(path, member("value"), whole);
}

} // namespace varve::detail::inspector
