if(NOT TARGET varve::script OR NOT TARGET varve::io)
    message(STATUS "Varve: skipping varve-survivors (it needs varve::script and varve::io)")
    return()
endif()

# The game without its window, for the program and its tests.
file(GLOB sources CONFIGURE_DEPENDS game/*.cpp)
add_library(survivors_game STATIC ${sources})
_varve_compile_by_folder(survivors_game ${sources})
target_link_libraries(survivors_game PUBLIC varve::script varve::io)
target_include_directories(survivors_game INTERFACE .. PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
# Fused multiply-adds round otherwise, so a recording would play otherwise where the CPU has them.
target_compile_options(survivors_game PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-ffp-contract=off>)

# The built-in script, as a string literal to include.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS survivors.flecs)
file(READ survivors.flecs script)
file(CONFIGURE OUTPUT survivors_script.inc CONTENT "R\"flecs(@script@)flecs\"\n" @ONLY)

varve_add_program(varve-survivors SOURCE_DIR program LINK survivors_game)
varve_link_optional(varve-survivors SDL2 SDL2::SDL2)
varve_link_optional(varve-survivors PNG PNG::PNG)
if(TARGET varve::inspector)
    target_link_libraries(varve-survivors PRIVATE varve::inspector)
    target_compile_definitions(varve-survivors PRIVATE VARVE_HAS_INSPECTOR)
endif()
