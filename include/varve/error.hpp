#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace varve {

/// The kind of a failure. Later releases may add values.
enum class Errc : std::uint8_t {
    dead_entity = 1,   ///< The id is null, stale or was never issued.
    missing_component, ///< The entity, or the world for a resource, has no such value.
    invalid_component, ///< A bad description or id, or an operation the type does not support.
    invalid_batch,     ///< Unequal lengths, or a component given twice.
    invalid_query,     ///< Terms or an ordering that cannot work.
    iterating,         ///< The change would move rows that a query is walking.
    reentered,         ///< A call from code that a structural change is running.
    limit_reached,     ///< See <varve/limits.hpp>. Without exceptions, also out of memory.
    detached,          ///< A handle has no world, or a transaction has ended.
    no_value,          ///< `error()` of a `Result` that holds none.
    incompatible,      ///< A snapshot's or a file's types do not agree with the world's.
    pending_commands,  ///< A restore while a command buffer is not empty.
    missing_tick,      ///< A `History` does not hold the tick, or could hold none.
    corrupt,           ///< A file is damaged, or `validate` found a broken invariant.
    cycle, ///< An entity would be its own ancestor, or its own base, or systems each come first.
    duplicate_name,    ///< Two siblings, systems or phases would have the same name.
    invalid_name,      ///< A name is empty, or an entity's is not UTF-8.
    invalid_link,      ///< An entity is not the child, sibling or prefab that the call needs.
    still_targeted,    ///< A relation refuses to let its target be destroyed.
    invalid_system,    ///< An unknown system or phase, or a system that cannot run as asked.
    undeclared_access, ///< A system has used something of the world that it did not declare.
    io,                ///< A file could not be read or written, or a port listened on.
    wrong_thread,      ///< Another thread has claimed the world, or it is read-only.
    conflict,          ///< Something that a transaction wrote was changed after it began.
    deadlock,          ///< Threads would wait for each other, or a claim would be upgraded.
    data_race,         ///< Access tracking found a writer beside another thread's use.
    truncated,         ///< A file ends early.
    newer_format,      ///< A file is of a later format than this release can read.
    wrong_base,        ///< A delta is not from the state that the world is in.
    invalid_type,      ///< A bad declaration of fields, or a value used as another type.
    invalid_script,    ///< A script is not well formed, or one of its statements has failed.
};

/// Thrown on misuse, in every build type. The call that throws has changed nothing.
class Error : public std::runtime_error {
public:
    Error(Errc code, const std::string& message) : std::runtime_error(message), code_(code) {}

    [[nodiscard]] Errc code() const noexcept { return code_; }

private:
    Errc code_;
};

using ErrorHandler = void (*)(const Error&);

/// Sets what runs where an `Error` cannot be thrown: in a build without exceptions, and in a
/// world's destructor. The program aborts if the handler returns. Returns the previous handler;
/// null restores the default, which prints the message to standard error.
ErrorHandler set_error_handler(ErrorHandler handler) noexcept;

namespace detail {

[[noreturn]] void raise(Errc code, const std::string& message);

} // namespace detail
} // namespace varve
