cmake_minimum_required(VERSION 3.25)

# project() fills this cache entry in, so only now can we tell whether the user chose it.
set(user_release_flags "$CACHE{CMAKE_CXX_FLAGS_RELEASE}")

project(varve VERSION 0.1.0 DESCRIPTION "An entity component system for C++20" LANGUAGES CXX)

option(VARVE_BUILD_MODULES "Define Varve's optional libraries" ON)
option(VARVE_BUILD_TOOLS "Build the varve command" ${PROJECT_IS_TOP_LEVEL})
option(VARVE_BUILD_EXAMPLES "Build Varve's examples" ${PROJECT_IS_TOP_LEVEL})
option(VARVE_BUILD_TESTS "Build Varve's tests" OFF)
option(VARVE_BUILD_BENCHMARKS "Build Varve's benchmarks" OFF)
option(VARVE_INSTALL "Generate Varve's install rules" ${PROJECT_IS_TOP_LEVEL})
option(VARVE_UNITY_BUILD "Compile each folder of sources as one file, which is faster" ON)

if(PROJECT_IS_TOP_LEVEL)
    include(cmake/top_level_defaults.cmake)
endif()
include(cmake/parts.cmake)
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake/find")

varve_add_library(core
    SOURCE_DIR src
    INCLUDE_DIR include
    PACKAGES Threads
    LINK Threads::Threads)

if(VARVE_BUILD_TESTS)
    list(APPEND CMAKE_PREFIX_PATH "${PROJECT_SOURCE_DIR}/.deps/tracy") # From `./dev deps`.
endif()
if(VARVE_BUILD_MODULES AND (PROJECT_IS_TOP_LEVEL OR VARVE_INSTALL))
    add_subdirectory(modules)
elseif(VARVE_BUILD_MODULES)
    add_subdirectory(modules EXCLUDE_FROM_ALL)
endif()

if(VARVE_BUILD_TOOLS)
    add_subdirectory(tools)
endif()
if(TARGET varve::c_api AND (VARVE_BUILD_EXAMPLES OR VARVE_BUILD_TESTS OR VARVE_BUILD_BENCHMARKS))
    include(cmake/c_language.cmake)
endif()
if(VARVE_BUILD_EXAMPLES)
    add_subdirectory(examples)
endif()
if(VARVE_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(VARVE_BUILD_BENCHMARKS)
    add_subdirectory(benchmarks)
endif()
if(VARVE_INSTALL)
    include(cmake/package.cmake)
endif()
