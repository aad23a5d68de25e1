// The verbs of Hierarchy and Names.
#include <varve/hierarchy.hpp>
#include <varve/names.hpp>

#include <algorithm>

#include "base/fail.hpp"
#include "world/rules.hpp"
#include "world/state.hpp"

namespace varve {
namespace {

using detail::check_alive;
using detail::CommandBuffer;
using detail::link_to;
using detail::Op;
using detail::state_of;
using detail::state_to_write;
using detail::WorldState;

// No observer hears of these edits, and no user code runs.
template <class Edit>
VARVE_INLINE void edit_links(WorldState& world, const char* verb, Edit edit) {
    if (world.changing()) [[unlikely]] {
        detail::check_not_changing(world, verb);
    }
    detail::OnExit undo([&world] { world.editor.roll_back(); });
    edit(world.editor);
    undo.dismiss();
    world.editor.commit();
}

bool is_prefab(const WorldState& world, Entity entity) {
    return world.has(detail::type_info<Prefab>, entity);
}

// The subtree's entities are in a list of their own, as observers may start another such call.
template <class Change>
void change_subtree(WorldState& world, const char* verb, Entity root, Change change) {
    check_alive(world, verb, root);
    detail::Vector<Entity> subtree(&world.allocator.scratch);
    world.links.add_subtree(link_to(root), subtree);
    change(subtree);
}

} // namespace

Hierarchy::Hierarchy(detail::Lookup& world) noexcept
    : HierarchyView(state_of(world).links), world_(&world) {}

void Hierarchy::attach(Entity child, Entity parent) {
    attach_batch({&child, 1}, parent);
}

void Hierarchy::attach_before(Entity child, Entity sibling) {
    WorldState& world = state_to_write(*world_, "attach an entity");
    check_alive(world, "attach", child);
    check_alive(world, "attach a sibling before", sibling);
    if (is_prefab(world, parent(sibling))) {
        detail::apply_at_once(world, [&](CommandBuffer& buffer) {
            buffer.push_link(Op::attach_before, child, sibling);
        });
        return;
    }
    edit_links(world, "attach an entity",
               [&](detail::LinkEditor& editor) { editor.attach_before(child, sibling); });
}

bool Hierarchy::detach(Entity child) {
    return detach_batch({&child, 1}) != 0;
}

void Hierarchy::attach_batch(std::span<const Entity> children, Entity parent) {
    WorldState& world = state_to_write(*world_, "attach an entity");
    check_alive(world, "attach a child to", parent);
    for (const Entity child : children) {
        check_alive(world, "attach", child);
    }
    if (is_prefab(world, parent)) [[unlikely]] {
        detail::apply_at_once(world, [&](CommandBuffer& buffer) {
            for (const Entity child : children) {
                buffer.push_link(Op::attach, child, parent);
            }
        });
        return;
    }
    edit_links(world, "attach an entity", [&](detail::LinkEditor& editor) {
        for (const Entity child : children) {
            editor.attach(child, parent);
        }
    });
}

std::size_t Hierarchy::detach_batch(std::span<const Entity> children) {
    WorldState& world = state_to_write(*world_, "detach an entity");
    std::size_t count = 0;
    edit_links(world, "detach an entity", [&](detail::LinkEditor& editor) {
        for (const Entity child : children) {
            count += world.entities.find(child) && editor.detach(child) ? 1U : 0U;
        }
    });
    return count;
}

void Hierarchy::reorder(Entity parent, std::span<const Entity> order) {
    WorldState& world = state_to_write(*world_, "reorder children");
    check_alive(world, "reorder the children of", parent);
    for (const Entity child : order) {
        check_alive(world, "reorder", child);
    }
    edit_links(world, "reorder children",
               [&](detail::LinkEditor& editor) { editor.reorder(parent, order); });
}

void Hierarchy::disable_subtree(Entity root) {
    change_subtree(state_to_write(*world_, "disable a subtree"), "disable the subtree of", root,
                   [this](std::span<const Entity> subtree) {
                       detail::set_batch(*world_, subtree, detail::part_of(Disabled{}));
                   });
}

void Hierarchy::enable_subtree(Entity root) {
    change_subtree(state_to_write(*world_, "enable a subtree"), "enable the subtree of", root,
                   [this](std::span<const Entity> subtree) {
                       detail::remove_batch(*world_, subtree, detail::type_info<Disabled>);
                   });
}

Names::Names(detail::Lookup& world) noexcept : NamesView(state_of(world).links), world_(&world) {}

void Names::set(Entity entity, std::string_view name) {
    WorldState& world = state_to_write(*world_, "name an entity");
    check_alive(world, "name", entity);
    detail::check_name(entity, name);
    edit_links(world, "name an entity",
               [&](detail::LinkEditor& editor) { editor.rename(entity, name); });
}

void Names::set_batch(std::span<const Entity> entities, std::span<const std::string_view> names) {
    WorldState& world = state_to_write(*world_, "name an entity");
    if (entities.size() != names.size()) {
        detail::fail(Errc::invalid_batch, "cannot give ", names.size(), " names to ",
                     entities.size(), " entities. Give one name for each.");
    }
    // The names may be views of the world's own, which the first renaming can move.
    detail::Vector<char> letters(&world.allocator.scratch);
    for (std::size_t at = 0; at != entities.size(); ++at) {
        check_alive(world, "name", entities[at]);
        detail::check_name(entities[at], names[at]);
        letters.insert(letters.end(), names[at].begin(), names[at].end());
    }
    edit_links(world, "name an entity", [&](detail::LinkEditor& editor) {
        constexpr std::size_t ahead = 16;
        detail::HashIndex& index = world.links.names.index;
        index.reserve(index.size() + entities.size());
        std::size_t fetched = 0;
        const char* next_to_fetch = letters.data();
        const char* next = letters.data();
        for (std::size_t at = 0; at != entities.size(); next += names[at++].size()) {
            for (; fetched != std::min(at + ahead, entities.size()); ++fetched) {
                const std::string_view name(next_to_fetch, names[fetched].size());
                index.prefetch(detail::NameTable::hash_of(
                    world.links.node(link_to(entities[fetched])).parent, name));
                next_to_fetch += name.size();
            }
            editor.rename(entities[at], {next, names[at].size()});
        }
    });
}

bool Names::remove(Entity entity) {
    WorldState& world = state_to_write(*world_, "remove a name");
    const bool named = !get(entity).empty();
    if (named) {
        edit_links(world, "remove a name",
                   [&](detail::LinkEditor& editor) { editor.rename(entity, {}); });
    }
    return named;
}

} // namespace varve
