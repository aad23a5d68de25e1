# Installs what find_package(varve) and pkg-config read, the manual and the printers for gdb.
# Include it after the last library has been declared.

include(CMakePackageConfigHelpers)
include("${CMAKE_CURRENT_LIST_DIR}/pkg_config.cmake")

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/varve")

# Each library is exported on its own, so that the core can be found without a module's packages.
get_property(libraries GLOBAL PROPERTY VARVE_LIBRARIES)
set(modules "")
set(module_needs "")
foreach(library IN LISTS libraries)
    install(EXPORT varve-${library}-targets NAMESPACE varve:: DESTINATION "${package_dir}")
    varve_install_pkg_config(${library})
    get_property(packages TARGET varve_${library} PROPERTY VARVE_PACKAGES)
    if(library STREQUAL "core")
        set(core_packages "${packages}")
    else()
        get_property(linked TARGET varve_${library} PROPERTY LINK_LIBRARIES)
        list(FILTER linked INCLUDE REGEX "^varve(::|_)")
        list(TRANSFORM linked REPLACE "^varve(::|_)" "")
        list(APPEND modules ${library})
        string(APPEND module_needs
            "    set(varve_${library}_links ${linked})\n"
            "    set(varve_${library}_packages ${packages})\n")
    endif()
endforeach()

configure_file("${CMAKE_CURRENT_LIST_DIR}/varve-config.cmake.in" package/varve-config.cmake @ONLY)
write_basic_package_version_file(package/varve-config-version.cmake COMPATIBILITY SameMinorVersion)

install(DIRECTORY "${PROJECT_BINARY_DIR}/package/" DESTINATION "${package_dir}")
install(DIRECTORY "${CMAKE_CURRENT_LIST_DIR}/find" DESTINATION "${package_dir}")
install(FILES LICENSE README.md DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/varve")
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/varve")
install(DIRECTORY tools/gdb DESTINATION "${CMAKE_INSTALL_DATADIR}/varve"
    PATTERN __pycache__ EXCLUDE)

# A parent project has archives of its own.
if(PROJECT_IS_TOP_LEVEL)
    include("${CMAKE_CURRENT_LIST_DIR}/archives.cmake")
endif()
