#include "history/image.hpp"

#include <algorithm>

namespace varve::detail {
namespace {

std::size_t records_beyond(const RecordStrips& records, const RecordStrips* other) noexcept {
    std::size_t bytes = records.capacity() * sizeof(Shared<Strip>);
    for (std::size_t page = 0; page < records.size(); ++page) {
        bytes += Strip::bytes_beyond(records[page].get(),
                                     other != nullptr ? find_in(*other, page) : nullptr);
    }
    return bytes;
}

std::size_t page_beyond(const PageImage* page, const PageImage* other) noexcept {
    if (page == nullptr || page == other) {
        return 0;
    }
    std::size_t bytes = page->allocated();
    for (std::size_t strip = 0; strip < page->strips.size(); ++strip) {
        const bool paired = other != nullptr && strip < other->strips.size();
        bytes += Strip::bytes_beyond(page->strips[strip].get(),
                                     paired ? other->strips[strip].get() : nullptr);
    }
    return bytes;
}

// It allocates nothing, and is never destroyed because other statics may still refer to it.
union Blank {
    Blank() noexcept : parts() { parts.image.layout = Shared(&parts.layout); }
    ~Blank() {} // NOLINT(modernize-use-equals-default): a default one would be deleted.

    struct Parts {
        Allocator allocator{nullptr};
        Layout layout{allocator.history};
        Image image{allocator.history};
    } parts;
};

} // namespace

const Image& Image::blank() noexcept {
    static const Blank blank;
    return blank.parts.image;
}

Record Image::record(const RecordStrips& records, std::uint32_t slot) noexcept {
    const Strip* const strip = find_in(records, slot / page_rows);
    return strip != nullptr
               ? *reinterpret_cast<const Record*>(strip->value(slot % page_rows, sizeof(Record)))
               : Record{};
}

Location Image::locate(const RecordStrips& records, Entity entity) noexcept {
    const Record found = record(records, entity.index());
    return found.generation == entity.generation() ? found.location : Location{};
}

Found Image::find(Entity entity, std::uint32_t type) const noexcept {
    if (type == Layout::none) {
        return {};
    }
    const Layout::Type& description = layout->types[type];
    const Location at =
        locate(description.set != Layout::none ? sets[description.set] : index, entity);
    const std::uint32_t position = at ? layout->pages[at.page()].table->strip_of(type) : 0;
    if (position == 0) {
        return {};
    }
    const Strip& strip = *pages[at.page()]->strips[position];
    return {strip.value(at.row(), description.info.size),
            (strip.disabled(at.row() / block_rows) & bit(at.row())) != 0};
}

Found Image::see(Entity entity, std::uint32_t type) const noexcept {
    const Found own = find(entity, type);
    if (own || links.is_a == nullptr || !layout->is_shared(type)) {
        return own;
    }
    return search_bases(*links.is_a, links.link_if_alive(entity),
                        [&](Link base) { return find(links.occupant(base), type); });
}

std::uint32_t Image::size_of(const Layout::TableShape& table) const noexcept {
    std::uint32_t rows = 0;
    for (const std::uint32_t id : table.pages) {
        rows += pages[id] ? pages[id]->rows : 0;
    }
    return rows;
}

std::size_t Image::bytes_beyond(const Image& other) const noexcept {
    if (this == &other) {
        return 0;
    }
    std::size_t bytes = allocated() + pages.capacity() * sizeof(Shared<PageImage>) +
                        sets.capacity() * sizeof(RecordStrips) +
                        resources.capacity() * sizeof(Resource);
    bytes += layout.get() != other.layout.get() ? layout->bytes() : 0;
    for (std::size_t id = 0; id < pages.size(); ++id) {
        bytes += page_beyond(pages[id].get(), find_in(other.pages, id));
    }
    bytes += records_beyond(index, &other.index);
    for (std::size_t set = 0; set < sets.size(); ++set) {
        bytes += records_beyond(sets[set], set < other.sets.size() ? &other.sets[set] : nullptr);
    }
    for (const Resource& resource : resources) {
        const auto same = [&](const Resource& theirs) {
            return theirs.value.get() == resource.value.get();
        };
        bytes += std::ranges::any_of(other.resources, same)
                     ? 0
                     : Strip::bytes_beyond(resource.value.get(), nullptr);
    }
    return bytes + links.bytes_beyond(other.links);
}

} // namespace varve::detail
