#pragma once

#include <cstddef>
#include <cstdint>

#include <varve/detail/walk.hpp>

#include "query/plan.hpp"
#include "query/scanner.hpp"

namespace varve::detail {

// Turns a scanner's blocks into the runs that the inline loops visit, and marks the blocks of
// written fields dirty as it does.
class RunBuffer {
public:
    // Blocks of a written field that were handed out.
    struct Written {
        Segment* segment = nullptr;
        Word blocks = 0;
    };

    static void mark_dirty(Written written, bool shared) noexcept;

    RunBuffer(Runs& runs, const Plan& plan, Scanner& scanner, Account& account) noexcept
        : runs_(runs), plan_(plan), scanner_(scanner), columns_(&account) {}

    // Delivers `count` matches from position `first` on. With `shared`, other threads may be
    // writing other rows of the same pages.
    void start(Delivery delivery, std::size_t first, std::size_t count, bool shared);

    // Leaves the runs empty at the end. `one_block` keeps them within a page.
    void refill(bool one_block) noexcept;

    // The same for single rows, but it adds to `written` and marks nothing.
    void refill_for_later(Vector<Written>& written);

private:
    enum class Form : std::uint8_t { contiguous, strided, single_rows };

    static constexpr std::uint32_t capacity = 256;

    void refill_with_pages() noexcept;
    bool next_block() noexcept;
    void cut_to_window(Block& block) noexcept;
    [[nodiscard]] Form best_form() const noexcept;
    void note_strides() noexcept;
    void note_written(Segment& segment, Word blocks) noexcept;
    void mark_written() noexcept;
    void add_runs() noexcept;
    void join_last_runs() noexcept;
    void add_single_rows() noexcept;

    Runs& runs_;
    const Plan& plan_;
    Scanner& scanner_;

    Delivery delivery_ = Delivery::fastest;
    bool shared_ = false;
    Vector<Written>* written_ = nullptr;
    bool pages_are_runs_ = false;
    Form form_ = Form::contiguous; // Of the scanner's block.
    std::size_t to_skip_ = 0;
    std::size_t to_take_ = 0;

    const Entity* entities_[capacity] = {};
    std::uint32_t counts_[capacity] = {};
    std::size_t strides_[limits::query_terms] = {};
    const Segment* last_segments_[limits::query_terms] = {}; // Those of the latest run.
    Vector<void*> columns_;
};

} // namespace varve::detail
