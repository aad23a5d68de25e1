#pragma once

#include <cstddef>
#include <cstdint>

#include "base/arena.hpp"
#include "base/flat_map.hpp"
#include "history/image.hpp"
#include "storage/store.hpp"

namespace varve::detail {

// Puts blocks of a snapshot's values back into a world's columns.
//
// Values whose copy can throw are copied aside as they are added, so that `commit` cannot fail.
class ValuePlan {
public:
    explicit ValuePlan(Store& store) noexcept;
    ValuePlan(const ValuePlan&) = delete;
    ValuePlan& operator=(const ValuePlan&) = delete;
    ~ValuePlan();

    // Plans to give these blocks of a column the contents of one of the image's strips. Without an
    // image, the page will have no rows.
    void add(Page& page, std::uint32_t column, Word blocks, const PageImage* image,
             std::uint32_t strip);

    // Call it after the last `add`.
    void reserve();

    // The pages must still have their old sizes and entities.
    void commit() noexcept;

private:
    struct Job {
        Page* page = nullptr;
        std::uint32_t column = 0;
        Word blocks = 0;
        const PageImage* image = nullptr;
        const Strip* strip = nullptr;
        std::byte* staged = nullptr; // Copies in row order, or their boxes if they cannot move.
        std::size_t staged_count = 0;
        const Tick* ticks = nullptr; // For each row, one for each event.

        [[nodiscard]] Component& component() const noexcept {
            return *page->table->columns[column].component;
        }
        [[nodiscard]] std::uint32_t rows() const noexcept {
            return image != nullptr ? image->rows : 0;
        }
        [[nodiscard]] Entity entity(std::uint32_t row) const noexcept {
            return image->entities(row / block_rows)[row % block_rows];
        }
    };

    // A stable value that its entity may get back, so that it keeps its address.
    struct Box {
        Component* component = nullptr;
        Entity entity;
        void* value = nullptr;
    };

    void stage(Job& job, std::size_t count);
    void find_ticks(Job& job, std::size_t count);
    void vacate(const Job& job) noexcept;
    void fill(Job& job) noexcept;
    void fill_box(Component& component, Entity entity, std::byte* cell, void* value) noexcept;
    static void set_marks(const Job& job) noexcept;

    Store& store_;
    Vector<Job> jobs_;
    Arena memory_;
    Vector<Box> boxes_;
    FlatMap<std::size_t> box_of_entity_;
    std::size_t box_count_ = 0;
};

// Copies blocks of a strip into flat cells.
void copy_blocks(const Strip& strip, Word blocks, const Cells& cells) noexcept;

} // namespace varve::detail
