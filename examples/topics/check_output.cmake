# cmake -DPROGRAM=<file> -DEXPECTED=<file> -P check_output.cmake
#
# Fails unless the program succeeds and prints exactly what the file holds.
execute_process(COMMAND "${PROGRAM}" OUTPUT_VARIABLE actual COMMAND_ERROR_IS_FATAL ANY)
file(READ "${EXPECTED}" expected)
if(NOT actual STREQUAL expected)
    message(NOTICE "--- Expected:\n${expected}--- Printed:\n${actual}")
    message(FATAL_ERROR "The output differs from ${EXPECTED}")
endif()
