# Each folder of C++ files here is a suite, and `docs` is the suite of programs in the Markdown
# pages. A new file or folder is picked up without a change to this file.

set(VARVE_TEST_SUITES "" CACHE STRING "The test suites to build; empty means all of them")

include("${PROJECT_SOURCE_DIR}/cmake/doc_tests.cmake")
include("${PROJECT_SOURCE_DIR}/cmake/gtest_suites.cmake")

file(GLOB suites CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*.cpp)
list(TRANSFORM suites REPLACE "/.*" "")
list(REMOVE_DUPLICATES suites)
list(REMOVE_ITEM suites support)
list(APPEND suites docs)

# ThreadSanitizer cannot see the synchronisation inside a packaged TBB.
if(TARGET varve::tbb AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
    set(can_test_tbb TRUE)
endif()

foreach(suite IN LISTS suites)
    if(VARVE_TEST_SUITES AND NOT suite IN_LIST VARVE_TEST_SUITES)
        continue()
    endif()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${suite}/*.cpp)

    if(suite STREQUAL "docs")
        file(GLOB pages CONFIGURE_DEPENDS
            "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
        varve_add_doc_tests(${pages})
        add_test(NAME docs.reading
            COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_SOURCE_DIR}/docs/reading_test.cmake")

    elseif(suite STREQUAL "c_api")
        add_subdirectory(c_api)

    elseif(suite STREQUAL "command")
        # They start the program through a POSIX shell.
        if(TARGET varve AND UNIX)
            set(tools "${PROJECT_SOURCE_DIR}/tools")
            list(APPEND sources "${tools}/varve/output.cpp" "${tools}/varve/printable.cpp"
                "${tools}/varve/progress.cpp")
            varve_add_gtest_suite(${suite} SOURCES ${sources} LINK varve::io)
            add_dependencies(command_tests varve)
            target_include_directories(command_tests PRIVATE "${tools}")
            target_compile_definitions(command_tests
                PRIVATE VARVE_COMMAND="$<TARGET_FILE:varve>" VARVE_VERSION="${PROJECT_VERSION}")
            # Only to give editors and clang-tidy its flags.
            add_executable(with_io EXCLUDE_FROM_ALL packaging/consumer/with_io.cpp)
            target_link_libraries(with_io PRIVATE varve::io)
        endif()

    elseif(suite STREQUAL "compile_fail")
        add_subdirectory(compile_fail)

    elseif(suite STREQUAL "no_exceptions")
        # These need a core built with the same flags, so they run only where they are asked for by
        # name. Elsewhere the targets exist only to give editors and clang-tidy their flags.
        foreach(source IN LISTS sources)
            cmake_path(GET source STEM name)
            add_executable(no_exceptions_${name} "${source}")
            target_link_libraries(no_exceptions_${name} PRIVATE varve::core)
            target_include_directories(no_exceptions_${name} PRIVATE .)
            target_compile_options(no_exceptions_${name} PRIVATE -fno-exceptions -fno-rtti)
            if(VARVE_TEST_SUITES)
                add_test(NAME no_exceptions.${name} COMMAND no_exceptions_${name})
            else()
                set_target_properties(no_exceptions_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
            endif()
        endforeach()

    elseif(suite STREQUAL "shared_library")
        add_library(varve_test_plugin SHARED shared_library/plugin.cpp)
        target_link_libraries(varve_test_plugin PRIVATE varve::core)
        target_include_directories(varve_test_plugin PRIVATE .)
        set_target_properties(varve_test_plugin PROPERTIES
            CXX_VISIBILITY_PRESET hidden
            VISIBILITY_INLINES_HIDDEN ON)
        list(FILTER sources EXCLUDE REGEX "/plugin\\.cpp$")
        varve_add_gtest_suite(${suite} SOURCES ${sources} LINK varve_test_plugin)

    elseif(suite STREQUAL "model")
        find_package(rapidcheck REQUIRED)
        varve_add_gtest_suite(${suite} SOURCES ${sources} LINK rapidcheck)

    elseif(suite STREQUAL "schedule" AND can_test_tbb)
        varve_add_gtest_suite(${suite} SOURCES ${sources} LINK varve::tbb)
        target_compile_definitions(schedule_tests PRIVATE VARVE_TEST_TBB)

    elseif(suite STREQUAL "tbb")
        if(can_test_tbb)
            varve_add_gtest_suite(${suite} SOURCES ${sources} LINK varve::tbb)
            # Only to give editors and clang-tidy its flags.
            add_executable(with_tbb EXCLUDE_FROM_ALL packaging/consumer/with_tbb.cpp)
            target_link_libraries(with_tbb PRIVATE varve::tbb)
        endif()

    elseif(suite STREQUAL "traffic")
        # Compiled here too, as the sanitizer presets build no examples.
        file(GLOB city CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/traffic/city/*.cpp")
        varve_add_gtest_suite(${suite} SOURCES ${sources} ${city} LINK varve::script)
        include("${PROJECT_SOURCE_DIR}/examples/traffic/embed.cmake")
        varve_embed_city(traffic_tests)
        target_include_directories(traffic_tests PRIVATE "${PROJECT_SOURCE_DIR}/examples")

    elseif(suite STREQUAL "survivors")
        if(TARGET survivors_game)
            set(folder "${PROJECT_SOURCE_DIR}/examples/survivors")
            varve_add_gtest_suite(${suite} SOURCES ${sources} LINK survivors_game)
            target_compile_definitions(survivors_tests PRIVATE SURVIVORS_FOLDER="${folder}")
            add_test(NAME survivors.command_line
                COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:varve-survivors>"
                    "-DFOLDER=${folder}" -P "${CMAKE_CURRENT_SOURCE_DIR}/survivors/command_line.cmake")
        endif()

    elseif(suite STREQUAL "fuzz")
        add_subdirectory(fuzz)

    elseif(suite STREQUAL "query_text")
        if(TARGET varve::query_text)
            varve_add_gtest_suite(${suite} SOURCES ${sources} LINK varve::query_text)
        endif()

    elseif(suite STREQUAL "inspector")
        if(TARGET varve::inspector)
            varve_add_gtest_suite(${suite} SOURCES ${sources} LINK varve::inspector)
            target_include_directories(inspector_tests
                PRIVATE "${PROJECT_SOURCE_DIR}/modules/inspector/src")
        endif()

    elseif(suite STREQUAL "gdb")
        add_subdirectory(gdb)

    elseif(suite STREQUAL "reflect")
        varve_add_gtest_suite(${suite} SOURCES ${sources} LINK varve::reflect)

    elseif(suite STREQUAL "script")
        if(TARGET varve::script)
            varve_add_gtest_suite(${suite} SOURCES ${sources} LINK varve::script)
        endif()

    elseif(suite MATCHES "^(io|json)$")
        if(TARGET varve::io)
            find_package(xxHash REQUIRED)
            varve_add_gtest_suite(${suite} SOURCES ${sources} LINK varve::io xxHash::xxhash)
            target_compile_definitions(${suite}_tests
                PRIVATE VARVE_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
        endif()

    elseif(suite STREQUAL "tracy")
        add_subdirectory(tracy)

    else()
        varve_add_gtest_suite(${suite} SOURCES ${sources})
    endif()
endforeach()

# Only to give editors and clang-tidy its flags.
if(TARGET varve::inspector AND TARGET varve::io AND TARGET varve::tbb)
    add_executable(every_module EXCLUDE_FROM_ALL packaging/consumer/every_module.cpp)
    target_link_libraries(every_module
        PRIVATE varve::c_api varve::inspector varve::io varve::script varve::tbb)
endif()

# Results that were recorded from Flecs, for the `varve` command to give too. They are not part of
# the source tree.
set(VARVE_CONFORMANCE_DIR "${PROJECT_SOURCE_DIR}/../shared/conformance"
    CACHE PATH "The conformance cases and their `check`; the test exists only if they do")
if(TARGET varve AND EXISTS "${VARVE_CONFORMANCE_DIR}/check"
        AND (NOT VARVE_TEST_SUITES OR "conformance" IN_LIST VARVE_TEST_SUITES))
    add_test(NAME conformance COMMAND "${VARVE_CONFORMANCE_DIR}/check" "$<TARGET_FILE:varve>")
endif()
