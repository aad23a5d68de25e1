# Defines httplib::httplib. Debian ships cpp-httplib as a library with only a pkg-config file, whose
# definitions decide the layout of its classes.

if(NOT TARGET httplib::httplib)
    find_package(httplib CONFIG QUIET)
endif()
if(NOT TARGET httplib::httplib)
    find_package(PkgConfig QUIET)
    if(PKG_CONFIG_FOUND)
        pkg_check_modules(cpp_httplib QUIET IMPORTED_TARGET cpp-httplib)
    endif()
    if(TARGET PkgConfig::cpp_httplib)
        add_library(httplib::httplib INTERFACE IMPORTED)
        target_link_libraries(httplib::httplib INTERFACE PkgConfig::cpp_httplib)
    endif()
endif()

set(httplib_FOUND FALSE)
if(TARGET httplib::httplib)
    set(httplib_FOUND TRUE)
elseif(httplib_FIND_REQUIRED)
    message(FATAL_ERROR "cpp-httplib was not found, through CMake or through pkg-config.")
endif()
