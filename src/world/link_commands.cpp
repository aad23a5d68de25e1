// Recording commands on links and prefabs.
#include <varve/commands.hpp>

#include "world/command_buffer.hpp"
#include "world/instantiation.hpp"
#include "world/rules.hpp"

namespace varve {
namespace detail {
namespace {

void record_each(CommandBuffer& buffer, Op op, std::span<const Entity> ids, Entity other) {
    buffer.check_idle();
    CommandBuffer::Attempt attempt(buffer);
    for (const Entity entity : ids) {
        buffer.push_link(op, entity, other);
    }
    attempt.keep();
}

void record_instances(CommandBuffer& buffer, Entity existing, Entity prefab,
                      std::span<Entity> roots, std::span<const Part> root_values = {}) {
    buffer.check_idle();
    const Entered entered(buffer.sharing);
    buffer.blueprint.draw(existing, {&prefab, 1});
    record_copies(buffer, buffer.blueprint, roots, Product::instance, root_values);
}

} // namespace

void Recorder::link(Op op, Entity entity, Entity other, const TypeInfo* relation) {
    buffer().push_link(op, entity, other, relation);
}

void Recorder::pair(Op op, Entity source, Entity target, const TypeInfo& relation,
                    const Source& value) {
    check_addable(relation);
    buffer().push_pair(op, source, target, relation, value);
}

} // namespace detail

using detail::Op;

void Commands::attach_before(Entity child, Entity sibling) {
    recorder_.link(Op::attach_before, child, sibling);
}

void Commands::attach_batch(std::span<const Entity> children, Entity parent) {
    detail::record_each(recorder_.buffer(), Op::attach, children, parent);
}

void Commands::detach_batch(std::span<const Entity> children) {
    detail::record_each(recorder_.buffer(), Op::detach, children, {});
}

void Commands::reorder(Entity parent, std::span<const Entity> order) {
    recorder_.buffer().push_order(parent, order);
}

void Commands::disable_subtree(Entity root) {
    recorder_.link(Op::disable_subtree, root, {});
}

void Commands::enable_subtree(Entity root) {
    recorder_.link(Op::enable_subtree, root, {});
}

void Commands::set_name(Entity entity, std::string_view name) {
    detail::check_name(entity, name);
    recorder_.buffer().push_name(entity, name);
}

void Commands::remove_name(Entity entity) {
    recorder_.link(Op::rename, entity, {});
}

Entity Commands::instantiate(Entity prefab) {
    Entity root;
    instantiate(prefab, {&root, 1});
    return root;
}

void Commands::instantiate(Entity prefab, std::span<Entity> ids) {
    detail::record_instances(recorder_.buffer(), {}, prefab, ids);
}

Entity Commands::instantiate_with(Entity prefab, std::span<const detail::Part> values) {
    Entity root;
    detail::record_instances(recorder_.buffer(), {}, prefab, {&root, 1}, values);
    return root;
}

// For an entity that has died, only the pair is recorded, to be skipped and counted.
void Commands::inherit(Entity entity, Entity base) {
    detail::CommandBuffer& buffer = recorder_.buffer();
    const detail::Entered entered(buffer.sharing);
    if (buffer.world.index.has_died(entity)) {
        buffer.push_pair(Op::add_pair, entity, base, detail::type_info<IsA>, {});
        return;
    }
    detail::CommandBuffer::Attempt attempt(buffer);
    detail::LinkArguments& head = buffer.push_link(Op::inherit, entity, base);
    detail::record_instances(buffer, entity, base, {&entity, 1});
    head.group = buffer.commands.size() - attempt.first() - 1;
    attempt.keep();
}

void Commands::add_base(Entity entity, Entity base) {
    recorder_.buffer().push_pair(Op::add_pair, entity, base, detail::type_info<IsA>, {});
}

void Commands::add_pair(Entity source, ComponentId relation, Entity target) {
    const detail::TypeInfo& type = recorder_.buffer().component(relation).type;
    recorder_.pair(Op::add_pair, source, target, type, detail::source_for(type, nullptr));
}

void Commands::set_pair(Entity source, ComponentId relation, Entity target, const void* value) {
    const detail::TypeInfo& type = recorder_.buffer().component(relation).type;
    recorder_.pair(Op::set_pair, source, target, type, detail::copy_source(type, value));
}

void Commands::remove_pair(Entity source, ComponentId relation, Entity target) {
    recorder_.link(Op::remove_pair, source, target, &recorder_.buffer().component(relation).type);
}

void Commands::remove_targets(Entity source, ComponentId relation) {
    recorder_.link(Op::remove_targets, source, {}, &recorder_.buffer().component(relation).type);
}

void Commands::remove_sources(Entity target, ComponentId relation) {
    recorder_.link(Op::remove_sources, target, {}, &recorder_.buffer().component(relation).type);
}

void Commands::clear_pairs(ComponentId relation) {
    recorder_.link(Op::clear_pairs, {}, {}, &recorder_.buffer().component(relation).type);
}

void Commands::emit(Entity entity, ComponentId id, const void* event) {
    const detail::TypeInfo& type = *recorder_.buffer().component(id).origin;
    recorder_.give(Op::emit, entity, type, detail::copy_source(type, event));
}

} // namespace varve
