# Precompiles the standard headers for the core, where parsing them is much of each file's cost.
# Presets name this file in CMAKE_PROJECT_varve_INCLUDE. The -O2 builds go without it, so a missing
# include still fails there.
cmake_language(DEFER CALL target_precompile_headers varve_core PRIVATE
    <algorithm> <atomic> <bit> <cstring> <memory> <memory_resource> <mutex> <optional> <span>
    <stdexcept> <string> <tuple> <vector>)
