// How a feature joins the state machine: a file in this folder defines `Operations` and, if it has
// state to compare after every step, a `Comparison`. No other file needs to name them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "model/trial.hpp"

namespace varve::model {

/// What an operation may do when a query's callback runs it.
enum class InLoop : std::uint8_t {
    succeeds,
    may_refuse, ///< It may throw `Errc::iterating`.
    not_tried,
};

/// Whether an operation does the same when it runs again after a restore.
enum class Replay : std::uint8_t {
    alike,
    differs, ///< It depends on kept queries, Refs or snapshots, which a restore leaves alone.
};

/// Picks its arguments from the dice and the model, calls the world, and only then updates the
/// model, so that the two still agree if the world refuses. It must cope with any state.
struct Operation {
    std::string_view name;
    std::size_t weight = 1;
    InLoop in_loop = InLoop::not_tried;
    void (*run)(Trial&, Dice&) = nullptr;
    Replay replay = Replay::alike;
};

struct Operations {
    Operations(std::initializer_list<Operation> operations);
};

/// Those that only a case with `Setup::linked` tries.
struct LinkOperations {
    LinkOperations(std::initializer_list<Operation> operations);
};

/// A check that must leave the world's observable state alone.
struct Comparison {
    explicit Comparison(void (*check)(Trial&));
};

const Operation& pick_operation(const Setup& setup, Dice& dice);
const Operation& pick_link_operation(Dice& dice);

/// Validates the world and runs every comparison.
void compare(Trial& trial);

} // namespace varve::model
