// What other operations need to know of the command buffers.
#pragma once

#include "model/trial.hpp"

namespace varve::model {

bool has_waiting_commands(Trial& trial);
void discard_commands(Trial& trial);

} // namespace varve::model
