# Installs what find_package(varve) reads. Include it after the last library has been declared.

include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/varve")
get_property(package_dependencies GLOBAL PROPERTY VARVE_PACKAGE_DEPENDENCIES)
list(REMOVE_DUPLICATES package_dependencies)

configure_file("${CMAKE_CURRENT_LIST_DIR}/varve-config.cmake.in" package/varve-config.cmake @ONLY)
write_basic_package_version_file(package/varve-config-version.cmake COMPATIBILITY SameMinorVersion)

install(EXPORT varve-targets NAMESPACE varve:: DESTINATION "${package_dir}")
install(DIRECTORY "${PROJECT_BINARY_DIR}/package/" DESTINATION "${package_dir}")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/varve")
