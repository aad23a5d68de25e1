# A user's project. It sets no C++ standard, because varve::core must bring its own.
#
# It has a program for each of MODULES, and one that links ALL_OF them.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(GIT_URL)
    set(settings_before "${CMAKE_BUILD_TYPE} ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_RELEASE}")

    include(FetchContent)
    FetchContent_Declare(varve GIT_REPOSITORY "${GIT_URL}" GIT_TAG "${GIT_COMMIT}")
    FetchContent_MakeAvailable(varve)

    set(settings_after "${CMAKE_BUILD_TYPE} ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_RELEASE}")
    if(NOT settings_after STREQUAL settings_before)
        message(FATAL_ERROR "Varve changed its parent's build settings to: ${settings_after}")
    endif()
    get_property(folders DIRECTORY "${varve_SOURCE_DIR}" PROPERTY SUBDIRECTORIES)
    list(FILTER folders INCLUDE REGEX "/(benchmarks|examples|tests|tools)(/[^/]+)?$")
    if(folders)
        message(FATAL_ERROR "Varve builds more than its libraries as a subproject: ${folders}")
    endif()
elseif(MODULES OR ALL_OF)
    find_package(varve 0.1 REQUIRED COMPONENTS core ${MODULES} ${ALL_OF})
else()
    find_package(varve 0.1 REQUIRED)
endif()

get_target_property(imposed_options varve::core INTERFACE_COMPILE_OPTIONS)
if(imposed_options)
    message(FATAL_ERROR "varve::core imposes compiler options: ${imposed_options}")
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE varve::core)

foreach(module IN LISTS MODULES)
    add_executable(with_${module} with_${module}.cpp)
    target_link_libraries(with_${module} PRIVATE varve::${module})
endforeach()

if(ALL_OF)
    list(TRANSFORM ALL_OF PREPEND varve:: OUTPUT_VARIABLE libraries)
    add_executable(every_module every_module.cpp)
    target_link_libraries(every_module PRIVATE ${libraries})
endif()
