#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include <varve/snapshot.hpp>

#include "history/layout.hpp"
#include "history/link_image.hpp"
#include "history/strip.hpp"

namespace varve::detail {

// The rows of one page: a strip of entities, and then one for each column.
class PageImage : public Node<PageImage> {
public:
    PageImage(std::uint32_t row_count, std::size_t strip_count) noexcept
        : rows(row_count), strips(reinterpret_cast<Shared<Strip>*>(spare_bytes()), strip_count) {
        std::uninitialized_default_construct(strips.begin(), strips.end());
    }

    ~PageImage() { std::destroy(strips.begin(), strips.end()); }

    [[nodiscard]] const Entity* entities(std::uint32_t block) const noexcept {
        return reinterpret_cast<const Entity*>(strips[0]->block(block));
    }

    const std::uint32_t rows;
    const std::span<Shared<Strip>> strips;
};

// By page of slots. A page that is null or missing has only empty records.
using RecordStrips = Vector<Shared<Strip>>;

template <class T>
const T* find_in(const Vector<Shared<T>>& nodes, std::size_t index) noexcept {
    return index < nodes.size() ? nodes[index].get() : nullptr;
}

// One value in a snapshot.
struct Found {
    const void* value = nullptr;
    bool disabled = false;

    explicit operator bool() const noexcept { return value != nullptr; }
};

// What a Snapshot points to.
struct Image : Node<Image> {
    struct Resource {
        const TypeInfo* type = nullptr; // A C++ type's constant, or else the layout's description.
        std::uint32_t component = Layout::none; // If the type is also registered as one.
        Shared<Strip> value;
    };

    explicit Image(Account& account) noexcept
        : pages(&account),
          index(&account),
          sets(&account),
          resources(&account),
          links(*this, account) {}

    // That of a new world.
    [[nodiscard]] static const Image& blank() noexcept;

    [[nodiscard]] static Record record(const RecordStrips& records, std::uint32_t slot) noexcept;
    [[nodiscard]] static Location locate(const RecordStrips& records, Entity entity) noexcept;

    // `type` may be `Layout::none`.
    [[nodiscard]] Found find(Entity entity, std::uint32_t type) const noexcept;

    // As `find`, or else the value that the nearest of the entity's bases shares with it.
    [[nodiscard]] Found see(Entity entity, std::uint32_t type) const noexcept;

    [[nodiscard]] std::uint32_t size_of(const Layout::TableShape& table) const noexcept;

    // The name that hashes and diffs know the resource by.
    [[nodiscard]] std::string_view name_of(const Resource& resource) const noexcept {
        return resource.component != Layout::none ? layout->types[resource.component].info.name
                                                  : resource.type->name;
    }

    // The bytes that it holds and `other` does not.
    [[nodiscard]] std::size_t bytes_beyond(const Image& other) const noexcept;

    Shared<Layout> layout;
    Vector<Shared<PageImage>> pages; // By id. Null for a page without rows.
    RecordStrips index;
    Vector<RecordStrips> sets;  // In the order of the layout's.
    Vector<Resource> resources; // Oldest first.
    LinkImage links;
    std::size_t live = 0;
    std::size_t high_water = 0;
    bool vectorise = false;

    mutable std::atomic<std::uint64_t> known_hash{0}; // Zero until it has been worked out.
};

struct SnapshotAccess {
    // That of an empty world for a default-constructed snapshot.
    static const Image& image(const Snapshot& snapshot) noexcept {
        return snapshot.image_ != nullptr ? *snapshot.image_ : Image::blank();
    }

    static void scan(const Snapshot& snapshot, std::span<const TermSpec> terms, void* callback,
                     Snapshot::Visit visit) {
        snapshot.scan(terms, callback, visit);
    }

    static Snapshot wrap(Shared<Image> image) noexcept {
        Snapshot snapshot;
        snapshot.image_ = image.detach();
        return snapshot;
    }
};

} // namespace varve::detail
