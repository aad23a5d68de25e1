#include <charconv>
#include <cmath>
#include <locale>
#include <sstream>
#include <string>

#include <varve/detail/parse_real.hpp>

namespace varve::detail {
namespace {

// Before version 20, libc++ has std::from_chars only for integers.
template <class Real>
bool read_whole(std::string_view text, Real& real) {
    const char* const first = text.data();
    const char* const end = first + text.size();
    if constexpr (requires { std::from_chars(first, end, real); }) {
        const auto [stop, error] = std::from_chars(first, end, real);
        return error == std::errc{} && stop == end;
    } else {
        std::istringstream stream{std::string(text)};
        stream.imbue(std::locale::classic());
        stream >> std::noskipws >> real;
        // A stream also takes a plus sign and hexadecimal, and fails on a subnormal number.
        return !text.starts_with('+') && text.find_first_of("xX") == std::string_view::npos &&
               stream.eof() && (!stream.fail() || std::fpclassify(real) == FP_SUBNORMAL);
    }
}

} // namespace

std::optional<double> parse_real(std::string_view text) {
    double real = 0;
    return read_whole(text, real) && std::isfinite(real) ? std::optional(real) : std::nullopt;
}

} // namespace varve::detail
