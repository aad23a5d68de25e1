#include "values/scalar.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include <varve/reflect/text.hpp>

namespace varve::detail::script {
namespace {

[[noreturn]] void fail_range(Scalar value, const Shape& from, const Shape& to, Place place) {
    std::string text;
    append_number(text, value, from);
    fail(place, "the type " + in_quotes(to.type.name()) + " cannot hold " + in_quotes(text) + '.');
}

Scalar rounded_for(const Shape& shape, double real, Place place) {
    if (!shape.is(TypeKind::f32)) {
        return Scalar::of(real);
    }
    // From here on, a double would round to infinity.
    constexpr double too_large = 0x1.ffffffp127;
    if (std::isfinite(real) && std::abs(real) >= too_large) [[unlikely]] {
        fail(place, "the value is too large for the type 'f32'.");
    }
    return Scalar::of(static_cast<double>(static_cast<float>(real)));
}

template <class T>
bool compare_as(Operator op, T left, T right) noexcept {
    switch (op) {
    case Operator::less:
        return left < right;
    case Operator::less_equal:
        return left <= right;
    case Operator::greater:
        return left > right;
    default:
        return left >= right;
    }
}

Scalar calculate_real(Operator op, double left, double right, const Shape& shape, Place place) {
    switch (op) {
    case Operator::add:
        return rounded_for(shape, left + right, place);
    case Operator::subtract:
        return rounded_for(shape, left - right, place);
    case Operator::multiply:
        return rounded_for(shape, left * right, place);
    case Operator::divide:
        if (right == 0) {
            fail(place, "division by zero.");
        }
        return rounded_for(shape, left / right, place);
    default:
        return Scalar::of(compare_as(op, left, right));
    }
}

} // namespace

Scalar convert_scalar(Scalar value, const Shape& from, const Shape& to, Place place) {
    if (to.is_real()) {
        return rounded_for(to, to_real(value, from), place);
    }
    if (to.is(TypeKind::boolean)) {
        return Scalar::of(from.is_real() ? value.real() != 0 : value.bits != 0);
    }
    Scalar whole = value;
    bool is_negative = is_signed(from) && value.integer() < 0;
    if (from.is_real()) {
        const double real = value.real();
        if (std::isnan(real) || real < -0x1p63 || real >= 0x1p64) {
            fail_range(value, from, to, place);
        }
        is_negative = real <= -1;
        whole = real < 0 ? Scalar::of(static_cast<std::int64_t>(real))
                         : Scalar{static_cast<std::uint64_t>(real)};
    }
    const std::uint64_t highest = ~std::uint64_t{0} >> (64 - 8 * to.size + (is_signed(to) ? 1 : 0));
    const bool fits = is_negative ? is_signed(to) && ~whole.bits <= highest : whole.bits <= highest;
    if (!fits ||
        (to.is(TypeKind::enumeration) &&
         std::ranges::count(to.type.constants(), whole.integer(), &Constant::value) == 0)) {
        fail_range(value, from, to, place);
    }
    return whole;
}

Scalar calculate(Operator op, Scalar left, Scalar right, const Shape& shape, Place place) {
    if (shape.is_real()) {
        return calculate_real(op, left.real(), right.real(), shape, place);
    }
    switch (op) {
    case Operator::add:
        return {left.bits + right.bits};
    case Operator::subtract:
        return {left.bits - right.bits};
    case Operator::multiply:
        return {left.bits * right.bits};
    case Operator::remainder:
        if (right.bits == 0) {
            fail(place, "division by zero.");
        }
        return !is_signed(shape)       ? Scalar{left.bits % right.bits}
               : right.integer() == -1 ? Scalar{}
                                       : Scalar::of(left.integer() % right.integer());
    case Operator::shift_left:
    case Operator::shift_right:
        if (right.bits >= 64) {
            fail(place, "a shift is by 0 to 63 bits.");
        }
        return op == Operator::shift_left ? Scalar{left.bits << right.bits}
               : is_signed(shape)         ? Scalar::of(left.integer() >> right.bits)
                                          : Scalar{left.bits >> right.bits};
    case Operator::bit_and:
        return {left.bits & right.bits};
    case Operator::bit_or:
        return {left.bits | right.bits};
    case Operator::equal:
    case Operator::not_equal:
        return Scalar::of((left.bits == right.bits) == (op == Operator::equal));
    default:
        return Scalar::of(is_signed(shape) ? compare_as(op, left.integer(), right.integer())
                                           : compare_as(op, left.bits, right.bits));
    }
}

void append_number(std::string& text, Scalar value, const Shape& shape) {
    if (shape.is_real()) {
        append_formatted(text, value.real(), {}, 0, usual_precision);
    } else if (shape.is(TypeKind::boolean)) {
        text += value.bits != 0 ? "true" : "false";
    } else if (shape.is(TypeKind::character)) {
        text.append(value.bits != 0 ? 1 : 0, static_cast<char>(value.bits));
    } else if (shape.has_constants()) {
        std::uint64_t cell = 0;
        store(shape, &cell, value);
        std::string json = to_json({shape.type, &cell});
        std::erase(json, '"');
        text += json;
    } else {
        char digits[std::numeric_limits<std::uint64_t>::digits10 + 2];
        text.append(digits, is_signed(shape)
                                ? std::to_chars(digits, std::end(digits), value.integer()).ptr
                                : std::to_chars(digits, std::end(digits), value.bits).ptr);
    }
}

void append_formatted(std::string& text, double value, const Format& format, std::size_t width,
                      int precision) {
    constexpr std::size_t most_whole_digits = std::numeric_limits<double>::max_exponent10 + 8;
    std::string digits(most_whole_digits + static_cast<std::size_t>(precision), '\0');
    const auto style =
        format.exponent != '\0' ? std::chars_format::scientific : std::chars_format::fixed;
    const char* const end = std::to_chars(digits.data(), digits.data() + digits.size(),
                                          std::abs(value), style, precision)
                                .ptr;
    digits.resize(static_cast<std::size_t>(end - digits.data()));
    if (format.exponent == 'E') {
        std::ranges::replace(digits, 'e', 'E');
    }

    const bool is_negative = std::signbit(value) && !std::isnan(value);
    const std::string_view sign = is_negative ? "-" : format.has_sign ? "+" : "";
    const std::size_t spare = width - std::min(width, sign.size() + digits.size());
    const std::size_t zeros = format.has_zeros && format.align == '>' ? spare : 0;
    const std::size_t before = format.align == '<'   ? 0
                               : format.align == '^' ? spare / 2
                                                     : spare - zeros;
    const auto pad = [&](std::size_t count) {
        for (; count != 0; --count) {
            text += format.fill;
        }
    };
    pad(before);
    text.append(sign).append(zeros, '0').append(digits);
    pad(spare - zeros - before);
}

} // namespace varve::detail::script
