#include "arguments.hpp"

#include <algorithm>
#include <string>

#include "errors.hpp"

namespace varve::c_api {

void fail_argument(std::string_view name, std::string_view problem) {
    throw StatusError(VARVE_ERROR_INVALID_ARGUMENT,
                      std::string("`").append(name).append("` ").append(problem));
}

void fail_null(const char* name) {
    fail_argument(name, "is NULL.");
}

void fail_array(const char* name, const void* items, std::size_t count) {
    fail_argument(name,
                  (items == nullptr ? "is NULL, but its count is " : "cannot have the count ") +
                      std::to_string(count) + ".");
}

void fail_constant(const char* name, std::int32_t value) {
    fail_argument(name, "is " + std::to_string(value) + ", which is none of its constants.");
}

void check_reserved(std::span<const std::uint64_t> reserved, const char* name) {
    if (std::ranges::any_of(reserved, [](std::uint64_t word) { return word != 0; })) {
        fail_argument(std::string(name) + ".reserved",
                      "is not zero. Start from {0}, or link the release of Varve whose header the "
                      "program was built with.");
    }
}

} // namespace varve::c_api
