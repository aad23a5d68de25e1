#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <varve/detail/editor.hpp>

#include "base/tethers.hpp"
#include "concurrent/draft_view.hpp"
#include "concurrent/shared_state.hpp"

namespace varve::detail {

// Everything behind a Transaction, and its verbs. Only a spawn takes the latch, to hold its ids.
//
// Each verb checks, then makes its values and room for them, and only then changes the view.
class Draft final : public Tethered, public Editor {
public:
    // Starts from the published version. It needs the sole latch.
    explicit Draft(SharedState& shared) noexcept;
    ~Draft();

    void dispose() noexcept override;

    // Kills the ids that it still holds, and frees all else.
    void end() noexcept;

    // Lets go of its version. Only `end` may follow.
    void stop_reading() noexcept;

    // Once its entities are alive, or dead. It needs the sole latch.
    void forget_ids() noexcept;

    // Throws if a verb or a query of its own is running.
    void check_idle(std::string_view verb) const;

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

    // With a verb, these two throw where they would give null.
    [[nodiscard]] const void* read(Entity entity, const TypeInfo& type, const char* verb) const;
    [[nodiscard]] void* write(Entity entity, const TypeInfo& type, const char* verb);

    [[nodiscard]] std::vector<ComponentValue> components(Entity entity);

    // With a null parent it detaches. Returns how many links it changed.
    std::size_t relink(std::span<const Entity> children, Entity parent);

    // Throws once it has ended.
    void check_active() const;

    SharedState& state;
    DraftView view;
    const Journal::Start start;
    bool is_active = true;
    std::uint32_t scans = 0; // Its queries that are running.

private:
    // Goes around a verb that changes the view, which the constructors that it runs must not.
    [[nodiscard]] Scoped<bool> begin_change();

    [[nodiscard]] std::uint32_t index_to_write(const TypeInfo& type) const;
    [[nodiscard]] Shared<Value> make_value(const TypeInfo& type, const Source& source,
                                           std::size_t index = 0) const;
    [[noreturn]] void fail_missing(const char* verb, Entity entity, const TypeInfo& type) const;

    // The patch must have room.
    static Edit& edit_of(DraftPatch& patch, const TypeInfo& type, Found before) noexcept;
    static void give(Edit& edit, Shared<Value> value) noexcept;

    [[nodiscard]] Vector<Entity> prepare_prefabs(std::span<const Entity> roots);
    void tag_prefabs(std::span<const Entity> ids) noexcept;
    bool try_set_staged(std::span<const Entity> ids, const Part& part);

    void hold_ids(std::span<Entity> ids);
    void unhold(std::span<const Entity> ids) noexcept;
    void spawn_few(std::span<Entity> ids, std::span<const Part> parts);
    void spawn_many(std::span<Entity> ids, std::span<const Part> parts);
    [[nodiscard]] Vector<Entity> find_doomed(std::span<const Entity> ids) const;

    Vector<Entity> passed_{view.scratch()}; // Held, but not for a spawn.
    bool holds_ids_ = false;
    bool is_changing_ = false;
};

} // namespace varve::detail
