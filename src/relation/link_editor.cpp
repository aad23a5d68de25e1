#include "relation/link_editor.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace varve::detail {
namespace {

// The most steps that a chain of pairs takes from `link`. The recursion is bounded by
// `limits::inheritance_depth`.
std::size_t longest_chain(const Relation& is_a, Link link, Side side) noexcept {
    std::size_t longest = 0;
    is_a.for_each(link, side, [&](Link next) {
        longest = std::max(longest, longest_chain(is_a, next, side) + 1);
    });
    return longest;
}

// The bases that a search from `link` looks at, once for each way that leads to them.
std::size_t count_bases(const Relation& is_a, Link link) noexcept {
    std::size_t count = 0;
    search_bases(is_a, link, [&count](Link) { return ++count > limits::inherited_bases; });
    return count;
}

} // namespace

LinkEditor::LinkEditor(LinkedStore& store) noexcept
    : store_(store),
      links_(store.links),
      moves_(&store.allocator.scratch),
      renames_(&store.allocator.scratch),
      pair_edits_(&store.allocator.scratch),
      expected_(store.allocator.scratch),
      memory_(store.allocator.scratch) {}

std::string LinkEditor::label(Entity entity) const {
    const std::string_view name = knows(entity) ? links_.name(link_to(entity)) : "";
    return name.empty() ? text_of(entity) : text_of(entity, " \"", name, "\"");
}

void LinkEditor::attach(Entity child, Entity parent) {
    const Link last = links_.node(link_to(parent)).children.last;
    if (last != link_to(child)) {
        move(child, parent, last);
    }
}

void LinkEditor::attach_before(Entity child, Entity sibling) {
    const TreeNode next = links_.node(link_to(sibling));
    if (next.parent == 0) {
        fail(Errc::invalid_link, "cannot attach ", label(child), " before ", label(sibling),
             ": that has no parent, and roots have no order. Use attach.");
    }
    if (child != sibling && next.previous != link_to(child)) {
        move(child, entity_at(next.parent), next.previous);
    }
}

bool LinkEditor::detach(Entity child) {
    const bool attached = links_.node(link_to(child)).parent != 0;
    if (attached) {
        move(child, {}, 0);
    }
    return attached;
}

// Each child goes to the back in turn, so one that is named twice leaves another at the front.
void LinkEditor::reorder(Entity parent, std::span<const Entity> order) {
    const auto refuse = [&](const std::string& reason) {
        fail(Errc::invalid_link, "cannot reorder the children of ", label(parent), ": ", reason,
             ". List each of them exactly once.");
    };
    for (const Entity child : order) {
        if (!knows(child) || links_.node(link_to(child)).parent != link_to(parent)) {
            refuse(label(child) + " is not one of them");
        }
        attach(child, parent);
    }
    const Chain children = links_.node(link_to(parent)).children;
    if (children.size != order.size()) {
        refuse(text_of("it has ", children.size, ", and the list has ", order.size()));
    }
    Link at = children.first;
    for (const Entity child : order) {
        if (std::exchange(at, links_.node(at).next) != link_to(child)) {
            refuse(label(entity_at(children.first)) + " is missing, and another is repeated");
        }
    }
}

void LinkEditor::rename(Entity entity, std::string_view name) {
    NameTable& names = links_.names;
    const Link link = link_to(entity);
    if (names.get(link) == name) {
        return;
    }
    if (!name.empty()) {
        if (const Link parent = links_.node(link).parent; names.find(parent, name) != 0) {
            fail_namesake(text_of("name ", entity, " \"", name, "\""), parent, name);
        }
        names.places.cover(link);
        names.reserve(NameTable::shelf_for(name.size()), 1);
        names.index.reserve(names.index.size() + 1);
    }
    renames_.push_back({link, keep(name), keep(names.get(link))});
    flip(renames_.back());
}

void LinkEditor::relate(Relation& relation, Entity source, Entity target, void*& value, Put mode) {
    Link ends[2] = {link_to(source), link_to(target)};
    if (relation.options.symmetric && ends[target_side] < ends[source_side]) {
        std::swap(ends[source_side], ends[target_side]);
    }
    PairEdit edit{.relation = &relation,
                  .ends = {ends[source_side], ends[target_side]},
                  .source = &value,
                  .sets = mode == Put::set};
    if (relation.find_stored(ends[source_side], ends[target_side]) != 0) {
        if (edit.sets) {
            edit.kind = PairEdit::Kind::overwritten;
            edit.spare = spare_for(relation);
            flip(pair_edits_.emplace_back(edit));
        }
        return;
    }
    if (&relation == links_.is_a()) [[unlikely]] {
        check_bases(relation, source, target);
    }
    if (relation.options.exclusive) {
        unrelate_all(relation, link_to(source), source_side);
        unrelate_all(relation, relation.options.symmetric ? link_to(target) : 0, source_side);
    }
    relation.ends.cover(ends[source_side]);
    relation.ends.cover(ends[target_side]);
    relation.reserve(1, 1);
    edit.spare = value;
    pair_edits_.push_back(edit);
    void* const cell = relation.append(ends[source_side], ends[target_side]);
    if (value != nullptr) {
        relocate(relation.component.type, cell, value);
    }
}

std::size_t LinkEditor::unrelate(Relation& relation, Entity source, Entity target) {
    const std::uint32_t number = relation.find(link_to(source), link_to(target));
    if (number != 0) {
        remove_pair(relation, number);
    }
    return number != 0 ? 1 : 0;
}

std::size_t LinkEditor::unrelate_all(Relation& relation, Link entity, Side side) {
    std::size_t count = 0;
    for (; relation.first(entity, side) != 0; ++count) {
        remove_pair(relation, relation.first(entity, side));
    }
    return count;
}

// By slot, because observers hear of the pairs in this order.
std::size_t LinkEditor::unrelate_all(Relation& relation) {
    std::size_t count = 0;
    for (Link link = 1; relation.size() != 0; ++link) {
        count += unrelate_all(relation, link, source_side);
    }
    return count;
}

void LinkEditor::undo() noexcept {
    const auto backwards = [this](auto& log) {
        std::for_each(log.rbegin(), log.rend(), [this](auto& record) { this->flip(record); });
    };
    if (!idle() && !std::exchange(undone_, true)) {
        backwards(moves_);
        backwards(renames_);
        backwards(pair_edits_);
    }
}

void LinkEditor::redo() noexcept {
    const auto forwards = [this](auto& log) {
        std::ranges::for_each(log, [this](auto& record) { this->flip(record); });
    };
    if (std::exchange(undone_, false)) {
        forwards(moves_);
        forwards(renames_);
        forwards(pair_edits_);
    }
}

void LinkEditor::commit() noexcept {
    redo();
    for (const PairEdit& edit : pair_edits_) {
        if (edit.kind == PairEdit::Kind::added) {
            *edit.source = nullptr;
        } else if (edit.kind == PairEdit::Kind::removed) {
            destroy(edit.relation->component.type, edit.spare);
        }
    }
    forget();
}

void LinkEditor::roll_back() noexcept {
    undo();
    forget();
}

void LinkEditor::release() noexcept {
    release_memory(moves_);
    release_memory(renames_);
    release_memory(pair_edits_);
    expected_.release();
    memory_.release();
}

void LinkEditor::move(Entity child, Entity parent, Link previous) {
    Tree& tree = links_.tree;
    const Move move{link_to(child), link_to(parent), previous};
    if (tree.node(move.child).parent != move.parent) {
        if (tree.contains(move.child, move.parent)) {
            fail(Errc::cycle, "cannot attach ", label(child), " to ", label(parent),
                 ": it would be its own ancestor, which is a cycle. Detach the new parent first.");
        }
        if (const std::string_view name = links_.name(move.child);
            !name.empty() && links_.find_child(move.parent, name) != 0) {
            fail_namesake(parent ? "attach " + label(child) + " to " + label(parent)
                                 : "detach " + label(child),
                          move.parent, name);
        }
    }
    tree.nodes.cover(move.child);
    if (parent) {
        tree.nodes.cover(move.parent);
    }
    flip(moves_.emplace_back(move));
}

void LinkEditor::check_bases(const Relation& is_a, Entity entity, Entity base) const {
    const Link link = link_to(entity);
    if (entity == base ||
        search_bases(is_a, link_to(base), [link](Link above) { return above == link; })) {
        fail(Errc::cycle, label(entity), " cannot inherit from ", label(base),
             ": it would be its own base, which is a cycle.");
    }
    check_inheritance_depth(is_a, entity, base);
}

void check_inheritance_depth(const Relation& is_a, Entity entity, Entity base) {
    if (count_bases(is_a, link_to(entity)) + count_bases(is_a, link_to(base)) >=
        limits::inherited_bases) {
        fail(Errc::limit_reached, "cannot inherit from ", base, ": an entity has at most ",
             limits::inherited_bases,
             " bases, counting theirs, once for each way to them. Use fewer.");
    }
    if (longest_chain(is_a, link_to(entity), target_side) +
            longest_chain(is_a, link_to(base), source_side) >=
        limits::inheritance_depth) {
        fail(Errc::limit_reached, "cannot inherit from ", base, ": a chain of bases has at most ",
             limits::inheritance_depth, " steps. Make the variant from an earlier base.");
    }
}

void LinkEditor::fail_namesake(std::string_view what, Link parent, std::string_view name) const {
    fail(Errc::duplicate_name, "cannot ", what, ": ",
         label(entity_at(links_.find_child(parent, name))),
         parent != 0 ? " already has that name among the children of " + label(entity_at(parent))
                     : std::string(" already has that name among the roots"),
         ". Rename one of them.");
}

std::string_view LinkEditor::keep(std::string_view name) {
    if (name.empty()) {
        return {};
    }
    auto* const copy = static_cast<char*>(memory_.allocate(name.size(), 1));
    return {copy, name.copy(copy, name.size())};
}

void* LinkEditor::spare_for(const Relation& relation) {
    const TypeInfo& type = relation.component.type;
    return type.size != 0 ? memory_.allocate(type.size, type.alignment) : nullptr;
}

void LinkEditor::remove_pair(Relation& relation, std::uint32_t number) {
    const Pair& pair = relation.pair(number);
    flip(pair_edits_.emplace_back(PairEdit{.relation = &relation,
                                           .ends = {pair.ends[source_side], pair.ends[target_side]},
                                           .spare = spare_for(relation),
                                           .kind = PairEdit::Kind::removed}));
}

void LinkEditor::flip(Move& move) noexcept {
    const TreeNode before = links_.node(move.child);
    links_.tree.place(move.child, move.parent, move.previous);
    if (before.parent != move.parent && links_.names.has(move.child)) {
        links_.names.reindex(move.child);
    }
    move = {move.child, before.parent, before.previous};
}

void LinkEditor::flip(Rename& rename) noexcept {
    std::swap(rename.other, rename.current);
    links_.names.set(rename.link, rename.current);
}

void LinkEditor::flip(PairEdit& edit) noexcept {
    Relation& relation = *edit.relation;
    const auto move_value = [&](void* to, void* from) {
        if (!relation.component.is_tag()) {
            relocate(relation.component.type, to, from);
        }
    };
    const auto [source, target] = edit.ends;
    const std::uint32_t number = relation.find_stored(source, target);
    if (edit.kind == PairEdit::Kind::overwritten) {
        move_value(edit.spare, relation.edit_value(number));
        move_value(relation.edit_value(number), *edit.source);
        move_value(*edit.source, edit.spare);
    } else if (number != 0) {
        for (const Side side : {source_side, target_side}) {
            const std::uint32_t previous = relation.pair(number).previous[side];
            edit.after[side] = previous != 0 ? relation.pair(previous).ends[opposite(side)] : 0;
        }
        move_value(edit.spare, relation.edit_value(number));
        relation.erase(number);
    } else {
        move_value(relation.insert(source, target,
                                   {relation.find_stored(source, edit.after[source_side]),
                                    relation.find_stored(edit.after[target_side], target)}),
                   edit.spare);
    }
}

void LinkEditor::forget() noexcept {
    if (!renames_.empty() || !pair_edits_.empty()) {
        memory_.reset();
    }
    moves_.clear();
    renames_.clear();
    pair_edits_.clear();
    expected_.clear();
    undone_ = false;
}

} // namespace varve::detail
