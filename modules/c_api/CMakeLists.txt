varve_add_library(c_api SOURCE_DIR src INCLUDE_DIR include LINK varve::core)

# A project without C++ links with the C compiler, which leaves out the C++ runtime.
if(NOT BUILD_SHARED_LIBS)
    set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
    list(FILTER runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|c\\+\\+abi|m)$")
    list(REMOVE_DUPLICATES runtime)
    foreach(library IN LISTS runtime)
        target_link_libraries(varve_c_api INTERFACE "$<$<LINK_LANGUAGE:C>:${library}>")
    endforeach()
endif()
