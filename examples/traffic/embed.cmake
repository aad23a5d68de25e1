# Lets the target's sources include "city_script.inc": the text of city.flecs as a string literal.
function(varve_embed_city target)
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/city.flecs")
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/embedded")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${script}")
    file(READ "${script}" text)
    file(CONFIGURE OUTPUT "${folder}/city_script.inc" CONTENT "R\"flecs(@text@)flecs\"\n" @ONLY)
    target_include_directories(${target} PRIVATE "${folder}")
endfunction()
