# Build type, language mode and warnings for Varve's own builds. A parent project never sees these.

option(BUILD_SHARED_LIBS "Build shared libraries" OFF)

get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(NOT multi_config AND NOT CMAKE_BUILD_TYPE)
    set_property(CACHE CMAKE_BUILD_TYPE PROPERTY VALUE Release)
endif()

# Varve is tuned and measured at -O2, where CMake's Release would use -O3.
if(NOT user_release_flags)
    string(REPLACE "-O3" "-O2" release_flags "${CMAKE_CXX_FLAGS_RELEASE}")
    set_property(CACHE CMAKE_CXX_FLAGS_RELEASE PROPERTY VALUE "${release_flags}")
endif()

if(NOT DEFINED CMAKE_CXX_STANDARD)
    set(CMAKE_CXX_STANDARD 20)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)

# The presets turn these into errors, through CMAKE_COMPILE_WARNING_AS_ERROR.
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" AND NOT MSVC)
    add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion)
endif()
