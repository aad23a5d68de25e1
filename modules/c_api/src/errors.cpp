#include "errors.hpp"

#include <algorithm>
#include <cstring>
#include <initializer_list>
#include <new>
#include <optional>

#include <varve/detail/unicode.hpp>
#include <varve/error.hpp>

namespace varve::c_api {
namespace {

// A fixed buffer, so that running out of memory can be reported.
struct LastError {
    char message[1024];
    VarveStatus status;
    std::uint64_t failures;
};

thread_local LastError last_error{};

// A part may be the last message itself.
VarveStatus record(VarveStatus status, std::initializer_list<std::string_view> parts) noexcept {
    char text[sizeof last_error.message];
    std::size_t size = 0;
    for (const std::string_view part : parts) {
        size += part.copy(text + size, sizeof text - size);
    }
    if (size == sizeof text) {
        // Cut between two characters of UTF-8.
        do {
            --size;
        } while (size != 0 && detail::is_continuation(text[size]));
    }
    std::memcpy(last_error.message, text, size);
    last_error.message[size] = '\0';
    last_error.status = status;
    ++last_error.failures;
    return status;
}

struct StatusKind {
    VarveStatus status;
    const char* name;
    std::optional<Errc> code{};
};

#define VARVE_NAMED(status) status, #status
constexpr StatusKind status_kinds[] = {
    {VARVE_NAMED(VARVE_OK)},
    {VARVE_NAMED(VARVE_ERROR_INVALID_ARGUMENT)},
    {VARVE_NAMED(VARVE_ERROR_OUT_OF_MEMORY)},
    {VARVE_NAMED(VARVE_ERROR_CALLBACK)},
    {VARVE_NAMED(VARVE_ERROR_UNSUPPORTED)},
    {VARVE_NAMED(VARVE_ERROR_OTHER)},
    {VARVE_NAMED(VARVE_ERROR_DEAD_ENTITY), Errc::dead_entity},
    {VARVE_NAMED(VARVE_ERROR_MISSING_COMPONENT), Errc::missing_component},
    {VARVE_NAMED(VARVE_ERROR_INVALID_COMPONENT), Errc::invalid_component},
    {VARVE_NAMED(VARVE_ERROR_INVALID_BATCH), Errc::invalid_batch},
    {VARVE_NAMED(VARVE_ERROR_INVALID_QUERY), Errc::invalid_query},
    {VARVE_NAMED(VARVE_ERROR_INVALID_SYSTEM), Errc::invalid_system},
    {VARVE_NAMED(VARVE_ERROR_INVALID_NAME), Errc::invalid_name},
    {VARVE_NAMED(VARVE_ERROR_DUPLICATE_NAME), Errc::duplicate_name},
    {VARVE_NAMED(VARVE_ERROR_CYCLE), Errc::cycle},
    {VARVE_NAMED(VARVE_ERROR_ITERATING), Errc::iterating},
    {VARVE_NAMED(VARVE_ERROR_REENTERED), Errc::reentered},
    {VARVE_NAMED(VARVE_ERROR_DETACHED), Errc::detached},
    {VARVE_NAMED(VARVE_ERROR_UNDECLARED_ACCESS), Errc::undeclared_access},
    {VARVE_NAMED(VARVE_ERROR_PENDING_COMMANDS), Errc::pending_commands},
    {VARVE_NAMED(VARVE_ERROR_LIMIT_REACHED), Errc::limit_reached},
    {VARVE_NAMED(VARVE_ERROR_INCOMPATIBLE), Errc::incompatible},
    {VARVE_NAMED(VARVE_ERROR_IO), Errc::io},
    {VARVE_NAMED(VARVE_ERROR_CORRUPT), Errc::corrupt},
    {VARVE_NAMED(VARVE_ERROR_TRUNCATED), Errc::truncated},
    {VARVE_NAMED(VARVE_ERROR_NEWER_FORMAT), Errc::newer_format},
    {VARVE_NAMED(VARVE_ERROR_WRONG_BASE), Errc::wrong_base},
    {VARVE_NAMED(VARVE_ERROR_INVALID_TYPE), Errc::invalid_type},
    {VARVE_NAMED(VARVE_ERROR_STILL_TARGETED), Errc::still_targeted},
};
#undef VARVE_NAMED

// The codes that have no status come from features that C does not reach.
VarveStatus status_of(Errc code) noexcept {
    const auto* const kind = std::ranges::find(status_kinds, code, &StatusKind::code);
    return kind != std::end(status_kinds) ? kind->status : VARVE_ERROR_OTHER;
}

// The core's way out is in the terms of C++, which here would not lead a reader to the C ones.
const char* advice_for(Errc code, std::string_view message) noexcept {
    if (code == Errc::undeclared_access) {
        return " In C, see the streams, accesses, commands and exclusive of VarveSystemDesc.";
    }
    return message.find("VARVE_REFLECT") != std::string_view::npos
               ? " In C, see the fields and transient of VarveComponentDesc."
               : "";
}

} // namespace

VarveStatus report_exception(const char* function) noexcept {
    try {
        throw;
    } catch (const StatusError& error) {
        return record(error.status, {function, ": ", error.what()});
    } catch (const Error& error) {
        return record(status_of(error.code()),
                      {function, ": ", error.what(), advice_for(error.code(), error.what())});
    } catch (const std::bad_alloc&) {
        return record(VARVE_ERROR_OUT_OF_MEMORY, {function, ": out of memory."});
    } catch (const std::exception& error) {
        return record(VARVE_ERROR_OTHER, {function, ": ", error.what()});
    } catch (...) {
        return record(VARVE_ERROR_OTHER, {function, ": a callback threw an unknown exception."});
    }
}

CallbackCheck::CallbackCheck(const char* kind, std::string_view name) noexcept
    : kind_(kind), name_(name), failures_before_(last_error.failures) {}

void CallbackCheck::fail(VarveStatus status) const {
    std::string message = kind_;
    if (!name_.empty()) {
        message.append(" \"").append(name_).append("\"");
    }
    if (last_error.failures != failures_before_ && last_error.status == status) {
        message.append(" failed: ").append(last_error.message);
    } else {
        message.append(" returned the status ").append(std::to_string(status)).append(".");
    }
    throw StatusError(status, message);
}

} // namespace varve::c_api

using namespace varve::c_api;

const char* varve_last_error() {
    return last_error.message;
}

const char* varve_status_name(VarveStatus status) {
    const auto* const kind = std::ranges::find(status_kinds, status, &StatusKind::status);
    return kind != std::end(status_kinds) ? kind->name : "unknown status";
}

VarveStatus varve_fail(const char* message) {
    return record(VARVE_ERROR_CALLBACK, {message != nullptr ? message : "no reason was given."});
}
