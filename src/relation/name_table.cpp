#include "relation/name_table.hpp"

#include <array>
#include <cstring>

#include <varve/limits.hpp>

#include "base/fail.hpp"
#include "base/utf8.hpp"

namespace varve::detail {
namespace {

constexpr std::size_t smallest_cell = 32;

static_assert(sizeof(NameHeader) + limits::name_size <= smallest_cell
                                                            << (NameTable::shelf_count - 1));

constexpr std::array<TypeInfo, NameTable::shelf_count> cell_types = [] {
    std::array<TypeInfo, NameTable::shelf_count> types;
    for (std::size_t shelf = 0; shelf < types.size(); ++shelf) {
        types[shelf].name = "an entity's name";
        types[shelf].size = smallest_cell << shelf;
        types[shelf].alignment = alignof(NameHeader);
    }
    return types;
}();

} // namespace

std::size_t NameTable::shelf_for(std::size_t name_size) noexcept {
    return static_cast<std::size_t>(
        std::bit_width((sizeof(NameHeader) + name_size - 1) / smallest_cell));
}

std::uint32_t NameTable::hash_of(Link parent, std::string_view name) noexcept {
    return narrow(mix(hash_name(name) + parent));
}

NameTable::~NameTable() {
    for (PagedArray* shelf : shelves) {
        if (shelf != nullptr) {
            account_.dispose(shelf);
        }
    }
}

Link NameTable::find(Link parent, std::string_view name) const noexcept {
    return index.find(hash_of(parent, name), [&](Link link) {
        return tree_.node(link).parent == parent && get(link) == name;
    });
}

void NameTable::reserve(std::size_t shelf, std::size_t extra) {
    if (shelves[shelf] == nullptr) {
        shelves[shelf] = account_.create<PagedArray>(account_, cell_types[shelf]);
    }
    shelves[shelf]->reserve(shelves[shelf]->size() + extra);
}

void NameTable::set(Link link, std::string_view name) noexcept {
    if (has(link)) {
        erase(link);
    }
    if (name.empty()) {
        return;
    }
    const std::size_t number = shelf_for(name.size());
    PagedArray& shelf = *shelves[number];
    places.edit(link) = {narrow(number + 1), shelf.size()};
    void* const cell = std::memset(shelf.push(), 0, shelf.type().size);
    auto* const made =
        ::new (cell) NameHeader{link, hash_of(tree_.node(link).parent, name), narrow(name.size())};
    name.copy(reinterpret_cast<char*>(made + 1), name.size());
    index.insert({made->hash, link});
}

void NameTable::reindex(Link link) noexcept {
    const NamePlace place = places[link];
    auto& cell = *reinterpret_cast<NameHeader*>(shelves[place.shelf - 1]->edit_cell(place.index));
    index.erase({cell.hash, link});
    cell.hash = hash_of(tree_.node(link).parent, cell.text());
    index.insert({cell.hash, link});
}

void NameTable::shrink() noexcept {
    places.shrink_map();
    index.shrink();
    for (PagedArray* shelf : shelves) {
        if (shelf != nullptr) {
            shelf->shrink_list();
        }
    }
}

void NameTable::erase(Link link) noexcept {
    const NamePlace place = std::exchange(places.edit(link), {});
    PagedArray& shelf = *shelves[place.shelf - 1];
    index.erase({header(place).hash, link});
    const std::byte* const last = shelf.pop();
    if (place.index != shelf.size()) {
        std::memcpy(shelf.edit_cell(place.index), last, shelf.type().size);
        places.edit(header(place).owner) = place;
    }
}

void check_name(Entity entity, std::string_view name) {
    if (name.empty()) {
        fail(Errc::invalid_name, "cannot give ", entity,
             " an empty name. To take its name away, use names().remove.");
    }
    if (name.size() > limits::name_size) {
        fail(Errc::limit_reached, "cannot give ", entity, " a name of ", name.size(),
             " bytes: the limit is ", limits::name_size, ".");
    }
    for (std::size_t at = 0; at < name.size();) {
        const std::size_t length = utf8_length(name.substr(at));
        if (length == 0) {
            fail(Errc::invalid_name, "cannot name ", entity, ": the name is not UTF-8 from byte ",
                 at, " on. Convert it first.");
        }
        at += length;
    }
}

} // namespace varve::detail
