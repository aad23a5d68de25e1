// Stands for a library with debug information, which would take a minute to build: it has the
// library's private types, and no code.
#include "concurrent/shared_state.hpp"
#include "history/image.hpp"
#include "world/state.hpp"
