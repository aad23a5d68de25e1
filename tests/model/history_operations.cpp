// Snapshots, restores, forks, hashes and diffs.
#include <algorithm>

#include "model/buffers.hpp"
#include "model/kept_query.hpp"
#include "model/kept_snapshot.hpp"
#include "model/operation.hpp"

namespace varve::model {
namespace {

using KeptSnapshots = std::vector<KeptSnapshot>;

std::optional<Errc> snapshot_error(const Trial& trial) {
    if (trial.focus) {
        return Errc::iterating;
    }
    const bool has_unique = trial.model.resources[unique] ||
                            std::ranges::any_of(trial.model.beings, [](const auto& entry) {
                                return entry.second.values[unique].has_value();
                            });
    return has_unique && !trial.setup.transient ? std::optional(Errc::invalid_component)
                                                : std::nullopt;
}

void drop_unique_values(Trial& trial) {
    trial.note("  drop every", unique);
    trial.world.clear(trial.id(unique));
    trial.world.remove_resource(trial.id(unique));
    trial.model.clear(unique);
    trial.model.resources[unique].reset();
}

Model as_saved(Model model) {
    model.clear(unique);
    model.resources[unique].reset();
    for (auto& [slot, id] : model.newest) {
        if (!model.beings.contains(slot) && model.free_slots.insert(slot).second) {
            // A buffer holds it, so it will be issued again.
            id = Entity::from_bits(id.bits() - (std::uint64_t{1} << 32U));
        }
    }
    return model;
}

// Asking the world for its hash every time would leave no backlog for it to catch up with.
KeptSnapshot capture(Trial& trial, Dice& dice) {
    KeptSnapshot kept{snapshot(trial.world), as_saved(trial.model), order_of(trial.world)};
    kept.hash = dice.one_in(2) ? state_hash(trial.world) : state_hash(kept.snapshot);
    trial.transcribe(kept.hash);
    return kept;
}

void take_snapshot(Trial& trial, Dice& dice) {
    if (const std::optional<Errc> error = snapshot_error(trial)) {
        attempt(error, [&] { (void)snapshot(trial.world); });
        if (trial.focus || dice.one_in(4)) {
            return;
        }
        drop_unique_values(trial);
    }
    auto& snapshots = trial.state<KeptSnapshots>();
    KeptSnapshot& kept = snapshots.size() < 4 ? snapshots.emplace_back() : dice.among(snapshots);
    trial.note("  as", &kept - snapshots.data());
    kept = capture(trial, dice);
    compare_snapshot(kept);
}

// Null if there is none.
const KeptSnapshot* pick_snapshot(Trial& trial, Dice& dice) {
    auto& snapshots = trial.state<KeptSnapshots>();
    if (snapshots.empty()) {
        return nullptr;
    }
    const std::size_t index = dice.below(snapshots.size());
    trial.note("  snapshot", index);
    return &snapshots[index];
}

// What `Changed`, `Added`, stable addresses and transient values make of a restore.
void restore_model(Trial& trial, const Model& saved) {
    Model& model = trial.model;
    Model before = std::exchange(model, saved);
    model.now = before.now + 1;
    for (auto& [slot, being] : model.beings) {
        for (const Kind kind : all_kinds) {
            const Value* const was = before.find(being.id, kind);
            if (std::optional<Value>& is = being.values[kind]) {
                is->added = was != nullptr ? was->added : model.now;
                is->changed =
                    was != nullptr && was->number == is->number ? was->changed : model.now;
                is->address = was != nullptr ? was->address : nullptr;
            } else if (was != nullptr && kind == unique && trial.setup.transient) {
                is = *was;
            }
        }
    }
    if (trial.setup.transient) {
        model.resources[unique] = before.resources[unique];
    }
}

// An equal value may count as changed if it is not plain data. Where a query could tell, this
// leaves no doubt. Values that differed are left for the restore to report.
void touch_doubtful_values(Trial& trial) {
    const Tick restored = trial.model.now;
    for (const Kind kind : {text, owning}) {
        const auto watches = [kind](const KeptQuery& kept) {
            return std::ranges::any_of(kept.query->terms, [kind](Condition term) {
                return term.kind == kind && term.use == Use::changed;
            });
        };
        if (std::ranges::none_of(trial.state<KeptQueries>(), watches)) {
            continue;
        }
        for (auto& [slot, being] : trial.model.beings) {
            if (std::optional<Value>& value = being.values[kind];
                value && value->changed != restored) {
                (void)trial.world.get_mut(being.id, trial.id(kind));
                value->changed = restored;
            }
        }
    }
}

void roll_back(Trial& trial, Dice& dice, const KeptSnapshot& kept) {
    restore(trial.world, kept.snapshot);
    restore_model(trial, kept.model);
    touch_doubtful_values(trial);
    REQUIRE(order_of(trial.world) == kept.order);
    REQUIRE(dice.one_in(2) || state_hash(trial.world) == kept.hash);
}

void restore_snapshot(Trial& trial, Dice& dice) {
    const KeptSnapshot* const kept = pick_snapshot(trial, dice);
    if (kept == nullptr) {
        return;
    }
    if (trial.focus || has_waiting_commands(trial)) {
        attempt(trial.focus ? Errc::iterating : Errc::pending_commands,
                [&] { restore(trial.world, kept->snapshot); });
        if (trial.focus || dice.one_in(4)) {
            return;
        }
        discard_commands(trial);
    }
    roll_back(trial, dice, *kept);
}

// Runs a few operations, and returns the ids, order and hash that they gave.
std::vector<Entity> play(Trial& trial, std::uint64_t seed) {
    const auto start = static_cast<std::ptrdiff_t>(trial.transcript.size());
    Dice dice(seed);
    for (std::size_t left = 1 + dice.below(8); left > 0; --left) {
        if (const Operation& operation = pick_operation(trial.setup, dice);
            operation.replay == Replay::alike) {
            trial.note(" then", operation.name);
            operation.run(trial, dice);
        }
    }
    discard_commands(trial);
    trial.transcribe(state_hash(trial.world));
    std::vector<Entity> outcome = order_of(trial.world);
    outcome.insert(outcome.end(), trial.transcript.begin() + start, trial.transcript.end());
    return outcome;
}

// Picks depend on transient values, so both runs start with none.
void replay(Trial& trial, Dice& dice) {
    discard_commands(trial);
    drop_unique_values(trial);
    const KeptSnapshot start = capture(trial, dice);
    const std::uint64_t seed = dice.below(1'000'000'000);
    const std::vector<Entity> first = play(trial, seed);
    if (const KeptSnapshot* const detour = dice.one_in(3) ? pick_snapshot(trial, dice) : nullptr) {
        roll_back(trial, dice, *detour);
    }
    trial.note(" again");
    roll_back(trial, dice, start);
    if (trial.setup.transient) {
        drop_unique_values(trial);
    }
    REQUIRE(play(trial, seed) == first);
}

void hash_world(Trial& trial, Dice& dice) {
    const std::uint64_t hash = state_hash(trial.world);
    trial.transcribe(hash);
    if (!snapshot_error(trial) && dice.one_in(2)) {
        REQUIRE(state_hash(snapshot(trial.world)) == hash);
    }
}

World unlike_world(const Setup& setup, Dice& dice) {
    World world;
    std::array kinds = all_kinds;
    dice.shuffle(kinds);
    for (const Kind kind : kinds) {
        setup.introduce(world, kind);
    }
    world.spawn(Plain{1}, Text(2));
    return world;
}

// The other world is a fork, or one that numbers its components differently.
void copy_to_another_world(Trial& trial, Dice& dice) {
    const KeptSnapshot* const first = pick_snapshot(trial, dice);
    if (first == nullptr) {
        return;
    }
    const bool forked = dice.one_in(2);
    trial.note(forked ? "  forked" : "  restored");
    World other = forked ? fork(first->snapshot) : unlike_world(trial.setup, dice);
    if (!forked) {
        restore(other, first->snapshot);
    }
    compare_copy(other, *first);

    const KeptSnapshot& second = *pick_snapshot(trial, dice);
    compare_diff(diff(snapshot(other), second.snapshot), *first, second);
    Model model = first->model;
    model.issue(other.spawn(Plain{3}));
    restore(other, second.snapshot);
    compare_copy(other, second);
}

void read_snapshots(Trial& trial, Dice& dice) {
    if (const KeptSnapshot* const before = pick_snapshot(trial, dice)) {
        const KeptSnapshot& after = *pick_snapshot(trial, dice);
        compare_snapshot(*before);
        compare_diff(diff(before->snapshot, after.snapshot), *before, after);
    }
}

void drop_snapshot(Trial& trial, Dice& dice) {
    if (const KeptSnapshot* const kept = pick_snapshot(trial, dice)) {
        compare_snapshot(*kept);
        auto& snapshots = trial.state<KeptSnapshots>();
        snapshots.erase(snapshots.begin() + (kept - snapshots.data()));
    }
}

const Operations history_operations{
    {"snapshot", 9, InLoop::succeeds, take_snapshot, Replay::differs},
    {"restore", 6, InLoop::succeeds, restore_snapshot, Replay::differs},
    {"roll back and replay", 2, InLoop::not_tried, replay, Replay::differs},
    {"state_hash", 6, InLoop::succeeds, hash_world},
    {"copy to another world", 2, InLoop::succeeds, copy_to_another_world, Replay::differs},
    {"read and diff snapshots", 3, InLoop::succeeds, read_snapshots, Replay::differs},
    {"drop a snapshot", 2, InLoop::succeeds, drop_snapshot, Replay::differs},
};

} // namespace
} // namespace varve::model
