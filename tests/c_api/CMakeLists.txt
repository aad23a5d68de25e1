if(NOT TARGET varve::c_api)
    return()
endif()

if(TARGET varve::io)
    list(FILTER sources EXCLUDE REGEX "/without_io_test\\.cpp$")
else()
    list(FILTER sources EXCLUDE REGEX "/saves_test\\.cpp$")
endif()
varve_add_gtest_suite(c_api SOURCES ${sources} LINK varve::c_api)
if(NOT MSVC)
    # As in C, a description names only the members that it needs.
    target_compile_options(c_api_tests PRIVATE -Wno-missing-field-initializers)
endif()

if(NOT CMAKE_C_COMPILER_LOADED)
    return()
endif()

varve_add_c_program(c_api_c99 c99_test.c)
add_test(NAME c_api.c99 COMMAND c_api_c99)
