#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/hash_index.hpp"
#include "relation/link_source.hpp"
#include "relation/tree.hpp"
#include "storage/paged_array.hpp"

namespace varve::detail {

// The start of a name's cell. Its bytes follow.
struct NameHeader {
    Link owner = 0;
    std::uint32_t hash = 0; // Of the name and the owner's parent, as the index has it.
    std::uint32_t size = 0;

    [[nodiscard]] std::string_view text() const noexcept {
        return {reinterpret_cast<const char*>(this + 1), size};
    }
};

// Where an entity's name is. Like a pair's number, it must not show in anything observable.
struct NamePlace {
    std::uint32_t shelf = 0; // Plus one; zero for no name.
    std::uint32_t index = 0;
};

// Entities' names, as plain bytes that a snapshot can copy block by block.
//
// A shelf is a list of cells of one size, each size twice the one before.
class NameTable {
public:
    static constexpr std::size_t shelf_count = 9;

    static std::size_t shelf_for(std::size_t name_size) noexcept;
    static std::uint32_t hash_of(Link parent, std::string_view name) noexcept;

    NameTable(Account& account, const Tree& tree) noexcept
        : places(account), index(account), account_(account), tree_(tree) {}
    NameTable(const NameTable&) = delete;
    NameTable& operator=(const NameTable&) = delete;
    ~NameTable();

    [[nodiscard]] VARVE_INLINE bool has(Link link) const noexcept {
        return places.find(link).shelf != 0;
    }

    // Empty if there is none.
    [[nodiscard]] std::string_view get(Link link) const noexcept {
        return has(link) ? header(places[link]).text() : std::string_view();
    }

    [[nodiscard]] Link find(Link parent, std::string_view name) const noexcept;

    // Makes room for `extra` more names on one shelf. The index and the places need their own.
    void reserve(std::size_t shelf, std::size_t extra);

    // An empty name removes the entity's. The bytes must not be those of its present name.
    void set(Link link, std::string_view name) noexcept;

    // Call it when a named entity's parent has changed.
    void reindex(Link link) noexcept;

    void shrink() noexcept;

    PagedArrayOf<NamePlace> places;        // A map by link.
    PagedArray* shelves[shelf_count] = {}; // Null until `reserve` needs one.
    HashIndex index;                       // Of every header's hash and owner.

private:
    [[nodiscard]] const NameHeader& header(NamePlace place) const noexcept {
        return *reinterpret_cast<const NameHeader*>(shelves[place.shelf - 1]->cell(place.index));
    }

    void erase(Link link) noexcept;

    Account& account_;
    const Tree& tree_;
};

// Throws unless an entity can have this name.
void check_name(Entity entity, std::string_view name);

} // namespace varve::detail
