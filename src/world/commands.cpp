// Recording commands.
#include <algorithm>

#include <varve/commands.hpp>

#include "base/fail.hpp"
#include "world/command_buffer.hpp"
#include "world/parts_by_id.hpp"
#include "world/rules.hpp"
#include "world/state.hpp"

namespace varve::detail {
namespace {

void record_spawn(CommandBuffer& buffer, std::span<const Part> parts, std::size_t index) {
    buffer.push(Op::spawn, {}, nullptr, nullptr);
    for (const Part& part : parts) {
        buffer.push(part.disabled ? Op::add : Op::set, {}, part.type,
                    buffer.stage(*part.type, part.source, index));
        if (part.disabled) {
            buffer.push(Op::disable, {}, part.type, nullptr);
        }
    }
}

std::size_t commands_per_spawn(std::span<const Part> parts) noexcept {
    return 1 + parts.size() +
           static_cast<std::size_t>(std::ranges::count_if(parts, &Part::disabled));
}

// Typed spawns are checked for repeats at compile time.
template <class Item>
class DistinctParts : public PartsById {
public:
    DistinctParts(const CommandBuffer& buffer, std::span<const Item> items)
        : PartsById(buffer.world, buffer.world.allocator.commands, items) {
        const std::span<const Part> parts = *this;
        for (auto part = parts.begin(); part != parts.end(); ++part) {
            if (std::ranges::find(parts.begin(), part, part->type, &Part::type) != part) {
                fail_repeated(*part->type);
            }
        }
    }
};

} // namespace

Recorder::Recorder(Lookup& world)
    : buffer_(*host_of(world).allocator.commands.create<CommandBuffer>(host_of(world))) {}

void Recorder::spawn(std::span<Entity> ids, std::span<const Part> parts) {
    CommandBuffer& log = buffer();
    for (const Part& part : parts) {
        check_length(part, ids.size());
    }
    log.reserve(ids.size() * commands_per_spawn(parts));
    CommandBuffer::Attempt attempt(log);
    for (std::size_t index = 0; index < ids.size(); ++index) {
        record_spawn(log, parts, index);
    }
    log.issue_ids(attempt.first(), ids);
    attempt.keep();
}

Entity Recorder::spawn(std::span<const ComponentId> ids, const Closure& initialiser) {
    CommandBuffer& log = buffer();
    const Entered entered(log.sharing);
    const DistinctParts parts(log, ids);
    log.reserve(ids.size() + 2);
    CommandBuffer::Attempt attempt(log);
    record_spawn(log, parts, 0);
    auto** const values =
        static_cast<void**>(log.values.allocate((ids.size() + 1) * sizeof(void*), alignof(void*)));
    for (std::size_t index = 0; index < ids.size(); ++index) {
        values[index] = log.commands[attempt.first() + 1 + index].value;
    }
    Callback* const callback = log.stage(initialiser);
    callback->values = {values, ids.size()};
    log.push(Op::call, {}, nullptr, callback);
    Entity entity;
    log.issue_ids(attempt.first(), {&entity, 1});
    attempt.keep();
    return entity;
}

void Recorder::give(Op op, Entity entity, const TypeInfo& type, const Source& source) {
    CommandBuffer& log = buffer();
    log.reserve(1);
    log.push(op, entity, &type, log.stage(type, source));
}

void Recorder::set_batch(std::span<const Entity> ids, const Part& part) {
    CommandBuffer& log = buffer();
    check_length(part, ids.size());
    log.reserve(ids.size());
    CommandBuffer::Attempt attempt(log);
    for (std::size_t index = 0; index < ids.size(); ++index) {
        log.push(Op::set, ids[index], part.type, log.stage(*part.type, part.source, index));
    }
    attempt.keep();
}

// The starting value is made now, so that playback has no constructor to fail.
void Recorder::update(Entity entity, const TypeInfo& type, const Source& initial,
                      const Closure& change) {
    CommandBuffer& log = buffer();
    log.reserve(2);
    CommandBuffer::Attempt attempt(log);
    log.push(Op::supply, entity, &type, log.stage(type, initial));
    log.push(Op::call, entity, &type, log.stage(change));
    attempt.keep();
}

void Recorder::update(Entity entity, ComponentId id, const Closure& change) {
    const TypeInfo& type = buffer().component(id).type;
    if (type.size == 0) {
        fail(Errc::invalid_component, "cannot update ", type.name, " on ", entity,
             ": a tag has no value. Use add.");
    }
    update(entity, type, source_for(type, nullptr), change);
}

void Recorder::note(Op op, std::span<const Entity> ids, const TypeInfo* type) {
    CommandBuffer& log = buffer();
    log.reserve(ids.size());
    for (const Entity entity : ids) {
        log.push(op, entity, type, nullptr);
    }
}

void Recorder::clear(const TypeInfo& type) {
    CommandBuffer& log = buffer();
    log.reserve(1);
    log.push(Op::clear, {}, &type, nullptr);
    log.has_clears = true;
}

CommandBuffer& Recorder::buffer() const {
    if (buffer_.get() == nullptr) [[unlikely]] {
        fail(Errc::detached,
             "the command buffer has no world: it was moved from, or its world was destroyed. "
             "Make a new varve::Commands.");
    }
    return *try_buffer();
}

CommandBuffer* Recorder::try_buffer() const noexcept {
    return static_cast<CommandBuffer*>(buffer_.get());
}

GeneratedBatch::GeneratedBatch(Lookup& world) : recorder_(state_to_write(world, "set a batch")) {}

void GeneratedBatch::add(Entity entity, const Part& part) {
    recorder_.give(Op::set, entity, *part.type, part.source);
}

void GeneratedBatch::apply() {
    CommandBuffer& log = recorder_.buffer();
    for (const Command& command : log.commands) {
        if (!log.world.entities.find(command.entity)) {
            log.world.fail_missing("set", *command.type, command.entity);
        }
    }
    state_of(log.world).playback.apply(log);
}

} // namespace varve::detail

namespace varve {

using detail::Op;

Commands::Commands(World& world) : recorder_(detail::WorldAccess::state(world)) {}

Entity Commands::spawn(std::span<const ComponentValue> values) {
    Entity entity;
    spawn_batch({&entity, 1}, values);
    return entity;
}

void Commands::set(Entity entity, ComponentId id, const void* value) {
    const detail::TypeInfo& type = recorder_.buffer().component(id).type;
    recorder_.give(Op::set, entity, type, detail::copy_source(type, value));
}

void Commands::add(Entity entity, ComponentId id) {
    const detail::TypeInfo& type = recorder_.buffer().component(id).type;
    recorder_.give(Op::add, entity, type, detail::source_for(type, nullptr));
}

void Commands::remove(Entity entity, ComponentId id) {
    remove_batch({&entity, 1}, id);
}

void Commands::clear(ComponentId id) {
    recorder_.clear(recorder_.buffer().component(id).type);
}

void Commands::disable(Entity entity, ComponentId id) {
    recorder_.note(Op::disable, {&entity, 1}, &recorder_.buffer().component(id).type);
}

void Commands::enable(Entity entity, ComponentId id) {
    recorder_.note(Op::enable, {&entity, 1}, &recorder_.buffer().component(id).type);
}

void Commands::spawn_batch(std::span<Entity> ids, std::span<const ComponentValue> values) {
    const detail::Entered entered(recorder_.buffer().sharing);
    recorder_.spawn(ids, detail::DistinctParts(recorder_.buffer(), values));
}

void Commands::spawn_columns(std::span<Entity> ids, std::span<const ComponentColumn> columns) {
    const detail::Entered entered(recorder_.buffer().sharing);
    recorder_.spawn(ids, detail::DistinctParts(recorder_.buffer(), columns));
}

void Commands::set_batch(std::span<const Entity> ids, const ComponentColumn& column) {
    const detail::Entered entered(recorder_.buffer().sharing);
    recorder_.set_batch(ids, detail::PartsById::part_for(recorder_.buffer().world, column));
}

void Commands::remove_batch(std::span<const Entity> ids, ComponentId id) {
    recorder_.note(Op::remove, ids, &recorder_.buffer().component(id).type);
}

ApplyReport Commands::apply() {
    detail::CommandBuffer& log = recorder_.buffer();
    // A callback may destroy or reassign this object, so the buffer is held for the call.
    const detail::Tether hold(log);
    return {log.sharing != nullptr ? log.sharing->apply(log)
                                   : detail::state_of(log.world).playback.apply(log)};
}

void Commands::discard() {
    if (detail::CommandBuffer* const log = recorder_.try_buffer()) {
        log->check_idle();
        const detail::Entered entered(log->sharing);
        check_unguarded(log->world, "discard commands");
        log->discard();
    }
}

bool Commands::empty() const noexcept {
    const detail::CommandBuffer* const log = recorder_.try_buffer();
    return log == nullptr || log->commands.empty();
}

} // namespace varve
