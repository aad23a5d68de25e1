# Each folder here is an optional library, varve::<folder>, on the core's public API.

# varve_add_adapter(<name> <package> <the package's target>)
function(varve_add_adapter name package target)
    # A parent project may have built its own copy, which an installed one would clash with.
    if(NOT TARGET ${target})
        find_package(${package} QUIET)
    endif()
    varve_add_library(${name}
        SOURCE_DIR ${name}/src
        INCLUDE_DIR ${name}/include
        LINK varve::core ${target})
    if(TARGET varve_${name})
        set_property(TARGET varve_${name} APPEND PROPERTY VARVE_PACKAGES ${package})
    endif()
endfunction()

varve_add_adapter(tbb TBB TBB::tbb)
varve_add_adapter(tracy Tracy Tracy::TracyClient)

varve_add_library(reflect
    SOURCE_DIR reflect/src
    INCLUDE_DIR reflect/include
    LINK varve::core)

include(CheckCXXSourceCompiles)
unset(VARVE_HAS_EXCEPTIONS CACHE) # The flags may have changed.
set(CMAKE_REQUIRED_QUIET ON)
check_cxx_source_compiles("int main() { try { throw 0; } catch (int) {} }" VARVE_HAS_EXCEPTIONS)
if(VARVE_HAS_EXCEPTIONS)
    varve_add_library(query_text
        SOURCE_DIR query_text/src
        INCLUDE_DIR query_text/include
        LINK varve::reflect)
    varve_add_library(script
        SOURCE_DIR script/src
        INCLUDE_DIR script/include
        LINK varve::reflect)
    add_subdirectory(io)
    add_subdirectory(c_api)
    add_subdirectory(inspector)
else()
    message(STATUS "Varve: skipping varve::query_text, varve::script, varve::io, varve::c_api and "
        "varve::inspector (they need exceptions)")
endif()
