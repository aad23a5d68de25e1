#pragma once

#include <cstddef>
#include <span>

#include <varve/detail/editor.hpp>

namespace varve::detail {

class CommandBuffer;
class SharedState;
class Table;

// The verbs of a SharedWorld. Each waits for the holds in its way, tells the journal and the
// stripes what it is about to write, and leaves the rest to the World's verb.
class DirectEditor final : public Editor {
public:
    explicit DirectEditor(SharedState& state) noexcept : state_(state) {}

    Entity spawn(std::span<const Part> parts, const void* shape) override;
    void spawn_batch(std::span<Entity> ids, std::span<const Part> parts) override;
    bool destroy(Entity entity) override;
    std::size_t destroy_batch(std::span<const Entity> ids) override;
    void put(Entity entity, const TypeInfo& type, const Source& source, Put mode) override;
    void set_batch(std::span<const Entity> ids, const Part& part) override;
    bool remove(Entity entity, const TypeInfo& type) override;
    std::size_t remove_batch(std::span<const Entity> ids, const TypeInfo& type) override;
    std::size_t clear(const TypeInfo& type) override;
    void toggle(Entity entity, const TypeInfo& type, Switch to) override;

    [[nodiscard]] bool owns(Entity entity, const TypeInfo& type) override;
    [[nodiscard]] bool enabled(Entity entity, const TypeInfo& type) override;
    [[nodiscard]] const TypeInfo& origin_of(ComponentId id) override;

    void attach_batch(std::span<const Entity> children, Entity parent);
    std::size_t detach_batch(std::span<const Entity> children);
    ComponentId register_type(const TypeInfo& type, const ComponentOptions* options);
    std::size_t apply(CommandBuffer& buffer);

private:
    void track_write(const TypeInfo& type) const;
    void touch_move(Entity entity, const TypeInfo& type) noexcept;
    void touch_last_of(const Table& table) noexcept;
    void note_given(std::span<const Entity> ids, const TypeInfo& type);
    void note_owned(std::span<const Entity> ids, const TypeInfo& type);
    void note_commands(const CommandBuffer& buffer);

    SharedState& state_;
};

} // namespace varve::detail
