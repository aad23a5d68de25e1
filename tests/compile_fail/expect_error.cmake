# Succeeds only if the command COMPILE rejects SOURCE with the text that its first line names.

file(READ "${SOURCE}" code)
if(NOT code MATCHES "^// error: ([^\n]+)")
    message(FATAL_ERROR "${SOURCE} must begin with the line `// error: <text>`.")
endif()
set(expected "${CMAKE_MATCH_1}")

set(ENV{LC_ALL} C)
execute_process(COMMAND ${COMPILE} "${SOURCE}" RESULT_VARIABLE status ERROR_VARIABLE diagnostics)
if(status EQUAL 0)
    message(FATAL_ERROR "${SOURCE} compiled, but should fail with: ${expected}")
endif()

string(FIND "${diagnostics}" "${expected}" position)
if(position EQUAL -1)
    message("${diagnostics}")
    message(FATAL_ERROR "${SOURCE} failed to compile, but not with: ${expected}")
endif()
