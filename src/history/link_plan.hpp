#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/arena.hpp"
#include "history/image.hpp"
#include "history/link_tracker.hpp"

namespace varve::detail {

// Puts a snapshot's links back into a world, block by block, and keeps the indexes in step.
//
// Values whose copy can throw are copied aside in `prepare`, so that `commit` cannot fail.
class LinkPlan {
public:
    LinkPlan(LinkTracker& tracker, Account& scratch) noexcept
        : tracker_(tracker), jobs_(&scratch), memory_(scratch) {}
    LinkPlan(const LinkPlan&) = delete;
    LinkPlan& operator=(const LinkPlan&) = delete;
    ~LinkPlan();

    // `components` has the world's for each of the image's types, and its relations are defined.
    // `base` may be null.
    void prepare(const Image& image, const Image* base, std::span<Component* const> components);

    void commit() noexcept;

private:
    enum class Shape : std::uint8_t { map, list };

    // The entry that an index has for the cell at this position. Its number is zero if it has none.
    using EntryOf = HashIndex::Entry (*)(const std::byte* cell, std::uint32_t position) noexcept;

    // An array of the world, and what is derived from it.
    struct Target {
        PagedArray* array = nullptr;
        Shape shape = Shape::map;
        std::uint64_t* version = nullptr;
        HashIndex* index = nullptr;
        EntryOf entry_of = nullptr;
    };

    // The blocks to put back in one page.
    struct Job {
        Target target;
        const ArrayImage* image = nullptr;
        std::uint32_t page = 0;
        Word blocks = 0;
        std::byte* staged = nullptr; // Copies in row order.
        std::size_t staged_count = 0;

        [[nodiscard]] const TypeInfo& type() const noexcept { return target.array->type(); }

        // These are for an indexed array. They give no entry where there is no cell.
        [[nodiscard]] HashIndex::Entry old_entry(std::uint32_t row) const noexcept;
        [[nodiscard]] HashIndex::Entry new_entry(std::uint32_t row) const noexcept;
    };

    void prepare_names(const LinkImage& image, const LinkImage& base);
    void prepare_relation(RelationTrack& track, const RelationImage& image,
                          const RelationImage& base);
    void add(const Target& target, ArrayTrack& track, const ArrayImage& image,
             const ArrayImage& base);
    void stage(Job& job);
    static void vacate(const Job& job) noexcept;
    static void index_arrivals(const Job& job) noexcept;
    static void fill(Job& job) noexcept;

    LinkTracker& tracker_;
    bool has_base_ = false;
    Vector<Job> jobs_;
    Arena memory_;
};

} // namespace varve::detail
