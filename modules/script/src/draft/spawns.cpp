// Spawning a draft's new entities in runs that have the same components.
#include <algorithm>
#include <cstring>

#include "draft/commit.hpp"

namespace varve::detail::script {
namespace {

constexpr std::size_t batch_rows = 512;

} // namespace

// The others need ids that are not known yet, or cannot lie in a column of bytes.
bool Commit::comes_with_spawn(NodeId node, const Holding& holding) {
    const DraftComponent& component = draft_[holding.key.component];
    return holding.key.target == root && component.node != node && component.role != Role::prefab &&
           (!component.has_value() || (holding.value != nullptr && component.shape->is_small &&
                                       !component.shape->has_entities));
}

// A name comes after the spawn, so an observer would not see it yet.
bool Commit::is_loose(NodeId node) {
    const Node& own = tree_[node];
    bool is_alone = own.state == Node::State::fresh && own.parent == root && !own.is_needed &&
                    own.first_child == none && own.meaning == none;
    for (std::uint32_t at = own.first_holding; at != none && is_alone;
         at = draft_.holdings[at].next) {
        const Holding& holding = draft_.holdings[at];
        is_alone =
            holding.key.component != none && !holding.is_off && comes_with_spawn(node, holding);
        if (is_alone) {
            const DraftComponent& component = draft_[holding.key.component];
            is_alone = component.role == Role::ordinary && component.runs == nullptr &&
                       (own.name_size == 0 || component.is_new);
        }
    }
    return is_alone;
}

std::exception_ptr Commit::spawn_loose() {
    for (const NodeId node : loose_) {
        add_to_batch(node, nullptr);
    }
    flush_batch(nullptr);
    return from_observer_;
}

// Without commands, it is for the world itself.
void Commit::add_to_batch(NodeId node, Commands* commands) {
    const Holding owned{{owner_}};
    std::vector<const Holding*>& row = batch_.row;
    row.clear();
    if (is_owned(tree_[node])) {
        row.push_back(&owned);
    }
    for (std::uint32_t at = tree_[node].first_holding; at != none; at = draft_.holdings[at].next) {
        const Holding& holding = draft_.holdings[at];
        if (commands == nullptr || (is_written(node, holding) && comes_with_spawn(node, holding))) {
            row.push_back(&holding);
        }
    }
    const auto is_in_place = [](const Holding* holding, ComponentNumber number) {
        return holding->key.component == number;
    };
    if (batch_.nodes.size() == batch_rows ||
        !std::ranges::equal(row, batch_.signature, is_in_place)) {
        flush_batch(commands);
        batch_.signature.clear();
        batch_.columns.resize(std::max(batch_.columns.size(), row.size()));
        for (const Holding* const holding : row) {
            const std::size_t size = holding->value != nullptr ? Shape::small_size : 0;
            std::vector<std::max_align_t>& column = batch_.columns[batch_.signature.size()];
            column.resize(std::max(column.size(), batch_rows * size / sizeof(std::max_align_t)));
            batch_.signature.push_back(holding->key.component);
        }
    }
    for (std::size_t column = 0; column != row.size(); ++column) {
        if (row[column]->value != nullptr) {
            const std::size_t size = draft_[row[column]->key.component].shape->size;
            auto* const cells = reinterpret_cast<std::byte*>(batch_.columns[column].data());
            std::memcpy(cells + batch_.nodes.size() * size, row[column]->value, size);
        }
    }
    batch_.nodes.push_back(node);
}

void Commit::flush_batch(Commands* commands) {
    if (batch_.nodes.empty()) {
        return;
    }
    std::vector<ComponentColumn> columns;
    columns.reserve(batch_.signature.size());
    for (const ComponentNumber number : batch_.signature) {
        columns.push_back(
            {draft_[number].id, batch_.columns[columns.size()].data(), batch_.nodes.size()});
    }
    batch_.ids.assign(batch_.nodes.size(), {});
    if (commands != nullptr) {
        commands->spawn_columns(batch_.ids, columns);
    } else {
        try {
            world_.spawn_columns(batch_.ids, std::span<const ComponentColumn>(columns));
        } catch (...) {
            from_observer_ = from_observer_ ? from_observer_ : std::current_exception();
        }
    }
    for (std::size_t row = 0; row != batch_.nodes.size(); ++row) {
        const NodeId node = batch_.nodes[row];
        tree_[node].id = batch_.ids[row];
        if (commands != nullptr || tree_[node].name_size == 0) {
            continue;
        }
        world_.names().set(tree_[node].id, tree_[node].name());
        for (std::uint32_t at = tree_[node].first_holding; at != none && owner_ != none;
             at = draft_.holdings[at].next) {
            note_gift(node, draft_.holdings[at]);
        }
    }
    batch_.nodes.clear();
}

} // namespace varve::detail::script
