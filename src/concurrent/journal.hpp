#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include <varve/detail/type_info.hpp>

#include "base/flat_map.hpp"

namespace varve::detail {

// What was written while transactions were open, and when. All but `close` need the sole latch.
//
// A write through a reference cannot be listed. It is noted as *unseen*, for its type or for all,
// and a commit then compares values.
class Journal {
public:
    // Stands for the link to an entity's parent, where a type is expected.
    struct ParentLink {};
    static constexpr const TypeInfo& parent_link = type_info<ParentLink>;

    // When one open transaction began.
    struct Start {
        std::uint64_t time = 0;
        std::uint32_t era = 0;
    };

    explicit Journal(Account& account) noexcept
        : eras_{FlatMap<std::uint64_t>(account), FlatMap<std::uint64_t>(account)} {}

    [[nodiscard]] Start open() noexcept;
    void close(Start start) noexcept { open_[start.era].fetch_sub(1); }

    [[nodiscard]] VARVE_INLINE std::uint32_t reader_count() const noexcept {
        return open_[0].load() + open_[1].load();
    }

    [[nodiscard]] VARVE_INLINE bool has_readers() const noexcept { return reader_count() != 0; }

    [[nodiscard]] VARVE_INLINE bool empty() const noexcept {
        return eras_[0].empty() && eras_[1].empty();
    }

    // Starts a change. Its notes follow, and need to be made only if there are readers.
    VARVE_INLINE void advance() noexcept { ++now_; }
    void note(Entity entity, const TypeInfo& type);
    void note_unseen(const TypeInfo& type);
    void note_all_unseen() noexcept { all_unseen_ = any_unseen_ = now_; }

    [[nodiscard]] std::uint64_t now() const noexcept { return now_; }
    [[nodiscard]] bool any_change_since(Start start) const noexcept { return now_ != start.time; }
    [[nodiscard]] bool wrote_since(Start start, Entity entity, const TypeInfo& type) const noexcept;
    [[nodiscard]] bool wrote_since(Start start, Entity entity) const noexcept;
    [[nodiscard]] bool unseen_since(Start start, const TypeInfo& type) const noexcept;
    [[nodiscard]] bool unseen_since(Start start) const noexcept { return any_unseen_ > start.time; }

    // Forgets what no open transaction needs, and returns the bytes that this frees.
    std::size_t prune() noexcept;

private:
    [[nodiscard]] bool is_after(Start start, std::uint64_t key) const noexcept;

    // Notes go to the present era. The other is dropped once its transactions have ended.
    FlatMap<std::uint64_t> eras_[2];
    std::atomic<std::uint32_t> open_[2] = {};
    std::uint32_t era_ = 0;
    std::uint64_t now_ = 0;
    std::uint64_t all_unseen_ = 0;
    std::uint64_t any_unseen_ = 0;
};

} // namespace varve::detail
