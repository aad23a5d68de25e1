#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <varve/limits.hpp>

#include "base/allocator.hpp"
#include "storage/component.hpp"
#include "storage/page.hpp"

namespace varve::detail {

// Makes and frees a world's pages and their marks, and finds a page by its id.
class PageStore {
public:
    PageStore(Allocator& allocator, Lookup& lookup) noexcept;

    // By id. Entries that are not in use have no page and an empty signature.
    [[nodiscard]] std::span<const PageEntry> entries() const noexcept { return entries_; }

    // Lowers the limit on pages, for tests.
    void set_limit(std::size_t pages) noexcept { limit_ = pages; }

    [[nodiscard]] Page* create(Table& table, std::uint32_t first_row, std::uint32_t capacity);
    void destroy(Page& page) noexcept;

    // The halves of those two, for a restore, which chooses the ids. After installing and
    // uninstalling, it must call `find_free_ids`.
    [[nodiscard]] Page* allocate(Table& table, std::uint32_t first_row, std::uint32_t capacity);
    void reserve_ids(std::size_t end);
    void install(Page& page, std::uint32_t id) noexcept;
    void uninstall(Page& page) noexcept;
    void deallocate(Page& page) noexcept;
    void find_free_ids() noexcept;

    // Advances whenever a page is installed or uninstalled.
    [[nodiscard]] std::uint64_t epoch() const noexcept { return epoch_; }

    // Gives every segment of the component marks, and with an event its stamps for that too.
    void add_marks(Component& component);
    void add_stamps(Component& component, Event event);
    void drop_stamps(Component& component, Event event) noexcept;

private:
    static constexpr Signature no_signature{};
    static constexpr PageEntry no_entry{&no_signature, nullptr};

    template <class Visit>
    void for_each_segment(const Component& component, Visit visit);

    Account& account_of(const Table& table) noexcept;
    void give_marks(Page& page, Segment& segment);
    void give_stamps(Page& page, Segment& segment, Event event);
    void free_stamps(Page& page, Segment& segment, Event event) noexcept;

    Allocator& allocator_;
    Lookup& lookup_;
    Vector<PageEntry> entries_;
    Vector<std::uint32_t> free_ids_; // A heap, lowest first, which keeps directories small.
    std::size_t limit_ = limits::pages;
    std::uint64_t epoch_ = 0;
};

} // namespace varve::detail
