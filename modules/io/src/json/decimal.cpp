#include "json/decimal.hpp"

#include <algorithm>
#include <limits>

namespace varve::detail::io::json {
namespace {

// More than any text has digits.
constexpr std::int64_t largest_exponent = std::int64_t{1} << 40U;

bool take_letter(std::string_view& text, char letter) noexcept {
    const bool found = !text.empty() && text[0] == letter;
    text.remove_prefix(found ? 1 : 0);
    return found;
}

std::string_view take_digits(std::string_view& text) noexcept {
    std::size_t size = 0;
    while (size != text.size() && text[size] >= '0' && text[size] <= '9') {
        ++size;
    }
    const std::string_view digits = text.substr(0, size);
    text.remove_prefix(size);
    return digits;
}

std::int64_t digit_count(const Decimal& number) noexcept {
    return std::ssize(number.whole) + std::ssize(number.fraction);
}

// Zeros follow the digits that were written.
unsigned digit_at(const Decimal& number, std::int64_t position) noexcept {
    const auto at = static_cast<std::size_t>(position);
    const char digit = position >= digit_count(number) ? '0'
                       : at < number.whole.size()      ? number.whole[at]
                                                       : number.fraction[at - number.whole.size()];
    return static_cast<unsigned>(digit - '0');
}

} // namespace

std::optional<Decimal> Decimal::parse(std::string_view text) noexcept {
    Decimal number;
    number.is_negative = take_letter(text, '-');
    number.whole = take_digits(text);
    bool is_valid = number.whole.size() == 1 || (!number.whole.empty() && number.whole[0] != '0');
    if (take_letter(text, '.')) {
        number.fraction = take_digits(text);
        is_valid = is_valid && !number.fraction.empty();
    }
    if (take_letter(text, 'e') || take_letter(text, 'E')) {
        const bool is_down = !take_letter(text, '+') && take_letter(text, '-');
        const std::string_view digits = take_digits(text);
        is_valid = is_valid && !digits.empty();
        for (const char digit : digits) {
            number.exponent = std::min(10 * number.exponent + (digit - '0'), largest_exponent);
        }
        number.exponent *= is_down ? -1 : 1;
    }
    return is_valid && text.empty() ? std::optional(number) : std::nullopt;
}

bool Decimal::is_whole() const noexcept {
    const std::int64_t point = std::ssize(whole) + exponent;
    for (std::int64_t at = std::max<std::int64_t>(point, 0); at < digit_count(*this); ++at) {
        if (digit_at(*this, at) != 0) {
            return false;
        }
    }
    return true;
}

// Twenty more zeros overflow all but zero, so the rest need no visit.
std::optional<std::uint64_t> Decimal::magnitude() const noexcept {
    const std::int64_t point = std::min(std::ssize(whole) + exponent, digit_count(*this) + 20);
    std::uint64_t value = 0;
    for (std::int64_t at = 0; at < point; ++at) {
        const unsigned digit = digit_at(*this, at);
        if (value > (std::numeric_limits<std::uint64_t>::max() - digit) / 10) {
            return std::nullopt;
        }
        value = 10 * value + digit;
    }
    return value;
}

} // namespace varve::detail::io::json
