#include <algorithm>

#include "world/instantiation.hpp"
#include "world/state.hpp"

namespace varve::detail {
namespace {

class CopyBuilder {
public:
    CopyBuilder(WorldState& world, const Blueprint& blueprint, std::size_t count)
        : world_(world),
          links_(world.links),
          blueprint_(blueprint),
          count_(count),
          is_a_(world.links.relation(world.registry.get(type_info<IsA>))),
          slots_(world.spawner.upcoming) {}

    void run(std::span<Entity> roots) {
        for (const Entity base : blueprint_.bases) {
            check_inheritance_depth(is_a_, {}, base);
        }
        Spawner::Groups groups(world_.spawner, count_, blueprint_.pieces.size(),
                               blueprint_.parts.size());
        for (const Blueprint::Piece& piece : blueprint_.pieces) {
            groups.add(blueprint_.parts_of(piece));
        }
        groups.reserve_ids();
        reserve_tree();
        reserve_pairs();

        ids_ = groups.commit();
        redirect_parts();
        for (const Blueprint::Fixup& fixup : blueprint_.part_fixups) {
            const ComponentAccess& component = *blueprint_.parts[fixup.item].type->described;
            for (std::size_t copy = 0; copy < count_; ++copy) {
                point_field(world_.write(component, id_of(fixup.piece, copy)), fixup.offset,
                            id_of(fixup.target, copy));
            }
        }
        link_pieces();
        copy_pairs();
        std::ranges::copy(ids_.first(count_), roots.begin());
    }

private:
    [[nodiscard]] Link link_of(std::uint32_t piece, std::size_t copy) const noexcept {
        return slots_[piece * count_ + copy] + 1;
    }

    [[nodiscard]] Entity id_of(std::uint32_t piece, std::size_t copy) const noexcept {
        return ids_[piece * count_ + copy];
    }

    void cover(PagedArray& map, std::uint32_t piece) const {
        for (std::size_t copy = 0; copy < count_; ++copy) {
            map.cover(link_of(piece, copy));
        }
    }

    void reserve_tree() {
        std::size_t names[NameTable::shelf_count] = {};
        std::size_t named = 0;
        for (std::uint32_t index = 0; index < blueprint_.pieces.size(); ++index) {
            if (blueprint_.pieces.size() > 1) {
                cover(links_.tree.nodes, index);
            }
            if (const std::string_view name = blueprint_.pieces[index].name; !name.empty()) {
                const std::size_t shelf = NameTable::shelf_for(name.size());
                cover(links_.names.places, index);
                links_.names.reserve(shelf, names[shelf] += count_);
                named += count_;
            }
        }
        links_.names.index.reserve(links_.names.index.size() + named);
    }

    void reserve_pairs() {
        is_a_.reserve(blueprint_.pieces.size() * count_, 0);
        for (std::uint32_t index = 0; index < blueprint_.pieces.size(); ++index) {
            cover(is_a_.ends, index);
            is_a_.ends.cover(link_to(blueprint_.bases[index]));
        }
        for (const Blueprint::PairCopy& pair : blueprint_.pairs) {
            cover(pair.relation->ends, pair.piece);
            if (pair.target != Blueprint::none) {
                cover(pair.relation->ends, pair.target);
            }
        }
        for (Relation* relation : links_.relations()) {
            const auto each = static_cast<std::size_t>(
                std::ranges::count(blueprint_.pairs, relation, &Blueprint::PairCopy::relation));
            relation->reserve(each * count_, each * count_);
        }
    }

    void link_pieces() noexcept {
        Tree& tree = links_.tree;
        for (std::uint32_t index = 0; index < blueprint_.pieces.size(); ++index) {
            const Blueprint::Piece& piece = blueprint_.pieces[index];
            for (std::size_t copy = 0; copy < count_; ++copy) {
                const Link link = link_of(index, copy);
                if (index != 0) {
                    const Link parent = link_of(piece.parent, copy);
                    tree.place(link, parent, tree.nodes[parent].children.last);
                }
                if (!piece.name.empty()) {
                    links_.names.set(link, piece.name);
                }
                is_a_.append(link, link_to(blueprint_.bases[index]));
            }
        }
    }

    void redirect_parts() noexcept {
        for (std::uint32_t index = 0; index < blueprint_.pieces.size(); ++index) {
            for (const Part& part : blueprint_.parts_of(blueprint_.pieces[index])) {
                const TypeInfo& type = *part.type;
                if (!has_declared_entities(type)) {
                    continue;
                }
                for (std::size_t copy = 0; copy < count_; ++copy) {
                    redirect(type, world_.write(*type.described, id_of(index, copy)), copy);
                }
            }
        }
    }

    void redirect(const TypeInfo& type, void* value, std::size_t copy) const {
        blueprint_.redirect(type, value, [&](std::uint32_t piece) { return id_of(piece, copy); });
    }

    void copy_pairs() noexcept {
        for (const Blueprint::PairCopy& pair : blueprint_.pairs) {
            for (std::size_t copy = 0; copy < count_; ++copy) {
                const Link target = pair.target != Blueprint::none ? link_of(pair.target, copy)
                                                                   : link_to(pair.outsider);
                void* const value = pair.relation->append(link_of(pair.piece, copy), target);
                copy_bytes(value, pair.value, pair.relation->component.type.size);
                redirect(pair.relation->component.type, value, copy);
                for (const Blueprint::Fixup& fixup : blueprint_.fixups_of(pair)) {
                    point_field(value, fixup.offset, id_of(fixup.target, copy));
                }
            }
        }
    }

    WorldState& world_;
    Links& links_;
    const Blueprint& blueprint_;
    std::size_t count_;
    Relation& is_a_;
    const Vector<std::uint32_t>& slots_;
    std::span<const Entity> ids_;
};

} // namespace

bool can_build_directly(const WorldState& world, const Blueprint& blueprint) {
    // Only plain data is sure to be redirected without a failure, once the rows are in place.
    const auto needs_staging = [](const Part& part) {
        return part.type->described->observed ||
               (part.type->lifecycle.copy != nullptr && has_declared_entities(*part.type));
    };
    const auto needs_care = [](const Blueprint::PairCopy& pair) {
        const Component& component = pair.relation->component;
        return component.observed || !is_mere_bytes(component.type);
    };
    return !world.access(type_info<IsA>).observed &&
           std::ranges::none_of(blueprint.parts, needs_staging) &&
           std::ranges::none_of(blueprint.pairs, needs_care);
}

void build_copies(WorldState& world, const Blueprint& blueprint, std::span<Entity> roots) {
    const Scoped moving(world.phase, Phase::moving);
    CopyBuilder(world, blueprint, roots.size()).run(roots);
    world.settle();
}

} // namespace varve::detail
