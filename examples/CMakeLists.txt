varve_add_program(varve-traffic SOURCE_DIR traffic LINK varve::script)
include(traffic/embed.cmake)
varve_embed_city(varve-traffic)
varve_link_optional(varve-traffic SDL2 SDL2::SDL2)
varve_link_optional(varve-traffic PNG PNG::PNG)
if(TARGET varve::io)
    target_link_libraries(varve-traffic PRIVATE varve::io)
    target_compile_definitions(varve-traffic PRIVATE VARVE_HAS_IO)
else()
    message(STATUS "Varve: building varve-traffic without saves (not found: varve::io)")
endif()
if(TARGET varve::inspector)
    target_link_libraries(varve-traffic PRIVATE varve::inspector)
    target_compile_definitions(varve-traffic PRIVATE VARVE_HAS_INSPECTOR)
else()
    message(STATUS "Varve: building varve-traffic without --inspect (not found: varve::inspector)")
endif()

add_subdirectory(survivors)

varve_add_program(varve-swarm SOURCE_DIR swarm LINK varve::core)
varve_add_program(varve-rollback SOURCE_DIR rollback LINK varve::core)
varve_add_program(varve-streaming SOURCE_DIR streaming LINK varve::core)
varve_add_program(varve-market SOURCE_DIR market LINK varve::core)

if(TARGET varve::c_api AND CMAKE_C_COMPILER_LOADED)
    varve_add_c_program(varve-sprites-c sprites_c/main.c sprites_c/ledger.c sprites_c/scene.c)
    set_target_properties(varve-sprites-c PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endif()

if(NOT VARVE_BUILD_TESTS OR VARVE_TEST_SUITES)
    return()
endif()
enable_testing()

# Each checks its own result, which makes it a test.
foreach(example rollback streaming market)
    add_test(NAME examples.${example} COMMAND varve-${example})
endforeach()

if(TARGET varve-sprites-c)
    add_test(NAME examples.sprites_c
        COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:varve-sprites-c>"
            "-DEXPECTED=${CMAKE_CURRENT_SOURCE_DIR}/sprites_c/output.txt"
            -P "${CMAKE_CURRENT_SOURCE_DIR}/topics/check_output.cmake")
endif()

add_test(NAME examples.traffic
    COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:varve-traffic>"
        "-DHAS_INSPECTOR=$<TARGET_EXISTS:varve::inspector>"
        -P "${PROJECT_SOURCE_DIR}/tests/traffic/command_line.cmake")

# The same objects, but for the one that knows whether there is a varve::io.
get_target_property(libraries varve-traffic LINK_LIBRARIES)
list(REMOVE_ITEM libraries varve::io)
add_executable(varve_traffic_without_io traffic/saves/saves.cpp
    "$<FILTER:$<TARGET_OBJECTS:varve-traffic>,EXCLUDE,saves[^/]*$>")
target_link_libraries(varve_traffic_without_io PRIVATE ${libraries})
add_test(NAME examples.traffic_without_io
    COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:varve_traffic_without_io>"
        -P "${PROJECT_SOURCE_DIR}/tests/traffic/without_io.cmake")

if(TARGET varve::io)
    add_test(NAME examples.traffic_saves
        COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:varve-traffic>"
            -P "${PROJECT_SOURCE_DIR}/tests/traffic/saves.cmake")
endif()

# Each topics/<name>.cpp must print topics/<name>.txt.
file(GLOB topics CONFIGURE_DEPENDS topics/*.cpp)
foreach(source IN LISTS topics)
    cmake_path(GET source STEM topic)
    cmake_path(REPLACE_EXTENSION source .txt OUTPUT_VARIABLE expected)
    set(target varve_example_${topic})
    add_executable(${target} "${source}")
    target_link_libraries(${target} PRIVATE varve::core)
    add_test(NAME examples.${topic}
        COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:${target}>" "-DEXPECTED=${expected}"
            -P "${CMAKE_CURRENT_SOURCE_DIR}/topics/check_output.cmake")
endforeach()
