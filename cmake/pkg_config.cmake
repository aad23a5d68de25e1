# Installs varve.pc for the core and varve-<module>.pc for each module, from what the targets link.
#
# A build has static libraries or shared ones, never both. So a static build's files list all that
# a link needs without `--static`, and a shared build's leave out what the libraries bring.

# The pkg-config name of each outside package, by the namespace of its targets.
set(pkg_config_name_zstd libzstd)
set(pkg_config_name_xxHash libxxhash)
set(pkg_config_name_simdjson simdjson)
set(pkg_config_name_TBB tbb)
set(pkg_config_name_httplib cpp-httplib)

# The flags of those that have no pkg-config file.
find_package(Threads QUIET)
set(pkg_config_flags_Threads "${CMAKE_THREAD_LIBS_INIT}")
set(pkg_config_flags_Tracy -lTracyClient)
if(NOT cpp_httplib_FOUND)
    set(pkg_config_flags_httplib "") # Found through CMake, where it is a header by default.
endif()

function(_varve_pkg_config_name result library)
    if(library STREQUAL "core")
        set(${result} varve PARENT_SCOPE)
    else()
        set(${result} varve-${library} PARENT_SCOPE)
    endif()
endfunction()

# Sets `requires` and `flags` to the packages and the linker flags that <target> brings with it.
function(_varve_pkg_config_needs target)
    get_property(linked TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
    list(TRANSFORM linked REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1")
    list(FILTER linked EXCLUDE REGEX "^\\$<")

    set(outside "")
    set(inside "")
    set(flags "")
    foreach(item IN LISTS linked)
        string(REGEX REPLACE "::.*" "" package "${item}")
        if(item MATCHES "^varve::(.*)")
            _varve_pkg_config_name(name ${CMAKE_MATCH_1})
            list(APPEND inside "${name} = ${PROJECT_VERSION}")
        elseif(DEFINED pkg_config_flags_${package})
            list(APPEND flags ${pkg_config_flags_${package}})
        elseif(DEFINED pkg_config_name_${package})
            list(APPEND outside ${pkg_config_name_${package}})
        elseif(item MATCHES "::")
            message(AUTHOR_WARNING "${CMAKE_CURRENT_FUNCTION_LIST_FILE} does not know ${item}.")
        elseif(item MATCHES "^[-/]")
            list(APPEND flags ${item})
        else()
            list(APPEND flags -l${item})
        endif()
    endforeach()

    # The core brings the C++ runtime, so it has to come last in a link.
    set(requires ${outside} ${inside} PARENT_SCOPE)
    set(flags ${flags} PARENT_SCOPE)
endfunction()

function(varve_install_pkg_config library)
    _varve_pkg_config_name(name ${library})
    _varve_pkg_config_needs(varve_${library})
    set(description "Varve's ${library} module")
    if(library STREQUAL "core")
        set(description "${PROJECT_DESCRIPTION}")
        if(NOT BUILD_SHARED_LIBS)
            varve_cxx_runtime(runtime)
            list(TRANSFORM runtime PREPEND -l)
            list(PREPEND flags ${runtime})
        endif()
    endif()
    list(PREPEND flags "-l$<TARGET_FILE_BASE_NAME:varve_${library}>")
    list(JOIN flags " " flags)
    list(JOIN requires ", " requires)

    # Paths start from the file's own folder, so that the prefix can move.
    set(prefix "${CMAKE_INSTALL_PREFIX}")
    set(libdir "${CMAKE_INSTALL_FULL_LIBDIR}")
    set(includedir "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
    cmake_path(RELATIVE_PATH prefix BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
    cmake_path(RELATIVE_PATH libdir BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
    cmake_path(RELATIVE_PATH includedir BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
    string(REGEX REPLACE "/$" "" prefix "${prefix}")

    file(READ "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/varve.pc.in" template)
    string(CONFIGURE "${template}" text @ONLY)
    set(generated "${PROJECT_BINARY_DIR}/pkgconfig/$<CONFIG>/${name}.pc")
    file(GENERATE OUTPUT "${generated}" CONTENT "${text}")
    install(FILES "${generated}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()
