varve_add_library(c_api SOURCE_DIR src INCLUDE_DIR include LINK varve::reflect)

if(TARGET varve::io)
    target_link_libraries(varve_c_api PRIVATE varve::io)
    target_compile_definitions(varve_c_api PRIVATE VARVE_HAS_IO)
else()
    message(STATUS "Varve: building varve::c_api without saves (not found: varve::io)")
endif()

# A project without C++ links with the C compiler, which leaves out the C++ runtime.
if(NOT BUILD_SHARED_LIBS)
    varve_cxx_runtime(runtime)
    foreach(library IN LISTS runtime)
        target_link_libraries(varve_c_api INTERFACE "$<$<LINK_LANGUAGE:C>:${library}>")
    endforeach()
endif()
