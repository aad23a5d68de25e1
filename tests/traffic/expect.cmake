# Runs PROGRAM, which is varve-traffic, as a user with no display would.

unset(ENV{DISPLAY})
unset(ENV{WAYLAND_DISPLAY})

# Leaves what it printed, on both streams, in `output`.
function(expect status pattern)
    execute_process(COMMAND "${PROGRAM}" ${ARGN}
        RESULT_VARIABLE result OUTPUT_VARIABLE output ERROR_VARIABLE errors)
    if(NOT result MATCHES "^(${status})$" OR NOT "${errors}${output}" MATCHES "${pattern}")
        message(FATAL_ERROR "'${ARGN}' should exit with ${status} and print '${pattern}'. "
            "It exited with ${result} and printed:\n${errors}${output}")
    endif()
    set(output "${errors}${output}" PARENT_SCOPE)
endfunction()

set(hash "hash: [0-9a-f]+\n$")
