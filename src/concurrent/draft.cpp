// A transaction's life, and its verbs on components.
#include "concurrent/draft.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "concurrent/draft_scan.hpp"

namespace varve::detail {

Draft::Draft(SharedState& shared) noexcept
    : Tethered(shared.world.tethers),
      state(shared),
      view(shared.world.allocator.commands, shared.published),
      start(shared.journal.open()) {}

Draft::~Draft() {
    end();
}

void Draft::dispose() noexcept {
    state.world.allocator.commands.dispose(this);
}

void Draft::end() noexcept {
    is_active = false;
    if (holds_ids_) {
        const Session session(state, LatchMode::sole);
        EntityIndex& index = state.world.index;
        for (const DraftPatch& patch : view.patches) {
            if (patch.is_new) {
                index.bury(patch.entity);
            }
        }
        for (const StagedBatch& batch : view.batches) {
            for (const Entity entity : std::span(batch.ids).subspan(batch.spawned)) {
                index.bury(entity);
            }
        }
        forget_ids();
    }
    stop_reading();
    view.clear();
}

void Draft::forget_ids() noexcept {
    if (std::exchange(holds_ids_, false)) {
        --state.world.id_holders;
        unhold(passed_);
        release_memory(passed_);
    }
}

void Draft::stop_reading() noexcept {
    if (view.version) {
        state.journal.close(start);
        view.version = {};
    }
}

void Draft::check_active() const {
    if (!is_active) [[unlikely]] {
        fail(Errc::detached, "the transaction has ended: it was committed or rolled back. Begin a "
                             "new one.");
    }
}

void Draft::check_idle(std::string_view verb) const {
    if (scans != 0 || is_changing_) {
        fail(scans != 0 ? Errc::iterating : Errc::reentered, "cannot ", verb,
             " a transaction from a callback or a constructor that it is running. Do it "
             "afterwards.");
    }
}

Scoped<bool> Draft::begin_change() {
    check_active();
    if (is_changing_) [[unlikely]] {
        fail(Errc::reentered, "cannot change a transaction from a constructor or a destructor that "
                              "it is running. Do it afterwards.");
    }
    return {is_changing_, true};
}

std::uint32_t Draft::index_to_write(const TypeInfo& type) const {
    if (!type.copyable || !type.movable) [[unlikely]] {
        fail(Errc::invalid_component, "cannot write ", type.name,
             " in a transaction, which has to copy and move it. Make it transient, and use the "
             "SharedWorld.");
    }
    return view.version->index_of(type);
}

Shared<Value> Draft::make_value(const TypeInfo& type, const Source& source,
                                std::size_t index) const {
    return Value::make(view.version->archive, type, source, index);
}

void Draft::fail_missing(const char* verb, Entity entity, const TypeInfo& type) const {
    const std::uint32_t index = view.version->index_of(type);
    const std::string_view name =
        index != Layout::none ? view.version->image().layout->types[index].info.name : type.name;
    if (!view.alive(entity)) {
        fail(Errc::dead_entity, "cannot ", verb, " ", name, " on ", entity,
             ": it is not alive in this transaction. Check with alive.");
    }
    if (view.see(entity, type, index)) {
        fail(Errc::missing_component, "cannot change ", name, " on ", entity,
             ": it shares the value of its prefab. Give it one of its own with set.");
    }
    fail(Errc::missing_component, "cannot ", verb, " ", name, " on ", entity,
         ": it has no such component in this transaction. Check with has or try_get, or add it "
         "with set.");
}

Edit& Draft::edit_of(DraftPatch& patch, const TypeInfo& type, Found before) noexcept {
    if (Edit* const known = find_edit(patch.edits, type)) {
        return *known;
    }
    return patch.edits.emplace_back(Edit{&type, {}, presence_of(before), presence_of(before)});
}

// A value that is there keeps its address, as references to it may be out.
void Draft::give(Edit& edit, Shared<Value> value) noexcept {
    if (edit.value) {
        edit.value->take_from(*value);
    } else {
        edit.value = std::move(value);
    }
    edit.gives = true;
}

const void* Draft::read(Entity entity, const TypeInfo& type, const char* verb) const {
    const void* const value = view.see(entity, type, view.version->index_of(type)).value;
    if (value == nullptr && verb != nullptr) [[unlikely]] {
        fail_missing(verb, entity, type);
    }
    return value;
}

void* Draft::write(Entity entity, const TypeInfo& type, const char* verb) {
    const auto changing = begin_change();
    const Found found = view.find(entity, type, index_to_write(type));
    if (!found && verb != nullptr) [[unlikely]] {
        fail_missing(verb, entity, type);
    }
    if (!found || type.size == 0) {
        return const_cast<void*>(found.value);
    }
    DraftPatch& patch = view.prepare(entity);
    if (const Edit* const known = find_edit(patch.edits, type); known != nullptr && known->gives) {
        return known->value->data();
    }
    Shared<Value> copy = make_value(type, {found.value});
    Edit& edit = edit_of(patch, type, found);
    give(edit, std::move(copy));
    return edit.value->data();
}

void Draft::put(Entity entity, const TypeInfo& type, const Source& source, Put mode) {
    const auto changing = begin_change();
    const std::uint32_t index = index_to_write(type);
    const Found found = view.find(entity, type, index);
    if (!found && (mode == Put::assign || !view.alive(entity))) [[unlikely]] {
        fail_missing(mode == Put::set ? "set" : mode == Put::add ? "add" : "assign", entity, type);
    }
    if (found && mode == Put::add) {
        if (found.disabled) {
            edit_of(view.prepare(entity), type, found).presence = Presence::enabled;
        }
        return;
    }
    const Found shared = mode == Put::add ? view.see(entity, type, index) : Found{};
    Shared<Value> value = make_value(type, shared ? Source{shared.value} : source);
    const Vector<Entity> prefabs =
        is_prefab_tag(type) ? prepare_prefabs({&entity, 1}) : Vector<Entity>();
    Edit& edit = edit_of(view.prepare(entity), type, found);
    give(edit, std::move(value));
    edit.sets = mode != Put::add || (edit.before != Presence::absent && type.size != 0);
    edit.presence = mode == Put::assign ? edit.presence : Presence::enabled;
    tag_prefabs(prefabs);
}

// Rows of a batch that are written in their own order are overwritten where they wait.
bool Draft::try_set_staged(std::span<const Entity> ids, const Part& part) {
    const DraftView::StagedRow at = view.staged(ids.front().index());
    const auto is_patched = [this](Entity entity) { return view.patch_at(entity.index()); };
    return at && ids.size() <= at.batch->ids.size() - at.row &&
           std::ranges::equal(ids, std::span(at.batch->ids).subspan(at.row, ids.size())) &&
           (view.patches.empty() || std::ranges::none_of(ids, is_patched)) &&
           at.batch->try_write(at.row, ids.size(), part);
}

void Draft::set_batch(std::span<const Entity> ids, const Part& part) {
    const auto changing = begin_change();
    const TypeInfo& type = *part.type;
    check_length(part, ids.size());
    const std::uint32_t index = index_to_write(type);
    if (ids.empty() || try_set_staged(ids, part)) {
        return;
    }
    for (const Entity entity : ids) {
        if (!view.alive(entity)) {
            fail_missing("set", entity, type);
        }
    }
    const Vector<Entity> prefabs = is_prefab_tag(type) ? prepare_prefabs(ids) : Vector<Entity>();
    Vector<Shared<Value>> values(view.scratch());
    values.reserve(ids.size());
    for (const Entity entity : ids) {
        view.prepare(entity);
        values.push_back(make_value(type, part.source, values.size()));
    }
    for (std::size_t at = 0; at < ids.size(); ++at) {
        Edit& edit = edit_of(view.patches[view.patch_index(ids[at].index())], type,
                             view.find(ids[at], type, index));
        give(edit, std::move(values[at]));
        edit.sets = true;
        edit.presence = Presence::enabled;
    }
    tag_prefabs(prefabs);
}

bool Draft::remove(Entity entity, const TypeInfo& type) {
    return remove_batch({&entity, 1}, type) != 0;
}

std::size_t Draft::remove_batch(std::span<const Entity> ids, const TypeInfo& type) {
    const auto changing = begin_change();
    const std::uint32_t index = view.version->index_of(type);
    for (const Entity entity : ids) {
        if (view.find(entity, type, index)) {
            view.prepare(entity);
        }
    }
    std::size_t count = 0;
    for (const Entity entity : ids) {
        if (const Found found = view.find(entity, type, index)) {
            Edit& edit = edit_of(view.patches[view.patch_index(entity.index())], type, found);
            edit.presence = Presence::absent;
            edit.gives = edit.sets = false;
            ++count;
        }
    }
    return count;
}

std::size_t Draft::clear(const TypeInfo& type) {
    // A snapshot cannot be searched for a type that was described at run time.
    const TermSpec terms[] = {{&type_info<Disabled>, Use::optional_read},
                              {&type_info<Prefab>, Use::optional_read},
                              {&type, Use::present}};
    Vector<Entity> ids(view.scratch());
    scan_draft(*this, std::span(terms).first(type.module != nullptr ? 3 : 2), &ids,
               [](void* found, const Runs& runs) {
                   static_cast<Vector<Entity>*>(found)->push_back(*runs.entities[0]);
               });
    return remove_batch(ids, type);
}

void Draft::toggle(Entity entity, const TypeInfo& type, Switch to) {
    const auto changing = begin_change();
    const Found found = view.find(entity, type, view.version->index_of(type));
    if (!found) {
        fail_missing(to == Switch::on ? "enable" : "disable", entity, type);
    }
    edit_of(view.prepare(entity), type, found).presence =
        to == Switch::on ? Presence::enabled : Presence::disabled;
}

bool Draft::owns(Entity entity, const TypeInfo& type) {
    return static_cast<bool>(view.find(entity, type, view.version->index_of(type)));
}

bool Draft::enabled(Entity entity, const TypeInfo& type) {
    return presence_of(view.see(entity, type, view.version->index_of(type))) == Presence::enabled;
}

// A type that is new to the world is registered here, as it needs an id.
std::vector<ComponentValue> Draft::components(Entity entity) {
    std::vector<ComponentValue> values;
    const Layout& layout = *view.version->image().layout;
    for (std::uint32_t index = 0; index < layout.types.size(); ++index) {
        const ComponentId id = layout.types[index].id;
        if (const Found found = view.find(entity, *view.version->origin_of(id), index)) {
            values.push_back({id, found.value});
        }
    }
    view.for_each_written_type(entity, [&](const TypeInfo& type) {
        const Found found = view.find(entity, type, Layout::none);
        const auto is_listed = [&](ComponentId id) {
            return std::ranges::count(values, id, &ComponentValue::id) != 0;
        };
        if (found && view.version->index_of(type) == Layout::none) {
            if (const ComponentId id = state.editor.register_type(type, nullptr); !is_listed(id)) {
                values.push_back({id, found.value});
            }
        }
    });
    return values;
}

const TypeInfo& Draft::origin_of(ComponentId id) {
    const TypeInfo* const known = view.version->origin_of(id);
    return known != nullptr ? *known : state.editor.origin_of(id);
}

} // namespace varve::detail
