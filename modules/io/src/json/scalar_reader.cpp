#include "json/scalar_reader.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

#include "json/decimal.hpp"
#include "json/expect.hpp"
#include "json/message.hpp"

namespace varve::detail::io::json {
namespace {

template <class T>
void store(ValueRef value, T bits) noexcept {
    std::memcpy(value.data(), &bits, sizeof bits);
}

void store_integer(ValueRef value, std::uint64_t bits) noexcept {
    switch (value.type().size()) {
    case 1:
        store(value, static_cast<std::uint8_t>(bits));
        break;
    case 2:
        store(value, static_cast<std::uint16_t>(bits));
        break;
    case 4:
        store(value, static_cast<std::uint32_t>(bits));
        break;
    default:
        store(value, bits);
    }
}

// Whether all of the text is digits of a number that fits.
template <class Unsigned>
bool parse_digits(std::string_view text, Unsigned& number, int base) noexcept {
    const auto [stop, error] =
        std::from_chars(text.data(), text.data() + text.size(), number, base);
    return error == std::errc{} && stop == text.data() + text.size();
}

std::optional<Decimal> decimal_in(Node node) noexcept {
    return node.kind() == Kind::number || node.kind() == Kind::string ? Decimal::parse(node.text())
                                                                      : std::nullopt;
}

std::uint64_t fit_integer(Node node, const Decimal& number, TypeKind kind) {
    if (!number.is_whole()) {
        refuse_kind(node, "a whole number");
    }
    const Type& type = Type::scalar(kind);
    const bool has_sign = kind <= TypeKind::i64;
    const std::uint64_t highest = ~std::uint64_t{0} >> (64 - 8 * type.size() + (has_sign ? 1 : 0));
    const std::uint64_t deepest = has_sign ? highest + 1 : 0;
    const std::optional<std::uint64_t> magnitude = number.magnitude();
    if (!magnitude || *magnitude > (number.is_negative ? deepest : highest)) {
        refuse_at(node, shorten(node.text()) + " is out of range: " + type.name() + " holds " +
                            (has_sign ? "-" : "") + std::to_string(deepest) + " to " +
                            std::to_string(highest) + ".");
    }
    return number.is_negative ? 0 - *magnitude : *magnitude;
}

template <class Real>
Real read_finite(Node node, const Type& type) {
    const std::string_view text = node.text();
    Real real = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), real).ec == std::errc{}) {
        return real;
    }
    if (Decimal::parse(text)->magnitude() != std::uint64_t{0}) {
        refuse_at(node, shorten(text) + " is out of range for " + type.name() + ".");
    }
    return text.starts_with('-') ? -Real{0} : Real{0};
}

// As bits, since passing a signalling NaN as a number may change it.
template <class Real, class Bits>
Bits read_real(Node node, const Type& type) {
    if (node.kind() == Kind::number) {
        return std::bit_cast<Bits>(read_finite<Real>(node, type));
    }
    const std::string_view text = node.kind() == Kind::string ? node.text() : "";
    const Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
    const Bits infinity = std::bit_cast<Bits>(std::numeric_limits<Real>::infinity());
    const Bits own_sign = text.starts_with('-') ? sign : 0;
    const std::string_view word = text.substr(own_sign != 0 ? 1 : 0);
    if (word == "Infinity") {
        return own_sign | infinity;
    }
    if (word == "NaN") {
        return own_sign | (std::bit_cast<Bits>(std::numeric_limits<Real>::quiet_NaN()) & ~sign);
    }
    if (!text.starts_with("NaN:")) {
        refuse_kind(node, R"(a number, "NaN", "Infinity" or "-Infinity")");
    }
    Bits bits = 0;
    if (!parse_digits(text.substr(4), bits, 16) || (bits & ~sign) <= infinity) {
        refuse_at(node, quote(text) + " does not give the bits of a NaN of " + type.name() + ".");
    }
    return bits;
}

char read_character(Node node) {
    const std::string_view text = expect_string(node);
    const auto byte = [text](std::size_t at) { return static_cast<unsigned char>(text[at]); };
    if (text.size() < 2) {
        return text.empty() ? '\0' : text[0];
    }
    if (text.size() != 2 || (byte(0) != 0xc2 && byte(0) != 0xc3)) {
        refuse_kind(node, "one character up to U+00FF");
    }
    return static_cast<char>((byte(0) & 3U) << 6U | (byte(1) & 0x3fU));
}

void read_string(Node node, std::string& string, Budget& budget) {
    if (node.kind() != Kind::object) {
        budget.charge(expect_string(node).size(), 1);
        string = node.text();
        return;
    }
    const auto [bytes] = expect_keys(node, {"bytes"}, 1);
    const std::string_view digits = expect_string(bytes);
    budget.charge(digits.size() / 2, 1);
    string.clear();
    for (std::size_t at = 0; at < digits.size(); at += 2) {
        unsigned char byte = 0;
        if (at + 1 == digits.size() || !parse_digits(digits.substr(at, 2), byte, 16)) {
            refuse_kind(bytes, "two hexadecimal digits for each byte");
        }
        string += static_cast<char>(byte);
    }
}

std::string_view trim(std::string_view text) noexcept {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

// `word` is the node's text, or one flag of it. A name may itself begin or end with a space.
std::uint64_t read_constant(Node node, std::string_view word, const Type& type) {
    for (const std::string_view name : {word, trim(word)}) {
        if (const Constant* const constant = type.find_constant(name)) {
            return static_cast<std::uint64_t>(constant->value);
        }
    }
    if (const std::optional<Decimal> number = Decimal::parse(trim(word))) {
        return fit_integer(node, *number, type.element().kind());
    }
    std::vector<std::string_view> names;
    for (const Constant& constant : type.constants()) {
        names.emplace_back(constant.name);
    }
    refuse_at(node, type.name() + " has no constant " + quote(trim(word)) + "." +
                        suggest_or_list(trim(word), names));
}

std::uint64_t read_enum(Node node, const Type& type) {
    if (node.kind() == Kind::number) {
        return read_integer(node, type.element().kind());
    }
    if (node.kind() != Kind::string) {
        refuse_kind(node, "a constant of " + type.name() + " or a number");
    }
    const std::string_view text = node.text();
    if (type.kind() == TypeKind::enumeration) {
        return read_constant(node, text, type);
    }
    std::uint64_t bits = 0;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find('|', start), text.size());
        bits |= read_constant(node, text.substr(start, end - start), type);
        start = end + 1;
    }
    return bits;
}

} // namespace

std::uint64_t read_integer(Node node, TypeKind kind) {
    const std::optional<Decimal> number = decimal_in(node);
    if (!number) {
        refuse_kind(node, "a whole number");
    }
    return fit_integer(node, *number, kind);
}

Entity read_id(Node node) {
    const std::string_view text = node.kind() == Kind::string ? node.text() : "";
    if (node.kind() == Kind::null || text == "null") {
        return {};
    }
    const std::size_t mark = text.find('v');
    std::uint32_t index = 0;
    std::uint32_t generation = 0;
    if (mark == std::string_view::npos || !parse_digits(text.substr(0, mark), index, 10) ||
        !parse_digits(text.substr(mark + 1), generation, 10)) {
        refuse_kind(node, R"(an id such as "42v3")");
    }
    return Entity::from_bits(std::uint64_t{generation} << 32U | index);
}

void read_scalar(Node node, ValueRef value, Budget& budget) {
    const Type& type = value.type();
    switch (type.kind()) {
    case TypeKind::boolean:
        store(value, expect_bool(node));
        break;
    case TypeKind::character:
        store(value, read_character(node));
        break;
    case TypeKind::f32:
        store(value, read_real<float, std::uint32_t>(node, type));
        break;
    case TypeKind::f64:
        store(value, read_real<double, std::uint64_t>(node, type));
        break;
    case TypeKind::string:
        read_string(node, *static_cast<std::string*>(value.data()), budget);
        break;
    case TypeKind::entity:
        store(value, read_id(node));
        break;
    case TypeKind::enumeration:
    case TypeKind::bitmask:
        store_integer(value, read_enum(node, type));
        break;
    default:
        store_integer(value, read_integer(node, type.kind()));
    }
}

} // namespace varve::detail::io::json
