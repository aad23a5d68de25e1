#include "query/ancestry.hpp"

namespace varve::detail {

// Climbing from a child that comes before its parent costs a mispredicted branch and a cache miss a
// step. Sweeps with no branch are cheaper, for as long as each places a good share of what is left.
void Ancestry::find_depths(const Tree& tree, std::span<const Entity> entities,
                           std::span<std::uint32_t> depths) {
    begin(tree);
    grow_to(unplaced_, entities.size());
    const std::uint32_t pass = pass_;
    const Link last = narrow(facts_.size() - 1);
    Fact* const facts = facts_.data();
    Unplaced* const unplaced = unplaced_.data();
    facts[0] = {pass, ~std::uint32_t{0}}; // One level above the roots.

    std::size_t left = 0;
    const auto try_to_place = [&](Unplaced entity) VARVE_INLINE_LAMBDA {
        const Fact above = facts[entity.parent];
        facts[entity.link] = {above.pass, above.value + 1};
        depths[entity.index] = above.value + 1;
        unplaced[left] = entity;
        left += above.pass != pass ? 1 : 0;
    };
    for (std::uint32_t index = 0; index != entities.size(); ++index) {
        const Link link = entities[index].index() + 1;
        try_to_place({index, std::min(link, last), tree.node(link).parent});
    }
    for (std::size_t before = entities.size(); left < before - before / 8;) {
        before = std::exchange(left, 0);
        std::for_each_n(unplaced, before, try_to_place);
    }
    for (const Unplaced& entity : std::span(unplaced, left)) {
        depths[entity.index] = climb(tree, entity.link);
    }
}

std::uint32_t Ancestry::climb(const Tree& tree, Link start) noexcept {
    std::uint32_t steps = 0;
    Link top = start;
    for (; !knows(top); top = tree.node(top).parent) {
        ++steps;
    }
    std::uint32_t below = facts_[top].value + steps;
    for (Link at = start; at != top; at = tree.node(at).parent) {
        facts_[at] = {pass_, below--};
    }
    return facts_[start].value;
}

} // namespace varve::detail
