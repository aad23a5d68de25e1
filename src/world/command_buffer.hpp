#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <varve/detail/recorder.hpp>

#include "base/arena.hpp"
#include "base/tethers.hpp"
#include "query/host.hpp"
#include "world/blueprint.hpp"
#include "world/sharing.hpp"

namespace varve::detail {

struct Command {
    Entity entity;
    const TypeInfo* type = nullptr; // Null for a spawn, a destroy or an initialiser.
    // The staged value, which the buffer owns until playback takes it and sets this to null. For a
    // call it is the Callback, and for a command on links the LinkArguments.
    void* value = nullptr;
    std::uint32_t next = 0; // During playback: the entity's next command, or zero.
    Op op = Op::spawn;
    bool implied = false; // Playback added it, for a clear or because of links.
    bool voided = false;  // Playback has found that it must have no effect.
    bool quiet = false;   // A `set` that observers do not hear of as one.
};

struct Callback {
    const TypeInfo* closure_type = nullptr;
    void* closure = nullptr;
    void (*call)(void* closure, Entity entity, std::span<void* const> values) = nullptr;
    std::span<void* const> values; // An initialiser's.
    void* target = nullptr;        // An update's staged value, or null for the live one.
    bool due = false;              // Playback has found its entity alive.
    bool done = false;
};

struct LinkArguments {
    Entity other;          // The parent, sibling or target.
    void* value = nullptr; // A pair's, until playback takes it.
    std::string_view name;
    std::span<const Entity> order;
    std::size_t group = 0; // How many of the next commands belong to an `inherit`.
};

inline bool is_supply(Op op) noexcept {
    return op == Op::supply || op == Op::supply_disabled;
}

inline bool gives_component(Op op) noexcept {
    return op == Op::set || op == Op::add || is_supply(op);
}

inline bool has_link_arguments(Op op) noexcept {
    return op > Op::emit;
}

inline LinkArguments& link_arguments(const Command& command) noexcept {
    return *static_cast<LinkArguments*>(command.value);
}

// An Entity field in a staged value, and what it is to point to.
struct StagedField {
    void* value = nullptr;
    std::uint32_t offset = 0;
    Entity target;
};

// A staged value that has declared Entity fields, and which copy of a prefab it is for.
struct StagedCopy {
    void* value = nullptr;
    const TypeInfo* type = nullptr;
    std::size_t copy = 0;
};

// Where the buffer of a system gets its ids while the world is guarded.
class IdSource {
public:
    virtual Entity take() = 0;

protected:
    ~IdSource() = default;
};

// The recorded commands of one Commands object, with their values.
//
// Recording changes nothing in the world but the set of free ids, which is why threads can record
// side by side. Even a new component type is registered only at playback.
class CommandBuffer final : public Tethered {
public:
    // Takes back what was recorded during its life, unless kept.
    class [[nodiscard]] Attempt {
    public:
        explicit Attempt(CommandBuffer& buffer) noexcept
            : buffer_(buffer), size_(buffer.commands.size()) {}
        Attempt(const Attempt&) = delete;
        Attempt& operator=(const Attempt&) = delete;

        ~Attempt() {
            if (!kept_) {
                buffer_.truncate(size_);
            }
        }

        [[nodiscard]] std::size_t first() const noexcept { return size_; }
        void keep() noexcept { kept_ = true; }

    private:
        CommandBuffer& buffer_;
        std::size_t size_;
        bool kept_ = false;
    };

    explicit CommandBuffer(QueryHost& host) noexcept;
    ~CommandBuffer();

    void dispose() noexcept override;

    // The commands of a SharedWorld's buffer are its own thread's to look at.
    [[nodiscard]] bool pending() const noexcept override {
        return sharing == nullptr && !commands.empty();
    }

    [[nodiscard]] std::span<const Entity> held_ids() const noexcept override {
        return held_ != nullptr ? held_->ids : std::span<const Entity>();
    }

    // Throws for an id that is null or from another world.
    [[nodiscard]] const Component& component(ComponentId id) const;

    // Throws if the buffer is busy.
    void check_idle() const;

    // After this, `extra` commands can be pushed.
    VARVE_INLINE void reserve(std::size_t extra) {
        if (busy || extra > commands.capacity() - commands.size()) [[unlikely]] {
            grow(extra);
        }
    }

    VARVE_INLINE void push(Op op, Entity entity, const TypeInfo* type, void* value) noexcept {
        commands.push_back({entity, type, value, 0, op});
    }

    // Makes one of the source's values in the buffer's memory. Null for a tag.
    [[nodiscard]] VARVE_INLINE void* stage(const TypeInfo& type, const Source& source,
                                           std::size_t index = 0) {
        if (copies_bytes(type, source) && type.size != 0 && type.movable) [[likely]] {
            void* const value = values.allocate(type.size, type.alignment);
            construct(type, value, source, index);
            return value;
        }
        return stage_object(type, source, index);
    }

    [[nodiscard]] Callback* stage(const Closure& closure);

    // Each records one command on links, and makes room for it by itself.
    LinkArguments& push_link(Op op, Entity entity, Entity other,
                             const TypeInfo* relation = nullptr);
    void push_name(Entity entity, std::string_view name);
    void push_order(Entity parent, std::span<const Entity> order);
    void push_pair(Op op, Entity source, Entity target, const TypeInfo& relation,
                   const Source& value);

    // Takes ids for spawns that are recorded. What fails after it must give them back, unless the
    // buffer is private and is then dropped.
    std::span<const Entity> hold_ids(std::size_t count);
    void give_back_ids(std::size_t count) noexcept;

    // Gives ids to the commands from `first` on, which are one spawn after another.
    void issue_ids(std::size_t first, std::span<Entity> ids);

    // Moves the other's commands and ids to the end of this one. Their values stay in the other's
    // memory, so it must not be finished before this one is.
    void take_commands(CommandBuffer& other);

    // Empties the buffer. `discard` also kills its ids, which `finish` leaves to playback.
    void discard() noexcept;
    void finish() noexcept;

    QueryHost& world;
    Vector<Command> commands;
    Arena values;
    IdSource* id_source = nullptr;
    Sharing* sharing = nullptr;          // If set, recording must enter it to touch the world.
    std::string_view label = "commands"; // In a trace.
    Blueprint blueprint;                 // These four are working space for copying prefabs.
    Vector<std::size_t> first_ids{commands.get_allocator()};
    Vector<StagedField> staged_fields{commands.get_allocator()};
    Vector<StagedCopy> staged_copies{commands.get_allocator()};
    bool is_private = false;  // Its ids are shown to nobody unless it is applied.
    bool has_links = false;   // May be true without cause.
    bool busy = false;        // It is running user code, which must not use the buffer.
    bool has_clears = false;  // May be true without cause.
    bool has_objects = false; // It may hold callbacks, or values that need destroying.

private:
    template <class T>
    [[nodiscard]] const T* keep(std::span<const T> items);

    Vector<Entity>& own_ids();
    void count_as_holder(bool holds) noexcept;
    void grow(std::size_t extra);
    void* stage_object(const TypeInfo& type, const Source& source, std::size_t index);
    void truncate(std::size_t size) noexcept;
    void unstage(const Command& command) noexcept;

    HeldIds* held_ = nullptr;
    bool is_counted_ = false; // Among the world's `id_holders`.
};

} // namespace varve::detail
