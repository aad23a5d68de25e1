// Which threads may use a world. See World::claim.
//
// A world that is claimed or read-only hides its type slots, as a guarded one does, so that every
// inline lookup comes to compiled code. A check there comes before any other use of the world,
// since all the rest may be changing under a thread that is to be refused.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory_resource>
#include <mutex>
#include <string>
#include <string_view>

#include <varve/detail/compiler.hpp>

namespace varve::detail {

struct ThreadRecord;

class Ownership {
public:
    explicit Ownership(std::pmr::memory_resource& memory) noexcept;

    // Claimed or read-only. This is all that an unclaimed world tests.
    [[nodiscard]] VARVE_INLINE bool in_force() const noexcept {
        return holder_.load(std::memory_order_relaxed) != nobody;
    }

    // These three are about the calling thread.
    [[nodiscard]] VARVE_INLINE bool may_read() const noexcept {
        return !in_force() || admits_reader();
    }

    [[nodiscard]] VARVE_INLINE bool may_write() const noexcept {
        return !in_force() || admits_writer();
    }

    [[nodiscard]] bool is_owner() const noexcept;

    [[nodiscard]] bool is_read_only() const noexcept;

    // `verb` and `object` follow "cannot" in the message.
    VARVE_INLINE void check_read(std::string_view verb, std::string_view object = {}) const {
        if (!may_read()) [[unlikely]] {
            refuse(verb, object);
        }
    }

    VARVE_INLINE void check_write(std::string_view verb, std::string_view object = {}) const {
        if (!may_write()) [[unlikely]] {
            refuse(verb, object);
        }
    }

    [[noreturn]] VARVE_COLD void refuse(std::string_view verb, std::string_view object = {}) const;

    // Held while the holder changes. It is recursive so that a change can be refused under it.
    [[nodiscard]] std::unique_lock<std::recursive_mutex> lock() const {
        return std::unique_lock(mutex_);
    }

    // These need the lock, and publish all that the calling thread has written.
    void take(std::string_view name);
    void leave_unclaimed() noexcept;
    void leave_read_only() noexcept;

private:
    friend class Deputy;

    // Any other holder is the number of a thread.
    static constexpr std::uint64_t nobody = 0;
    static constexpr std::uint64_t readers = ~std::uint64_t{0};

    [[nodiscard]] bool admits_reader() const noexcept;
    [[nodiscard]] bool admits_writer() const noexcept;

    std::atomic<std::uint64_t> holder_{nobody};
    // Binaries that share a world may each have a copy of this code, and so of its thread-local
    // variables. All use those of the one that made the world.
    ThreadRecord& (*this_thread_)() noexcept;
    mutable std::recursive_mutex mutex_;
    std::pmr::string name_; // Of the latest owner.
};

// During its life, this thread works for the owner: it runs systems of the owner's tick.
class [[nodiscard]] Deputy {
public:
    explicit Deputy(const Ownership& ownership) noexcept;
    Deputy(const Deputy&) = delete;
    Deputy& operator=(const Deputy&) = delete;
    ~Deputy();

    [[nodiscard]] static bool serves(const Ownership& ownership) noexcept;

private:
    const Ownership* ownership_;
    const Deputy* outer_; // A system may tick another world.
};

} // namespace varve::detail
