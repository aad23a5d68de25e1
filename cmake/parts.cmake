# Declares Varve's parts: libraries (the core and the modules) and programs (tools and examples).
#
# Both functions compile every *.cpp under SOURCE_DIR and install the result. PACKAGES are looked up
# with find_package(), and LINK lists the targets to link. If a package or a namespaced target is
# missing, the part is skipped with a message and its target does not exist.

include(CheckCXXCompilerFlag)
include(GNUInstallDirs)

# Clang takes this flag for any target, but warns where it means nothing.
check_cxx_compiler_flag("-fPIC -fno-semantic-interposition -Werror" VARVE_HAS_NO_SEMANTIC_INTERPOSITION)
check_cxx_compiler_flag(-ffp-contract=off VARVE_HAS_FP_CONTRACT)

# varve_add_library(<name> SOURCE_DIR <dir> INCLUDE_DIR <dir> [PACKAGES ...] [LINK ...])
#
# Makes the target varve_<name>, which consumers link as varve::<name>.
function(varve_add_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "SOURCE_DIR;INCLUDE_DIR" "PACKAGES;LINK")
    _varve_find_sources(sources varve::${name} "${arg_SOURCE_DIR}" "${arg_PACKAGES}" "${arg_LINK}")
    if(NOT sources)
        return()
    endif()
    file(GLOB_RECURSE headers CONFIGURE_DEPENDS "${arg_INCLUDE_DIR}/*.hpp" "${arg_INCLUDE_DIR}/*.h")

    set(target varve_${name})
    add_library(${target} ${sources})
    add_library(varve::${name} ALIAS ${target})
    target_sources(${target}
        PUBLIC FILE_SET HEADERS BASE_DIRS "${arg_INCLUDE_DIR}" FILES ${headers})
    target_include_directories(${target} PRIVATE "${arg_SOURCE_DIR}")
    target_compile_features(${target} PUBLIC cxx_std_20)
    target_link_libraries(${target} PUBLIC ${arg_LINK})
    # There are no export macros, so symbols stay visible whatever a parent project prefers.
    # Position-independent code lets a user link the static library into a shared one.
    set_target_properties(${target} PROPERTIES
        EXPORT_NAME ${name}
        VERSION ${PROJECT_VERSION}
        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
        CXX_VISIBILITY_PRESET default
        WINDOWS_EXPORT_ALL_SYMBOLS ON
        POSITION_INDEPENDENT_CODE ON)
    _varve_compile_by_folder(${target} ${sources})
    if(VARVE_HAS_NO_SEMANTIC_INTERPOSITION)
        # Without it, position-independent code may not inline one visible function into another.
        target_compile_options(${target} PRIVATE -fno-semantic-interposition)
    endif()
    if(VARVE_HAS_FP_CONTRACT)
        # A fused multiply-add rounds differently, and timers and scripts' results are world state.
        target_compile_options(${target} PRIVATE -ffp-contract=off)
    endif()

    if(VARVE_INSTALL)
        _varve_set_install_rpath(${target} "${CMAKE_INSTALL_FULL_LIBDIR}")
        install(TARGETS ${target} EXPORT varve-${name}-targets
            FILE_SET HEADERS
            INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
        set_property(GLOBAL APPEND PROPERTY VARVE_LIBRARIES ${name})
        set_property(TARGET ${target} PROPERTY VARVE_PACKAGES ${arg_PACKAGES})
    endif()
endfunction()

# varve_add_program(<name> SOURCE_DIR <dir> [PACKAGES ...] [LINK ...])
#
# Makes the target <name>, built as bin/<name> in Varve's build directory.
function(varve_add_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "SOURCE_DIR" "PACKAGES;LINK")
    _varve_find_sources(sources ${name} "${arg_SOURCE_DIR}" "${arg_PACKAGES}" "${arg_LINK}")
    if(NOT sources)
        return()
    endif()

    add_executable(${name} ${sources})
    target_link_libraries(${name} PRIVATE ${arg_LINK})
    _varve_compile_by_folder(${name} ${sources})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

    if(VARVE_INSTALL)
        _varve_set_install_rpath(${name} "${CMAKE_INSTALL_FULL_BINDIR}")
        install(TARGETS ${name})
    endif()
endfunction()

# varve_link_optional(<program> <package> <target>)
#
# If find_package() finds <package>, links <target> and defines VARVE_HAS_<package>. Otherwise the
# program is built without it, with a message.
function(varve_link_optional program package target)
    find_package(${package} QUIET)
    if(${package}_FOUND AND TARGET ${target})
        target_link_libraries(${program} PRIVATE ${target})
        target_compile_definitions(${program} PRIVATE VARVE_HAS_${package})
    else()
        message(STATUS "Varve: building ${program} without ${package} (not found)")
    endif()
endfunction()

# Sets <result> to the libraries that a C compiler must be given to link static C++ code.
function(varve_cxx_runtime result)
    set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
    list(FILTER runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|c\\+\\+abi|m)$")
    list(REMOVE_DUPLICATES runtime)
    set(${result} ${runtime} PARENT_SCOPE)
endfunction()

# Sets <result> to the part's sources, or to nothing if it has to be skipped, and says which.
function(_varve_find_sources result part source_dir packages link_targets)
    set(missing "")
    foreach(package IN LISTS packages)
        find_package(${package} QUIET)
        if(NOT ${package}_FOUND)
            list(APPEND missing ${package})
        endif()
    endforeach()
    foreach(link_target IN LISTS link_targets)
        if(link_target MATCHES "::" AND NOT TARGET ${link_target})
            list(APPEND missing ${link_target})
        endif()
    endforeach()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${source_dir}/*.cpp")
    if(NOT sources)
        list(APPEND missing "${source_dir}/*.cpp")
    endif()

    if(missing)
        list(JOIN missing ", " missing)
        message(STATUS "Varve: skipping ${part} (not found: ${missing})")
        set(${result} "" PARENT_SCOPE)
    else()
        message(STATUS "Varve: building ${part}")
        set(${result} "${sources}" PARENT_SCOPE)
    endif()
endfunction()

# Compiles each folder's sources as one file. Parsing headers is most of the cost of a small one.
function(_varve_compile_by_folder target)
    if(NOT VARVE_UNITY_BUILD)
        return()
    endif()
    foreach(source IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(GET folder FILENAME group)
        set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

# Lets a binary installed in <destination> find Varve's shared libraries under any prefix.
function(_varve_set_install_rpath target destination)
    if(NOT BUILD_SHARED_LIBS OR DEFINED CMAKE_INSTALL_RPATH)
        return()
    endif()
    file(RELATIVE_PATH libraries "${destination}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    if(APPLE)
        set_target_properties(${target} PROPERTIES INSTALL_RPATH "@loader_path/${libraries}")
    else()
        set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN/${libraries}")
    endif()
endfunction()
