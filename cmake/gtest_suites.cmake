# varve_add_gtest_suite(<name> SOURCES ... [LINK ...])
#
# Makes the program <name>_tests and registers it as the one ctest test <name>: a process for each
# case would cost more than most cases do, above all under the sanitizers.
function(varve_add_gtest_suite name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
    if(NOT arg_SOURCES)
        return()
    endif()
    if(NOT TARGET varve_test_support)
        _varve_add_test_support()
    endif()

    add_executable(${name}_tests ${arg_SOURCES})
    target_link_libraries(${name}_tests PRIVATE ${arg_LINK} varve_test_support GTest::gmock_main)
    _varve_compile_by_folder(${name}_tests ${arg_SOURCES})
    target_precompile_headers(${name}_tests REUSE_FROM varve_test_support)
    add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
endfunction()

# The helpers in tests/support, and GoogleTest's headers precompiled once for every suite.
function(_varve_add_test_support)
    find_package(GTest CONFIG REQUIRED)

    # A library needs a source file even when all the helpers are headers.
    set(empty "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
    file(CONFIGURE OUTPUT "${empty}" CONTENT "")
    file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/support/*.cpp")

    add_library(varve_test_support STATIC "${empty}" ${sources})
    _varve_compile_by_folder(varve_test_support ${sources})
    target_include_directories(varve_test_support
        PUBLIC "${PROJECT_SOURCE_DIR}/tests" "${PROJECT_SOURCE_DIR}/src")
    target_link_libraries(varve_test_support PUBLIC varve::core GTest::gmock)
    target_precompile_headers(varve_test_support PRIVATE <gmock/gmock.h> <gtest/gtest.h>)
endfunction()
