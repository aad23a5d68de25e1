# Replays sessions of gdb on a core dump. A sanitizer's address space is too large to dump.
find_program(VARVE_GDB gdb)
if(NOT VARVE_GDB OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CROSSCOMPILING
        OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    message(STATUS "Varve: skipping the tests for gdb (they need it, on Linux without sanitizers)")
    return()
endif()

add_library(gdb_main OBJECT main.cpp)
add_library(gdb_layout OBJECT layout.cpp)
target_include_directories(gdb_layout PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_compile_options(gdb_layout PRIVATE -fno-eliminate-unused-debug-types
    $<$<CXX_COMPILER_ID:GNU>:-femit-class-debug-always>)
foreach(target gdb_main gdb_layout)
    target_link_libraries(${target} PUBLIC varve::core)
    target_compile_options(${target} PRIVATE -O0 -g $<$<CXX_COMPILER_ID:Clang>:-fstandalone-debug>)
endforeach()

function(varve_add_gdb_session name)
    add_executable(gdb_${name})
    target_link_libraries(gdb_${name} PRIVATE gdb_main ${ARGN})
    add_test(NAME gdb.${name}
        COMMAND "${VARVE_GDB}" -batch -nx -iex "set debuginfod enabled off"
            -x "${PROJECT_SOURCE_DIR}/tools/gdb/varve.py" -x "${CMAKE_CURRENT_SOURCE_DIR}/replay.py"
            -ex "replay-session ${CMAKE_CURRENT_SOURCE_DIR}/${name}.txt" $<TARGET_FILE:gdb_${name}>)
    set_tests_properties(gdb.${name} PROPERTIES ENVIRONMENT PYTHONDONTWRITEBYTECODE=1)
endfunction()

string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
if(" ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${config}} " MATCHES " -g ")
    varve_add_gdb_session(printers)
else()
    varve_add_gdb_session(printers gdb_layout)
    varve_add_gdb_session(no_debug_information)
endif()
