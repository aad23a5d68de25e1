#pragma once

#include <cstddef>

#include "base/flat_map.hpp"
#include "world/command_buffer.hpp"

namespace varve::detail {

struct WorldState;

// The first step of applying a buffer. It carries out the commands on links, in order, through the
// world's editor. What links imply for components, such as a cascade, it adds to the buffer as
// implied commands, so that the rest of playback needs to know nothing of links.
class LinkPlayback {
public:
    explicit LinkPlayback(QueryHost& world) noexcept;

    // Returns the number of skipped commands.
    std::size_t run(CommandBuffer& buffer);

    // Whether the world's cascade now lists all that the buffer destroys.
    [[nodiscard]] bool cascades() const noexcept { return cascades_; }

    void release() noexcept;

private:
    struct Implied {
        std::size_t after = 0; // The position of the command that it follows.
        Command command;
    };

    bool play(Command& command);
    void begin_inheriting(std::span<Command> commands);
    bool play_move(const Command& command);
    void attach_part(const Command& command);
    bool play_pair(Command& command);
    void note(Command& command);
    void reorder(Entity parent, std::span<const Entity> order);
    void vacate_name(Link parent, std::string_view name, Entity claimant);
    void start_from_shared_value(Command& command);
    [[nodiscard]] bool is_prefab(Entity entity) const;
    void tag_as_prefab(Entity root);
    void imply(Op op, Entity entity, const TypeInfo& type);
    void insert_implied(CommandBuffer& buffer);
    void add_cascade(CommandBuffer& buffer);

    WorldState& world_;
    std::size_t position_ = 0;
    Vector<Implied> implied_;
    Vector<Entity> entities_;
    // By entity, as the commands so far have left it.
    FlatMap<bool> prefabs_;
    FlatMap<bool> doomed_;
    Entity orphan_; // The last part of an instance whose parent had died.
    bool prefabs_cleared_ = false;
    bool cascades_ = false;
};

} // namespace varve::detail
