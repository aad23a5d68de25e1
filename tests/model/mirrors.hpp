// Observers that keep copies of what they are told, which must agree with the model.
#pragma once

#include "model/trial.hpp"

namespace varve::model {

/// Starts a few mirrors if there are none, and otherwise now and then replaces one.
void change_mirrors(Trial& trial, Dice& dice);

/// Ends the world, which must leave every mirror empty.
void end_world_under_mirrors(Trial& trial);

} // namespace varve::model
