# Precompiles the standard headers for the core, where parsing them is much of each file's cost.
# Presets name this file in CMAKE_PROJECT_varve_INCLUDE. The -O2 builds go without it, so a missing
# include still fails there.
cmake_language(DEFER CALL target_precompile_headers varve_core PRIVATE
    <algorithm> <atomic> <bit> <cstring> <memory> <memory_resource> <mutex> <optional> <span>
    <stdexcept> <string> <tuple> <vector>)

# The programs in the docs are short, so nearly all of their cost is Varve's headers.
function(_varve_precompile_for_docs)
    get_property(programs DIRECTORY tests PROPERTY BUILDSYSTEM_TARGETS)
    list(FILTER programs INCLUDE REGEX "^docs_")
    list(POP_FRONT programs first)
    if(first)
        target_precompile_headers(${first} PRIVATE
            <varve/history.hpp> <varve/schedule.hpp> <varve/varve.hpp>)
    endif()
    foreach(program IN LISTS programs)
        target_precompile_headers(${program} REUSE_FROM ${first})
    endforeach()
endfunction()
if(VARVE_BUILD_TESTS)
    cmake_language(DEFER CALL _varve_precompile_for_docs)
endif()
