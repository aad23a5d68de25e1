#include <atomic>
#include <cstdio>
#include <cstdlib>

#include <varve/entity.hpp>
#include <varve/error.hpp>
#include <varve/result.hpp>

#include "base/fail.hpp"

namespace varve {
namespace {

void print_error(const Error& error) {
    std::fprintf(stderr, "varve: %s\n", error.what());
}

std::atomic<ErrorHandler> error_handler{&print_error};

} // namespace

ErrorHandler set_error_handler(ErrorHandler handler) noexcept {
    return error_handler.exchange(handler != nullptr ? handler : &print_error);
}

void detail::raise(Errc code, const std::string& message) {
#if VARVE_EXCEPTIONS
    throw Error(code, message);
#else
    abort_with(code, message);
#endif
}

void detail::abort_with(Errc code, const std::string& message) noexcept {
    error_handler.load()(Error(code, message));
    std::abort();
}

const Failure& Result<void>::error() const {
    if (!failed_) {
        detail::raise(Errc::no_value, "this Result holds no error. Test it before asking for one.");
    }
    return failure_;
}

std::string to_string(Entity entity) {
    if (!entity) {
        return "null";
    }
    return std::to_string(entity.index()) + 'v' + std::to_string(entity.generation());
}

} // namespace varve
