varve_add_program(varve
    SOURCE_DIR varve
    PACKAGES CLI11
    LINK varve::io varve::query_text varve::script CLI11::CLI11)
if(TARGET varve)
    target_compile_definitions(varve PRIVATE VARVE_VERSION="${PROJECT_VERSION}")
    if(TARGET varve::inspector)
        target_link_libraries(varve PRIVATE varve::inspector)
        target_compile_definitions(varve PRIVATE VARVE_HAS_INSPECTOR)
    endif()
endif()
