#pragma once

#include <cstddef>
#include <cstdint>

#include "base/hash_index.hpp"
#include "relation/link_source.hpp"
#include "storage/component.hpp"
#include "storage/paged_array.hpp"

namespace varve::detail {

// The pairs of one relation in a world, with no gaps: removing one moves the last into its place.
class Relation final : public PairSource {
public:
    Relation(Account& account, Component& type, const RelationOptions& chosen) noexcept;
    ~Relation();

    [[nodiscard]] std::uint32_t size() const noexcept override { return pairs.size(); }

    [[nodiscard]] const PairLists& lists(Link entity) const noexcept override {
        return ends.find(entity);
    }

    [[nodiscard]] const Pair& pair(std::uint32_t number) const noexcept override {
        return pairs[number - 1];
    }

    [[nodiscard]] const void* value(std::uint32_t number) const noexcept override {
        return component.is_tag() ? tag_address() : values.cell(number - 1);
    }

    [[nodiscard]] std::uint32_t find_stored(Link source, Link target) const noexcept override {
        const Chain& own = lists(source).of[source_side];
        if (own.first == 0 || pair(own.first).ends[target_side] == target) {
            return own.first;
        }
        return own.size == 1 ? 0 : index.find(hash_of(source, target), [&](std::uint32_t number) {
            return pair(number).ends[source_side] == source &&
                   pair(number).ends[target_side] == target;
        });
    }

    [[nodiscard]] void* edit_value(std::uint32_t number) noexcept {
        return component.is_tag() ? tag_address() : values.edit_cell(number - 1);
    }

    [[nodiscard]] VARVE_INLINE bool involves(Link entity) const noexcept {
        const PairLists& own = lists(entity);
        return (own.of[source_side].first | own.of[target_side].first) != 0;
    }

    // A source's first pair is found through its list, so most sources never touch the index.
    static bool is_indexed(const Pair& pair) noexcept { return pair.previous[source_side] != 0; }

    static HashIndex::Entry entry_for(const Pair& pair, std::uint32_t number) noexcept {
        return {hash_of(pair.ends[source_side], pair.ends[target_side]), number};
    }

    // Makes room for `extra` pairs, of which `indexed` may need the index. Their ends must be
    // covered too.
    VARVE_INLINE void reserve(std::size_t extra, std::size_t indexed) {
        if (extra > limits::pairs - size()) [[unlikely]] {
            fail_full();
        }
        pairs.reserve(size() + extra);
        values.reserve(component.is_tag() ? 0 : size() + extra);
        index.reserve(index.size() + indexed);
    }

    // Stores a pair that is not there, just after `previous` in the two lists; zero is the front.
    // It returns the raw cell for the value.
    void* insert(Link source, Link target, const std::uint32_t (&previous)[2]) noexcept;

    // The same at the end of both lists, for ends in either order.
    void* append(Link source, Link target) noexcept;

    // The pair's value must be raw already.
    void erase(std::uint32_t number) noexcept;

    // Removes all of the entity's pairs and destroys their values.
    void forget(Link entity) noexcept;

    // For the end of the world. Nothing but destruction may follow.
    void destroy_values() noexcept;

    void shrink() noexcept;

    Component& component;
    PagedArrayOf<PairLists> ends; // A map by link.
    PagedArrayOf<Pair> pairs;
    PagedArray values; // In step with the pairs. Always empty for a tag.
    HashIndex index;

private:
    static std::uint32_t hash_of(Link source, Link target) noexcept {
        return narrow(mix(mix(std::uint64_t{source} << 32U | target)));
    }

    // A tag has no bytes, so its address only has to be aligned.
    [[nodiscard]] void* tag_address() const noexcept {
        return reinterpret_cast<void*>(std::max<std::uintptr_t>(component.type.alignment, 4096));
    }

    // Where the pair before or after one in a list, or else the list, points to it.
    std::uint32_t& pointer_from_before(const Pair& pair, Side side) noexcept;
    std::uint32_t& pointer_from_after(const Pair& pair, Side side) noexcept;
    [[noreturn]] void fail_full() const;
};

} // namespace varve::detail
