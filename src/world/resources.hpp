#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <varve/detail/source.hpp>

#include "base/allocator.hpp"
#include "base/flat_map.hpp"

namespace varve::detail {

// One value each of some types, outside any entity. Being a resource registers no component.
class Resources {
public:
    struct Entry {
        const TypeInfo* type = nullptr;
        void* value = nullptr; // Null once removed.
        std::size_t birth = 0;
        std::uint64_t version = 0; // Advances whenever the value may be written.
    };

    explicit Resources(Allocator& allocator) noexcept
        : values_(allocator.resources),
          entries_(&allocator.bookkeeping),
          by_hash_(allocator.bookkeeping) {}
    Resources(const Resources&) = delete;
    Resources& operator=(const Resources&) = delete;
    ~Resources() { clear(); }

    // Null if absent.
    [[nodiscard]] const void* read(const TypeInfo& type) const;
    [[nodiscard]] void* write(const TypeInfo& type);

    void set(const TypeInfo& type, const Source& source);
    bool remove(const TypeInfo& type);

    // Destroys the values from the last that was added to the first.
    void clear() noexcept;

    // An entry keeps its index for the life of the world.
    [[nodiscard]] std::span<const Entry> entries() const noexcept { return entries_; }

    // The steps of `set`, for a restore. `install` takes over a value from `make`, or null to
    // remove the resource.
    [[nodiscard]] std::size_t entry_for(const TypeInfo& type);
    [[nodiscard]] void* make(const TypeInfo& type, const Source& source);
    void install(std::size_t index, void* value) noexcept;
    void dispose(const TypeInfo& type, void* value) noexcept;

private:
    static constexpr std::size_t none = ~std::size_t{0};

    [[nodiscard]] std::size_t index_of(const TypeInfo& type) const;

    Account& values_;
    Vector<Entry> entries_;
    FlatMap<std::size_t> by_hash_;
    std::size_t births_ = 0;
};

} // namespace varve::detail
