#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <utility>
#include <vector>

#include <varve/commands.hpp>

#include "draft/draft.hpp"

namespace varve::detail::script {

// Turns a draft into commands. Whatever the world could refuse is found before an id is taken, so
// that a failure leaves the next ids as they were too.
class Commit {
public:
    // Checks the draft, and then registers its components.
    explicit Commit(Draft& draft);
    Commit(const Commit&) = delete;
    Commit& operator=(const Commit&) = delete;

    // Without `finish`, the components that were replaced get their names back.
    ~Commit();

    // With `Loose::later`, `spawn_loose` must follow the commands.
    enum class Loose : std::uint8_t { recorded, later };
    void record(Commands& commands, Loose loose);

    // A root that is only plain values, and that nothing points at, is complete once it is spawned.
    // Those go straight into their tables, which is several times as fast as commands are.
    // It returns the first exception of an observer, if any.
    std::exception_ptr spawn_loose();

    // Once the commands are sure to be applied: sets resources, and hands definitions to the
    // library.
    void finish();

    // What the script has added to entities that a reload does not destroy, sorted.
    std::vector<Gift> gifts;

    // The templates' components that the commands set, and whose templates have already run.
    std::vector<std::pair<Entity, ComponentId>> instances;

private:
    // prepare.cpp
    void find_leavers();
    void materialise_targets();
    void check_nodes();
    void check_refusals();
    void settle(ComponentNumber number);
    void register_component(DraftComponent& component);
    ComponentId register_new(const DraftComponent& component);
    void restore_names() noexcept;

    // commit.cpp
    void record_removals(Commands& commands);
    [[nodiscard]] bool is_loose(NodeId node);
    void add_to_batch(NodeId node, Commands* commands);
    void flush_batch(Commands* commands);
    void record_links(Commands& commands, NodeId node);
    void record_holding(Commands& commands, NodeId node, const Holding& holding);
    void note_gift(NodeId node, const Holding& holding);
    [[nodiscard]] bool is_written(NodeId node, const Holding& holding);
    [[nodiscard]] bool comes_with_spawn(NodeId node, const Holding& holding);
    [[nodiscard]] bool is_owned(const Node& node) const noexcept;
    void resolve(const Shape* shape, void* value) const;

    // Consecutive new entities with the same components, as columns.
    struct Batch {
        std::vector<NodeId> nodes;
        std::vector<ComponentNumber> signature;
        std::vector<std::vector<std::max_align_t>> columns;
        std::vector<Entity> ids;
        std::vector<const Holding*> row; // Working space for one entity.
    };

    Draft& draft_;
    Tree& tree_;
    World& world_;
    std::vector<Entity> leavers_;
    std::vector<ComponentNumber> renamed_;
    ComponentNumber owner_ = none;
    Batch batch_;
    std::vector<NodeId> loose_;
    std::exception_ptr from_observer_;
};

} // namespace varve::detail::script
