#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include <varve/detail/parse_real.hpp>
#include <varve/detail/unicode.hpp>
#include <varve/reflect/text.hpp>

#include "scalars.hpp"

namespace varve {
namespace detail {
namespace {

void append_hex(std::string& text, std::uint64_t bits, unsigned digits) {
    while (digits-- != 0) {
        text += "0123456789abcdef"[bits >> (4 * digits) & 15U];
    }
}

std::string integer_text(const TypeNode& type, std::uint64_t bits) {
    return is_signed(storage_kind(type)) ? std::to_string(static_cast<std::int64_t>(bits))
                                         : std::to_string(bits);
}

// Parsers read a number as a double, or as an integer if it looks like one. Either must give the
// value back.
template <class Real>
void append_finite(std::string& text, Real value) {
    char digits[32];
    char* end = std::to_chars(digits, std::end(digits), value).ptr;
    if constexpr (sizeof(Real) == 4) {
        const double wide = parse_real({digits, end}).value_or(0);
        if (std::abs(wide) <= double{std::numeric_limits<float>::max()} &&
            static_cast<float>(wide) != value) {
            end = std::to_chars(digits, std::end(digits), double{value}).ptr;
        }
    }
    const std::string_view number(digits, end);
    text += number;
    if (number.find_first_of(".e") == std::string_view::npos &&
        (number == "-0" || std::abs(value) >= Real{0x1p53})) {
        text += ".0";
    }
}

template <class Real, class Bits>
void append_real(std::string& text, const void* data) {
    const Real value = load_as<Real>(data);
    if (std::isfinite(value)) {
        append_finite(text, value);
        return;
    }
    const Bits bits = load_as<Bits>(data);
    const Real usual = std::numeric_limits<Real>::quiet_NaN();
    const Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
    if (std::isnan(value) && (bits | sign) != (load_as<Bits>(&usual) | sign)) {
        text += "\"NaN:";
        append_hex(text, bits, 2 * sizeof(Bits));
    } else {
        text += (bits & sign) != 0 ? "\"-" : "\"";
        text += std::isnan(value) ? "NaN" : "Infinity";
    }
    text += '"';
}

void append_character(std::string& text, char letter) {
    const auto code = static_cast<unsigned char>(letter);
    if (code < 0x80) {
        append_json(text, std::string_view(&letter, code != 0 ? 1 : 0));
        return;
    }
    text += "\"\\u";
    append_hex(text, code, 4);
    text += '"';
}

void append_string(std::string& text, const std::string& value) {
    if (is_utf8(value)) {
        append_json(text, value);
        return;
    }
    text += R"({"bytes": ")";
    for (const char letter : value) {
        append_hex(text, static_cast<unsigned char>(letter), 2);
    }
    text += "\"}";
}

void append_enum(std::string& text, const TypeNode& type, std::uint64_t bits) {
    const auto found =
        std::ranges::find(type.constants, static_cast<std::int64_t>(bits), &Constant::value);
    if (found != type.constants.end()) {
        append_json(text, found->name);
    } else {
        text += integer_text(type, bits);
    }
}

void append_bitmask(std::string& text, const TypeNode& type, std::uint64_t bits) {
    std::string flags;
    std::uint64_t rest = bits;
    for (const std::size_t at : type.by_name) {
        if (const auto own = static_cast<std::uint64_t>(type.constants[at].value);
            own != 0 && (bits & own) == own) {
            flags += (flags.empty() ? "" : "|") + type.constants[at].name;
            rest &= ~own;
        }
    }
    if (rest != 0 || flags.empty()) {
        flags += (flags.empty() ? "" : "|") + integer_text(type, rest);
    }
    append_json(text, flags);
}

class JsonText {
public:
    JsonText(std::string& text, const NamesView* names) noexcept : text_(text), names_(names) {}

    void add(ValueView value) {
        const TypeNode& type = node_of(value.type());
        if (type.kind == TypeKind::structure) {
            add_fields(value);
        } else if (type.kind == TypeKind::map) {
            add_entries(value);
        } else if (type.kind == TypeKind::optional && value.size() == 0) {
            text_ += "null";
        } else if (type.kind == TypeKind::optional && type.element->kind() != type.kind) {
            add(value.at(0));
        } else if (is_sequence(type.kind)) {
            text_ += '[';
            for (std::size_t at = 0, size = value.size(); at != size; ++at) {
                text_ += at != 0 ? ", " : "";
                add(value.at(at));
            }
            text_ += ']';
        } else {
            add_scalar(type, value.data());
        }
    }

private:
    void add_scalar(const TypeNode& type, const void* data) {
        switch (type.kind) {
        case TypeKind::boolean:
            text_ += load_bits(type, data) != 0 ? "true" : "false";
            break;
        case TypeKind::character:
            append_character(text_, load_as<char>(data));
            break;
        case TypeKind::f32:
            append_real<float, std::uint32_t>(text_, data);
            break;
        case TypeKind::f64:
            append_real<double, std::uint64_t>(text_, data);
            break;
        case TypeKind::string:
            append_string(text_, *static_cast<const std::string*>(data));
            break;
        case TypeKind::entity:
            add_entity(load_as<Entity>(data));
            break;
        case TypeKind::enumeration:
            append_enum(text_, type, load_bits(type, data));
            break;
        case TypeKind::bitmask:
            append_bitmask(text_, type, load_bits(type, data));
            break;
        default:
            text_ += integer_text(type, load_bits(type, data));
        }
    }

    void add_entity(Entity entity) {
        append_json(text_, names_ != nullptr ? names_->path(entity) : to_string(entity));
    }

    void add_fields(ValueView value) {
        const char* separator = "";
        text_ += '{';
        for (const Field& field : value.type().fields()) {
            text_ += std::exchange(separator, ", ");
            append_json(text_, field.name);
            text_ += ": ";
            add(value[field]);
        }
        text_ += '}';
    }

    // An object if its keys are all text, and otherwise a list of pairs.
    void add_entries(ValueView map) {
        bool is_object = map.type().key().kind() == TypeKind::string;
        map.each_entry([&is_object](ValueView key, ValueView) {
            is_object = is_object && is_utf8(*static_cast<const std::string*>(key.data()));
        });
        const char* separator = "";
        text_ += is_object ? '{' : '[';
        map.each_entry([&](ValueView key, ValueView value) {
            text_ += std::exchange(separator, ", ");
            text_ += is_object ? "" : "[";
            add(key);
            text_ += is_object ? ": " : ", ";
            add(value);
            text_ += is_object ? "" : "]";
        });
        text_ += is_object ? '}' : ']';
    }

    std::string& text_;
    const NamesView* names_;
};

} // namespace
} // namespace detail

void append_json(std::string& text, ValueView value, const NamesView* names) {
    detail::JsonText(text, names).add(value);
}

void append_json(std::string& text, std::string_view string) {
    text += '"';
    while (!string.empty()) {
        const std::size_t length = detail::first_character(string).size;
        const auto code = static_cast<unsigned char>(string[0]);
        if (length == 0) {
            text += "\\ufffd";
        } else if (code == '\n') {
            text += "\\n";
        } else if (code < 0x20 || code == 0x7f) {
            text += "\\u";
            detail::append_hex(text, code, 4);
        } else {
            text += code == '"' || code == '\\' ? "\\" : "";
            text += string.substr(0, length);
        }
        string.remove_prefix(std::max<std::size_t>(length, 1));
    }
    text += '"';
}

std::string to_json(ValueView value) {
    std::string text;
    append_json(text, value);
    return text;
}

} // namespace varve
