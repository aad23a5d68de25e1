#include "relation/audit.hpp"

#include <algorithm>
#include <vector>

#include <varve/limits.hpp>

#include "base/auditor.hpp"

namespace varve::detail {
namespace {

bool is_blank(const Chain& chain) noexcept {
    return (chain.first | chain.last | chain.size) == 0;
}

bool has_entry(const HashIndex& index, HashIndex::Entry entry) {
    return index.find(entry.hash,
                      [entry](std::uint32_t number) { return number == entry.number; }) != 0;
}

// What a list needs to know of one member.
struct Member {
    Link owner = 0;
    std::uint32_t previous = 0;
    std::uint32_t next = 0;
};

// Whether the list is whole, and all of it is the owner's. It cannot run in a circle, since each
// member has to point back to the one before.
template <class MemberAt>
bool is_sound(const Chain& chain, Link owner, MemberAt member_at) {
    std::uint32_t previous = 0;
    std::uint32_t count = 0;
    for (std::uint32_t at = chain.first; at != 0; ++count) {
        const Member member = member_at(at);
        if (member.owner != owner || member.previous != previous) {
            return false;
        }
        previous = std::exchange(at, member.next);
    }
    return chain.last == previous && chain.size == count;
}

class LinkAudit : Auditor {
public:
    explicit LinkAudit(const LinkedStore& store) noexcept : store_(store), links_(store.links) {}

    Result<void> run() {
        const auto check = [this](const Relation* relation) {
            return check_lists(*relation) && check_pairs(*relation);
        };
        if (check_children() && check_roots() && check_places() && check_names() &&
            check_registration() && std::ranges::all_of(links_.relations(), check) &&
            check_inheritance()) {
            return {};
        }
        return failure();
    }

private:
    [[nodiscard]] bool is_alive(Link link) const noexcept {
        return static_cast<bool>(links_.occupant(link));
    }

    bool check_children() {
        const auto child_at = [this](Link link) {
            const TreeNode& node = links_.node(link);
            return Member{node.parent, node.previous, node.next};
        };
        for (Link link = 0; link < links_.tree.nodes.size(); ++link) {
            const TreeNode& node = links_.node(link);
            if ((node.parent | node.previous | node.next) == 0 && is_blank(node.children)) {
                continue;
            }
            const Entity entity = links_.occupant(link);
            if (!expect(is_alive(link), "a free slot has a parent or children") ||
                !expect(node.parent != 0 || (node.previous | node.next) == 0, entity,
                        " has siblings but no parent") ||
                !expect(is_sound(node.children, link, child_at), "the children of ", entity,
                        " do not form a list")) {
                return false;
            }
        }
        return true;
    }

    // A child that no root leads to is missing from its parent's list, or is in or under a cycle.
    bool check_roots() {
        std::size_t children = 0;
        std::size_t reached = 0;
        for (Link link = 0; link < links_.tree.nodes.size(); ++link) {
            if (links_.node(link).parent != 0) {
                ++children;
                continue;
            }
            for (Link at = next_in_subtree(links_.tree, link, link); at != 0; ++reached) {
                at = next_in_subtree(links_.tree, link, at);
            }
        }
        return expect(reached == children, "a child is not a descendant of any root");
    }

    [[nodiscard]] const NameHeader* header_at(NamePlace place) const noexcept {
        const PagedArray* const shelf =
            place.shelf <= NameTable::shelf_count ? links_.names.shelves[place.shelf - 1] : nullptr;
        return shelf != nullptr && place.index < shelf->size()
                   ? reinterpret_cast<const NameHeader*>(shelf->cell(place.index))
                   : nullptr;
    }

    bool check_places() {
        const NameTable& names = links_.names;
        std::size_t named = 0;
        for (Link link = 0; link < names.places.size(); ++link) {
            const NamePlace place = names.places[link];
            if (place.shelf == 0) {
                continue;
            }
            const NameHeader* const header = header_at(place);
            if (!expect(is_alive(link), "a free slot has a name") ||
                !expect(header != nullptr && header->owner == link && header->size != 0 &&
                            NameTable::shelf_for(header->size) == place.shelf - 1,
                        "the name of ", links_.occupant(link), " is not in its place") ||
                !expect(has_entry(names.index, {header->hash, link}), "the name of ",
                        links_.occupant(link), " is not in the index")) {
                return false;
            }
            ++named;
        }
        std::size_t cells = 0;
        for (const PagedArray* shelf : names.shelves) {
            cells += shelf != nullptr ? shelf->size() : 0;
        }
        return expect(cells == named && names.index.size() == named,
                      "a name is kept that no entity has");
    }

    bool check_names() {
        for (Link link = 0; link < links_.names.places.size(); ++link) {
            if (links_.names.has(link) &&
                !expect(links_.find_child(links_.node(link).parent, links_.name(link)) == link,
                        "the name of ", links_.occupant(link),
                        " is a sibling's too, or is indexed under another parent")) {
                return false;
            }
        }
        return true;
    }

    bool check_registration() {
        std::vector<const Relation*> known;
        const Relation* is_a = nullptr;
        for (const Component* component : store_.registry.all()) {
            if (component->relation != nullptr) {
                known.push_back(component->relation);
                is_a = is_inheritance(*component->origin) ? component->relation : is_a;
            }
        }
        return expect(std::ranges::equal(known, links_.relations()) && is_a == links_.is_a(),
                      "the list of relations does not match the components");
    }

    bool check_lists(const Relation& relation) {
        for (const Side side : {source_side, target_side}) {
            const auto pair_at = [&relation, side](std::uint32_t number) {
                const Pair pair = number <= relation.size() ? relation.pair(number) : Pair{};
                return Member{pair.ends[side], pair.previous[side], pair.next[side]};
            };
            std::size_t listed = 0;
            for (Link link = 0; link < relation.ends.size(); ++link) {
                const Chain& chain = relation.lists(link).of[side];
                if (!is_blank(chain) &&
                    !(expect(is_alive(link), "a free slot has pairs of ", relation.name) &&
                      expect(is_sound(chain, link, pair_at), "the pairs of ", relation.name, " at ",
                             links_.occupant(link), " do not form a list"))) {
                    return false;
                }
                listed += chain.size;
            }
            if (!expect(listed == relation.size(), "a pair of ", relation.name, " is in no list")) {
                return false;
            }
        }
        return expect(relation.values.size() == (relation.component.is_tag() ? 0 : relation.size()),
                      "the values of ", relation.name, " are out of step with its pairs");
    }

    bool check_index(const Relation& relation) {
        std::size_t indexed = 0;
        bool complete = true;
        for (std::uint32_t number = 1; number <= relation.size(); ++number) {
            if (const Pair& pair = relation.pair(number); Relation::is_indexed(pair)) {
                complete = complete && has_entry(relation.index, Relation::entry_for(pair, number));
                ++indexed;
            }
        }
        return expect(complete && relation.index.size() == indexed, "the index of ", relation.name,
                      " does not match its pairs");
    }

    bool check_pairs(const Relation& relation) {
        const RelationOptions& options = relation.options;
        bool sound = check_index(relation);
        for (std::uint32_t number = 1; sound && number <= relation.size(); ++number) {
            const auto [source, target] = relation.pair(number).ends;
            const auto is_exclusive = [&relation](Link end) {
                return relation.degree(end, source_side) == 1;
            };
            sound =
                expect(relation.find_stored(source, target) == number, links_.occupant(source),
                       " has a pair of ", relation.name, " twice") &&
                expect(!options.symmetric || source <= target, "a symmetric pair of ",
                       relation.name, " is stored the wrong way round") &&
                expect(!options.exclusive ||
                           (is_exclusive(source) && (!options.symmetric || is_exclusive(target))),
                       "an entity has several targets in ", relation.name, ", which is exclusive");
        }
        return sound;
    }

    // Takes away the entities whose bases are all gone, a generation at a time. A cycle stays.
    bool check_inheritance() {
        const Relation* const is_a = links_.is_a();
        if (is_a == nullptr) {
            return true;
        }
        std::vector<std::uint32_t> bases_left(is_a->ends.size());
        std::vector<Link> generation;
        for (Link link = 0; link < bases_left.size(); ++link) {
            bases_left[link] = is_a->degree(link, source_side);
            if (bases_left[link] == 0 && is_a->involves(link)) {
                generation.push_back(link);
            }
        }
        std::size_t pairs = 0;
        for (std::size_t depth = 0; depth < limits::inheritance_depth; ++depth) {
            for (const Link base : std::exchange(generation, {})) {
                is_a->for_each(base, target_side, [&](Link heir) {
                    ++pairs;
                    if (--bases_left[heir] == 0) {
                        generation.push_back(heir);
                    }
                });
            }
        }
        return expect(pairs == is_a->size(), "a chain of bases is a cycle, or is too long");
    }

    const LinkedStore& store_;
    const Links& links_;
};

} // namespace

Result<void> audit_links(const LinkedStore& store) {
    return LinkAudit(store).run();
}

} // namespace varve::detail
