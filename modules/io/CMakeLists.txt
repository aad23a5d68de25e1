find_package(zstd QUIET)
set(zstd_target zstd::libzstd_static)
if(TARGET zstd::libzstd_shared)
    set(zstd_target zstd::libzstd_shared)
endif()

varve_add_library(io
    SOURCE_DIR src
    INCLUDE_DIR include
    PACKAGES zstd xxHash simdjson
    LINK varve::reflect)
if(NOT TARGET varve_io)
    return()
endif()
target_link_libraries(varve_io PRIVATE ${zstd_target} xxHash::xxhash simdjson::simdjson)

# Some builds of xxHash for x86 can choose their instructions at run time.
include(CheckCXXSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES xxHash::xxhash)
check_cxx_symbol_exists(XXH3_64bits_withSeed_dispatch xxh_x86dispatch.h VARVE_HAS_XXH_DISPATCH)
if(VARVE_HAS_XXH_DISPATCH)
    target_compile_definitions(varve_io PRIVATE VARVE_HAS_XXH_DISPATCH)
endif()
