#pragma once

#include <cstddef>

#include <varve/detail/source.hpp>

#include "base/allocator.hpp"
#include "base/flat_map.hpp"

namespace varve::detail {

// One value each of some types, outside any entity. Being a resource registers no component.
class Resources {
public:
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

private:
    struct Entry {
        const TypeInfo* type = nullptr;
        void* value = nullptr; // Null once removed.
        std::size_t birth = 0;
        bool dirty = true;
    };

    static constexpr std::size_t none = ~std::size_t{0};

    [[nodiscard]] std::size_t index_of(const TypeInfo& type) const;
    void dispose(const TypeInfo& type, void* value) noexcept;

    Account& values_;
    Vector<Entry> entries_;
    FlatMap<std::size_t> by_hash_;
    std::size_t births_ = 0;
};

} // namespace varve::detail
