#include "world/command_buffer.hpp"

#include <algorithm>
#include <memory>
#include <new>

#include <varve/limits.hpp>

#include "base/fail.hpp"
#include "base/scope.hpp"
#include "storage/permit.hpp"
#include "type/description.hpp"

namespace varve::detail {

CommandBuffer::CommandBuffer(QueryHost& host) noexcept
    : Tethered(host.tethers),
      world(host),
      commands(&host.allocator.commands),
      values(host.allocator.commands),
      blueprint(host, host.allocator.commands) {}

CommandBuffer::~CommandBuffer() {
    discard();
    if (held_ != nullptr) {
        world.allocator.commands.dispose(held_);
    }
}

void CommandBuffer::dispose() noexcept {
    world.allocator.commands.dispose(this);
}

const Component& CommandBuffer::component(ComponentId id) const {
    const Entered entered(sharing);
    return world.registry.at(id);
}

Callback* CommandBuffer::stage(const Closure& closure) {
    void* const memory = values.allocate(sizeof(Callback), alignof(Callback));
    void* const object = stage(*closure.type, closure.source);
    return ::new (memory) Callback{closure.type, object, closure.call, {}};
}

template <class T>
const T* CommandBuffer::keep(std::span<const T> items) {
    auto* const copy = static_cast<T*>(values.allocate(items.size_bytes() + 1, alignof(T)));
    std::uninitialized_copy(items.begin(), items.end(), copy);
    return copy;
}

LinkArguments& CommandBuffer::push_link(Op op, Entity entity, Entity other,
                                        const TypeInfo* relation) {
    reserve(1);
    auto* const arguments = ::new (values.allocate(sizeof(LinkArguments), alignof(LinkArguments)))
        LinkArguments{other, nullptr, {}, {}};
    push(op, entity, relation, arguments);
    has_links = true;
    return *arguments;
}

void CommandBuffer::push_name(Entity entity, std::string_view name) {
    check_idle();
    const char* const copy = keep<char>(name);
    push_link(Op::rename, entity, {}).name = {copy, name.size()};
}

void CommandBuffer::push_order(Entity parent, std::span<const Entity> order) {
    check_idle();
    const Entity* const copy = keep(order);
    push_link(Op::reorder, parent, {}).order = {copy, order.size()};
}

void CommandBuffer::push_pair(Op op, Entity source, Entity target, const TypeInfo& relation,
                              const Source& value) {
    check_idle();
    Attempt attempt(*this);
    LinkArguments& arguments = push_link(op, source, target, &relation);
    arguments.value = stage(relation, value);
    attempt.keep();
}

std::span<const Entity> CommandBuffer::hold_ids(std::size_t count) {
    const Entered entered(sharing);
    if (is_private) {
        world.index.reserve(count);
    }
    if (id_source == nullptr) {
        check_unguarded(world, "spawn through a captured Commands");
    }
    Vector<Entity>& held = own_ids();
    const std::size_t start = held.size();
    make_room(held, start + count);
    // If the world runs out of ids part-way, it gets back the ones that this call took.
    OnExit undo([&] { give_back_ids(held.size() - start); });
    while (held.size() != start + count) {
        held.push_back(world.guarded ? id_source->take() : world.index.hold());
    }
    undo.dismiss();
    count_as_holder(!held.empty());
    return std::span(held).subspan(start);
}

void CommandBuffer::give_back_ids(std::size_t count) noexcept {
    const Entered entered(sharing);
    Vector<Entity>& held = held_->ids;
    if_memory_allows([&] {
        Vector<Entity> taken(held.end() - static_cast<std::ptrdiff_t>(count), held.end(),
                             held.get_allocator());
        auto* const returned = world.allocator.commands.create<HeldIds>(world.allocator.commands);
        returned->ids.swap(taken);
        world.index.abandon(returned);
    });
    held.resize(held.size() - count);
    count_as_holder(!held.empty());
}

void CommandBuffer::count_as_holder(bool holds) noexcept {
    if (sharing != nullptr && holds != std::exchange(is_counted_, holds)) [[unlikely]] {
        holds ? ++world.id_holders : --world.id_holders;
    }
}

void CommandBuffer::issue_ids(std::size_t first, std::span<Entity> ids) {
    std::ranges::copy(hold_ids(ids.size()), ids.begin());
    std::size_t issued = 0;
    for (Command& command : std::span(commands).subspan(first)) {
        issued += command.op == Op::spawn ? 1 : 0;
        command.entity = ids[issued - 1];
    }
}

void CommandBuffer::take_commands(CommandBuffer& other) {
    reserve(other.commands.size());
    if (!other.held_ids().empty()) {
        Vector<Entity>& held = own_ids();
        held.insert(held.end(), other.held_->ids.begin(), other.held_->ids.end());
        other.held_->ids.clear();
    }
    commands.insert(commands.end(), other.commands.begin(), other.commands.end());
    other.commands.clear();
    has_links = has_links || other.has_links;
    has_clears = has_clears || other.has_clears;
    has_objects = has_objects || other.has_objects;
}

Vector<Entity>& CommandBuffer::own_ids() {
    if (held_ == nullptr) {
        held_ = world.allocator.commands.create<HeldIds>(world.allocator.commands);
    }
    return held_->ids;
}

void CommandBuffer::discard() noexcept {
    const Entered entered(held_ids().empty() ? nullptr : sharing);
    if (is_private) {
        for (const Entity entity : held_ids()) {
            world.index.unhold(entity);
        }
    } else if (held_ != nullptr && !held_->ids.empty()) {
        world.index.abandon(std::exchange(held_, nullptr));
    }
    finish();
}

void CommandBuffer::finish() noexcept {
    truncate(0);
    values.reset();
    has_links = false;
    has_clears = false;
    has_objects = false;
    if (!held_ids().empty()) {
        held_->ids.clear();
    }
    count_as_holder(false);
}

void CommandBuffer::grow(std::size_t extra) {
    check_idle();
    if (extra > limits::commands - commands.size()) {
        fail(Errc::limit_reached, "a command buffer holds at most ", limits::commands,
             " commands. Apply it more often.");
    }
    make_room(commands, std::max<std::size_t>(commands.size() + extra, 16));
}

void CommandBuffer::check_idle() const {
    if (busy) {
        fail(Errc::reentered,
             "cannot use a command buffer from a constructor or callback that it is running. "
             "Record in a separate varve::Commands.");
    }
}

// An immovable value has to be made where it will stay, in its component's pool.
void* CommandBuffer::stage_object(const TypeInfo& type, const Source& source, std::size_t index) {
    if (type.size == 0) {
        return nullptr;
    }
    const Scoped running(busy, true);
    has_objects = true;
    if (type.movable) {
        void* const value = values.allocate(type.size, type.alignment);
        construct(type, value, source, index);
        return value;
    }
    const Entered entered(sharing);
    const Component* const component = world.registry.find(type);
    if (component == nullptr) {
        check_options(type, {}, Storage::table);
    }
    BoxPool& pool = *component->pool;
    void* const box = pool.take_locked();
    OnExit undo([&] { pool.give_back_locked(box); });
    construct(type, box, source, index);
    undo.dismiss();
    return box;
}

void CommandBuffer::truncate(std::size_t size) noexcept {
    const Scoped running(busy, true);
    for (std::size_t index = size; has_objects && index < commands.size(); ++index) {
        if (commands[index].value != nullptr) {
            unstage(commands[index]);
        }
    }
    commands.resize(size);
}

void CommandBuffer::unstage(const Command& command) noexcept {
    if (command.op == Op::call) {
        const auto& callback = *static_cast<Callback*>(command.value);
        destroy(*callback.closure_type, callback.closure);
        return;
    }
    if (has_link_arguments(command.op)) {
        if (void* const value = link_arguments(command).value) {
            destroy(*command.type, value);
        }
        return;
    }
    destroy(*command.type, command.value);
    if (!command.type->movable) {
        const Entered entered(sharing);
        world.registry.find(*command.type)->pool->give_back_locked(command.value);
    }
}

} // namespace varve::detail
