// The compiled side of Commands.
#pragma once

#include <cstdint>
#include <new>
#include <span>

#include <varve/detail/source.hpp>
#include <varve/detail/tether.hpp>
#include <varve/detail/type_info.hpp>
#include <varve/entity.hpp>

namespace varve::detail {

class CommandBuffer;
struct Lookup;

enum class Op : std::uint8_t {
    spawn,
    destroy,
    set,
    add,
    supply, // Adds a value if there is none, and never enables.
    supply_disabled,
    remove,
    enable,
    disable,
    clear,
    call,
    // Those from here on are not folded, but carried out in order.
    emit,
    attach,
    attach_part, // The child is new, and goes if its parent is dead.
    attach_before,
    detach,
    reorder,
    disable_subtree,
    enable_subtree,
    rename,
    inherit, // Voids the commands of its group if the entity has that base already.
    add_pair,
    supply_pair, // As `set_pair` where that would replace nothing, and otherwise nothing.
    set_pair,
    remove_pair,
    remove_targets,
    remove_sources,
    clear_pairs,
};

// A callback that runs at apply, and how to move it into the buffer.
struct Closure {
    const TypeInfo* type = nullptr;
    Source source;
    void (*call)(void* closure, Entity entity, std::span<void* const> values) = nullptr;
};

template <class F>
Closure closure_of(F& callback) noexcept {
    return {&closure_info<F>,
            {&callback, &make_from<F, F&&>},
            [](void* closure, Entity entity, std::span<void* const> values) {
                (*static_cast<F*>(closure))(entity, values);
            }};
}

class Recorder {
public:
    explicit Recorder(Lookup& world);

    void spawn(std::span<Entity> ids, std::span<const Part> parts);
    Entity spawn(std::span<const ComponentId> ids, const Closure& initialiser);
    void give(Op op, Entity entity, const TypeInfo& type, const Source& source);
    void set_batch(std::span<const Entity> ids, const Part& part);
    void update(Entity entity, const TypeInfo& type, const Source& initial, const Closure& change);
    void update(Entity entity, ComponentId id, const Closure& change);
    void note(Op op, std::span<const Entity> ids, const TypeInfo* type);
    void clear(const TypeInfo& type);
    void link(Op op, Entity entity, Entity other, const TypeInfo* relation = nullptr);
    void pair(Op op, Entity source, Entity target, const TypeInfo& relation, const Source& value);

    // Throws if there is no world.
    [[nodiscard]] CommandBuffer& buffer() const;
    [[nodiscard]] CommandBuffer* try_buffer() const noexcept;
    [[nodiscard]] Tethered* tethered() const noexcept { return buffer_.get(); }

private:
    Tether buffer_;
};

} // namespace varve::detail
