# Enables C, if there is a compiler for it, for Varve's own programs that use varve::c_api. The
# libraries need none.

include(CheckLanguage)

set(user_c_release_flags "$CACHE{CMAKE_C_FLAGS_RELEASE}")
check_language(C)
if(CMAKE_C_COMPILER)
    enable_language(C)
    # As for C++, Release means -O2.
    if(PROJECT_IS_TOP_LEVEL AND NOT user_c_release_flags)
        string(REPLACE "-O3" "-O2" c_release_flags "${CMAKE_C_FLAGS_RELEASE}")
        set_property(CACHE CMAKE_C_FLAGS_RELEASE PROPERTY VALUE "${c_release_flags}")
    endif()
else()
    message(STATUS "Varve: skipping the programs in C (not found: a C compiler)")
endif()

# varve_add_c_program(<name> <sources>...)
#
# Makes a program in strict C99 that links varve::c_api.
function(varve_add_c_program name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE varve::c_api)
    set_target_properties(${name} PROPERTIES C_STANDARD 99 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
endfunction()
