# Builds the drivers that run.py runs. A program's name ends in -O2 or -O0 if it supplies the rows
# with that suffix.

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT TARGET varve::core)
    message(STATUS "Varve: skipping the benchmarks (they need Linux and varve::core)")
    return()
endif()

find_package(EnTT QUIET)

# The -O0 rows stand for a user's debug build, in which the core is unoptimised too.
get_target_property(core_sources varve_core SOURCES)
add_library(varve_core_unoptimised STATIC ${core_sources})
foreach(property INCLUDE_DIRECTORIES INTERFACE_INCLUDE_DIRECTORIES COMPILE_DEFINITIONS
        COMPILE_FEATURES INTERFACE_COMPILE_FEATURES)
    set_property(TARGET varve_core_unoptimised
        PROPERTY ${property} "$<TARGET_PROPERTY:varve_core,${property}>")
endforeach()
find_package(Threads REQUIRED)
target_link_libraries(varve_core_unoptimised PUBLIC Threads::Threads)
target_compile_options(varve_core_unoptimised PRIVATE -O0 -DNDEBUG)
set_target_properties(varve_core_unoptimised PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
_varve_compile_by_folder(varve_core_unoptimised ${core_sources})

# add_driver(<source name> <native|O2|O0> [libraries...])
function(add_driver source level)
    set(name ${source}-${level})
    set(options -${level})
    if(level STREQUAL "native")
        set(name ${source})
        set(options -O3 -march=native)
    endif()

    set(target varve_bench_${name})
    add_executable(${target} drivers/${source}.cpp)
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
    target_compile_features(${target} PRIVATE cxx_std_20)
    target_compile_options(${target} PRIVATE ${options} -DNDEBUG)
    target_link_libraries(${target} PRIVATE ${ARGN})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name})
    # clang-tidy would otherwise check the source once for each build of it.
    if(source IN_LIST sources_seen)
        set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endif()
    set(sources_seen ${sources_seen} ${source} PARENT_SCOPE)
    set(manifest "${manifest}driver\t$<TARGET_FILE:${target}>\n" PARENT_SCOPE)
endfunction()

# add_hello(<library> [include directories...]): run.py compiles these itself, to time that.
function(add_hello library)
    string(JOIN "\t" line hello "${CMAKE_CURRENT_SOURCE_DIR}/hello/${library}.cpp" ${ARGN})
    set(manifest "${manifest}${line}\n" PARENT_SCOPE)
endfunction()

set(manifest "compiler\t${CMAKE_CXX_COMPILER}\n")

add_driver(varve native varve::core)
add_driver(varve O2 varve::core)
add_driver(varve O0 varve_core_unoptimised)
add_driver(varve_extra native varve::core)
add_driver(varve_history native varve::core)
add_driver(varve_links native varve::core)
add_driver(varve_loops O2 varve::core)
add_driver(varve_shared native varve::core)
add_driver(varve_systems native varve::core)
target_sources(varve_bench_varve_systems PRIVATE harness/allocations.cpp)
add_hello(varve "${PROJECT_SOURCE_DIR}/include")

add_driver(sprites native varve::core)

# One build of each source that uses Varve, for CI.
add_custom_target(varve_drivers)
foreach(name varve varve_extra varve_history varve_links varve_loops-O2 varve_shared
        varve_systems sprites)
    add_dependencies(varve_drivers varve_bench_${name})
endforeach()

if(TARGET varve::c_api AND CMAKE_C_COMPILER_LOADED)
    add_driver(varve_c native varve::c_api)
    add_driver(varve_c O2 varve::c_api)
    foreach(name varve_c varve_c-O2)
        target_sources(varve_bench_${name} PRIVATE drivers/varve_c_loops.c)
    endforeach()
    add_dependencies(varve_drivers varve_bench_varve_c-O2)
endif()

if(TARGET varve::io)
    add_driver(varve_io native varve::io)
    add_dependencies(varve_drivers varve_bench_varve_io)
endif()

if(TARGET varve::query_text)
    add_driver(varve_query_text O2 varve::query_text)
    add_dependencies(varve_drivers varve_bench_varve_query_text-O2)
endif()

if(TARGET varve::script)
    add_driver(varve_script O2 varve::script)
    add_dependencies(varve_drivers varve_bench_varve_script-O2)
endif()

# Not a driver: it runs the traffic example's city, and prints a table of its own.
if(TARGET varve::inspector)
    set(traffic "${PROJECT_SOURCE_DIR}/examples/traffic")
    file(GLOB city CONFIGURE_DEPENDS "${traffic}/city/*.cpp")
    add_executable(varve_bench_inspector EXCLUDE_FROM_ALL
        inspector.cpp "${PROJECT_SOURCE_DIR}/tests/inspector/client.cpp" ${city})
    include("${traffic}/embed.cmake")
    varve_embed_city(varve_bench_inspector)
    _varve_compile_by_folder(varve_bench_inspector ${city})
    target_include_directories(varve_bench_inspector
        PRIVATE "${PROJECT_SOURCE_DIR}/examples" "${PROJECT_SOURCE_DIR}/tests")
    target_link_libraries(varve_bench_inspector PRIVATE varve::inspector varve::script)
    set_target_properties(varve_bench_inspector PROPERTIES OUTPUT_NAME inspector)
endif()

add_driver(arrays native)
add_driver(arrays O2)
add_driver(arrays O0)
add_hello(arrays)

if(TARGET EnTT::EnTT)
    add_driver(entt native EnTT::EnTT)
    add_driver(entt O2 EnTT::EnTT)
    get_target_property(entt_includes EnTT::EnTT INTERFACE_INCLUDE_DIRECTORIES)
    add_hello(entt ${entt_includes})
else()
    message(STATUS "Varve: skipping the EnTT benchmarks (not found: EnTT)")
endif()

file(GENERATE OUTPUT manifest.tsv CONTENT "${manifest}")
